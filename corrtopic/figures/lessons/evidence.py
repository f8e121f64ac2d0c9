"""Lesson 5: a model's score beside that of plain keywords."""

from collections.abc import Mapping

from corrtopic.analysis.precision_recall import Curve

LEAST_PRECISION_GAP = 0.02


def keyword_finding(curves: Mapping[str, Curve]) -> str:
    paper, plain, ours = (curves[m].average_precision for m in ("paper", "keywords", "default"))
    if abs(paper - plain) < LEAST_PRECISION_GAP:
        verdict = "the topic model is level with plain keywords"
    else:
        verdict = f"the topic model {'beats' if paper > plain else 'loses to'} plain keywords"
    return (
        f"The paper’s topic cosine has an average precision of {paper:.2f}, against "
        f"{curves['paper'].base_rate:.2f} for flagging at random. Keywords score {plain:.2f}, so "
        f"here {verdict}. The app’s default, with no topic model, scores {ours:.2f}."
    )
