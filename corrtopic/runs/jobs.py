"""Background jobs: written down in their workspace, queued, shared on samples, and resumable."""

import shutil
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any, Literal

import psutil

from corrtopic.corpus import Corpus
from corrtopic.errors import InputError
from corrtopic.progress import OnProgress, Progress
from corrtopic.runs.cache import LOADED
from corrtopic.runs.home import Home
from corrtopic.runs.recipes import Recipe
from corrtopic.runs.runfile import load_run, load_value, save_run, save_value
from corrtopic.runs.tasks import Task, TaskQueue
from corrtopic.runs.workspace import Workspace, new_id

State = Literal["waiting", "running", "elsewhere", "interrupted", "failed", "done"]
WORKERS = 2


@dataclass(frozen=True)
class Job:
    """One person's request, as it stands. A job that makes a run gives it its id and title."""

    id: str
    title: str
    recipe: Recipe
    state: State
    task: Task | None = None
    position: int = 0
    error: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running", "elsewhere")


@dataclass
class _Request:
    workspace: Workspace
    title: str
    error: str | None = None


@dataclass
class _Work:
    """One computation, and everyone who is waiting for it, by workspace and job."""

    task: Task
    queue: TaskQueue
    requests: dict[tuple[Path, str], _Request] = field(default_factory=dict)


