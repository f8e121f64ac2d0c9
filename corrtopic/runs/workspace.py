"""One person's runs and edits, in a folder."""

import json
import secrets
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, Literal

from corrtopic.analysis.result import CorpusT, Edits, Result
from corrtopic.corpus import Corpus, Threads
from corrtopic.errors import InputError
from corrtopic.files import replacing
from corrtopic.runs.cache import LOADED
from corrtopic.runs.database import Database
from corrtopic.runs.encoding import model_name
from corrtopic.runs.limits import MB, OWNER_LIMITS, Limits
from corrtopic.runs.runfile import EXTENSION, copy_run, load_run, save_run

Kind = Literal["threads", "headlines"]
MAX_NAME_LENGTH = 120
FICTION_NOTICE = "This sample is fictional, model-written and model-labelled."
NOT_HERE = "That run is not in your workspace. It is someone else's, or it has been deleted."


@dataclass(frozen=True, eq=False)
class Run(Result[CorpusT]):
    """A result that was opened from a workspace."""

    id: str = ""


@dataclass(frozen=True)
class RunInfo:
    """What is known of a run without opening it."""

    id: str
    name: str
    kind: Kind
    model: str
    topics: int
    texts: int
    """Comments or headlines."""
    created: float
    published: bool
    fictional: bool
    holder: "Workspace"

    @property
    def path(self) -> Path:
        return self.holder.run_path(self.id)


def kind_of(corpus: Corpus) -> Kind:
    return "threads" if isinstance(corpus, Threads) else "headlines"


def run_id(result: Result[Corpus]) -> str:
    if not isinstance(result, Run):
        raise TypeError("this result was not opened from a workspace")
    return result.id


def is_fictional(corpus: Corpus) -> bool:
    """A sample's notice is in its receipt, so it outlasts retraining and downloading."""
    return FICTION_NOTICE in corpus.receipt.notes


def new_id() -> str:
    return secrets.token_hex(6)


