"""The Train page's list of jobs."""

import streamlit as st

from corrtopic.figures.markup import counted
from corrtopic.runs.jobs import Job
from corrtopic.ui import current, layout
from corrtopic.ui.jobs import job_panel, server_jobs
from corrtopic.ui.visitor import workspace


def jobs_finding(jobs: list[Job]) -> str:
    """What most needs saying, in a sentence."""
    if active := [job for job in jobs if job.is_active]:
        return f"{counted(len(active), 'job')} under way."
    if stopped := [job for job in jobs if job.state != "done"]:
        return f"{counted(len(stopped), 'job')} stopped before finishing."
    if jobs:
        return "Training has finished."
    if n_own := sum(run.holder is workspace() for run in workspace().runs()):
        return f"You have {counted(n_own, 'saved run')}."
    return "You have no runs of your own yet. Training finds the topics in a body of text."


def job_list(jobs: list[Job]) -> None:
    # One container, so that what follows keeps its place as jobs come and go.
    with st.container():
        for job in jobs:
            if job.state == "done":
                _finished(job)
            else:
                job_panel(job)


def _finished(job: Job) -> None:
    run = workspace().info(job.id)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        layout.html(
            '<p role="status" style="margin:0"><b dir="auto">{}</b> is ready.</p>', run.name
        )
        with st.container(width="content"):
            layout.link_button("Explore it", current.run_href(run))
        st.button(
            "Dismiss",
            key=f"dismiss_{job.id}",
            type="tertiary",
            on_click=server_jobs().remove,
            args=(workspace(), job.id),
        )
