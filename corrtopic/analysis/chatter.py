"""Tell the way people talk (*thanks*, *I agree*, *the real problem*) from what they talk about.

The signs are statistical, so they work in any language.
"""

import numpy as np
import pandas as pd

from corrtopic.analysis.result import ThreadResult, stored
from corrtopic.analysis.topics import (
    as_shares,
    n_topics,
    thread_comment_counts,
    thread_counts,
    topic_words,
)
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Threads
from corrtopic.corpus.languages import LANGUAGES
from corrtopic.corpus.stop_words import stop_words

CHATTER_EDIT = "chatter"
READERS_LEAN = 0.7
"""From here on a topic belongs to the comments. 0.5 is an even split with the articles."""
COHESIVE = 3.0
"""A subject's top words meet in a comment at least this many times as often as by chance."""
MOSTLY_STOP_WORDS = 0.8
VAGUE = 0.7


def chatter_topics(result: ThreadResult) -> list[int]:
    """The readers' topics whose words do not belong together, as far as the user agrees.

    *Nursery* brings *fees* with it, but *thanks* and *agree* turn up beside anything.
    The little words of a quoted foreign language count as chatter too.
    """
    signs = topic_signs(result).set_index("topic")
    is_loose = signs["cohesion"] < COHESIVE
    detected = (signs["lean"] >= READERS_LEAN) & is_loose | signs["is_stop_words"]
    chosen = result.edits_of(CHATTER_EDIT)
    return [int(topic) for topic, found in detected.items() if chosen.get(str(topic), found)]


def subject_topics(result: ThreadResult) -> Ints:
    """The numbers of the topics that are not chatter."""
    return np.setdiff1d(np.arange(1, n_topics(result) + 1), chatter_topics(result))


def vague_topics(result: ThreadResult) -> Ints:
    """The articles' own filler (*report, based, following*), which makes a poor finding."""
    signs = topic_signs(result)
    is_vague = (signs["clarity"] < VAGUE) & (signs["lean"] < READERS_LEAN)
    return np.asarray(signs["topic"][is_vague])


@stored
def topic_signs(result: ThreadResult) -> pd.DataFrame:
    """How each topic is used.

    `lean` is its share of comments over that plus its share of articles. `cohesion` is how much
    more often than by chance its top words meet in a comment. `clarity` is about 1 for an
    ordinary subject.
    """
    posterior = result.model.posterior_
    comments = as_shares(thread_comment_counts(result))
    articles = as_shares(posterior.article_topic_counts)
    both = comments.any(axis=1) & articles.any(axis=1)
    sides = np.column_stack([comments[both].sum(axis=0), articles[both].sum(axis=0)])
    topics = np.arange(1, n_topics(result) + 1)
    top_words = [set(topic_words(result, topic).index) for topic in topics]
    top_rows = [np.flatnonzero(result.corpus.vocabulary["word"].isin(top)) for top in top_words]
    return pd.DataFrame(
        {
            "topic": topics,
            "lean": as_shares(sides)[:, 0],
            "cohesion": _cohesion(result.corpus, top_rows),
            "clarity": _presence_in_titles(result.corpus, top_rows) * _concentration(result),
            "is_stop_words": [_is_stop_words(words) for words in top_words],
        }
    )


def _cohesion(corpus: Threads, top_words: list[Ints]) -> list[float]:
    """Pairs of each topic's top words within comments, over the number if words fell at random."""
    holds = corpus.modelled_comment_tokens.counts(len(corpus.vocabulary)).astype(bool).tocsc()
    lengths = holds.sum(axis=1).astype(float)
    all_pairs = lengths @ (lengths - 1)
    lifts = []
    for words in top_words:
        columns = holds[:, words]
        held, rates = columns.sum(axis=1), columns.sum(axis=0) / max(lengths.sum(), 1)
        expected = all_pairs * (rates.sum() ** 2 - rates @ rates)
        lifts.append(float(held @ (held - 1) / expected) if expected > 0 else 0.0)
    return lifts


def _presence_in_titles(corpus: Threads, top_words: list[Ints]) -> Floats:
    """How often each topic's top words reach a title, against the average word. 1 without titles."""
    vocabulary = corpus.vocabulary
    in_titles = np.bincount(corpus.title_tokens.words, minlength=len(vocabulary))
    expected = as_shares(vocabulary["count"].to_numpy()) * in_titles.sum()
    return np.array(
        [(in_titles[rows].sum() + 1) / (expected[rows].sum() + 1) for rows in top_words]
    )


def _concentration(result: ThreadResult) -> Floats:
    """How much of a thread each topic fills where it occurs, against the median topic."""
    shares = as_shares(thread_counts(result))
    filled = (shares**2).sum(axis=0) / np.maximum(shares.sum(axis=0), 1e-9)
    return np.asarray(filled / max(np.median(filled), 1e-9))


def _is_stop_words(words: set[str]) -> bool:
    most = max(len(words & stop_words(language)) for language in LANGUAGES)
    return most >= MOSTLY_STOP_WORDS * len(words)
