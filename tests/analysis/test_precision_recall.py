import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from corrtopic.analysis.precision_recall import Curve
from corrtopic.figures.precision_recall import precision_recall_figure

items = st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=40)


@given(items.filter(lambda pairs: any(label for _, label in pairs)))
def test_average_precision_agrees_with_scikit_learn_despite_ties(pairs):
    scores, labels = zip(*pairs, strict=True)
    expected = average_precision_score(labels, scores)
    assert Curve.of(scores, labels).average_precision == pytest.approx(expected)


@given(items)
def test_drawn_points_run_left_to_right_from_zero(pairs):
    recall = Curve.of(*zip(*pairs, strict=True)).points()["recall"]
    assert recall.is_monotonic_increasing
    assert [*recall[:1], *recall[-1:]] == ([0, 1] if any(label for _, label in pairs) else [])


@given(items, st.integers(-1, 7))
def test_a_threshold_counts_what_reaches_it(pairs, threshold):
    flagged = [label for score, label in pairs if score >= threshold]
    curve = Curve.of(*zip(*pairs, strict=True))
    assert curve.at(threshold) == (sum(flagged), len(flagged) - sum(flagged))


@pytest.mark.parametrize(
    ("positives", "negatives", "claims"), [(19, 500, False), (20, 500, True), (50, 0, False)]
)
def test_no_claim_from_fewer_than_twenty_positives(positives, negatives, claims):
    labels = [True] * positives + [False] * negatives
    assert Curve.of(range(len(labels)), labels).supports_a_claim == claims


def test_the_band_holds_the_true_precision_about_95_times_in_100():
    random = np.random.default_rng(0)
    covered = []
    for _ in range(300):
        scores = random.random(300)
        # With P(positive) = score, the true precision at threshold t is (1 + t) / 2.
        points = Curve.of(scores, random.random(300) < scores).points()
        point = points.iloc[len(points) // 2]
        covered.append(point["low"] <= (1 + point["threshold"]) / 2 <= point["high"])
    assert 0.91 <= np.mean(covered) <= 0.99


def test_a_long_curve_is_drawn_with_few_points_and_its_base_rate():
    random = np.random.default_rng(0)
    curve = Curve.of(random.random(50_000), np.arange(50_000) % 4 == 0)
    figure = precision_recall_figure({"<b>mine</b>": curve})
    _, line = figure.data
    assert len(line.x) <= 401
    assert line.x[-1] == 1
    assert line.name.startswith("&lt;b&gt;mine")
    assert figure.layout.shapes[0].y0 == 0.25
    assert "12,500" in figure.layout.xaxis.title.text
