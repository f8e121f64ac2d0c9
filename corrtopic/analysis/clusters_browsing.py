"""Find headlines: by id, by their words, or by when they were published."""

import numpy as np
import pandas as pd

from corrtopic.analysis.clusters import headline_fits
from corrtopic.analysis.result import HeadlineResult, remembered
from corrtopic.analysis.search import documents_with, query_words
from corrtopic.arrays import Ints

MOST_PERIODS = 100
# Finest first, as unit → pandas period code and length in hours.
UNITS = {"hour": ("h", 1), "day": ("D", 24), "week": ("W", 168), "month": ("M", 731)}


def row_of(result: HeadlineResult, headline_id: str | None) -> int | None:
    if not headline_id:
        return None
    rows = np.flatnonzero(result.corpus.headlines["id"] == headline_id)
    return int(rows[0]) if len(rows) else None


def search_headlines(result: HeadlineResult, query: str) -> tuple[Ints, frozenset[str]]:
    """The rows with every word of the query in any of its forms, best fit first, and its terms.

    If there are none, the query is looked for as typed, which finds stop words, links and handles.
    """
    corpus = result.corpus
    terms, words = query_words(corpus, query)
    rows, _ = documents_with(corpus.tokens, words)
    if len(rows) == 0:
        texts = corpus.headlines["headline"]
        rows = np.flatnonzero(texts.str.contains(query.strip(), case=False, regex=False))
    fit = headline_fits(result)["fit"].to_numpy()
    return rows[np.argsort(-fit[rows], kind="stable")], terms


def clusters_among(result: HeadlineResult, rows: Ints) -> pd.Series:
    """How many of the rows each cluster has, most first."""
    clusters = headline_fits(result)["cluster"].iloc[rows]
    return clusters[clusters > 0].value_counts()


@remembered
def time_axis(result: HeadlineResult) -> tuple[str, pd.PeriodIndex]:
    """The finest unit that keeps the corpus's span to a readable number of periods, and those."""
    dates = result.corpus.headlines["published"].dropna()
    hours = (dates.max() - dates.min()) / pd.Timedelta(hours=1)
    has_times = bool((dates != dates.dt.normalize()).any())
    for unit, (code, length) in UNITS.items():
        if hours / length <= MOST_PERIODS and (has_times or unit != "hour"):
            return unit, pd.period_range(dates.min(), dates.max(), freq=code)
    return "year", pd.period_range(dates.min(), dates.max(), freq="Y")


def period_numbers(result: HeadlineResult, rows: Ints) -> Ints:
    """Each row's place on the time axis, or -1 if it has no date."""
    periods = time_axis(result)[1]
    dates = result.corpus.headlines["published"].iloc[rows]
    return np.asarray(periods.get_indexer(dates.dt.to_period(periods.freq)))


def timeline(result: HeadlineResult, rows: Ints) -> pd.DataFrame:
    """The `start` of every period of the corpus, and how many of these `headlines` it has."""
    periods, numbers = time_axis(result)[1], period_numbers(result, rows)
    counts = np.bincount(numbers[numbers >= 0], minlength=len(periods))
    return pd.DataFrame({"start": periods.start_time, "headlines": counts})
