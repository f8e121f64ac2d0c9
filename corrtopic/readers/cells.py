"""Columns of text: making them, tidying them and looking values up."""

import json
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrtopic.arrays import Ints

YES = ["1", "1.0", "true", "t", "yes", "y", "x", "spam", "ja", "oui", "sí", "wahr", "vrai"]
NO = ["0", "0.0", "false", "f", "no", "n", "ham", "not spam", "nein", "non", "falsch", "faux"]


def as_text(value: Any) -> str:
    """A cell of a workbook or a JSON value, as a CSV file would spell it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str) if value else ""
    return str(value)


def text_column(values: Sequence[str]) -> pd.Series:
    try:
        array = pa.array(values, pa.large_string())
    except UnicodeEncodeError:
        # JSON can hold half of an emoji, where a platform cut a text short.
        array = pa.array([value.encode(errors="ignore") for value in values], pa.large_string())
    return pd.Series(array, dtype="str")


def tidy(cells: pd.Series) -> pd.Series:
    """One spelling of line ends and accents, and no space around."""
    untidy = cells.str.contains("[\r\x00\u0300-\u036f\u1160-\u11ff\u3099\u309a]")
    if untidy.any():
        cells = cells.copy()
        cells[untidy] = [_tidy(cell) for cell in cells[untidy].tolist()]
    return cells.str.strip()


def _tidy(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "")
    return unicodedata.normalize("NFC", text)


def flags(cells: pd.Series) -> pd.Series:
    """Yes and no in their usual spellings. Anything else is unknown."""
    lower = cells.str.lower()
    return lower.isin(YES).astype("boolean").where(lower.isin(YES + NO))


def positions(keys: pd.Series, among: pd.Series) -> Ints:
    """Where each key first occurs, or -1. Far faster than `isin` for many strings."""
    wanted, known = (pa.array(column, pa.large_string()) for column in (keys, among))
    return np.asarray(pc.index_in(wanted, value_set=known).fill_null(-1), dtype=np.int64)


def translate(keys: pd.Series, old: pd.Series, new: pd.Series, default: pd.Series) -> pd.Series:
    """For each key the value in `new` beside it in `old`, or else its default."""
    found = positions(keys, old)
    if not (found >= 0).any():
        return default
    return default.mask(found >= 0, new.iloc[found].set_axis(keys.index))


def pair(first: pd.Series, second: pd.Series) -> pd.Series:
    """Two columns as one key."""
    return first + "\x00" + second
