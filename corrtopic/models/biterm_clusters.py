"""Clusters from several chains: split the headlines finely, then merge the parts that are alike.

A chain splits a big story and lumps small ones together, and each chain does so differently.
Headlines that every chain treats alike, and that share words, belong together.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from corrtopic.arrays import Floats, Ints
from corrtopic.models.biterm_terms import unit_rows

LEAST_SHARE = 0.01
PARTS_A_TOPIC = 2
MOST_STEPS = 12
SETTLED_SHARE = 0.002
# With no number of clusters given, merging stops when no two have this cosine.
SAME_STORY_COSINE = 0.3


def root_shares(shares: Floats) -> sparse.csr_array:
    """Square roots of topic shares, whose dot products are Bhattacharyya coefficients."""
    rows, topics = np.nonzero(shares >= np.minimum(LEAST_SHARE, shares.max(axis=1))[:, None])
    roots = sparse.csr_array((np.sqrt(shares[rows, topics]), (rows, topics)), shape=shares.shape)
    roots.eliminate_zeros()
    return roots


def join_views(chains: Sequence[sparse.csr_array], keywords: sparse.csr_array) -> sparse.csr_array:
    """One row of length 1 a headline: half from its topics in the chains, half from its words."""
    topics = unit_rows(sparse.hstack(chains, format="csr"))
    return unit_rows(sparse.hstack([topics, keywords], format="csr"))


def find_centres(
    vectors: sparse.csr_array, n_topics: int, n_clusters: int | None, rng: np.random.Generator
) -> sparse.csr_array:
    """Clusters × features, in rows of length 1. With `n_clusters` None, as many as stand apart."""
    vectors = vectors[np.diff(vectors.indptr) > 0]
    parts = _settle(vectors, _spread_seeds(vectors, PARTS_A_TOPIC * n_topics, rng))
    merged = _merge(cluster_sums(vectors, parts, parts.max() + 1), n_clusters)
    labels = merged[parts]
    labels = _settle(vectors, unit_rows(cluster_sums(vectors, labels, labels.max() + 1)))
    return unit_rows(cluster_sums(vectors, labels, n_clusters or labels.max() + 1))


def cluster_sums(vectors: sparse.csr_array, labels: Ints, n_clusters: int) -> sparse.csr_array:
    """The sum of each cluster's rows. Rows labelled -1 are left out."""
    rows = np.flatnonzero(labels >= 0)
    members = sparse.csr_array(
        (np.ones(len(rows), np.float32), (labels[rows], rows)), shape=(n_clusters, len(labels))
    )
    return members @ vectors


def cosines(vectors: sparse.csr_array, centres: sparse.csr_array) -> Floats:
    """Rows × centres. Only the features that the rows use are made dense."""
    used = np.flatnonzero(np.bincount(vectors.indices, minlength=vectors.shape[1]))
    return np.asarray(vectors[:, used] @ centres[:, used].T.toarray(order="C"))


def _spread_seeds(
    vectors: sparse.csr_array, count: int, rng: np.random.Generator
) -> sparse.csr_array:
    """Greedy k-means++. Going through the transpose touches only the rows that overlap a seed."""
    by_feature = vectors.T.tocsr()
    n_rows, n_trials = vectors.shape[0], 2 + int(np.log(count))
    distances, seeds = np.ones(n_rows), []
    while len(seeds) < count and distances.max() > 1e-4:
        trials = rng.choice(n_rows, n_trials, p=distances / distances.sum())
        after = np.clip(1 - (vectors[trials] @ by_feature).toarray(), 0, distances)
        best = after.sum(axis=1).argmin()
        distances = after[best]
        seeds.append(trials[best])
    return vectors[seeds]


def _settle(vectors: sparse.csr_array, centres: sparse.csr_array) -> Ints:
    """Spherical k-means. Clusters that end up empty lose their number."""
    labels = np.full(vectors.shape[0], -1)
    for _ in range(MOST_STEPS):
        previous, labels = labels, cosines(vectors, centres).argmax(axis=1)
        if np.mean(labels != previous) <= SETTLED_SHARE:
            break
        centres = unit_rows(cluster_sums(vectors, labels, centres.shape[0]))
    return np.unique(labels, return_inverse=True)[1]


def _merge(sums: sparse.csr_array, n_clusters: int | None) -> Ints:
    """Each part's cluster, after joining again and again the two whose sums are closest."""
    products = cosines(sums, sums).astype(np.float64)
    lengths = np.sqrt(products.diagonal())
    closeness = products / np.outer(lengths, lengths)
    np.fill_diagonal(closeness, -np.inf)
    cluster = np.arange(len(products))
    for _ in range(len(products) - (n_clusters or 1)):
        kept, gone = divmod(int(closeness.argmax()), len(products))
        if n_clusters is None and closeness[kept, gone] < SAME_STORY_COSINE:
            break
        cluster[cluster == gone] = kept
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        lengths[kept] = np.sqrt(products[kept, kept])
        closeness[gone] = closeness[:, gone] = -np.inf
        others = np.isfinite(closeness[kept])
        cosine = products[kept, others] / (lengths[kept] * lengths[others])
        closeness[kept, others] = closeness[others, kept] = cosine
    return np.unique(cluster, return_inverse=True)[1]
