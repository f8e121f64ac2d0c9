"""Smaller models, made by joining the topics of a fitted one."""

from collections.abc import Iterator

import numpy as np
from scipy.special import xlogy
from sklearn.base import clone

from corrtopic.arrays import Floats
from corrtopic.models.thread_models import CCTM


def merged_models(model: CCTM) -> Iterator[CCTM]:
    """The model, then with one topic fewer each time, down to two.

    Each step joins the two topics that lose the least likelihood. Two halves of one subject may
    share no word, but they share documents, so both count.
    """
    posterior = model.posterior_
    documents = np.vstack([posterior.article_topic_counts, posterior.comment_topic_counts]).T
    sizes, n_words = documents.sum(axis=1, dtype=np.float64) + 1, len(model.vocabulary_)
    counts = np.hstack([model.topic_words_ * sizes[:, None].astype(np.float32), documents])
    # Everything that adds up when two topics are joined. β's total is a mean, weighted by size.
    parts = np.column_stack(
        [sizes, sizes * model.components_.sum(axis=1), model.alpha_article_, model.alpha_comment_]
    )

    def losses_with(topic: int) -> Floats:
        loss = _surprise(counts + counts[topic]) - own - own[topic]
        loss[topic] = np.inf
        return np.asarray(loss)

    own = _surprise(counts)
    losses = np.array([losses_with(topic) for topic in range(len(counts))])
    while True:
        smaller = clone(model).set_params(n_topics=len(counts))
        smaller.vocabulary_ = model.vocabulary_
        scales = (parts[:, 1] / parts[:, 0] ** 2).astype(np.float32)
        smaller.components_ = counts[:, :n_words] * scales[:, None]
        smaller.alpha_article_, smaller.alpha_comment_ = parts[:, 2:].T.astype(np.float32)
        yield smaller
        if len(counts) <= 2:
            return
        kept, gone = sorted(np.unravel_index(losses.argmin(), losses.shape))
        counts[kept] += counts[gone]
        parts[kept] += parts[gone]
        counts, parts, own = (np.delete(rows, gone, axis=0) for rows in (counts, parts, own))
        losses = np.delete(np.delete(losses, gone, axis=0), gone, axis=1)
        own[kept] = _surprise(counts[kept])
        losses[kept] = losses[:, kept] = losses_with(int(kept))


def _surprise(counts: Floats) -> Floats:
    """Each topic's part of −log p(words, topics), from its counts by word and by document."""
    totals = counts.sum(axis=-1, dtype=float) / 2
    return np.asarray(xlogy(totals, totals) - xlogy(counts, counts).sum(axis=-1, dtype=float))
