"""What every lesson has: something to do, and a sentence on what happened."""

from typing import cast

from corrtopic.analysis.result import HeadlineResult, ThreadResult
from corrtopic.ui import current, layout

SAMPLE_NOTE = "The sample is fictional and model-labelled: it shows the method, and proves nothing."


def task(text: str) -> None:
    layout.html('<p class="ct-task"><b>Try it.</b> {}</p>', text)


def outcome(text: str) -> None:
    layout.html('<p class="ct-outcome" role="status">{}</p>', text)


def sample_threads() -> ThreadResult:
    return cast(ThreadResult, current.sample_result("threads"))


def sample_headlines() -> HeadlineResult:
    return cast(HeadlineResult, current.sample_result("headlines"))
