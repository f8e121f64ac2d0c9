"""Figures 2 and 3 of the d-BTM paper, rerun on any labelled headlines beside the default."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from corrtopic.analysis.clusters_baselines import keyword_clusters, lda_clusters, paper_clusters
from corrtopic.analysis.clusters_scores import METRICS, agreement, label_numbers
from corrtopic.analysis.result import HeadlineResult
from corrtopic.arrays import Ints
from corrtopic.corpus import Headlines
from corrtopic.corpus.indexing import index_headlines
from corrtopic.errors import InputError
from corrtopic.models.biterm_terms import general_by_labels, headline_frequency
from corrtopic.models.dbtm import DBTM
from corrtopic.progress import OnProgress, Progress, progress_within, silent

MOST_HEADLINES = 20_000
MOST_CLUSTERS = 500
SEEDS = 3
LEAST_DIFFERENCE = 0.01

DEFAULT = "Default"
DEFAULT_ALL = "Default, keeping every biterm"
KEYWORDS = "Keywords only"
LDA_FULL = "LDA on full text"
LDA = "LDA on headlines"
BTM = "BTM"
NO_GD = "d-BTM (−GD)"
VARIANTS = {
    "d-BTM (−D)": "no-d",
    "d-BTM (−G)": "no-g-labels",
    NO_GD: "no-gd-labels",
    "d-BTM (T–T, T–G, T–D)": "topical-labels",
}
FIGURES = {
    2: (DEFAULT, LDA_FULL, LDA, BTM, NO_GD, KEYWORDS),
    3: (DEFAULT, DEFAULT_ALL, BTM, *VARIANTS),
}

Method = Callable[..., Ints]
"""Clusters the headlines, given `seed` and `progress`."""


def paper_figures(
    result: HeadlineResult, progress: OnProgress = silent, seeds: int = SEEDS
) -> pd.DataFrame:
    """`compare_methods` on a run's corpus."""
    return compare_methods(result.corpus, progress, seeds)


def compare_methods(
    corpus: Headlines, progress: OnProgress = silent, seeds: int = SEEDS
) -> pd.DataFrame:
    """A row for each method: its mean scores and their `_sd` over seeds, and `uses_labels`.

    As in the paper, there are as many clusters as labels. The columns `headlines`, `clusters` and
    `general_terms` (how many the paper's threshold finds) describe the experiment.
    """
    table = corpus.headlines[corpus.headlines["label"] != ""]
    if table.empty:
        raise InputError("Comparing methods needs a label column, and these headlines have none.")
    table = table.sample(min(len(table), MOST_HEADLINES), random_state=0).sort_index()
    corpus = _indexed(corpus, table.reset_index(drop=True))
    labels, names = label_numbers(corpus.headlines["label"])
    count = min(len(names), MOST_CLUSTERS)

    runs = [(*named, seed) for named in _methods(corpus, count).items() for seed in range(seeds)]
    # The default runs several chains, so it takes a few times as long as the others.
    ends = np.cumsum([0] + [4 if name.startswith(DEFAULT) else 1 for name, _, _ in runs])
    scores = []
    for (name, method, seed), start, end in zip(runs, ends, ends[1:], strict=False):
        step = partial(_report, progress_within(progress, start / ends[-1], end / ends[-1]), name)
        step(Progress(name, 0, 1))
        scores.append({"method": name, **agreement(method(seed=seed, progress=step), labels)})
    progress(Progress("Done", 1, 1))

    by_method = pd.DataFrame(scores).groupby("method", sort=False)[list(METRICS)]
    figures = by_method.mean().join(by_method.std().fillna(0).add_suffix("_sd")).reset_index()
    frequency = headline_frequency(corpus.tokens, len(corpus.vocabulary))
    return figures.assign(
        uses_labels=[VARIANTS.get(name, "").endswith("-labels") for name in figures["method"]],
        headlines=len(labels),
        clusters=count,
        general_terms=np.count_nonzero(general_by_labels(frequency, corpus.headlines["label"])),
    )


def nmi_gain(figures: pd.DataFrame, method: str, baseline: str) -> float:
    """How far a method's NMI is above a baseline's; 0 if the gap is tiny or within seeds' noise."""
    pair = figures.set_index("method").loc[[method, baseline]]
    gain = float(pair["nmi"].iloc[0] - pair["nmi"].iloc[1])
    return gain if abs(gain) > max(LEAST_DIFFERENCE, np.hypot(*pair["nmi_sd"])) else 0.0


def _methods(corpus: Headlines, count: int) -> dict[str, Method]:
    def default(terms: str, seed: int, progress: OnProgress) -> Ints:
        return DBTM(count, terms=terms, random_state=seed).fit_predict(corpus, progress=progress)

    methods: dict[str, Method] = {
        DEFAULT: partial(default, "auto"),
        DEFAULT_ALL: partial(default, "all"),
        KEYWORDS: lambda seed, progress: keyword_clusters(corpus, count, seed),
        LDA: partial(lda_clusters, corpus.tokens, count),
    }
    table = corpus.headlines
    if (table["fulltext"] != "").any():
        texts = table["fulltext"].where(table["fulltext"] != "", table["headline"])
        full = _indexed(corpus, table.assign(headline=texts))
        methods[LDA_FULL] = partial(lda_clusters, full.tokens, count)
    for name, terms in {BTM: "all", **VARIANTS}.items():
        methods[name] = partial(paper_clusters, corpus, count, terms)
    return methods


def _indexed(like: Headlines, table: pd.DataFrame) -> Headlines:
    return index_headlines(table, like.preparation, like.receipt, silent)


def _report(progress: OnProgress, name: str, step: Progress) -> None:
    progress(Progress(name, step.done, step.total))
