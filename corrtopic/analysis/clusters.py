"""Headline clusters as stories: their members, names, sizes and how closely they hold together."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from corrtopic.analysis.result import HeadlineResult, remembered, stored
from corrtopic.analysis.topics import LISTED_WORDS, NAME_EDIT, NAMING_WORDS, largest
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents
from corrtopic.models.biterm_clusters import cluster_sums
from corrtopic.models.biterm_terms import headline_frequency, keyword_vectors, word_rarity

LEAST_FIT = 0.15
"""A headline that fits its cluster less well than this is in no story."""
LEAST_STORY_FIT = 0.25
"""A cluster whose middle member fits less well than this is a broad theme."""
STORY, THEME = "story", "theme"


class Wording(NamedTuple):
    rarity: Floats
    """Of each of the corpus's words."""
    sums: sparse.csr_array
    """Clusters × words: the sum of the members' keyword vectors."""


def n_clusters(result: HeadlineResult) -> int:
    return len(result.model.components_)


@remembered
def wording(result: HeadlineResult) -> Wording:
    tokens = result.corpus.tokens
    rarity = word_rarity(headline_frequency(tokens, len(result.corpus.vocabulary)), len(tokens))
    vectors = keyword_vectors(tokens, rarity)
    return Wording(rarity, cluster_sums(vectors, result.model.labels_, n_clusters(result)))


def fits(
    vectors: sparse.csr_array, labels: Ints, sums: sparse.csr_array, *, are_members: bool
) -> Floats:
    """Each vector's cosine with its cluster's sum. A member is first taken out of that sum."""
    entries = vectors.tocoo()
    known = (labels[entries.row] >= 0) & (entries.col < sums.shape[1])
    rows, words = entries.row[known], entries.col[known]
    sums.sort_indices()
    in_cluster = sums[labels[rows], words] if len(rows) else 0
    products = np.bincount(rows, entries.data[known] * in_cluster, minlength=len(labels))
    squares = sums.astype(np.float64).power(2).sum(axis=1)[labels]
    if are_members:
        products, squares = products - 1, squares - 2 * products + 1
    # The sum of one or more unit vectors with no negative entry has a length of at least 1.
    return np.asarray(np.clip(products / np.sqrt(np.maximum(squares, 1)), 0, 1))


@stored
def headline_fits(result: HeadlineResult) -> pd.DataFrame:
    """Each headline's `cluster` (0 if it has none) and `fit`, from 0 to 1."""
    rarity, sums = wording(result)
    labels = result.model.labels_
    fit = fits(keyword_vectors(result.corpus.tokens, rarity), labels, sums, are_members=True)
    return pd.DataFrame({"cluster": labels + 1, "fit": fit.round(4)})


@remembered
def members(result: HeadlineResult) -> Documents:
    """`members[cluster]` is the rows of its headlines, best fit first. 0 is the unassigned."""
    table = headline_fits(result)
    clusters = table["cluster"].to_numpy()
    rows = np.argsort(2 * clusters - table["fit"].to_numpy(), kind="stable")
    return Documents(rows, np.searchsorted(clusters[rows], np.arange(n_clusters(result) + 2)))


@remembered
def loose_rows(result: HeadlineResult) -> Ints:
    """The headlines that are in no story, worst fit first."""
    fit = headline_fits(result)["fit"].to_numpy()
    rows = np.flatnonzero(fit < LEAST_FIT)
    return rows[np.argsort(fit[rows], kind="stable")]


def cluster_words(result: HeadlineResult, cluster: int, n: int = LISTED_WORDS) -> pd.Series:
    """A cluster's most telling words, as word → weight. Added headlines do not change them."""
    model = result.model
    counts = model.components_[cluster - 1] - model.betas_[0].astype(np.float32)
    rarity = word_rarity(model.vocabulary_["headlines"].to_numpy(), model.n_fitted_headlines_)
    weights = counts * rarity
    top = largest(weights, n)
    top = top[weights[top] > 0]
    return pd.Series(weights[top], index=model.vocabulary_["word"].iloc[top].to_numpy())


@stored
def cluster_summaries(result: HeadlineResult) -> pd.DataFrame:
    headlines, fit = result.corpus.headlines, headline_fits(result)["fit"].to_numpy()
    summaries = []
    for cluster in np.flatnonzero(members(result).lengths[1:]) + 1:
        rows, words = members(result)[cluster], list(cluster_words(result, cluster).index)
        tightness = float(np.median(fit[rows]))
        summaries.append(
            {
                "topic": cluster,
                "name": ", ".join(words[:NAMING_WORDS]),
                "words": ", ".join(words),
                "kind": STORY if tightness >= LEAST_STORY_FIT else THEME,
                "headlines": len(rows),
                "in_no_story": np.count_nonzero(fit[rows] < LEAST_FIT),
                "tightness": tightness,
                "typical_id": headlines["id"].iloc[rows[0]],
                "typical_headline": headlines["headline"].iloc[rows[0]],
            }
        )
    return pd.DataFrame(summaries)


def cluster_table(result: HeadlineResult) -> pd.DataFrame:
    """A row for each cluster with members: topic (its number), name, words, kind, size and more."""
    table = cluster_summaries(result)
    given = table["topic"].astype(str).map(dict(result.edits_of(NAME_EDIT)))
    return table.assign(name=given.fillna(table["name"]).astype(str))


def cluster_names(result: HeadlineResult) -> dict[int, str]:
    table = cluster_table(result)
    return dict(zip(table["topic"].tolist(), table["name"], strict=True))


def headline_table(result: HeadlineResult, rows: Ints | None = None) -> pd.DataFrame:
    """Headlines with their cluster, its name, their fit and the user's own columns.

    A loose fit keeps its cluster; `cluster` is empty only if the model knows none of the words.
    """
    chosen = slice(None) if rows is None else rows
    own, found = result.corpus.headlines.iloc[chosen], headline_fits(result).iloc[chosen]
    names = pd.Series(cluster_names(result), dtype="str").reindex(range(n_clusters(result) + 1))
    ours = pd.DataFrame(
        {
            "cluster": found["cluster"].astype("Int64").mask(found["cluster"] == 0),
            "cluster_name": names.fillna("").take(found["cluster"]).set_axis(own.index),
            "fit": found["fit"],
            "in_no_story": found["fit"] < LEAST_FIT,
        }
    )
    theirs = own.drop(columns=["id", "headline", *_blank_columns(result)])
    taken = {*ours.columns, *theirs.columns}
    theirs = theirs.rename(columns=lambda name: _free_name(name, taken) if name in ours else name)
    return pd.concat([own[["id", "headline"]], ours, theirs], axis=1).reset_index(drop=True)


@remembered
def _blank_columns(result: HeadlineResult) -> list[str]:
    """The optional columns that the file did not have."""
    table = result.corpus.headlines
    blank = [name for name in ("label", "fulltext", "url") if (table[name] == "").all()]
    return blank + ["published"] * bool(table["published"].isna().all())


def has_column(result: HeadlineResult, name: str) -> bool:
    return name not in _blank_columns(result)


def _free_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name = f"original_{name}"
    return name
