"""Whether topics hold together, differ from each other and come back in another fit."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone

from corrtopic.analysis.result import Result, ThreadResult
from corrtopic.analysis.topics import largest, n_topics, topic_names, topic_table
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents
from corrtopic.models.estimator import seed_from
from corrtopic.progress import OnProgress, silent

TOP_WORDS = 10
SAME_TOPIC = 0.6
"""The similarity from which two topics read as one."""


def coherence(topic_words: Floats, documents: Documents) -> Floats:
    """Each topic's mean NPMI over the pairs of its top words: 0 is chance, and 1 always together.

    A pair that no document has scores −1.
    """
    present = documents.counts(topic_words.shape[1]).sign().tocsc()
    n_documents = max(np.count_nonzero(documents.lengths), 1)
    scores = []
    for weights in topic_words:
        columns = present[:, largest(weights, TOP_WORDS)]
        together = (columns.T @ columns).toarray().astype(float) / n_documents
        first, second = np.triu_indices(len(together), 1)
        both, alone = together[first, second], together.diagonal()
        npmi = np.where(both > 0, 1.0, -1.0)
        some = (both > 0) & (both < 1)
        npmi[some] = np.log(both[some] / (alone[first] * alone[second])[some]) / -np.log(both[some])
        scores.append(npmi.mean() if len(npmi) else 0.0)
    return np.array(scores)


def similarities(one: Floats, other: Floats) -> Floats:
    """The cosine between each topic of one fit and each of another, from 0 to 1."""
    units = [topics / np.linalg.norm(topics, axis=1, keepdims=True) for topics in (one, other)]
    return np.asarray(np.clip(units[0] @ units[1].T, 0, 1))


def distinctness(topic_words: Floats) -> Floats:
    """For each topic, 1 minus its similarity to its nearest neighbour."""
    alike = similarities(topic_words, topic_words)
    np.fill_diagonal(alike, 0)
    return np.asarray(1 - alike.max(axis=1))


def align(alike: Floats) -> tuple[Ints, Ints]:
    """The one-to-one pairing of rows and columns with the greatest total similarity."""
    rows, columns = linear_sum_assignment(alike, maximize=True)
    return rows, columns


def stability(one: Floats, other: Floats) -> Floats:
    """For each topic of one fit, its similarity to its partner in another of the same size."""
    alike = similarities(one, other)
    return alike[align(alike)]


def aligned_topics(left: ThreadResult, right: ThreadResult) -> pd.DataFrame:
    """Two runs' topics in pairs, most alike first, then those left over with no partner.

    The columns are similarity, and topic, name, words and share after `left_` and `right_`.
    Words are matched by their stems, so the runs may come from different corpora.
    """
    terms = [pd.Index(run.model.vocabulary_["term"]) for run in (left, right)]
    places = terms[1].get_indexer(terms[0])
    one, other = left.model.topic_words_, right.model.topic_words_
    products = one[:, places >= 0] @ other[:, places[places >= 0]].T
    alike = products / np.outer(np.linalg.norm(one, axis=1), np.linalg.norm(other, axis=1))
    rows, columns = align(alike)
    similarity = np.minimum(alike[rows, columns], 1)
    pairs = pd.DataFrame({"left_topic": rows + 1, "right_topic": columns + 1})
    pairs.insert(0, "similarity", similarity.astype(float))
    for side, run in {"left_": left, "right_": right}.items():
        topics = topic_table(run)[["topic", "name", "words", "share"]].add_prefix(side)
        pairs = pairs.merge(topics, how="outer", on=f"{side}topic")
    pairs = pairs.astype({"left_topic": "Int64", "right_topic": "Int64"})
    return pairs.sort_values("similarity", ascending=False, kind="stable", ignore_index=True)


def aligned_with_refit(result: ThreadResult, progress: OnProgress = silent) -> pd.DataFrame:
    """`aligned_topics` of a run and of the same fit from the next seed."""
    settings = {"random_state": seed_from(result.model.random_state) + 1, "n_jobs": None}
    model = clone(result.model).set_params(**settings, n_topics=n_topics(result))
    return aligned_topics(
        result, Result(result.corpus, model.fit(result.corpus, progress=progress))
    )


def with_names(pairs: pd.DataFrame, left: ThreadResult) -> pd.DataFrame:
    """A saved alignment, with the names that the left run's topics have now."""
    return pairs.assign(left_name=pairs["left_topic"].map(topic_names(left)))
