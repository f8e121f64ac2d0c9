"""Precision-recall curves with their bands and base rate."""

from collections.abc import Mapping
from itertools import cycle

import plotly.graph_objects as go

from corrtopic.analysis.precision_recall import Curve
from corrtopic.figures.markup import counted, percent
from corrtopic.figures.theme import GREY, SERIES, escape, styled, translucent

DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def precision_recall_figure(
    curves: Mapping[str, Curve],
    colours: Mapping[str, str] | None = None,
    *,
    bands: bool = True,
    height: int = 400,
) -> go.Figure:
    """Named curves for the same items. Each line's trace has the `legendgroup` of its name."""
    figure = styled(go.Figure(), height)
    colours = colours or dict(zip(curves, cycle(SERIES)))
    for (name, curve), dash in zip(curves.items(), cycle(DASHES)):
        points = curve.points()
        if bands:
            figure.add_scatter(
                x=[*points["recall"], *points["recall"][::-1]],
                y=[*points["high"], *points["low"][::-1]],
                mode="none",
                fill="toself",
                fillcolor=translucent(colours[name], 0.14),
                hoverinfo="skip",
                legendgroup=name,
                showlegend=False,
            )
        figure.add_scatter(
            x=points["recall"],
            y=points["precision"],
            mode="lines",
            line={"color": colours[name], "dash": dash, "width": 2.5},
            name=f"{escape(name)}: {curve.average_precision:.2f}",
            legendgroup=name,
            hovertemplate=f"{escape(name)}<br>catches %{{x:.0%}}<br>%{{y:.0%}} of its flags are "
            "right<extra></extra>",
        )
    first = next(iter(curves.values()))
    figure.add_hline(
        first.base_rate,
        line={"color": GREY, "width": 1},
        annotation_text=f"Flagging at random: {percent(first.base_rate)}",
        annotation_position="top left" if first.base_rate < 0.07 else "bottom left",
        annotation_font_size=13,
    )
    recall = f"Share caught, of {counted(first.positives, 'off-topic comment')} (recall)"
    axis = {"tickformat": ".0%", "dtick": 0.2, "title_font_size": 14}
    figure.update_xaxes(axis, title_text=recall, range=[0, 1.04])
    return figure.update_yaxes(axis, title_text="Flags that are right (precision)", range=[0, 1.03])
