"""Taking files in, showing their progress, and passing the corpus on to training."""

from collections.abc import Callable
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from corrtopic.analysis.contents import row_counts
from corrtopic.analysis.result import Result
from corrtopic.app_folder import APP_FOLDER
from corrtopic.corpus import Corpus
from corrtopic.figures.markup import counted
from corrtopic.figures.theme import shorten
from corrtopic.readers import Upload
from corrtopic.runs.draft import Choices
from corrtopic.runs.tasks import Task
from corrtopic.runs.workspace import is_fictional, run_id
from corrtopic.ui import jobs, layout, location
from corrtopic.ui.draft import draft
from corrtopic.ui.progress import POLL_SECONDS, progress_bar
from corrtopic.ui.trained_upload import clear_upload_after
from corrtopic.ui.visitor import workspace

FORMATS = (
    "Spreadsheets (CSV, Excel, JSON, Parquet), or exports from WordPress, Disqus, Reddit, YouTube, "
    "Stack Exchange, Hacker News or a feed. Several files or a zip are fine. Articles need an id "
    "and their text; comments need their text and their article's id."
)
TEMPLATES = ("newsroom/articles.csv", "newsroom/comments.csv", "headlines.csv")
MOST_FILES_LISTED = 12


def file_box(label: str, choices: Callable[[], Choices], name: str = "files") -> None:
    """A box whose files join the draft, which leaves the box empty for more."""
    key = f"{name}_{st.session_state.get('uploads_taken', 0)}"
    files = st.file_uploader(
        label, key=key, accept_multiple_files=True, max_upload_size=workspace().limits.upload_mb
    )
    if files:
        st.session_state.uploads_taken = st.session_state.get("uploads_taken", 0) + 1
        draft().add_files(choices(), [Upload(file.name, file.getvalue()) for file in files])
        st.rerun()


def first_upload(result: Result[Corpus] | None) -> None:
    """The way in while there is no draft: to a new corpus, or to the open run."""
    if result is None or is_fictional(result.corpus):
        file_box("Upload articles and their comments, or headlines", Choices)
    else:
        new, more = st.columns(2, gap="medium")
        with new:
            file_box("Start a new corpus", Choices)
        with more:
            label = "Add next month's files to the open run"
            file_box(label, lambda: draft().begin_from(run_id(result)), "more_files")
    layout.caption(FORMATS)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption("Sample files to copy the layout from:", width="content")
        for template in TEMPLATES:
            path = APP_FOLDER / "sample_data" / template
            st.download_button(
                path.name,
                path.read_bytes,
                file_name=path.name,
                mime="text/csv",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )


def beside_file_box(choices: Choices) -> DeltaGenerator:
    """Room for buttons, next to a box for more files."""
    buttons, box = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with box:
        file_box("Add more files", lambda: choices)
    return buttons


def file_list(choices: Choices) -> None:
    """The draft's files, each of which can be taken out."""
    with st.container(gap=None, width=480):
        for name, stored in list(choices.files.items())[:MOST_FILES_LISTED]:
            with st.container(horizontal=True, vertical_alignment="center"):
                layout.plain(shorten(name, 60))
                if st.button("Remove", key=f"remove_{stored}", type="tertiary"):
                    draft().remove_file(choices, name)
                    st.rerun()
        if len(choices.files) > MOST_FILES_LISTED:
            layout.caption(f"and {len(choices.files) - MOST_FILES_LISTED:,} more")


def show_reading(task: Task) -> NoReturn:
    layout.header("Data", "Reading your files. You can leave this page; the work carries on.")
    _watch(task)
    st.button("Cancel", on_click=draft().stop)
    st.stop()


@st.fragment(run_every=POLL_SECONDS)
def _watch(task: Task) -> None:
    if task.finished.is_set():
        st.rerun()
    progress_bar(task)


def next_steps(corpus: Corpus, choices: Choices) -> None:
    """On to training, or for more text under the same word rules, into the run as it stands."""
    info = workspace().find(choices.run)
    run = workspace().open(info.id) if info else None
    can_add = run is not None and run.corpus.preparation == corpus.preparation
    with beside_file_box(choices):
        with st.container(horizontal=True):
            add = can_add and st.button("Add to the run", type="primary")
            label = "Train new topics" if can_add else "Go on to training"
            train = st.button(label, type="secondary" if can_add else "primary")
            start_again("Discard changes" if run else "Start again")
        if run:
            layout.caption(_changes(run, corpus))
    if run and add:
        clear_upload_after(jobs.start_adding(run, corpus, draft().name))
    if add or train:
        location.go("train")


def start_again(label: str = "Start again") -> None:
    if st.button(label):
        draft().clear()
        location.write(view=None, thread=None, word=None)
        st.rerun()


def _changes(run: Result[Corpus], corpus: Corpus) -> str:
    if run.corpus.preparation != corpus.preparation:
        return f"The words differ from those of “{run.name}”, so topics must be trained again."
    before = row_counts(run.corpus)
    added = {what: count - before[what] for what, count in row_counts(corpus).items()}
    new = " and ".join(counted(count, what) for what, count in added.items() if count)
    change = f"adds {new} to" if new else "updates the rows of"
    return f"This {change} a copy of “{run.name}”. Its topics, names and marks stay as they are."
