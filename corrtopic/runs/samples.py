"""The sample newsroom and headlines, fitted once for everyone."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from threading import Lock, Thread

from corrtopic.analysis.result import Result
from corrtopic.analysis.training import Settings, train
from corrtopic.app_folder import APP_FOLDER
from corrtopic.corpus import Corpus
from corrtopic.errors import InputError
from corrtopic.progress import OnProgress, silent
from corrtopic.readers import read
from corrtopic.runs.home import Home
from corrtopic.runs.runfile import DamagedFile
from corrtopic.runs.tasks import Task
from corrtopic.runs.workspace import FICTION_NOTICE, Kind, RunInfo, Workspace, kind_of

NAMES: dict[Kind, str] = {"threads": "Sample newsroom", "headlines": "Sample headlines"}

_fits: dict[tuple[Path, Kind], Task] = {}
_fits_lock = Lock()


def find(home: Home, kind: Kind) -> RunInfo | None:
    """The fitted sample, if there is one of the present sample files."""
    run = home.samples.find(home.samples.setting(_fingerprint(kind)))
    return run if run and run.path.exists() else None


def open_in(workspace: Workspace, home: Home, kind: Kind) -> Result[Corpus] | None:
    """The sample with a workspace's edits, or None if it has to be fitted, or fitted again."""
    if (run := find(home, kind)) is None:
        return None
    try:
        return workspace.open(run.id)
    except DamagedFile:
        with suppress(InputError):  # Another visitor may have got there first.
            home.samples.delete(run.id)
        return None


def install(home: Home, result: Result[Corpus]) -> str:
    """Make a result the sample of its kind. A new fit gets a new id, and so none of the edits."""
    kind, receipt = kind_of(result.corpus), result.corpus.receipt
    receipt = replace(receipt, notes=(FICTION_NOTICE, *receipt.notes))
    sample = replace(result, corpus=replace(result.corpus, receipt=receipt), name=NAMES[kind])
    run_id = home.samples.add(sample, published=True)
    home.samples.set_setting(_fingerprint(kind), run_id)
    return run_id


def fit(home: Home, kind: Kind, progress: OnProgress = silent) -> str:
    """The id of the sample's run, fitted now if need be."""
    if run := find(home, kind):
        return run.id
    return install(home, train(read(*_files(kind)), Settings(), progress=progress))


def fitting(home: Home, kind: Kind, *, again: bool = False) -> Task:
    """The one task that fits a sample. It waits in no queue; `again` retries one that failed."""
    with _fits_lock:
        task = _fits.get((home.folder, kind))
        if task is None or (task.finished.is_set() and (again or task.error is None)):
            task = _fits[home.folder, kind] = Task(partial(fit, home, kind))
            Thread(target=task.run, name="corrtopic-sample", daemon=True).start()
        return task


def _files(kind: Kind) -> list[Path]:
    pattern = "newsroom/*.csv" if kind == "threads" else "headlines.csv"
    return sorted((APP_FOLDER / "sample_data").glob(pattern))


@cache
def _fingerprint(kind: Kind) -> str:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _files(kind)))
    return f"{kind} {digest.hexdigest()}"
