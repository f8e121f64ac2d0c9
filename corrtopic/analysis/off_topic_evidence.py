"""Three ways to know which comments are really off-topic: labels, marks and a planted test."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from corrtopic.analysis.keywords import keywords
from corrtopic.analysis.off_topic import (
    labelled_curves,
    method_curves,
    off_topic_scores,
    score_table,
)
from corrtopic.analysis.precision_recall import Curve
from corrtopic.analysis.result import ThreadResult, remembered, stored
from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.corpus import Threads
from corrtopic.corpus.subset import select_threads

SOURCES = ("labels", "marks", "planted")
MARK_EDIT = "off_topic_mark"
"""Keyed by comment id; the value is whether the comment is off-topic."""
MARKING_SAMPLE = 5_000

PLANTED_SHARE = 0.1
PLANTED_TOKENS = 200_000
PLANTED_THREAD_LIMIT = 200
"""The test takes only so many comments of a thread, so that it is not all one thread."""


@dataclass(frozen=True)
class Evidence:
    """Each method's curve on the comments whose truth one source gives."""

    source: str
    curves: dict[str, Curve]
    short_scores: Floats = field(default_factory=lambda: np.zeros(0))
    """The default scores of those among them that are too short for the queue."""

    @property
    def default(self) -> Curve:
        return self.curves.get("default") or Curve.of([], [])

    @property
    def supports_a_claim(self) -> bool:
        return self.default.supports_a_claim


def sources(result: ThreadResult) -> list[str]:
    """The sources that this run offers."""
    return [source for source in SOURCES if source != "labels" or labelled_curves(result)]


def evidence(result: ThreadResult, source: str) -> Evidence:
    scores = off_topic_scores(result)
    if source == "labels":
        is_short = scores["too_short"] & result.corpus.comments["is_spam"].notna()
        return Evidence(
            source, labelled_curves(result), scores["off_topic_score"].to_numpy()[is_short]
        )
    return Evidence(
        source, method_curves(scores, marks(result)) if source == "marks" else _planted(result)
    )


def best_source(result: ThreadResult) -> str:
    """Labels, or else marks, if there are enough of them; otherwise the planted test."""
    enough = (name for name in ("labels", "marks") if evidence(result, name).supports_a_claim)
    return next(enough, "planted")


def best_evidence(result: ThreadResult) -> Evidence:
    return evidence(result, best_source(result))


def curve_table(found: Evidence) -> pd.DataFrame:
    """The drawn points of every method's curve."""
    points = {(found.source, name): curve.points() for name, curve in found.curves.items()}
    return pd.concat(points, names=["truth", "method", None]).reset_index(["truth", "method"])


@stored
def marking_sample(result: ThreadResult) -> pd.DataFrame:
    """The `row` and `comment_id` of comments that the queue could hold, in a random order.

    The order comes from the ids alone, so it owes nothing to the scores and survives new text.
    """
    comments = result.corpus.comments
    rows = np.flatnonzero(~off_topic_scores(result)["too_short"] & result.corpus.is_original)
    ids = comments["comment_id"].to_numpy()[rows]
    chosen = np.argsort(pd.util.hash_array(ids, categorize=False))[:MARKING_SAMPLE]
    return pd.DataFrame({"row": rows[chosen], "comment_id": pd.array(ids[chosen], dtype="str")})


def marks(result: ThreadResult) -> pd.Series:
    """The user's verdicts by comment row, in the order of the sample."""
    verdicts = (
        marking_sample(result).set_index("row")["comment_id"].map(dict(result.edits_of(MARK_EDIT)))
    )
    return verdicts.dropna().astype(bool)


def unmarked(result: ThreadResult, n: int) -> Ints:
    """The rows of the next comments to mark."""
    sample = marking_sample(result)["row"]
    return np.asarray(sample[~sample.isin(marks(result).index)].head(n))


def plant(corpus: Threads, left_out: Bools, seed: int = 0) -> Threads:
    """Part of a corpus, with a tenth of its comments moved to other threads.

    `is_spam` says which moved, and is missing for those `left_out`, which stay put. Pasted texts
    are dropped. A comment moves to the thread of a random comment, so thread size tells nothing.
    """
    random = np.random.default_rng(seed)
    part = _bounded_part(
        replace(corpus, comments=corpus.comments.assign(left_out=left_out)), random
    )
    threads = part.thread_of_comment.copy()
    judged = np.flatnonzero(~part.comments["left_out"])
    wanted = round(PLANTED_SHARE * len(judged))
    hosts = threads[random.permutation(judged)]
    able = np.flatnonzero(hosts != threads[judged])
    moving = random.permutation(able)[:wanted]
    threads[judged[moving]] = hosts[moving]
    moved = pd.Series(threads != part.thread_of_comment, dtype="boolean")
    comments = part.comments.assign(
        article_id=part.articles["article_id"].array[threads],
        is_spam=moved.mask(part.comments["left_out"]),
    )
    return replace(part, comments=comments.drop(columns="left_out"))


def _bounded_part(corpus: Threads, random: np.random.Generator) -> Threads:
    """Random commented threads, with few enough words for their topics to be inferred quickly."""
    copy_of, threads = corpus.comments["copy_of"].to_numpy(), corpus.thread_of_comment
    kept = copy_of < 0
    kept[copy_of[~kept]] = False
    kept &= pd.Series(kept).groupby(threads).cumsum().to_numpy() <= PLANTED_THREAD_LIMIT
    sizes = np.bincount(threads, kept * corpus.comment_tokens.lengths, len(corpus.articles))
    order = random.permutation(np.flatnonzero(sizes))
    sizes = (sizes + corpus.article_tokens.lengths)[order]
    chosen = np.sort(order[np.cumsum(sizes) - sizes < PLANTED_TOKENS])
    rows = np.flatnonzero(kept & np.isin(threads, chosen))
    comments = corpus.comments.iloc[rows].reset_index(drop=True)
    fewer = replace(corpus, comments=comments, comment_tokens=corpus.comment_tokens.take(rows))
    return select_threads(fewer, chosen)


@stored
def planted_test(result: ThreadResult) -> pd.DataFrame:
    """The scores of a planted corpus, and `moved`. Its topics are inferred afresh."""
    scores = off_topic_scores(result)
    known_spam = result.corpus.comments["is_spam"].fillna(False).astype(bool)
    planted = plant(result.corpus, (scores["too_short"] | known_spam).to_numpy())
    moved = planted.comments["is_spam"].dropna().astype(bool)
    if moved.any():
        scores = score_table(planted, keywords(result), result.model.infer(planted))
    else:
        moved = moved.head(0)
    methods = scores.loc[moved.index, ["off_topic_score", "paper_similarity", "keyword_score"]]
    return methods.assign(moved=moved).reset_index(drop=True)


@remembered
def _planted(result: ThreadResult) -> dict[str, Curve]:
    table = planted_test(result)
    return method_curves(table, table["moved"])
