from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, ndcg_score

from corrtopic.analysis.ranking_metrics import query_metrics

ITEMS = st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=6)


def metrics_in_order(relevant):
    ranks = np.flatnonzero(relevant) + 1
    best = np.arange(1, len(ranks) + 1)
    ndcg = (1 / np.log2(ranks + 1)).sum() / (1 / np.log2(best + 1)).sum()
    return np.mean(best / ranks), ndcg, sum(relevant[:3]) / 3


@given(ITEMS.filter(lambda items: any(relevant for _, relevant in items)))
def test_ties_give_the_mean_over_every_order(items):
    orders = [sorted(order, key=lambda item: -item[0]) for order in permutations(items)]
    expected = np.mean([metrics_in_order([hit for _, hit in order]) for order in orders], axis=0)
    scores, relevant = map(np.array, zip(*items, strict=True))
    assert query_metrics(scores, relevant) == pytest.approx(expected)


def test_agrees_with_scikit_learn_when_nothing_ties():
    generator = np.random.default_rng(0)
    scores, relevant = generator.normal(size=50), generator.random(50) < 0.2
    assert query_metrics(scores, relevant)[:2] == pytest.approx(
        (average_precision_score(relevant, scores), ndcg_score([relevant], [scores]))
    )
