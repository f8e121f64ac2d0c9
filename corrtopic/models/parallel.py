"""Run pure functions side by side, on local threads or on Dask's workers."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

from joblib import cpu_count

from corrtopic.errors import InputError


class Handle(Protocol):
    """A value that may not be ready yet, and may live on another machine."""

    def result(self) -> Any: ...

    def done(self) -> bool: ...

    def cancel(self) -> Any: ...


class Workers(Protocol):
    def submit(self, function: Callable[..., Any], *args: Any) -> Handle:
        """Start a call. An argument that is a handle arrives as its value."""

    def place(self, value: Any) -> Handle:
        """Send a value to the workers once, for many calls to use."""


class _Threads:
    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self._pool = pool

    def submit(self, function: Callable[..., Any], *args: Any) -> Handle:
        # Calls start in order, so the ones that this waits for are already running.
        return self._pool.submit(lambda: function(*map(_value, args)))

    def place(self, value: Any) -> Handle:
        handle: Future[Any] = Future()
        handle.set_result(value)
        return handle


class _Dask:
    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, function: Callable[..., Any], *args: Any) -> Handle:
        handle: Handle = self._client.submit(function, *args, pure=False)
        return handle

    def place(self, value: Any) -> Handle:
        # Unlike scattered data, a task's result can be made again after its worker dies.
        return self.submit(_Parcel(value))


class _Parcel:
    """Keeps Dask from looking inside a value for tasks."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __call__(self) -> Any:
        return self._value


def _value(argument: Any) -> Any:
    return argument.result() if isinstance(argument, Future) else argument


def results(handles: Sequence[Handle]) -> list[Any]:
    """Wait for the values, in the order given."""
    return [handle.result() for handle in handles]


def count_jobs(n_jobs: int | None) -> int:
    """How many threads to use: None or -1 means one for each core that this process may use."""
    if n_jobs is None or n_jobs == -1:
        return int(cpu_count())
    if n_jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, or -1 for all, not {n_jobs}.")
    return n_jobs


@contextmanager
def workers(n_jobs: int | None, client: Any = None) -> Iterator[Workers]:
    """The Dask client's workers if there is one, or else a pool of threads."""
    if client is not None:
        yield _Dask(client)
        return
    pool = ThreadPoolExecutor(count_jobs(n_jobs), thread_name_prefix="corrtopic")
    try:
        yield _Threads(pool)
    finally:
        pool.shutdown(cancel_futures=True)
