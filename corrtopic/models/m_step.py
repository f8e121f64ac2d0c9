"""The M-step of Monte Carlo EM.

Repeated on one sample, the step climbs to the maximum of

    log p(w, z | α^A, α^C, β) + ε Σ_wk log(β_wk / Σ_w β_wk).

The paper has no ε, and so a word that a topic once lacks could never return to it.
"""

from collections.abc import Sequence

import numpy as np

from corrtopic.arrays import Floats
from corrtopic.models.draw import aligned_zeros
from corrtopic.models.thread_state import Priors, Structure
from corrtopic.models.thread_statistics import ARTICLE, COMMENT, Statistics, Sums

SMOOTHING = 0.05
"""ε."""
BETA_TOTAL_RANGE = (1.0, 1e5)
"""Text with no burstiness would drive a topic's total to infinity."""
LEAST_ALPHA = 1e-4
"""An unused topic would otherwise be closed for good."""


def total_sums(statistics: Sequence[Statistics]) -> Sums:
    """Add the shards up in their order, so that the result does not depend on the workers."""
    parts = zip(*(shard.sums for shard in statistics), strict=True)
    return Sums(*(np.sum(part, axis=0) for part in parts))


def m_step(
    priors: Priors, statistics: Sequence[Statistics], structure: Structure, n_topics: int
) -> Priors:
    """One fixed-point step for each hyperparameter that the model learns."""
    sums = total_sums(statistics)
    priors = priors._replace(article=_next_alpha(priors.article, sums, ARTICLE))
    if structure.own_mixture:
        priors = priors._replace(comment=_next_alpha(priors.comment, sums, COMMENT))
    if structure.thread_words:
        words, totals = _next_beta(priors, statistics, sums, n_topics)
        priors = priors._replace(words=words, word_totals=totals)
    return priors


def _next_alpha(alpha: Floats, sums: Sums, kind: int) -> Floats:
    if sums.alpha_losses[kind] == 0:
        return alpha
    stepped = alpha * sums.alpha_gains[kind] / sums.alpha_losses[kind]
    return np.where(alpha > 0, np.maximum(stepped, LEAST_ALPHA), 0).astype(np.float32)


def _next_beta(
    priors: Priors, statistics: Sequence[Statistics], sums: Sums, n_topics: int
) -> tuple[Floats, Floats]:
    """A topic's shape is its smoothed table counts. Its total moves by the paper's ratio."""
    n_words, width = priors.words.shape
    beta = aligned_zeros((n_words, width), np.float32)
    for shard in statistics:
        np.add.at(beta.ravel(), shard.cells, shard.word_tables)
    tables = np.einsum("wk->k", beta, dtype=np.float64)
    used = sums.topic_tables > 0
    totals = priors.word_totals.copy()
    # Squaring keeps the fixed point and halves the many steps that a total takes to reach it.
    stepped = totals[used] * (tables[used] / sums.topic_tables[used]) ** 2
    totals[used] = np.clip(stepped, *BETA_TOTAL_RANGE)
    scales = (totals / (tables + SMOOTHING * n_words)).astype(np.float32)
    scales[n_topics:] = 0
    beta += np.float32(SMOOTHING)
    beta *= scales
    return beta, totals
