"""What the articles are about, against what their comments are about.

Shares leave chatter out, and every thread counts once, so that one huge thread decides nothing.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corrtopic.analysis.chatter import subject_topics
from corrtopic.analysis.result import ThreadResult
from corrtopic.analysis.topics import as_shares, thread_comment_counts
from corrtopic.arrays import Bools, Floats, Ints

SHORTEST_ARTICLE = 20
"""In modelled words. A shorter article says too little to be compared with its comments."""
FULL_WEIGHT_WORDS = 40
"""A text with fewer words on subjects counts in proportion."""
FULL_ARTICLES_SHARE = 0.2
CLEAR_DIFFERENCE = 0.1
COUNTED_WEIGHT = 0.2
"""A thread with less comment text than this is not counted as supporting anything."""


@dataclass(frozen=True)
class Attention:
    """Each thread's shares of the subject topics, as threads × subjects."""

    topics: Ints
    articles: Floats
    comments: Floats
    article_weights: Floats
    comment_weights: Floats

    def mean_shares(self, threads: Ints | Bools) -> pd.DataFrame:
        """Each topic's share of these `articles` and `comments`; NaN with nothing to go on."""
        return pd.DataFrame(
            {
                "articles": _mean(self.articles[threads], self.article_weights[threads]),
                "comments": _mean(self.comments[threads], self.comment_weights[threads]),
            },
            index=pd.Index(self.topics, name="topic"),
        )


def attention(result: ThreadResult) -> Attention:
    topics = subject_topics(result)
    articles = result.model.posterior_.article_topic_counts[:, topics - 1]
    comments = thread_comment_counts(result)[:, topics - 1]
    return Attention(
        topics,
        as_shares(articles),
        as_shares(comments),
        np.minimum(articles.sum(axis=1) / FULL_WEIGHT_WORDS, 1),
        np.minimum(comments.sum(axis=1) / FULL_WEIGHT_WORDS, 1),
    )


def comparable_threads(result: ThreadResult) -> Bools:
    """Commented threads whose article is long enough to compare with.

    Where nearly all articles are stubs or bare titles, those have to do.
    """
    corpus = result.corpus
    words = result.model.posterior_.article_topic_counts.sum(axis=1)
    usable: Bools = thread_comment_counts(result).any(axis=1) & (words > 0)
    full: Bools = usable & (words >= SHORTEST_ARTICLE) & (corpus.thread_sentences.lengths > 1)
    return full if full.sum() >= FULL_ARTICLES_SHARE * usable.sum() else usable


def gaps(result: ThreadResult) -> pd.DataFrame:
    """Each subject's share of `articles` and of `comments`, over the comparable threads.

    `more` and `less` count the threads whose comments give it clearly more or less room than their
    article does, and `z` is the mean difference in standard errors.
    """
    shares, threads = attention(result), comparable_threads(result)
    # Both sides take the same weights, so that a difference arises only within threads.
    weights = (shares.comment_weights * shares.articles.any(axis=1))[threads]
    articles, comments = shares.articles[threads], shares.comments[threads]
    differences = comments - articles
    gap = _mean(differences, weights)
    spread = np.sqrt(weights**2 @ (differences - gap) ** 2) / (weights.sum() or np.nan)
    counted = differences[weights >= COUNTED_WEIGHT]
    return pd.DataFrame(
        {
            "articles": _mean(articles, weights),
            "comments": _mean(comments, weights),
            "more": (counted >= CLEAR_DIFFERENCE).sum(axis=0),
            "less": (counted <= -CLEAR_DIFFERENCE).sum(axis=0),
            "z": gap / np.maximum(spread, 1e-6),
        },
        index=pd.Index(shares.topics, name="topic"),
    ).dropna()


def _mean(shares: Floats, weights: Floats) -> Floats:
    return np.asarray(weights @ shares / (weights.sum() or np.nan))
