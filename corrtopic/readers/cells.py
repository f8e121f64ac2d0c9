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

UNTIDY = "[\r\x00\u0300-\u036f\u1160-\u11ff\u3099\u309a]"
"""Carriage returns, padding, and the marks that some systems store apart from their letters."""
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
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str) if value else ""
    return str(value)


def text_array(values: Sequence[str] | pd.Series) -> pa.Array:
    try:
        return pa.array(values, pa.large_string())
    except UnicodeEncodeError:
        # JSON can hold half of an emoji, where a platform cut a text short.
        return pa.array([value.encode(errors="ignore") for value in values], pa.large_string())


def text_column(values: Sequence[str] | pd.Series) -> pd.Series:
    return pd.Series(text_array(values), dtype="str")


def tidy(cells: pa.Array) -> pa.Array:
    """One spelling of line ends and accents, and no space around."""
    untidy = pc.match_substring_regex(cells, UNTIDY)
    if pc.any(untidy).as_py():
        tidied = [_tidy(cell) for cell in cells.filter(untidy).to_pylist()]
        cells, untidy = map(_in_one_piece, (cells, untidy))
        cells = pc.replace_with_mask(cells, untidy, text_array(tidied))
    return pc.utf8_trim_whitespace(cells)


def _in_one_piece(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _tidy(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", "")
    return unicodedata.normalize("NFC", text)


def flags(cells: pa.Array) -> pa.Array:
    """Yes and no in their usual spellings. Anything else is unknown."""
    return pc.less(pc.index_in(pc.utf8_lower(cells), value_set=text_array(YES + NO)), len(YES))


def positions(keys: pd.Series, among: pd.Series) -> Ints:
    """Where each key first occurs, or -1. Far faster than `isin` for many strings."""
    found = pc.index_in(text_array(keys), value_set=text_array(among))
    return np.asarray(found.fill_null(-1), dtype=np.int64)


def translate(keys: pd.Series, old: pd.Series, new: pd.Series, default: pd.Series) -> pd.Series:
    """For each key the value in `new` beside it in `old`, or else its default."""
    found = positions(keys, old)
    if not (found >= 0).any():
        return default
    return default.mask(found >= 0, new.iloc[found].set_axis(keys.index))


def pair(first: pd.Series, second: pd.Series) -> pd.Series:
    """Two columns as one key."""
    return first + "\x00" + second
