"""Work on background threads: its progress, its place in a queue, and stopping it."""

import logging
import math
from collections import deque
from collections.abc import Callable
from threading import Event, Lock, Thread
from time import monotonic

from corrtopic.errors import InputError
from corrtopic.progress import OnProgress, Progress

logger = logging.getLogger(__name__)

PACE_REPORTS = 200
MIN_PACE_SECONDS = 1.0


class Cancelled(Exception):
    """Raised in the work's own thread, at its next report."""


class Task:
    """One piece of work. Its thread writes these attributes, and any thread may read them."""

    def __init__(self, work: Callable[[OnProgress], object], max_seconds: float = math.inf) -> None:
        self._work = work
        self._max_seconds = max_seconds
        self._started: float | None = None
        self._pace: deque[tuple[float, float]] = deque(maxlen=PACE_REPORTS)
        self.progress = Progress("Starting", 0, 1)
        self.curve: list[tuple[str, float]] = []
        """The stage and log-likelihood of each report that had one."""
        self.topic_words: list[list[str]] = []
        self.error: str | None = None
        self.cancelled = False
        self.finished = Event()

    @property
    def fraction(self) -> float:
        progress = self.progress
        return min(1.0, progress.done / progress.total) if progress.total else 0.0

    @property
    def seconds_run(self) -> float:
        return 0.0 if self._started is None else monotonic() - self._started

    def seconds_left(self) -> float | None:
        """From the recent pace, since the first steps also wait for the compiler."""
        pace = self._pace.copy()
        if len(pace) < 3:
            return None
        (start, first), (end, last) = pace[1], pace[-1]
        if end - start < MIN_PACE_SECONDS:
            return None
        return (1 - last) * (end - start) / (last - first)

    def cancel(self) -> None:
        self.cancelled = True

    def run(self) -> None:
        self._started = monotonic()
        try:
            self._work(self._report)
        except Cancelled:
            pass
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "The computer ran out of memory. Try fewer topics or less text."
        except OSError as error:
            self.error = f"The work could not be saved: {error.strerror or error}."
        except Exception:
            logger.exception("A job failed")
            self.error = "Something went wrong inside corrtopic. The server's terminal says what."
        finally:
            self.finished.set()

    def _report(self, progress: Progress) -> None:
        now = monotonic()
        if self.cancelled:
            raise Cancelled
        if self._started is not None and now - self._started > self._max_seconds:
            raise InputError(
                f"Stopped after {self._max_seconds / 60:g} minutes, this server's limit for a job."
            )
        before, self.progress = self.fraction, progress
        if self.fraction < before:
            self._pace.clear()
        elif self.fraction > before:
            self._pace.append((now, self.fraction))
        if progress.log_likelihood is not None:
            self.curve.append((progress.stage, progress.log_likelihood))
        if progress.topic_words:
            self.topic_words = progress.topic_words


class TaskQueue:
    """Runs tasks in the order they came, a few at a time."""

    def __init__(self, n_workers: int) -> None:
        self._idle_workers = n_workers
        self._waiting: list[Task] = []
        self._lock = Lock()

    def put(self, task: Task) -> None:
        with self._lock:
            if self._idle_workers == 0:
                self._waiting.append(task)
                return
            self._idle_workers -= 1
        # A daemon, unlike an executor's thread, lets Ctrl+C stop the server in the middle of a fit.
        Thread(target=self._serve, args=[task], name="corrtopic-job", daemon=True).start()

    def position(self, task: Task) -> int:
        """1 for the next task to start; 0 for one that is not waiting."""
        with self._lock:
            return self._waiting.index(task) + 1 if task in self._waiting else 0

    def withdraw(self, task: Task) -> bool:
        """Take a task out of the queue, if it has not started."""
        with self._lock:
            if task not in self._waiting:
                return False
            self._waiting.remove(task)
        task.finished.set()
        return True

    def _serve(self, task: Task) -> None:
        while True:
            task.run()
            with self._lock:
                if not self._waiting:
                    self._idle_workers += 1
                    return
                task = self._waiting.pop(0)
