"""Lesson 3: the models with and without each idea, side by side."""

from collections.abc import Mapping

from markupsafe import Markup

from corrtopic.analysis.lessons_ideas import Attempt, Ideas
from corrtopic.figures.comparison_findings import LEAST_GAP
from corrtopic.figures.lessons import parts
from corrtopic.figures.markup import percent
from corrtopic.figures.model_names import model_label
from corrtopic.figures.theme import GREY, ORANGE

Attempts = Mapping[Ideas, Attempt]
"""From LDA to the model on view."""

NEITHER = Ideas(False, False)
NAMES = {
    NEITHER: "neither idea",
    Ideas(True, False): "the article as prior",
    Ideas(False, True): "per-thread words",
    Ideas(True, True): "both ideas",
}


def ideas_finding(attempts: Attempts) -> str:
    plain = attempts[NEITHER].perplexity
    if len(attempts) == 1:
        return (
            "With neither idea the model is LDA. It is as unsure of a hidden word as if choosing "
            f"among {plain:,.0f}."
        )
    changes = (
        f"With {NAMES[ideas]}, {_change(attempt.perplexity / plain)}."
        for ideas, attempt in attempts.items()
        if ideas != NEITHER
    )
    return " ".join([f"LDA’s perplexity is {plain:,.0f}.", *changes])


def _change(ratio: float) -> str:
    if abs(ratio - 1) < LEAST_GAP:
        return "it is about the same"
    return f"it {'falls' if ratio < 1 else 'rises'} by {percent(abs(ratio - 1))}"


def perplexities_html(attempts: Attempts) -> Markup:
    worst, on_view = max(own.perplexity for own in attempts.values()), list(attempts)[-1]
    rows = [
        [
            Markup("{} <small>{}</small>").format(model_label(name), NAMES[ideas]),
            parts.bar(score / worst, ORANGE if ideas == on_view else GREY, f"{score:,.0f}"),
        ]
        for ideas, (name, score, _) in attempts.items()
    ]
    return parts.table(["Model", "Perplexity (lower is better)"], rows)


def chances_html(attempts: Attempts) -> Markup:
    """How likely each model thought each hidden word of one comment."""
    rows = [
        [word, *(f"1 in {1 / own.example.chances.iloc[n]:,.0f}" for own in attempts.values())]
        for n, word in enumerate(attempts[NEITHER].example.chances.index)
    ]
    return parts.table(["Chance of", *(model_label(own.model) for own in attempts.values())], rows)
