"""What a fit will cost, before it starts."""

from typing import Any, NamedTuple

import psutil

from corrtopic.corpus import Corpus, Threads
from corrtopic.errors import InputError
from corrtopic.models.parallel import count_jobs


class Estimate(NamedTuple):
    seconds: float
    bytes: int


def estimate_fit(corpus: Corpus, model: Any) -> Estimate:
    n_topics = model.n_topics if isinstance(model.n_topics, int) else 100
    if isinstance(corpus, Threads):
        n_draws = len(corpus.comment_tokens.words) + len(corpus.sentence_tokens.words)
    else:
        n_draws = 12 * len(corpus.tokens.words)
    seconds = n_draws * model.n_sweeps * (25 + n_topics / 4) * 1e-9 / count_jobs(model.n_jobs)
    return Estimate(1 + seconds, 300_000_000 + 100 * n_draws)


def refuse_if_too_big(estimate: Estimate) -> None:
    if estimate.bytes > psutil.virtual_memory().available:
        raise InputError("This fit needs more memory than is free.")
