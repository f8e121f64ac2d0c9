"""The standard columns of each table, and their types."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import pandas as pd

ARTICLE_COLUMNS = ("article_id", "title", "text", "url", "published", "fold")
COMMENT_COLUMNS = ("comment_id", "article_id", "text", "parent_id", "published", "is_spam")
SENTENCE_COLUMNS = ("article_id", "sentence_index", "text")
LINK_COLUMNS = ("article_id", "sentence_index", "comment_id")
HEADLINE_COLUMNS = ("id", "headline", "label", "fulltext", "url", "published")


def standard_table(table: pd.DataFrame | None, columns: Sequence[str]) -> pd.DataFrame:
    """Just these columns, each in its type, with absent ones left blank."""
    table = (pd.DataFrame() if table is None else table).reset_index(drop=True)
    blank = pd.Series(None, index=table.index, dtype="str")
    return pd.DataFrame({name: _typed(name, table.get(name, blank)) for name in columns})


def _typed(name: str, values: pd.Series) -> pd.Series:
    if name == "published":
        dates = pd.to_datetime(values, utc=True, errors="coerce", format="ISO8601")
        return dates.dt.tz_localize(None).dt.as_unit("us")
    if name == "is_spam":
        return values.astype(object).astype("boolean")
    if name == "sentence_index":
        return values.astype("int64")
    return values.astype("str").fillna("")


def with_ids(ids: pd.Series) -> pd.Series:
    """The ids, with each blank replaced by its row number or, if that is taken, a spare number."""
    blank = ids == ""
    if not blank.any():
        return ids
    used = set(ids[~blank].tolist())
    spare = (name for name in map(str, count(len(ids))) if name not in used)
    filled = ids.copy()
    filled[blank] = [next(spare) if row in used else row for row in map(str, np.flatnonzero(blank))]
    return filled
