"""Judge clusters against the corpus's own labels: purity, NMI and entropy."""

import numpy as np
import pandas as pd
from scipy import sparse

from corrtopic.analysis.clusters import has_column, n_clusters
from corrtopic.analysis.clusters_baselines import keyword_clusters, paper_clusters
from corrtopic.analysis.result import HeadlineResult, remembered
from corrtopic.arrays import Floats, Ints

METRICS = ("purity", "nmi", "entropy")

Scores = dict[str, float]


def label_numbers(labels: pd.Series) -> tuple[Ints, pd.Index]:
    """Each headline's label as a number, -1 if it has none, and the labels in that order."""
    numbers, names = pd.factorize(labels.mask(labels == ""))
    return numbers, names


def contingency(clusters: Ints, labels: Ints) -> sparse.csr_array:
    """Labelled headlines as clusters × labels. The unassigned count as a cluster, in row 0."""
    known = labels >= 0
    ones = np.ones(np.count_nonzero(known))
    return sparse.csr_array((ones, (clusters[known] + 1, labels[known])))


def agreement(clusters: Ints, labels: Ints) -> Scores:
    """NMI (arithmetic mean), purity, and the entropy of a cluster's labels in bits."""
    table = contingency(clusters, labels)
    of_clusters, of_labels = _entropy(table.sum(axis=1)), _entropy(table.sum(axis=0))
    left = max(_entropy(table.data) - of_clusters, 0.0)
    either = of_clusters + of_labels
    return {
        "nmi": max(2 * (of_labels - left) / either, 0.0) if either else 1.0,
        "purity": float(table.max(axis=1).sum() / table.sum()),
        "entropy": left,
    }


def _entropy(counts: Floats) -> float:
    shares = counts[counts > 0] / counts.sum()
    return abs(float(shares @ np.log2(shares)))


@remembered
def labels_of(result: HeadlineResult) -> tuple[Ints, pd.Index]:
    return label_numbers(result.corpus.headlines["label"])


@remembered
def run_scores(result: HeadlineResult) -> Scores:
    """The scores of the run's own clusters."""
    return agreement(result.model.labels_, labels_of(result)[0])


@remembered
def cluster_scores(result: HeadlineResult) -> dict[str, Scores]:
    """The run, the paper's workflow and a TF-IDF baseline, each with the run's number of clusters.

    The last two are fitted here, without the labels. With no labels the result is empty.
    """
    if not has_column(result, "label"):
        return {}
    corpus, count, labels = result.corpus, n_clusters(result), labels_of(result)[0]
    return {
        "default": run_scores(result),
        "paper": agreement(paper_clusters(corpus, count, "no-d"), labels),
        "keywords": agreement(keyword_clusters(corpus, count), labels),
    }


@remembered
def label_counts(result: HeadlineResult) -> pd.DataFrame:
    """cluster, label and headlines for each pair that occurs: by cluster, commonest label first."""
    labels, names = labels_of(result)
    cells = contingency(result.model.labels_, labels).tocoo()
    table = pd.DataFrame(
        {"cluster": cells.row, "label": names[cells.col], "headlines": cells.data.astype(int)}
    )
    table = table[table["cluster"] > 0]
    return table.sort_values(["cluster", "headlines"], ascending=[True, False], ignore_index=True)


def leading_cells(cells: pd.DataFrame, most: int = 25) -> tuple[list[int], list[str]]:
    """The largest clusters, and labels ordered so that each cluster's own lies on the diagonal."""
    clusters = cells["cluster"].drop_duplicates().head(most)
    cells = cells[cells["cluster"].isin(clusters)]
    commonest = cells.drop_duplicates("cluster")["label"]
    others = cells.sort_values("headlines", ascending=False, kind="stable")["label"]
    return clusters.tolist(), pd.concat([commonest, others]).drop_duplicates().head(most).tolist()
