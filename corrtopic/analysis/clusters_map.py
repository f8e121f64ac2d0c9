"""A map of the headlines: a disc for each cluster, with similar clusters near each other."""

import numpy as np
import pandas as pd

from corrtopic.analysis.clusters import cluster_summaries, headline_fits, members, wording
from corrtopic.analysis.result import HeadlineResult, remembered, stored
from corrtopic.arrays import Floats
from corrtopic.models.biterm_clusters import cosines
from corrtopic.models.biterm_terms import unit_rows, word_rarity

MOST_CLUSTERS = 300
MOST_POINTS = 2500
ASPECT = 2.4
FILLED_SHARE = 0.55
PACKING_STEPS = 120
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@stored
def cluster_discs(result: HeadlineResult) -> pd.DataFrame:
    """topic, x, y and radius of the largest clusters, and how many `points` each shows."""
    table = cluster_summaries(result).head(MOST_CLUSTERS)
    sizes = table["headlines"].to_numpy()
    points = np.ceil(sizes * min(1, MOST_POINTS / sizes.sum())).astype(int)
    centres = wording(result).by_cluster[table["topic"].to_numpy() - 1].sqrt()
    centres.data *= word_rarity(wording(result).overall, len(result.corpus.tokens))[centres.indices]
    unit_rows(centres)
    radii = np.sqrt(points)
    x, y = _packed(_neighbourhoods(cosines(centres, centres)), radii).T
    return pd.DataFrame(
        {"topic": table["topic"], "x": x, "y": y, "radius": radii, "points": points}
    )


@remembered
def map_points(result: HeadlineResult) -> pd.DataFrame:
    """id, headline, cluster, fit, x and y. Headlines spiral outwards from the best fit.

    A cluster too large to draw in full is thinned evenly over its range of fits.
    """
    discs = cluster_discs(result)
    rows = np.concatenate(
        [
            members(result)[topic][
                np.linspace(0, len(members(result)[topic]) - 1, points).round().astype(int)
            ]
            for topic, points in zip(discs["topic"], discs["points"], strict=True)
        ]
    )
    ranks = np.concatenate([np.arange(points) for points in discs["points"]])
    centres = (discs["x"] + 1j * discs["y"]).repeat(discs["points"]).to_numpy()
    places = centres + np.sqrt(ranks + 0.25) * np.exp(1j * GOLDEN_ANGLE * ranks)
    texts = result.corpus.headlines.iloc[rows][["id", "headline"]]
    return texts.join(headline_fits(result).iloc[rows]).assign(x=places.real, y=places.imag)


def _neighbourhoods(similarities: Floats) -> Floats:
    """Points on a plane, close where the clusters' words are alike."""
    from sklearn.manifold import TSNE

    count = len(similarities)
    if count < 4:
        return np.column_stack([np.arange(count), np.zeros(count)])
    layout = TSNE(
        perplexity=min(10, (count - 1) / 3),
        metric="precomputed",
        init="random",
        method="exact",
        max_iter=350,
        random_state=0,
    )
    # The logarithm spreads out the many pairs of clusters that share only a word or two.
    return np.asarray(layout.fit_transform(np.log(1.01 / np.clip(similarities, 0.001, 1))))


def _packed(places: Floats, radii: Floats) -> Floats:
    """Spread the places over a wide rectangle, then push overlapping discs apart."""
    radii = radii + 0.9 + 0.1 * radii.mean()
    height = max(np.sqrt(np.pi * (radii**2).sum() / FILLED_SHARE / ASPECT), 2 * radii.max())
    room = np.array([ASPECT * height, height]) / 2 - radii[:, None]
    ranks = places.argsort(axis=0).argsort(axis=0)
    places = (2 * (ranks + 0.5) / len(places) - 1) * room
    touching = radii[:, None] + radii
    # The smaller of two discs gives way more.
    gives_way = radii**2 / (radii[:, None] ** 2 + radii**2)
    for _ in range(PACKING_STEPS):
        points = places @ [1, 1j]
        apart = points[:, None] - points
        distances = np.maximum(np.abs(apart), 1e-9)
        pushes = (apart * gives_way * np.maximum(touching / distances - 1, 0)).sum(axis=1)
        places = np.clip(places + np.column_stack([pushes.real, pushes.imag]), -room, room)
    return np.asarray(places)
