"""The Train page's list of saved runs."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from corrtopic.figures.markup import counted
from corrtopic.figures.model_names import model_label
from corrtopic.runs import samples
from corrtopic.runs.limits import MB
from corrtopic.runs.runfile import EXTENSION
from corrtopic.runs.workspace import MAX_NAME_LENGTH, Kind, RunInfo
from corrtopic.ui import current, layout, location
from corrtopic.ui.refusals import refusals
from corrtopic.ui.visitor import home, is_owner, workspace

RUNS_AT_FIRST = 12
FICTIONAL = "fictional, model-written and model-labelled"


def saved_runs() -> None:
    runs = workspace().runs()
    own = [run for run in runs if run.holder is workspace()]
    shared = [run for run in runs if run.holder is not workspace()]
    show_all = location.read("all") is not None
    for run in own if show_all else own[:RUNS_AT_FIRST]:
        _row(run)
    if len(own) > RUNS_AT_FIRST and not show_all:
        layout.link_button(f"Show all {len(own)} of your runs", location.here(all=1))
    for run in shared:
        _row(run)
    for kind in samples.NAMES:
        if samples.find(home(), kind) is None:
            _unfitted_sample(kind)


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
        file.seek(0)
        run_id = workspace().add_file(file, file.name)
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
            "The link that the corrtopic command prints opens the host's library, without limits."
        )


def _row(run: RunInfo) -> None:
    with _entry(run.id, run.name, _facts(run)):
        if run.holder is workspace():
            _action("Rename", _rename, run)
            if is_owner():
                _action("Unpublish" if run.published else "Publish", _publish, run)
            _action("Delete", _delete, run)
        st.download_button(
            "Download",
            partial(workspace().download, run.id),
            file_name=_file_name(run.name),
            mime="application/octet-stream",
            key=f"download_run_{run.id}",
            on_click="ignore",
            type="tertiary",
        )
        _open_button(current.run_href(run))


def _unfitted_sample(kind: Kind) -> None:
    with _entry(kind, samples.NAMES[kind], ["Fitted when first opened", FICTIONAL]):
        _open_button(location.href(current.FIRST_PAGES[kind], **{current.URL_NAMES[kind]: None}))


def _entry(key: str, name: str, facts: list[str]) -> DeltaGenerator:
    """Draw a name over its facts, and return the place beside them for buttons."""
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"run_{key}"):
        layout.html(
            '<strong dir="auto">{}</strong><p class="ct-caption" style="margin:0">{}</p>',
            name,
            " · ".join(facts),
        )
        return st.container(horizontal=True, vertical_alignment="center", width="content")


def _action(label: str, dialog: Callable[[RunInfo], None], run: RunInfo) -> None:
    if st.button(label, key=f"{label}_{run.id}", type="tertiary"):
        dialog(run)


def _open_button(href: str) -> None:
    with st.container(width="content"):
        layout.link_button("Open", href)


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
        facts.append(FICTIONAL)
    if run.published and run.holder is not home().samples:
        facts.append("published to everyone" if is_owner() else "published by the host")
    return facts


@st.dialog("Rename this run")
def _rename(run: RunInfo) -> None:
    with refusals(), st.form("rename_run", border=False):
        name = st.text_input("New name", run.name, max_chars=MAX_NAME_LENGTH)
        if st.form_submit_button("Save", type="primary"):
            workspace().rename(run.id, name)
            st.rerun()


@st.dialog("Who can see this run")
def _publish(run: RunInfo) -> None:
    if run.published:
        layout.plain(f"Visitors to this server will no longer see “{run.name}”.")
    else:
        layout.plain(
            f"Everyone who can reach this server will be able to read and download “{run.name}”, "
            "with all its text and your topic names and marks. Their own changes stay private."
        )
    with refusals():
        if st.button("Make it private" if run.published else "Publish to everyone", type="primary"):
            workspace().publish(run.id, not run.published)
            st.rerun()


@st.dialog("Delete this run")
def _delete(run: RunInfo) -> None:
    layout.plain(f"“{run.name}”, its topic names and its marks will be gone for good.")
    with refusals():
        if st.button("Delete for good", type="primary"):
            workspace().delete(run.id)
            name = current.URL_NAMES[run.kind]
            if location.read(name) == run.id:
                location.write(**{name: None})
            st.rerun()


def _file_name(name: str) -> str:
    return (re.sub(r"\W+", "-", name).strip("-")[:60] or "run") + EXTENSION
