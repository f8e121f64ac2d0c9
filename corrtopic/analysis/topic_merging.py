"""Smaller models, made by joining the topics of a fitted one."""

from collections.abc import Iterator

import numpy as np
from sklearn.base import clone

from corrtopic.arrays import Floats
from corrtopic.models.thread_models import CCTM


def merged_models(model: CCTM) -> Iterator[CCTM]:
    """The model, then with one topic fewer each time, down to two.

    Each step joins the two topics whose words lose the least likelihood by sharing a distribution.
    """
    posterior = model.posterior_
    sizes = posterior.article_topic_counts.sum(axis=0) + posterior.comment_topic_counts.sum(axis=0)
    sizes = sizes.astype(np.float64) + 1
    words = model.topic_words_ * sizes[:, None].astype(np.float32)
    # Everything that adds up when two topics are joined. β's total is a mean, weighted by size.
    parts = np.column_stack(
        [sizes, sizes * model.components_.sum(axis=1), model.alpha_article_, model.alpha_comment_]
    )

    def losses_with(topic: int) -> Floats:
        loss = _surprise(words + words[topic]) - own - own[topic]
        loss[topic] = np.inf
        return np.asarray(loss)

    own = _surprise(words)
    losses = np.array([losses_with(topic) for topic in range(len(words))])
    while True:
        smaller = clone(model).set_params(n_topics=len(words))
        smaller.vocabulary_ = model.vocabulary_
        smaller.components_ = (words * (parts[:, 1] / parts[:, 0] ** 2)[:, None]).astype(np.float32)
        smaller.alpha_article_, smaller.alpha_comment_ = parts[:, 2:].T.astype(np.float32)
        yield smaller
        if len(words) <= 2:
            return
        kept, gone = sorted(np.unravel_index(losses.argmin(), losses.shape))
        words[kept] += words[gone]
        parts[kept] += parts[gone]
        words, parts, own = (np.delete(rows, gone, axis=0) for rows in (words, parts, own))
        losses = np.delete(np.delete(losses, gone, axis=0), gone, axis=1)
        own[kept] = _surprise(words[kept])
        losses[kept] = losses[:, kept] = losses_with(int(kept))


def _surprise(counts: Floats) -> Floats:
    """−log likelihood of each row of positive counts under its own proportions."""
    totals = counts.sum(axis=-1, dtype=float)
    return np.asarray(totals * np.log(totals) - (counts * np.log(counts)).sum(axis=-1, dtype=float))
