"""Background jobs: written down in their workspace, queued, shared on samples, and resumable."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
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
from corrtopic.runs.runfile import DamagedFile, load_value, save_value
from corrtopic.runs.tasks import Task, TaskQueue
from corrtopic.runs.work import Place, computation, hand_over
from corrtopic.runs.workspace import Workspace, new_id

State = Literal["waiting", "running", "elsewhere", "interrupted", "failed", "done"]
WORKERS = 2


@dataclass(frozen=True)
class Job:
    """One person's request, as it stands. A job that makes a run gives it its id and title."""

    id: str
    title: str
    recipe: Recipe
    state: State = "waiting"
    task: Task | None = None
    position: int = 0
    error: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running", "elsewhere")


@dataclass
class _Request:
    workspace: Workspace
    job: Job
    error: str = ""


@dataclass(eq=False)
class _Work:
    """One computation, and everyone who is waiting for it, by workspace and job."""

    folder: Path
    queue: TaskQueue
    task: Task = field(init=False)
    requests: dict[tuple[Path, str], _Request] = field(default_factory=dict)


class Jobs:
    """All the jobs of one server. Each method sees only those of the workspace it is given."""

    def __init__(self, home: Home, n_workers: int = WORKERS) -> None:
        self._home = home
        # A short fit of a sample should not wait behind someone's archive, nor a copy behind a fit.
        self._own, self._samples, self._copies = (TaskQueue(n_workers) for _ in range(3))
        self._work: dict[Path, _Work] = {}
        self._lock = RLock()

    def of(self, workspace: Workspace) -> list[Job]:
        query = "SELECT id, title, recipe, server FROM jobs ORDER BY created"
        with self._lock:
            return [self._describe(workspace, *row) for row in workspace.database.rows(query)]

    def find(self, workspace: Workspace, job_id: str) -> Job | None:
        return next((job for job in self.of(workspace) if job.id == job_id), None)

    def start(
        self,
        workspace: Workspace,
        recipe: Recipe,
        title: str,
        corpus: Corpus | None = None,
        job_id: str = "",
    ) -> str:
        """Write the job down, with its corpus if it takes one, queue it and return its id.

        A caller that may ask twice for one run gives the id itself, and gets one job.
        """
        job = Job((job_id or new_id()) if recipe.makes_run else recipe.key, title, recipe)
        if recipe.run_id:
            workspace.info(recipe.run_id)
        place = self._place(workspace, job)
        try:
            if recipe.takes_corpus and not place.corpus.exists():
                self._check_room(workspace)
                save_value(corpus, workspace.writable(place.corpus))
            self._enqueue(workspace, job, corpus)
        except InputError:
            if recipe.takes_corpus:
                shutil.rmtree(place.folder, ignore_errors=True)
            raise
        return job.id

    def resume(self, workspace: Workspace, job_id: str) -> None:
        """Carry on an interrupted or failed job from its last checkpoint."""
        if job := self.find(workspace, job_id):
            self._enqueue(workspace, job, None)

    def remove(self, workspace: Workspace, job_id: str) -> None:
        """Cancel a job, or forget one that has ended. Work that others wait for goes on."""
        with self._lock:
            job = self.find(workspace, job_id)
            if job is None or job.state == "elsewhere":
                return
            folder = self._place(workspace, job).folder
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
        path = Place.of(recipe, recipe.key, workspace, self._home.samples).answer
        if path is None or not path.exists():
            return None
        try:
            return LOADED.get(path, load_value)
        except DamagedFile:  # It can be worked out again.
            path.unlink(missing_ok=True)
            return None

    def _enqueue(self, workspace: Workspace, job: Job, corpus: Corpus | None) -> None:
        place = self._place(workspace, job)
        with self._lock:
            same = self.find(workspace, job.id)
            if (same and same.is_active) or workspace.find(job.id):
                return
            self._check_room(workspace)
            row = (job.id, job.title, job.recipe.to_json(), _this_server(), time.time())
            workspace.database.write("INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?)", *row)
            work = last = self._work.get(place.folder)
            if work is None or work.task.cancelled or work.task.finished.is_set():
                work = self._work[place.folder] = _Work(place.folder, self._queue_for(place))
                compute = computation(job.recipe, place, workspace, corpus)
                do = partial(self._do, work, compute, last.task.finished.wait if last else None)
                work.task = Task(do, workspace.limits.job_minutes * 60)
                work.queue.put(work.task)
            work.requests[workspace.folder, job.id] = _Request(workspace, job)

    def _do(
        self,
        work: _Work,
        compute: Callable[[OnProgress], Any],
        wait_for_last_attempt: Callable[[], object] | None,
        progress: OnProgress,
    ) -> None:
        if wait_for_last_attempt:  # If cancelled, it may still be writing to the same folder.
            wait_for_last_attempt()
        try:
            outcome = compute(progress)
            progress(Progress("Saving", 1, 1))
            self._deliver(work, outcome)
        finally:
            with self._lock:
                if not work.requests and self._work.get(work.folder) in (work, None):
                    self._clear(work.folder)

    def _deliver(self, work: _Work, outcome: Any) -> None:
        """Serve each request, late ones too. One whose workspace refuses stays, with the reason."""
        while True:
            with self._lock:
                request = next((each for each in work.requests.values() if not each.error), None)
                if request is None:
                    work.task.cancel()  # Whoever asks from now on starts afresh.
                    return
            workspace, job = request.workspace, request.job
            try:
                hand_over(outcome, job.recipe, workspace, job.id, job.title)
            except InputError as error:
                request.error = str(error)
            else:
                with self._lock:
                    work.requests.pop((workspace.folder, job.id), None)

    def _describe(
        self, workspace: Workspace, job_id: str, title: str, recipe: str, server: str
    ) -> Job:
        job = partial(Job, job_id, title, Recipe.from_json(recipe))
        if workspace.find(job_id):
            return job("done")
        work = self._work.get(self._place(workspace, job()).folder)
        request = work.requests.get((workspace.folder, job_id)) if work else None
        if work is None or request is None:
            is_elsewhere = server != _this_server() and _is_alive(server)
            return job("elsewhere" if is_elsewhere else "interrupted")
        if error := request.error or work.task.error:
            return job("failed", error=error)
        position = work.queue.position(work.task)
        return job("waiting" if position else "running", work.task, position)

    def _check_room(self, workspace: Workspace) -> None:
        workspace.check_space()
        if sum(job.is_active for job in self.of(workspace)) >= workspace.limits.jobs:
            raise InputError(
                f"This server's limit on your jobs at one time is {workspace.limits.jobs}. "
                "Wait for one to finish, or cancel one on the Train page."
            )

    def _place(self, workspace: Workspace, job: Job) -> Place:
        return Place.of(job.recipe, job.id, workspace, self._home.samples)

    def _queue_for(self, place: Place) -> TaskQueue:
        if place.is_answered:
            return self._copies
        return self._samples if place.keeper is self._home.samples else self._own

    def _clear(self, folder: Path) -> None:
        self._work.pop(folder, None)
        shutil.rmtree(folder, ignore_errors=True)


@cache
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
