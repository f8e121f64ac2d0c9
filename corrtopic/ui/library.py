"""The Train page's list of saved runs."""

import re
from datetime import UTC, datetime, timedelta
from functools import partial
from io import BytesIO

import streamlit as st

from corrtopic.figures.markup import counted
from corrtopic.runs.limits import MB
from corrtopic.runs.runfile import EXTENSION
from corrtopic.runs.workspace import MAX_NAME_LENGTH, RunInfo
from corrtopic.ui import current, layout, location
from corrtopic.ui.refusals import refusals
from corrtopic.ui.visitor import home, is_owner, workspace

MODEL_LABELS = {
    "cctm": "CCTM",
    "cctm-minus": "CCTM−",
    "corrlda": "CorrLDA",
    "corrlda-plus": "CorrLDA+",
    "sctm": "SCTM",
    "lda": "LDA",
    "dcmlda": "DCM-LDA",
    "dbtm": "d-BTM",
    "btm": "BTM",
}
RUNS_AT_FIRST = 12


def model_label(name: str) -> str:
    return MODEL_LABELS.get(name, name)


def saved_runs() -> None:
    runs = workspace().runs()
    own = [run for run in runs if run.holder is workspace()]
    shared = [run for run in runs if run.holder is not workspace()]
    show_all = location.read("all") is not None
    for run in (own if show_all else own[:RUNS_AT_FIRST]) + shared:
        _row(run)
    if len(own) > RUNS_AT_FIRST and not show_all:
        layout.link_button(f"Show all {len(own)} of your runs", location.here(all=1))


def run_upload() -> None:
    # A new key empties the box once its file has been taken in.
    key = f"run_file_{st.session_state.get('runs_uploaded', 0)}"
    file = st.file_uploader(
        "Add a run that was downloaded from corrtopic",
        type=EXTENSION,
        key=key,
        max_upload_size=workspace().limits.upload_mb,
    )
    if file is None:
        return
    with refusals(), st.spinner("Checking the run"):
        workspace().check_upload(file.size)
        run_id = workspace().add_file(BytesIO(file.getvalue()), file.name)
        st.session_state.runs_uploaded = st.session_state.get("runs_uploaded", 0) + 1
        current.open_run(run_id)
        st.rerun()


def limits_note() -> None:
    limits = workspace().limits
    if is_owner():
        layout.caption(f"This is your library. It is kept in {home().folder}.")
    else:
        layout.caption(
            "This workspace is private to this browser, which finds it again by a cookie: download "
            f"runs that you want to keep. Limits here: {limits.upload_mb:,} MB an upload, "
            f"{limits.storage_mb:,} MB in all ({workspace().used_bytes() / MB:,.0f} MB used), "
            f"{counted(int(limits.jobs), 'job')} at a time and {limits.job_minutes} minutes a job. "
            "If you started corrtopic, the link in its terminal opens your library."
        )


def _row(run: RunInfo) -> None:
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", key=f"run_{run.id}"
    ):
        layout.html(
            '<div style="min-width:14rem"><strong dir="auto">{}</strong>'
            '<p class="ct-caption" style="margin:0">{}</p></div>',
            run.name,
            " · ".join(_facts(run)),
        )
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            with st.container(width="content"):
                layout.link_button("Open", current.run_href(run))
            st.download_button(
                "Download",
                partial(workspace().download, run.id),
                file_name=_file_name(run.name),
                mime="application/octet-stream",
                key=f"download_run_{run.id}",
                on_click="ignore",
            )
            if run.holder is workspace() and st.button("Manage", key=f"manage_{run.id}"):
                _manage(run)


def _facts(run: RunInfo) -> list[str]:
    offset = timedelta(minutes=st.context.timezone_offset or 0)
    made = datetime.fromtimestamp(run.created, UTC) - offset
    text, topic = ("comment", "topic") if run.kind == "threads" else ("headline", "cluster")
    facts = [
        counted(run.texts, text),
        f"{model_label(run.model)}, {counted(run.topics, topic)}",
    ]
    if run.holder is not home().samples:
        facts.append(f"{made.day} {made:%b %Y, %H:%M}")
    if run.fictional:
        facts.append("fictional, model-written and model-labelled")
    if run.published and run.holder is not home().samples:
        facts.append("published to everyone" if is_owner() else "published by the host")
    return facts


@st.dialog("Manage this run")
def _manage(run: RunInfo) -> None:
    with refusals():
        with st.form("manage_run", border=False):
            name = st.text_input("Name", run.name, max_chars=MAX_NAME_LENGTH)
            published = is_owner() and st.checkbox(
                "Publish: everyone who visits this server can read and download it", run.published
            )
            if st.form_submit_button("Save", type="primary"):
                workspace().rename(run.id, name)
                workspace().publish(run.id, published)
                st.rerun()
        with st.expander("Delete this run"):
            layout.plain("The run, its topic names and its marks will be gone for good.")
            if st.button("Delete for good"):
                workspace().delete(run.id)
                location.write(**{key: None for key in location.OPEN_RUNS if _names(key, run)})
                st.rerun()


def _names(url_name: str, run: RunInfo) -> bool:
    return location.read(url_name) == run.id


def _file_name(name: str) -> str:
    return (re.sub(r"\W+", "-", name).strip("-")[:60] or "run") + EXTENSION
