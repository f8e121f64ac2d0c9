"""Topics over time. A thread is dated by its article, or else by its first comment."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from corrtopic.analysis.attention import attention
from corrtopic.analysis.novelty import n_added_threads
from corrtopic.analysis.result import ThreadResult, remembered
from corrtopic.arrays import Bools

Period = tuple[date, date]
"""The first and the last day."""

UNITS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
MOST_PERIODS = 30
THREADS_A_PERIOD = 6
FEWEST_PERIODS = 3


@remembered
def thread_dates(result: ThreadResult) -> pd.Series:
    corpus = result.corpus
    first_comments = corpus.comments["published"].groupby(corpus.thread_of_comment).min()
    return corpus.articles["published"].fillna(first_comments).dt.normalize()


def dated_span(result: ThreadResult) -> Period | None:
    """The days of the first and last thread, if they differ."""
    dates = thread_dates(result)
    return (dates.min().date(), dates.max().date()) if dates.nunique() > 1 else None


@remembered
def time_unit(result: ThreadResult) -> str:
    """The finest unit that leaves few periods, with several threads in each."""
    dates = thread_dates(result).dropna()
    most = min(MOST_PERIODS, len(dates) / THREADS_A_PERIOD)
    counts = {unit: dates.dt.to_period(code).nunique() for unit, code in UNITS.items()}
    usable = [unit for unit, count in counts.items() if count >= FEWEST_PERIODS] or ["day"]
    return next((unit for unit in usable if counts[unit] <= most), usable[-1])


def shares_over_time(result: ThreadResult) -> pd.DataFrame:
    """period (its first day), topic, its share of articles and comments, and threads."""
    shares = attention(result)
    starts = thread_dates(result).dt.to_period(UNITS[time_unit(result)]).dt.start_time
    tables = [
        shares.mean_shares(rows.to_numpy()).reset_index().assign(period=start, threads=len(rows))
        for start, rows in starts.groupby(starts).groups.items()
    ]
    return pd.concat(tables)[["period", "topic", "articles", "comments", "threads"]]


def default_periods(result: ThreadResult, span: Period) -> tuple[Period, Period]:
    """Before and since the added threads began, or else the two halves of the threads."""
    dates = thread_dates(result)
    added = dates.tail(n_added_threads(result)).dropna()
    middle = added.min() if len(added) and added.min() > dates.min() else dates.median()
    second_start = max(middle.date(), span[0] + timedelta(days=1))
    return (span[0], second_start - timedelta(days=1)), (second_start, span[1])


def threads_in(result: ThreadResult, period: Period) -> Bools:
    return np.asarray(thread_dates(result).between(*map(pd.Timestamp, period)))


def compare_periods(result: ThreadResult, first: Period, second: Period, part: str) -> pd.DataFrame:
    """Each subject's share of `part` ("articles" or "comments") in the `first` and `second` period.

    The largest change comes first. Empty if either period has no such text.
    """
    shares = attention(result)
    periods = {"first": first, "second": second}
    table = pd.DataFrame(
        {name: shares.mean_shares(threads_in(result, days))[part] for name, days in periods.items()}
    ).dropna()
    return table.loc[(table["second"] - table["first"]).abs().sort_values(ascending=False).index]