class Workspace:
    """Its own runs, and read-only sight of the published runs of the `shared` workspaces.

    An id from outside is only ever looked up in a database, never made into a path.
    """

    def __init__(
        self, folder: Path, shared: Sequence["Workspace"] = (), limits: Limits = OWNER_LIMITS
    ) -> None:
        self.folder = folder
        self.shared = shared
        self.limits = limits
        self.database = Database(folder / "workspace.sqlite")

    # Runs

    def runs(self) -> list[RunInfo]:
        """Every run that can be opened here: its own first, each group newest first."""
        others = [run for other in self.shared for run in other._own_runs() if run.published]
        return self._own_runs() + others

    def find(self, run_id: str | None) -> RunInfo | None:
        return next((run for run in self.runs() if run.id == run_id), None)

    def info(self, run_id: str) -> RunInfo:
        if (run := self.find(run_id)) is None:
            raise InputError(NOT_HERE)
        return run

    def open(self, run_id: str) -> Run[Corpus]:
        """The run with this workspace's edits."""
        run = self.info(run_id)
        fit = LOADED.get(run.path, lambda path: load_run(path, called=f"“{run.name}”"))
        edits = self.edits(run)
        return Run(fit.corpus, fit.model, run.name, edits, fit.tables, fit.memory, run_id)

    def add(self, result: Result[Corpus], *, published: bool = False, run_id: str = "") -> str:
        """Save a result with its name and edits, and return its id."""
        run_id = run_id or new_id()
        save_run(result, self.writable(self.run_path(run_id)))
        self._register(run_id, result, published)
        return run_id

    def add_file(self, file: BinaryIO, called: str) -> str:
        """Take in a run file, once it is known to open, and return its id."""
        run_id = new_id()
        path = self.writable(self.run_path(run_id))
        try:
            with replacing(path) as copy:
                shutil.copyfileobj(file, copy)
        except OSError as error:
            raise InputError(f"{called} could not be saved: {error.strerror}.") from error
        try:
            result = load_run(path, called=called, max_bytes=self.limits.memory_bytes)
        except InputError:
            path.unlink()
            raise
        self._register(run_id, result.edited(result.edits, result.name or Path(called).stem), False)
        return run_id

    def download(self, run_id: str) -> bytes:
        """The run's file, with its present name and edits."""
        run, file = self.info(run_id), BytesIO()
        copy_run(run.path, file, run.name, self.edits(run))
        return file.getvalue()

    def rename(self, run_id: str, name: str) -> None:
        self.database.write("UPDATE runs SET name = ? WHERE id = ?", _tidy(name), self._own(run_id))

    def publish(self, run_id: str, published: bool = True) -> None:
        """Let the workspaces that share this one read the run, or stop them."""
        query = "UPDATE runs SET published = ? WHERE id = ?"
        self.database.write(query, published, self._own(run_id))

    def delete(self, run_id: str) -> None:
        # The file goes first: on a full disk, that makes room for the database to change.
        path = self.run_path(self._own(run_id))
        path.unlink(missing_ok=True)
        LOADED.forget(path)
        shutil.rmtree(self.answers_folder(run_id), ignore_errors=True)
        with self.database.transaction() as connection:
            connection.execute("DELETE FROM runs WHERE id = ?", [run_id])
            connection.execute("DELETE FROM edits WHERE run = ?", [run_id])
            connection.execute("DELETE FROM jobs WHERE id = ?", [run_id])

    # Edits

    def edits(self, run: RunInfo) -> Edits:
        """The holder's edits, and over them this workspace's own."""
        edits: dict[str, dict[str, Any]] = {}
        for source in dict.fromkeys([run.holder, self]):
            query = "SELECT kind, key, value FROM edits WHERE run = ? ORDER BY rowid"
            for kind, key, value in source.database.rows(query, run.id):
                if value == "null":
                    edits.get(kind, {}).pop(key, None)
                else:
                    edits.setdefault(kind, {})[key] = json.loads(value)
        return {kind: values for kind, values in edits.items() if values}

    def save_edit(self, run_id: str, kind: str, key: str, value: Any) -> None:
        """Change one value, or with None remove it. Other keys, and so other tabs, are left be."""
        query = "INSERT OR REPLACE INTO edits VALUES (?, ?, ?, ?)"
        self.database.write(query, self.info(run_id).id, kind, key, json.dumps(value))

    # Limits and settings

    def check_upload(self, n_bytes: int) -> None:
        if n_bytes > self.limits.upload_mb * MB:
            raise InputError(
                f"That is {n_bytes / MB:,.0f} MB, and an upload to this server may be at most "
                f"{self.limits.upload_mb:,} MB."
            )

    def check_space(self) -> None:
        if self.used_bytes() > self.limits.storage_mb * MB:
            raise InputError(
                f"Your workspace is over its limit of {self.limits.storage_mb:,} MB. "
                "Download and delete a run on the Train page to make room."
            )

    def writable(self, path: Path) -> Path:
        """Get ready to write a file here, unless the workspace is over its limit."""
        self.check_space()
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def used_bytes(self) -> int:
        return folder_size(self.folder)

    def setting(self, key: str) -> str | None:
        rows = self.database.rows("SELECT value FROM settings WHERE key = ?", key)
        return rows[0]["value"] if rows else None

    def set_setting(self, key: str, value: str) -> None:
        self.database.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)

    def run_path(self, run_id: str) -> Path:
        return self.folder / "runs" / f"{run_id}{EXTENSION}"

    def answers_folder(self, run_id: str) -> Path:
        """Where the answers of jobs on a run are kept."""
        return self.folder / "answers" / run_id

    def trim_answers(self) -> None:
        """Keep answers, which can be worked out again, to a quarter of the room: the newest."""
        room = self.limits.storage_mb * MB / 4
        sizes = [(path.stat(), path) for path in self.folder.glob("answers/*/[!.]*")]
        for status, path in sorted(sizes, key=lambda pair: -pair[0].st_mtime):
            room -= status.st_size
            if room < 0:
                path.unlink(missing_ok=True)

    def _own_runs(self) -> list[RunInfo]:
        rows = self.database.rows("SELECT * FROM runs ORDER BY created DESC")
        return [RunInfo(**row, holder=self) for row in map(dict, rows)]

    def _own(self, run_id: str) -> str:
        if self.info(run_id).holder is not self:
            raise InputError("That run is shared with everyone here, so you cannot change it.")
        return run_id

    def _register(self, run_id: str, result: Result[Corpus], published: bool) -> None:
        corpus, model = result.corpus, result.model
        texts = len(corpus.comments if isinstance(corpus, Threads) else corpus.headlines)
        run = (run_id, _tidy(result.name), kind_of(corpus), model_name(model))
        facts = (len(model.components_), texts, time.time(), published, is_fictional(corpus))
        edits = [
            (run_id, kind, key, json.dumps(value))
            for kind, values in result.edits.items()
            for key, value in values.items()
        ]
        try:
            with self.database.transaction() as connection:
                connection.execute(
                    "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run + facts
                )
                connection.executemany("INSERT INTO edits VALUES (?, ?, ?, ?)", edits)
        except InputError:
            self.run_path(run_id).unlink()
            raise


def folder_size(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # A job may be replacing its checkpoint.
            size += path.stat().st_size
    return size


def _tidy(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME_LENGTH] or "Untitled"
