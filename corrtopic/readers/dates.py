"""Dates in any usual spelling. Day and month are told apart by the whole column, or not at all."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from corrtopic.arrays import Floats

DateOrder = Literal["day-first", "month-first"]
DATE_ORDERS = ("day-first", "month-first")

# Twelve digits that start with 19 or 20 are a compact date and time, not milliseconds.
NUMBER = r"^(?:\d{5}|\d{9,10}|[3-9]\d{11}|\d{13})(?:\.\d+)?$"
DAY_AND_MONTH = r"^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})\b,?"
YEAR_FIRST = r"^(\d{4})[/.年] ?(\d{1,2})[/.月] ?(\d{1,2})日?"
WHOLE_DATE = r"^(?:\d{4}-\d{1,2}-\d{1,2}|(?:19|20)\d{6}T?)"
MONTH_NAME = r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
ZONES = {"UT": 0, "BST": 1, "CET": 1, "CEST": 2, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6}
ZONES |= {"MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
EARLIEST, LATEST = np.datetime64("1700"), np.datetime64("2200")
SECONDS_A_DAY = 86_400
SPREADSHEET_DAYS_TO_1970 = 25_569


def read_dates(
    cells: pa.Array, positions: Sequence[int], order: DateOrder | None = None
) -> tuple[pa.Array, list[str]]:
    """The dates in UTC, and notes on those that were left empty."""
    filled = np.asarray(pc.not_equal(cells, ""))
    dates = np.full(len(cells), "NaT", "datetime64[us]")
    is_number = np.asarray(pc.match_substring_regex(cells, NUMBER))
    dates[is_number] = _from_numbers(np.asarray(cells.filter(is_number).cast(pa.float64())))
    is_text = filled & ~is_number
    texts = cells.filter(is_text)
    undecided = 0
    if (standard := _from_standard(texts)) is not None:
        dates[is_text] = standard
    else:
        written, is_undecided = _in_order(pd.Series(texts, dtype="str"), order)
        dates[is_text] = _from_text(written.mask(is_undecided, ""))
        filled = filled & ~np.isin(np.arange(len(cells)), np.flatnonzero(is_text)[is_undecided])
        undecided = is_undecided.sum()
    dates[(dates < EARLIEST) | (dates > LATEST)] = "NaT"
    notes = []
    if undecided:
        notes.append(
            f"{undecided:,} of the dates could be day first or month first, so they were "
            "left empty. Choose the date order (--date-order) to read them."
        )
    if len(unread := np.flatnonzero(filled & np.isnat(dates))):
        notes.append(
            f"{len(unread):,} of the dates could not be read and were left empty; "
            f"the first is at position {positions[unread[0]]:,}."
        )
    return pa.array(dates, from_pandas=True), notes


def _from_standard(cells: pa.Array) -> pa.Array | None:
    """ISO 8601 throughout, as platforms write it, is read at once."""
    for zone in ("UTC", None):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.timestamp("us", zone)).cast(pa.timestamp("us"))
    return None


def _in_order(cells: pd.Series, order: DateOrder | None) -> tuple[pd.Series, pd.Series]:
    """The cells with 31/01/2024 turned to 2024-01-31, and which of them could not be."""
    is_numeric = cells.str.match(DAY_AND_MONTH)
    if is_numeric.any() and (order := order or _order(cells[is_numeric])):
        return cells.mask(is_numeric, _year_first(cells[is_numeric], order)), is_numeric & False
    return cells, is_numeric


def _order(numeric: pd.Series) -> DateOrder | None:
    """The only order that suits every date. Dates with dots are day first unless they cannot be."""
    first, second, third = (
        numeric.str.replace(f"(?s){DAY_AND_MONTH}.*", group, regex=True).astype(int)
        for group in (r"\1", r"\2", r"\3")
    )
    day_first, month_first = (first > 12).any(), (second > 12).any()
    # 24-01-09 and 24-01-31 are more likely one year's dates than the 24th in two years.
    year_first = not month_first and third.max() <= 31 and first.nunique() < third.nunique()
    if year_first or (day_first and month_first):
        return None
    if month_first:
        return "month-first"
    dotted = numeric.str.contains(r"^\d+\.").all()
    return "day-first" if day_first or dotted or (first == second).all() else None


def _year_first(numeric: pd.Series, order: DateOrder) -> pd.Series:
    layout = r"\3-\2-\1" if order == "day-first" else r"\3-\1-\2"
    cells = numeric.str.replace(DAY_AND_MONTH, layout, regex=True)
    cells = cells.str.replace(r"^([0-6]\d-)", r"YY\1", regex=True).str.replace("YY", "20")
    return cells.str.replace(r"^(\d\d-)", r"YY\1", regex=True).str.replace("YY", "19")


def _from_numbers(numbers: Floats) -> NDArray[np.datetime64]:
    """Spreadsheet days, and Unix seconds and milliseconds, told apart by their size."""
    days = (numbers - SPREADSHEET_DAYS_TO_1970) * SECONDS_A_DAY
    seconds = np.select([numbers < 1e5, numbers < 1e11], [days, numbers], numbers / 1000)
    return np.round(seconds * 1000).astype(np.int64).astype("datetime64[ms]")


def _from_text(cells: pd.Series) -> pd.Series:
    cells = cells.str.replace(YEAR_FIRST, r"\1-\2-\3", regex=True)
    dates = _parse(cells.where(cells.str.contains(r"^(?:19|20)\d\d")), "ISO8601")
    # The lenient parser would complete "Monday" or "March 3" from today's date.
    named = cells.str.contains(MONTH_NAME) & cells.str.contains(r"\d{4}|\d-[A-Za-z]{3}-\d\d")
    rest = cells[dates.isna() & (named | cells.str.contains(WHOLE_DATE))]
    if rest.empty:
        return dates
    for zone, hours in ZONES.items():
        rest = rest.str.replace(f" {zone}$", f" {hours:+03}00", regex=True)
    # The first date's format usually suits them all, and is many times faster.
    for layout in (None, "mixed"):
        dates[rest.index] = _parse(rest, layout)
        rest = rest[dates[rest.index].isna()]
    return dates


def _parse(cells: pd.Series, layout: str | None) -> pd.Series:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        dates = pd.to_datetime(cells, format=layout, utc=True, errors="coerce")
    return dates.dt.tz_localize(None).dt.as_unit("us")
