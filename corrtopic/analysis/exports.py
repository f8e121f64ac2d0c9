"""The tables that `corrtopic export` writes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from corrtopic.analysis.burstiness import burstiness_table
from corrtopic.analysis.clusters import cluster_table, headline_table
from corrtopic.analysis.matching import match_table
from corrtopic.analysis.off_topic import off_topic_scores
from corrtopic.analysis.result import Result, ThreadResult
from corrtopic.analysis.topics import topic_table
from corrtopic.corpus import Threads
from corrtopic.errors import InputError


def comment_table(result: ThreadResult) -> pd.DataFrame:
    """Every comment, with its off-topic scores and its share of each topic."""
    shares = result.model.posterior_.comment_shares
    topics = [f"topic_{topic + 1}" for topic in range(shares.shape[1])]
    parts = [
        result.corpus.comments[["comment_id", "article_id", "parent_id", "published", "text"]],
        off_topic_scores(result)[["off_topic_score", "paper_similarity", "too_short"]],
        pd.DataFrame(shares, columns=topics, copy=False),
    ]
    return pd.concat(parts, axis=1)


def export_table(result: Result[Any], name: str, everything: bool = False) -> pd.DataFrame:
    """One of a run's tables. `everything` gives every pair within a thread for `matches`."""
    tables: dict[str, Callable[[Any], pd.DataFrame]]
    if isinstance(result.corpus, Threads):
        tables = {
            "topics": topic_table,
            "comments": comment_table,
            "matches": partial(match_table, everything=everything),
            "burstiness": burstiness_table,
        }
    else:
        tables = {"topics": cluster_table, "headlines": headline_table}
    if name not in tables:
        raise InputError(f"This run has no table {name!r}. It has {', '.join(tables)}.")
    return tables[name](result)
