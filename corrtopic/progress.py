"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Progress:
    """One report. `done` and `total` cover the whole call, in units of roughly equal cost."""

    stage: str
    done: float
    total: float
    log_likelihood: float | None = None
    """Per token. Values are comparable within a stage."""
    topic_words: list[list[str]] | None = None


OnProgress = Callable[[Progress], None]
"""Called on the caller's thread. An exception raised here cancels the work."""


def silent(progress: Progress) -> None:
    """The default callback."""


def progress_within(progress: OnProgress, start: float, end: float) -> OnProgress:
    """A callback for one step of a larger job, which spans `start` to `end` out of 1."""
    if progress is silent:
        return silent

    def report(step: Progress) -> None:
        share = step.done / step.total if step.total else 1
        progress(replace(step, done=start + share * (end - start), total=1))

    return report
