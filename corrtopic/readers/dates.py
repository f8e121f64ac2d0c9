"""Dates in any usual spelling. Day and month are told apart by the whole column, or not at all."""

import warnings
from typing import Literal

import pandas as pd

DateOrder = Literal["day-first", "month-first"]
DATE_ORDERS = ("day-first", "month-first")

DAY_AND_MONTH = r"^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})\b,?"
YEAR_FIRST = r"^(\d{4})[/.年] ?(\d{1,2})[/.月] ?(\d{1,2})日?"
WHOLE_DATE = r"^(?:\d{4}-\d{1,2}-\d{1,2}|(?:19|20)\d{6}T?)"
MONTH_NAME = r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
ZONES = {"UT": 0, "BST": 1, "CET": 1, "CEST": 2, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6}
ZONES |= {"MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
SECONDS_A_DAY = 86_400
SPREADSHEET_DAYS_TO_1970 = 25_569


def read_dates(cells: pd.Series, order: DateOrder | None = None) -> tuple[pd.Series, list[str]]:
    """The dates in UTC, and notes on those that were left empty."""
    dates = pd.Series(pd.NaT, index=cells.index, dtype="datetime64[us]")
    cells = cells[cells != ""]
    if cells.empty:
        return dates, []
    notes = []
    numeric = cells[cells.str.contains(DAY_AND_MONTH.replace("(\\", "(?:\\"))]
    if len(numeric):
        order = order or _order(numeric)
        if order:
            cells = cells.mask(cells.index.isin(numeric.index), _year_first(numeric, order))
        else:
            cells = cells.drop(numeric.index)
            notes.append(
                f"{len(numeric):,} of the dates could be day first or month first, so they were "
                "left empty. Choose the date order (--date-order) to read them."
            )
    counted = _from_numbers(cells)
    written = _from_text(cells.drop(counted.index))
    for part in (counted, written):
        dates[part.index] = part
    unread = cells.index[dates[cells.index].isna()]
    if len(unread):
        notes.append(
            f"{len(unread):,} of the dates could not be read and were left empty; "
            f"the first is at position {unread[0]:,}."
        )
    return dates, notes


def _order(numeric: pd.Series) -> DateOrder | None:
    """The only order that suits every date. Dates with dots are day first unless they cannot be."""
    first, second = (
        numeric.str.replace(f"(?s){DAY_AND_MONTH}.*", group, regex=True).astype(int)
        for group in (r"\1", r"\2")
    )
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first and month_first:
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


def _from_numbers(cells: pd.Series) -> pd.Series:
    """Spreadsheet days, and Unix seconds and milliseconds, told apart by their size."""
    numbers = cells[cells.str.fullmatch(r"(?:\d{5}|\d{9,10}|\d{12,13})(?:\.\d+)?")].astype(float)
    seconds = numbers.mask(numbers < 1e5, (numbers - SPREADSHEET_DAYS_TO_1970) * SECONDS_A_DAY)
    seconds = seconds.mask(numbers >= 1e11, numbers / 1000)
    # Twelve digits starting 19 or 20 are a compact date and time, not a moment in the 1970s.
    seconds = seconds[~numbers.between(1.9e11, 2.1e11)]
    return (seconds * 1000).round().astype("int64").astype("datetime64[ms]").dt.as_unit("us")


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
    dates = dates.dt.tz_localize(None).dt.as_unit("us")
    return dates.where(dates.dt.year.between(1700, 2200))
