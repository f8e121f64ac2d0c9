"""Run many independent fits side by side, with one progress bar and a quick way out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any, Protocol

from numpy.typing import NDArray

from corrtopic.corpus import Threads
from corrtopic.models.checkpoint import Checkpoint, State
from corrtopic.models.parallel import workers
from corrtopic.progress import OnProgress, Progress, silent

POLL_SECONDS = 0.05

Outcome = dict[str, NDArray[Any]]


class Trial(Protocol):
    """One fit and its scores. The outcome depends only on the corpus and the trial's repr."""

    def __call__(self, corpus: Threads, progress: OnProgress) -> Outcome: ...


class _StoppedError(Exception):
    pass


def run_trials(
    corpus: Threads,
    trials: Sequence[Trial],
    stage: str,
    jobs: int | None = None,
    progress: OnProgress = silent,
    client: Any = None,
    checkpoint: Path | None = None,
) -> list[Outcome]:
    """Each trial's outcome. With a `checkpoint` folder, finished ones are not run again."""
    tokens = (corpus.sentence_tokens.words, corpus.comment_tokens.words)
    saved = Checkpoint(checkpoint, trials, *tokens)
    outcomes = _unpacked(saved.load() or {})
    shares = [float(number in outcomes) for number in range(len(trials))]
    stopped = Event()

    def watcher(number: int) -> Callable[[Progress], None]:
        def watch(step: Progress) -> None:
            if stopped.is_set():
                raise _StoppedError
            shares[number] = step.done / step.total

        return watch if client is None else silent

    def report() -> None:
        note = f"{stage}: {len(outcomes):,} of {len(trials):,} fits done"
        progress(Progress(note, sum(shares), len(trials)))

    with workers(jobs, client) as on:
        placed = on.place(corpus)
        running = {
            number: on.submit(_run, on.place(trial), placed, watcher(number))
            for number, trial in enumerate(trials)
            if number not in outcomes
        }
        try:
            while running:
                report()
                stopped.wait(POLL_SECONDS)
                for number in [number for number, handle in running.items() if handle.done()]:
                    outcomes[number], shares[number] = running.pop(number).result(), 1.0
                    saved.save_if_due(lambda: _packed(outcomes))
        finally:
            stopped.set()
            for handle in running.values():
                handle.cancel()
    report()
    return [outcomes[number] for number in range(len(trials))]


def _run(trial: Trial, corpus: Threads, progress: OnProgress) -> Outcome:
    return trial(corpus, progress)


def _packed(outcomes: dict[int, Outcome]) -> State:
    return {f"{n} {name}": part for n, parts in outcomes.items() for name, part in parts.items()}


def _unpacked(state: State) -> dict[int, Outcome]:
    outcomes: dict[int, Outcome] = {}
    for key, part in state.items():
        number, name = key.split(" ", 1)
        outcomes.setdefault(int(number), {})[name] = part
    return outcomes