class Jobs:
    """All the jobs of one server. Each method sees only those of the workspace it is given."""

    def __init__(self, home: Home, n_workers: int = WORKERS) -> None:
        self._home = home
        # A lesson's short fit of a sample should not wait behind someone's archive.
        self._sample_queue, self._own_queue = TaskQueue(n_workers), TaskQueue(n_workers)
        self._work: dict[Path, _Work] = {}
        self._lock = RLock()

    def of(self, workspace: Workspace) -> list[Job]:
        with self._lock:
            rows = workspace.database.rows("SELECT * FROM jobs ORDER BY created")
            return [self._describe(workspace, *tuple(row)[:4]) for row in rows]

    def find(self, workspace: Workspace, job_id: str) -> Job | None:
        return next((job for job in self.of(workspace) if job.id == job_id), None)

    def start(
        self, workspace: Workspace, recipe: Recipe, title: str, corpus: Corpus | None = None
    ) -> str:
        """Write the job down, with its corpus if it takes one, queue it and return its id."""
        job_id = new_id() if recipe.makes_run else recipe.key
        if recipe.run_id:
            workspace.info(recipe.run_id)
        self._check_room(workspace)
        folder = self._folder(workspace, recipe, job_id)
        try:
            if recipe.takes_corpus:
                save_value(corpus, workspace.writable(folder / "corpus"))
            self._enqueue(workspace, Job(job_id, title, recipe, "waiting"), corpus)
        except InputError:
            if recipe.takes_corpus:
                shutil.rmtree(folder, ignore_errors=True)
            raise
        return job_id

    def resume(self, workspace: Workspace, job_id: str) -> None:
        """Carry on an interrupted or failed job from its last checkpoint."""
        job = self.find(workspace, job_id)
        if job and job.state in ("interrupted", "failed"):
            self._enqueue(workspace, job, None)

    def remove(self, workspace: Workspace, job_id: str) -> None:
        """Cancel a job, or forget one that has ended. Work that others wait for goes on."""
        with self._lock:
            job = self.find(workspace, job_id)
            if job is None or job.state == "elsewhere":
                return
            folder = self._folder(workspace, job.recipe, job.id)
            work = self._work.get(folder)
            if work:
                work.requests.pop((workspace.folder, job.id), None)
                if not work.requests:
                    work.task.cancel()
                    work.queue.withdraw(work.task)
            if work is None or (work.task.finished.is_set() and not work.requests):
                self._clear(folder)
            workspace.database.write("DELETE FROM jobs WHERE id = ?", job.id)

    def answer(self, workspace: Workspace, recipe: Recipe) -> Any:
        """What an "answer" recipe gave, or None if it has not been worked out."""
        path = self._answer_path(workspace, recipe)
        if not path.exists():
            return None
        try:
            return LOADED.get(path, load_value)
        except InputError:
            path.unlink(missing_ok=True)
            return None

    def _enqueue(self, workspace: Workspace, job: Job, corpus: Corpus | None) -> None:
        folder = self._folder(workspace, job.recipe, job.id)
        with self._lock:
            if (same := self.find(workspace, job.id)) and same.is_active:
                return
            self._check_room(workspace)
            row = (job.id, job.title, job.recipe.to_json(), _this_server(), time.time())
            workspace.database.write("INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)", *row)
            work = last = self._work.get(folder)
            if work is None or work.task.cancelled or work.task.finished.is_set():
                # A waiting job must not hold its corpus in memory, nor load a second copy.
                held = weakref.ref(corpus) if corpus else lambda: None
                do = partial(self._do, workspace, job.recipe, folder, held, last and last.task)
                shared = self._is_shared(job.recipe)
                queue = self._sample_queue if shared else self._own_queue
                work = _Work(Task(do, workspace.limits.job_minutes * 60), queue)
                self._work[folder] = work
                queue.put(work.task)
            work.requests[workspace.folder, job.id] = _Request(workspace, job.title)

    def _do(
        self,
        workspace: Workspace,
        recipe: Recipe,
        folder: Path,
        held: Callable[[], Corpus | None],
        predecessor: Task | None,
        progress: OnProgress,
    ) -> None:
        if predecessor:  # A cancelled attempt may still be writing to the same folder.
            predecessor.finished.wait()
        with self._lock:
            work = self._work[folder]
        try:
            outcome = self._outcome(workspace, recipe, folder, held(), progress)
            progress(Progress("Saving", 1, 1))
            self._deliver(work, recipe, outcome)
        finally:
            with self._lock:
                if not work.requests and self._work.get(folder) is work:
                    self._clear(folder)

    def _outcome(
        self,
        workspace: Workspace,
        recipe: Recipe,
        folder: Path,
        corpus: Corpus | None,
        progress: OnProgress,
    ) -> Any:
        is_kept = self._is_shared(recipe) or not recipe.makes_run
        if is_kept and (path := self._answer_path(workspace, recipe)).exists():
            return load_run(path) if recipe.makes_run else None
        if recipe.takes_corpus and corpus is None:
            corpus = load_value(folder / "corpus")
        run = workspace.open(recipe.run_id) if recipe.run_id else None
        (folder / "checkpoint").mkdir(parents=True, exist_ok=True)
        outcome = recipe.follow(run, corpus, progress, folder / "checkpoint")
        if is_kept:
            keeper = self._keeper(workspace, recipe)
            keeper.trim_answers()
            (save_run if recipe.makes_run else save_value)(outcome, keeper.writable(path))
        return outcome

    def _deliver(self, work: _Work, recipe: Recipe, outcome: Any) -> None:
        """Serve each request, late ones too. One whose workspace refuses stays, with the reason."""
        while True:
            with self._lock:
                waiting = [item for item in work.requests.items() if item[1].error is None]
                if not waiting:
                    work.task.cancel()  # Whoever asks from now on starts afresh.
                    return
            (place, job_id), request = waiting[0]
            try:
                _hand_over(request, job_id, recipe, outcome)
            except InputError as error:
                request.error = str(error)
            else:
                with self._lock:
                    work.requests.pop((place, job_id), None)

    def _describe(
        self, workspace: Workspace, job_id: str, title: str, recipe_text: str, server: str
    ) -> Job:
        recipe = Recipe.from_json(recipe_text)
        job = partial(Job, job_id, title, recipe)
        if recipe.makes_run and workspace.find(job_id):
            return job("done")
        work = self._work.get(self._folder(workspace, recipe, job_id))
        request = work.requests.get((workspace.folder, job_id)) if work else None
        if work is None or request is None:
            is_elsewhere = server != _this_server() and _is_alive(server)
            return job("elsewhere" if is_elsewhere else "interrupted")
        if error := request.error or work.task.error:
            return job("failed", error=error)
        position = work.queue.position(work.task)
        return job("waiting" if position else "running", work.task, position)

    def _check_room(self, workspace: Workspace) -> None:
        if sum(job.is_active for job in self.of(workspace)) >= workspace.limits.jobs:
            raise InputError(
                f"This server's limit on your jobs at one time is {workspace.limits.jobs}. "
                "Wait for one to finish, or cancel one on the Train page."
            )

    def _is_shared(self, recipe: Recipe) -> bool:
        return not recipe.takes_corpus and self._home.samples.find(recipe.run_id) is not None

    def _keeper(self, workspace: Workspace, recipe: Recipe) -> Workspace:
        return self._home.samples if self._is_shared(recipe) else workspace

    def _folder(self, workspace: Workspace, recipe: Recipe, job_id: str) -> Path:
        """Where the work keeps its corpus and checkpoint. Jobs with one folder are done once."""
        if self._is_shared(recipe):
            return self._home.samples.folder / "jobs" / recipe.key
        return workspace.folder / "jobs" / job_id

    def _answer_path(self, workspace: Workspace, recipe: Recipe) -> Path:
        assert recipe.run_id is not None
        return self._keeper(workspace, recipe).answers_folder(recipe.run_id) / recipe.key

    def _clear(self, folder: Path) -> None:
        self._work.pop(folder, None)
        shutil.rmtree(folder, ignore_errors=True)


def _hand_over(request: _Request, job_id: str, recipe: Recipe, outcome: Any) -> None:
    workspace = request.workspace
    if not recipe.makes_run:
        workspace.database.write("DELETE FROM jobs WHERE id = ?", job_id)
        return
    # Added text keeps the topics, so it keeps their names, even those given while the job ran.
    keeps_edits = recipe.action == "add" and recipe.run_id and workspace.find(recipe.run_id)
    edits = workspace.open(str(recipe.run_id)).edits if keeps_edits else outcome.edits
    workspace.add(outcome.edited(edits, request.title), run_id=job_id)


def _this_server() -> str:
    return _identity(psutil.Process())


def _is_alive(server: str) -> bool:
    """Whether another corrtopic that uses the same data folder is still running."""
    with suppress(psutil.Error):
        process = psutil.Process(int(server.split()[0]))
        return _identity(process) == server and process.status() != psutil.STATUS_ZOMBIE
    return False


def _identity(process: psutil.Process) -> str:
    """Process ids are reused, but not with the same starting time."""
    return f"{process.pid} {process.create_time()}"
