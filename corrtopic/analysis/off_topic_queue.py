"""The comments worth a moderator's look, each with its reason."""

from typing import Any

import numpy as np
import pandas as pd

from corrtopic.analysis.off_topic import off_topic_scores
from corrtopic.analysis.result import ThreadResult, remembered
from corrtopic.arrays import Ints

FEW_SHARED = 0.25


@remembered
def _ranked(result: ThreadResult, too_short: bool) -> Ints:
    """The rows of one group, highest score first. A pasted text is there once, at its highest."""
    scores = off_topic_scores(result)
    rows = np.flatnonzero(scores["too_short"] == too_short)
    rows = rows[np.argsort(-scores["off_topic_score"].to_numpy()[rows], kind="stable")]
    return np.asarray(rows[~pd.Index(result.corpus.first_copies[rows]).duplicated()])


def queue_rows(result: ThreadResult, threshold: float) -> Ints:
    """The comments that reach the threshold and are long enough to judge."""
    rows = _ranked(result, False)
    scores = off_topic_scores(result)["off_topic_score"].to_numpy()
    return np.asarray(rows[scores[rows] >= threshold])


def short_rows(result: ThreadResult) -> Ints:
    """The comments too short to judge."""
    return _ranked(result, True)


def flagged_count(result: ThreadResult, threshold: float) -> int:
    """How many comments the queue stands for, with every copy counted."""
    return int(off_topic_scores(result)["copies"].to_numpy()[queue_rows(result, threshold)].sum())


def review_table(result: ThreadResult, rows: Ints) -> pd.DataFrame:
    """Some comments, with their thread's title, their score and their reason."""
    corpus = result.corpus
    facts = off_topic_scores(result).iloc[rows]
    stray_words = corpus.vocabulary["word"].reindex(facts["stray_word"], fill_value="")
    facts = facts.assign(stray=stray_words.array)
    return pd.DataFrame(
        {
            "comment_id": corpus.comments["comment_id"].array[rows],
            "article_id": corpus.comments["article_id"].array[rows],
            "title": corpus.titles.array[corpus.thread_of_comment[rows]],
            "text": corpus.comments["text"].array[rows],
            "off_topic_score": facts["off_topic_score"].array,
            "reason": pd.array([_reason(comment) for comment in facts.itertuples()], dtype="str"),
            "copies": facts["copies"].array,
            "threads": facts["threads"].array,
        }
    )


def review_export(result: ThreadResult, rows: Ints) -> pd.DataFrame:
    """`review_table`, with the ids of all copies of each pasted text."""
    first = result.corpus.first_copies
    is_pasted = off_topic_scores(result)["copies"].to_numpy() > 1
    ids = result.corpus.comments["comment_id"][is_pasted].groupby(first[is_pasted]).agg(" ".join)
    return review_table(result, rows).assign(copy_ids=ids.reindex(first[rows], fill_value="").array)


def _reason(comment: Any) -> str:
    """What counts against a comment, as facts that anyone can check."""
    if comment.too_short:
        return "Too short to judge, but has a link." if comment.has_link else "Too short to judge."
    reasons = []
    if comment.is_campaign:
        noun = "thread" if comment.threads == 1 else "threads"
        reasons.append(f"Pasted ×{comment.copies:,} in {comment.threads:,} {noun}.")
    if comment.has_link:
        reasons.append("Has a link.")
    if not comment.is_campaign or comment.shared_words < FEW_SHARED * comment.words:
        reasons.append(_overlap(comment))
    if comment.stray:
        reasons.append(f"Other comments that use “{comment.stray}” tend to ignore their article.")
    return " ".join(reasons)


def _overlap(comment: Any) -> str:
    context = "the article or the comment it answers" if comment.is_reply else "the article"
    if not comment.shared_words:
        return f"Shares no key word with {context}."
    only = "only " if comment.shared_words < FEW_SHARED * comment.words else ""
    return f"Shares {only}{comment.shared_words} of its {comment.words} key words with {context}."
