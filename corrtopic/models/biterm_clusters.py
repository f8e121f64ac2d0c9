"""Clusters from several chains: split the headlines finely, then merge the parts that are alike.

A chain splits a big story and lumps small ones together, and each chain does so differently.
Headlines that every chain treats alike, and that share words, belong together.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from corrtopic.arrays import Floats, Ints
from corrtopic.models.biterm_terms import unit_rows

LEAST_SHARE = 0.01
SIZE_EXPONENT = 0.25
PARTS_A_TOPIC = 2
MOST_STEPS = 12
SETTLED_SHARE = 0.002
# With no number of clusters given, parts this close always merge, and those this far never do.
SAME_STORY_COSINE = 0.7
OTHER_STORY_COSINE = 0.35
SILHOUETTE_TOLERANCE = 0.025
LEAST_SILHOUETTE = 0.15
# A cluster smaller than both of these is dissolved unless its members are this alike.
LEAST_LOOSE_SIZE = 8
STRAY_SHARE = 0.02
STRAY_COSINE = 0.53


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
    vectors = _distinct_rows(vectors, rng)
    parts = _settle(vectors, _spread_seeds(vectors, PARTS_A_TOPIC * n_topics, rng))
    sums = cluster_sums(vectors, parts, parts.max() + 1)
    products = cosines(sums, sums).astype(np.float64)
    merged = None if n_clusters else _natural_cut(products, np.bincount(parts))
    if merged is None:
        merged = next(cut for cut, _ in _cuts(products) if cut.max() < n_topics)
    labels = merged[parts]
    sums = cluster_sums(vectors, labels, labels.max() + 1)
    if n_clusters is None:
        sums = _without_strays(sums, np.bincount(labels))
    labels = _settle(vectors, unit_rows(sums))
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


def _distinct_rows(vectors: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """Copies of one wire headline would otherwise look like a perfect story of their own."""
    fingerprints = vectors.sign() @ rng.integers(1, 2**30, vectors.shape[1]).astype(np.float64)
    return vectors[np.sort(np.unique(fingerprints, return_index=True)[1])]


def _spread_seeds(
    vectors: sparse.csr_array, count: int, rng: np.random.Generator
) -> sparse.csr_array:
    """Greedy k-means++. Going through the transpose touches only the rows that overlap a seed."""
    by_feature = vectors.T.tocsr()
    n_rows, n_trials = vectors.shape[0], 2 + int(np.log(count))
    distances = np.ones(n_rows)
    seeds: list[int] = []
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


def _without_strays(sums: sparse.csr_array, sizes: Ints) -> sparse.csr_array:
    """Drop tiny, loose clusters: a chain with topics to spare gives one to a few odd headlines."""
    likeness = (sums.power(2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    is_stray = (sizes < min(LEAST_LOOSE_SIZE, STRAY_SHARE * sizes.sum())) & (
        likeness < STRAY_COSINE
    )
    return sums if is_stray.all() else sums[~is_stray]


def _cuts(products: Floats) -> Iterator[tuple[Ints, float]]:
    """Join again and again the two clusters whose sums are closest, from the parts' dot products.

    Yields each part's cluster, and the cosine of the next two to be joined.
    """
    products = products.copy()
    lengths, cluster = np.sqrt(products.diagonal()), np.arange(len(products))
    costs = _joining_costs(products, lengths[:, None], lengths)
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(products) - 1):
        kept, gone = divmod(int(costs.argmin()), len(products))
        cosine = products[kept, gone] / (lengths[kept] * lengths[gone])
        yield np.unique(cluster, return_inverse=True)[1], cosine
        cluster[cluster == gone] = kept
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        lengths[kept] = np.sqrt(products[kept, kept])
        costs[gone] = costs[:, gone] = np.inf
        others = np.isfinite(costs[kept])
        new_costs = _joining_costs(products[kept, others], lengths[kept], lengths[others])
        costs[kept, others] = costs[others, kept] = new_costs
    yield np.zeros_like(cluster), 0.0


def _joining_costs(products: Floats, lengths: Floats, other_lengths: Floats) -> Floats:
    """Cosine distance, a little more for big clusters, so that strays do not use them up."""
    both = lengths * other_lengths
    return np.asarray((1 - products / both) * (both / (lengths + other_lengths)) ** SIZE_EXPONENT)


def _natural_cut(products: Floats, sizes: Ints) -> Ints | None:
    """The finest cut whose silhouette is near the best, since the very best lumps small stories.

    None if no cut stands out, as in a general news feed.
    """
    cuts: list[Ints] = []
    for cut, next_cosine in _cuts(products):
        if cuts or next_cosine < SAME_STORY_COSINE:
            cuts.append(cut)
        if next_cosine < OTHER_STORY_COSINE:
            break
    widths = np.array([_silhouette(products, sizes, cut) for cut in cuts])
    if widths.max() < LEAST_SILHOUETTE:
        return None
    return cuts[int(np.argmax(widths >= widths.max() - SILHOUETTE_TOLERANCE))]


def _silhouette(products: Floats, sizes: Ints, cut: Ints) -> float:
    """The mean silhouette in cosine distance, taking each part's headlines together."""
    cluster_sizes, parts = np.bincount(cut, sizes), np.arange(len(cut))
    totals = cluster_sums(products, cut, len(cluster_sizes)).T / sizes[:, None]
    own = (totals[parts, cut] - 1) / np.maximum(cluster_sizes[cut] - 1, 1)
    totals[parts, cut] = 0
    # Without this floor, one giant cluster would score well for having no near rival.
    everyone = products.sum(axis=1) / (sizes * sizes.sum())
    nearest = np.maximum((totals / cluster_sizes).max(axis=1), everyone)
    widths = (own - nearest) / np.maximum(1 - np.minimum(own, nearest), 1e-6)
    return float(np.average(widths, weights=sizes))
