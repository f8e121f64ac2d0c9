"""The open run of threads and the open run of headlines. A URL naming none means the sample."""

from contextlib import nullcontext, suppress
from typing import Any, NoReturn, cast

import streamlit as st

from corrtopic.analysis.result import HeadlineResult, Result, ThreadResult
from corrtopic.corpus import Corpus
from corrtopic.errors import InputError
from corrtopic.runs import samples
from corrtopic.runs.cache import LOADED
from corrtopic.runs.tasks import Task
from corrtopic.runs.workspace import FICTION_NOTICE, NOT_HERE, Kind, RunInfo, run_id
from corrtopic.ui import layout, location
from corrtopic.ui.progress import POLL_SECONDS, fit_so_far, progress_bar
from corrtopic.ui.visitor import home, workspace

URL_NAMES: dict[Kind, str] = {"threads": "run", "headlines": "headlines"}
FIRST_PAGES: dict[Kind, str] = {"threads": location.HOME, "headlines": "headlines"}


def thread_result() -> ThreadResult:
    """The open run of threads with its edits. If there is none yet, the page says why and ends."""
    return cast(ThreadResult, _result("threads"))


def headline_result() -> HeadlineResult:
    """As `thread_result`, for headlines."""
    return cast(HeadlineResult, _result("headlines"))


def sample_result(kind: Kind) -> Result[Corpus]:
    """A sample, whatever is open. Until it is fitted, the page shows the fit and ends."""
    return samples.open_in(workspace(), home(), kind) or _fit_sample(kind)


def open_result(kind: Kind) -> Result[Corpus] | None:
    """The open run of a kind if there is one, without fitting a sample."""
    run = open_info(kind)
    if run is None:
        return None
    with nullcontext() if run.path in LOADED else st.spinner("Opening the run"):
        return workspace().open(run.id)


def open_info(kind: Kind) -> RunInfo | None:
    named = location.read(URL_NAMES[kind])
    run = workspace().find(named) if named else samples.find(home(), kind)
    return run if run and run.kind == kind else None


def save_edit(result: Result[Corpus], kind: str, key: object, value: Any) -> None:
    """Keep one of the user's changes to a run; None removes it. The next rerun sees it."""
    workspace().save_edit(run_id(result), kind, str(key), value)


def run_href(run: RunInfo) -> str:
    """The address of a run's first page."""
    return location.href(FIRST_PAGES[run.kind], **{URL_NAMES[run.kind]: run.id})


def open_run(opened_id: str) -> None:
    """Make a run the open one of its kind. The thread or topic on view was the last run's."""
    runs = {name: location.read(name) for name in URL_NAMES.values()}
    runs[URL_NAMES[workspace().info(opened_id).kind]] = opened_id
    location.write(**dict.fromkeys(st.query_params) | runs)


def reopen_last_runs() -> None:
    """A visit to the bare address carries on with the runs that were last open."""
    is_new_visit = "visited" not in st.session_state
    st.session_state.visited = True
    if is_new_visit and not st.query_params and st.session_state.page == location.HOME:
        last = {name: workspace().find(workspace().setting(name)) for name in URL_NAMES.values()}
        location.write(**{name: run.id for name, run in last.items() if run})


def note_open_runs() -> None:
    """Remember the runs in the URL for the next visit."""
    for kind, name in URL_NAMES.items():
        named = location.read(name)
        if named and named != st.session_state.get(f"noted_{name}") and open_info(kind):
            with suppress(InputError):  # A full disk is no reason to keep someone from reading.
                workspace().set_setting(name, named)
            st.session_state[f"noted_{name}"] = named


def _result(kind: Kind) -> Result[Corpus]:
    name = URL_NAMES[kind]
    if not location.read(name):
        return sample_result(kind)
    try:
        if (result := open_result(kind)) is None:
            raise InputError(NOT_HERE)
    except InputError as error:
        layout.header("This run cannot be opened", str(error))
        layout.link_button("Open the sample", location.href(st.session_state.page, **{name: None}))
        st.stop()
    return result


def _fit_sample(kind: Kind) -> NoReturn:
    task = samples.fitting(home(), kind)
    layout.header(
        f"Preparing the {samples.NAMES[kind].lower()}",
        "A model is being fitted to it. This happens once, and the page will open by itself.",
    )
    if task.error:
        layout.warning(task.error)
        if st.button("Try again"):
            samples.fitting(home(), kind, again=True)
            st.rerun()
    else:
        with st.container(key="sample_fit"):
            _watch_sample(task)
    layout.caption(FICTION_NOTICE)
    st.stop()


@st.fragment(run_every=POLL_SECONDS)
def _watch_sample(task: Task) -> None:
    if task.finished.is_set():
        st.rerun()
    progress_bar(task)
    fit_so_far(task, "sample")
