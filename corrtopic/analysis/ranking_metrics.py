"""MAP, NDCG and P@3 for one query, as expected values over every order of tied scores."""

import numpy as np

from corrtopic.arrays import Bools, Floats

METRICS = ("map", "ndcg", "p_at_3")


def query_metrics(scores: Floats, relevant: Bools) -> tuple[float, float, float]:
    """Average precision, NDCG and precision at 3. At least one item must be relevant."""

    _, group_of_item, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    hits = np.bincount(group_of_item, weights=relevant)
    group = np.repeat(np.arange(len(sizes)), sizes)
    ranks = np.arange(1, len(scores) + 1)
    chance_of_hit = (hits / sizes)[group]

    earlier_ties = ranks - 1 - (np.cumsum(sizes) - sizes)[group]
    chance_of_other_hit = ((hits - 1) / np.maximum(sizes - 1, 1))[group]
    hits_so_far = (np.cumsum(hits) - hits)[group] + earlier_ties * chance_of_other_hit + 1

    n_relevant = int(relevant.sum())
    discounts = 1 / np.log2(ranks + 1)
    return (
        float(chance_of_hit @ (hits_so_far / ranks) / n_relevant),
        float(chance_of_hit @ discounts / discounts[:n_relevant].sum()),
        float(chance_of_hit[:3].sum() / 3),
    )
