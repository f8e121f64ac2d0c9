"""Showing a task while it runs."""

import streamlit as st

from corrtopic.figures.markup import counted
from corrtopic.figures.theme import PLOTLY_CONFIG
from corrtopic.figures.training import forming_topics, likelihood_curve
from corrtopic.runs.tasks import Task
from corrtopic.ui import layout

POLL_SECONDS = 0.7


def duration(seconds: float) -> str:
    """A length of time, no more exact than a forecast deserves."""
    if seconds < 58:
        return counted(max(1, round(seconds)) if seconds < 10 else 5 * round(seconds / 5), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")


def progress_bar(task: Task) -> None:
    left = task.seconds_left()
    forecast = f" · about {duration(left)} left" if left else ""
    st.progress(task.fraction)
    layout.caption(f"{task.progress.stage} · {task.fraction:.0%}{forecast}")


def fit_so_far(task: Task, key: str) -> None:
    """The likelihood curve beside the topics' words, once there are any."""
    if not task.curve and not task.topic_words:
        return
    curve, words = st.columns(2, gap="large")
    if task.curve:
        with curve:
            layout.caption("The fit improves as this climbs, and has settled when it levels off.")
            figure = likelihood_curve(task.curve.copy())
            st.plotly_chart(figure, key=f"curve_{key}", config=PLOTLY_CONFIG)
    if task.topic_words:
        with words:
            layout.caption("Topics taking shape")
            layout.show(forming_topics(task.topic_words))
