"""A run's scores against its corpus's own labels."""

from typing import Any

from corrtopic.analysis.clusters_scores import cluster_scores
from corrtopic.analysis.matching_scores import ranking_scores
from corrtopic.analysis.off_topic import off_topic_precision
from corrtopic.analysis.result import Result
from corrtopic.corpus import Threads
from corrtopic.errors import InputError


def evaluate(result: Result[Any]) -> dict[str, dict[str, float]]:
    """Method → metric → value, for whichever labels there are."""
    if isinstance(result.corpus, Threads):
        wanted = "a links table, or an is_spam column with both values"
        scores = {method: dict(metrics) for method, metrics in ranking_scores(result).items()}
        for method, precision in off_topic_precision(result).items():
            scores.setdefault(method, {})["off_topic_ap"] = precision
    else:
        wanted = "a label column"
        scores = {method: dict(metrics) for method, metrics in cluster_scores(result).items()}
    if not scores:
        raise InputError(f"This run's corpus has no labels to score against. It needs {wanted}.")
    return scores
