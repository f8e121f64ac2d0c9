"""The paper's Table 2 and Figure 7: models scored against the labels of held-out threads."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel

from corrtopic.analysis.matching_scores import ranking_queries
from corrtopic.analysis.off_topic import off_topic_scores, paper_similarity
from corrtopic.analysis.precision_recall import Curve
from corrtopic.analysis.ranking_metrics import METRICS
from corrtopic.analysis.result import ThreadResult
from corrtopic.analysis.trials import Outcome
from corrtopic.arrays import Floats

OUR_METHODS = ("default", "keywords")
"""Scored beside the models, on CCTM's fits."""
SIGNIFICANT = 0.05

Pooled = dict[int, Outcome]
"""For each number of topics, every fold's arrays end to end."""


def score_fold(result: ThreadResult, name: str) -> Outcome:
    """A method's `ranking` is sentences × metrics; its `off_topic` is comments × (score, label)."""
    corpus, outcome = result.corpus, {}
    methods = {"paper": name} | {method: method for method in OUR_METHODS if name == "cctm"}
    for method, queries in ranking_queries(result, list(methods)).groupby("method", sort=False):
        outcome[f"ranking {methods[method]}"] = queries[list(METRICS)].to_numpy(float)
    is_spam = corpus.comments["is_spam"].dropna().astype(float)
    if len(is_spam):
        scores = {name: 1 - paper_similarity(corpus, result.model.posterior_)}
        if name == "cctm":
            ours = off_topic_scores(result)
            scores |= {"default": ours["off_topic_score"], "keywords": ours["keyword_score"]}
        for method, values in scores.items():
            labelled = np.asarray(values)[is_spam.index]
            outcome[f"off_topic {method}"] = np.column_stack([labelled, is_spam])
    return outcome


def pool(outcomes: Iterable[tuple[int, Outcome]]) -> Pooled:
    """Folds come in the same order for every model, so that rows stay paired."""
    parts: dict[int, dict[str, list[Floats]]] = {}
    for topics, outcome in outcomes:
        for key in filter(lambda key: " " in key, outcome):
            parts.setdefault(topics, {}).setdefault(key, []).append(outcome[key])
    return {
        topics: {key: np.concatenate(folds) for key, folds in arrays.items()}
        for topics, arrays in parts.items()
    }


def figures(outcome: Outcome, method: str) -> dict[str, float]:
    """Those of map, ndcg, p_at_3 and off_topic_ap that the labels allow."""
    found: dict[str, float] = {}
    if (ranking := outcome.get(f"ranking {method}")) is not None:
        found |= dict(zip(METRICS, ranking.mean(axis=0).tolist(), strict=True))
    curve = Curve.of(*outcome.get(f"off_topic {method}", np.empty((0, 2))).T)
    if 0 < curve.positives < curve.size:
        found["off_topic_ap"] = curve.average_precision
    return found


def score_table(pooled: Pooled) -> pd.DataFrame:
    """method, topics, each figure, and for each ranking metric a paired t-test's `METRIC_p`.

    As in the paper, the best model is tested against the second best. Every other method is
    tested against the best. `sentences` and `comments` count the labels.
    """
    rows = []
    for topics, outcome in pooled.items():
        for method in _methods(outcome):
            if found := figures(outcome, method):
                tests = _tests(outcome, method)
                sizes = {
                    "sentences": len(outcome.get(f"ranking {method}", ())),
                    "comments": len(outcome.get(f"off_topic {method}", ())),
                }
                rows.append({"method": method, "topics": topics, **found, **tests, **sizes})
    return pd.DataFrame(rows)


def off_topic_table(pooled: Pooled) -> pd.DataFrame:
    """method, topics, score and is_spam: a row for each method and labelled comment."""
    tables = [
        pd.DataFrame(outcome[key], columns=["score", "is_spam"]).assign(
            method=method, topics=topics
        )
        for topics, outcome in pooled.items()
        for method in _methods(outcome)
        if (key := f"off_topic {method}") in outcome
    ]
    columns = ["method", "topics", "score", "is_spam"]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)


def _methods(outcome: Outcome) -> list[str]:
    named = dict.fromkeys(key.split(" ")[1] for key in outcome)
    return sorted(named, key=lambda method: method in OUR_METHODS)


def _tests(outcome: Outcome, method: str) -> dict[str, float]:
    own = outcome.get(f"ranking {method}")
    rivals = [
        outcome[f"ranking {other}"]
        for other in _methods(outcome)
        if own is not None and other not in (method, *OUR_METHODS)
    ]
    if own is None or not rivals:
        return {}
    return {
        f"{metric}_p": paired_p(own[:, n], max((rival[:, n] for rival in rivals), key=np.mean))
        for n, metric in enumerate(METRICS)
    }


def paired_p(one: Floats, other: Floats) -> float:
    """The two-sided p-value of a paired t-test. NaN if the differences do not vary."""
    return float(ttest_rel(one, other).pvalue) if np.ptp(one - other) > 1e-9 else np.nan
