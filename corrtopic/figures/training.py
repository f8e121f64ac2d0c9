"""How a fit is getting on."""

from collections.abc import Sequence

import plotly.graph_objects as go
from markupsafe import Markup

from corrtopic.figures import markup
from corrtopic.figures.theme import BLUE, styled

MAX_POINTS = 400
MAX_TOPICS = 10
MAX_WORDS = 7


def likelihood_curve(reports: Sequence[tuple[str, float]]) -> go.Figure:
    """The latest stage's log-likelihood. Other stages' values are on other scales."""
    values = [value for stage, value in reports if stage == reports[-1][0]]
    step = len(values) // MAX_POINTS + 1
    line = go.Scatter(y=values[::step], mode="lines", line={"color": BLUE}, hoverinfo="y")
    figure = styled(go.Figure(line), 280)
    figure.update_xaxes(title="As training goes on", showticklabels=False, fixedrange=True)
    figure.update_yaxes(title="Log-likelihood per word", fixedrange=True)
    return figure


def forming_topics(topic_words: Sequence[Sequence[str]]) -> Markup:
    """Topics have no numbers yet: they get them, by size, when the fit ends."""
    lines = [", ".join(words[:MAX_WORDS]) for words in topic_words[:MAX_TOPICS]]
    if len(topic_words) > MAX_TOPICS:
        lines.append(f"and {len(topic_words) - MAX_TOPICS:,} more")
    item = Markup(
        '<li dir="auto" style="margin:0;padding:.15rem 0;border-top:1px solid var(--ct-rule);'
        'font-size:.9rem;white-space:nowrap;overflow:hidden;text-overflow:ellipsis">{}</li>'
    )
    listing = Markup(
        '<ul class="forming-topics" style="list-style:none;margin:0;padding:0">{}</ul>'
    )
    return listing.format(markup.joined([item.format(line) for line in lines]))
