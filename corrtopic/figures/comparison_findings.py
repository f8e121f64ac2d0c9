"""What a comparison of models shows, in plain words."""

import pandas as pd

from corrtopic.analysis.comparison import ONE_TOPIC, Comparison
from corrtopic.analysis.comparison_labels import OUR_METHODS, SIGNIFICANT
from corrtopic.analysis.precision_recall import FEWEST_POSITIVES
from corrtopic.figures.comparison import at_setting, p_text
from corrtopic.figures.markup import counted, percent
from corrtopic.figures.model_names import model_label

LEAST_GAP = 0.01
"""Perplexities closer than this share count as level."""
NOTHING_TO_PREDICT = (
    "There is too little text to compare the models: no held-out word occurs in the other threads."
)


def _called(name: str) -> str:
    return "the one-topic baseline" if name == ONE_TOPIC else model_label(name)


def _by_fold(comparison: Comparison, topics: int, observed: float) -> pd.DataFrame:
    """Folds × models, best model first."""
    folds = at_setting(comparison.folds, topics=topics, observed=observed)
    table = folds.pivot(index="fold", columns="model", values="partial_perplexity").dropna()
    return table[table.mean().sort_values().index]


def prediction_finding(comparison: Comparison, topics: int, observed: float) -> str:
    folds = _by_fold(comparison, topics, observed)
    if folds.empty:
        return NOTHING_TO_PREDICT
    means = folds.mean()
    best, *others = means.index
    opening = f"Shown {percent(observed)} of each new text, {_called(best)}"
    if not others:
        return f"{opening} is as unsure of a hidden word as if choosing among {means[best]:,.0f}."
    if means[best] > (1 - LEAST_GAP) * means[others[0]]:
        verdict = f"{opening} and {_called(others[0])} predict the rest about equally well"
    else:
        verdict = f"{opening} predicts the rest best"
    yardstick = "lda" if "lda" in others else others[-1]
    saving = 1 - means[best] / means[yardstick]
    if saving < LEAST_GAP:
        return f"{verdict}."
    wins = int((folds[best] < folds[yardstick]).sum())
    tests = "every test" if wins == len(folds) else f"{wins} of {len(folds)} tests"
    lead = f"{percent(saving)} less unsure than {_called(yardstick)}"
    return f"{verdict}: {lead}, and ahead of it in {tests}."


def baseline_finding(comparison: Comparison, topics: int, observed: float) -> str:
    """How much of CCTM's lead needs topics at all. Empty unless all three were compared."""
    means = _by_fold(comparison, topics, observed).mean().dropna()
    if not {"cctm", "lda", ONE_TOPIC} <= set(means.index):
        return ""
    cctm, lda, plain = means[["cctm", "lda", ONE_TOPIC]]
    if plain < lda:
        repeats = (
            f"Knowing only that a thread repeats its own words, with one topic, already beats "
            f"LDA by {percent(1 - plain / lda)}."
        )
    else:
        repeats = "Knowing only that a thread repeats its own words does not beat LDA here."
    if cctm > (1 - LEAST_GAP) * plain:
        return f"{repeats} CCTM’s {counted(topics, 'topic')} add nothing to that."
    return f"{repeats} CCTM’s {topics} topics improve on that by {percent(1 - cctm / plain)}."


def ranking_finding(scores: pd.DataFrame) -> str:
    """From the rows of `label_scores` for one number of topics."""
    by_method = scores.set_index("method")
    models = by_method.drop(index=list(OUR_METHODS), errors="ignore")
    best, *others = models["map"].sort_values(ascending=False).index
    sentences = counted(int(models["sentences"].iloc[0]), "labelled sentence")
    score = models.loc[best, "map"]
    finding = f"On {sentences}, {model_label(best)} scores a MAP of {score:.3f}"
    if others:
        p, rival = models.loc[best, "map_p"], model_label(others[0])
        if p < SIGNIFICANT:
            finding += f", clearly ahead of the next model, {rival} ({p_text(p)})"
        else:
            finding += f", too close to {rival} to call"
    return f"{finding}.{_beside_ours(by_method['map'], score)}"


def off_topic_finding(comparison: Comparison, topics: int) -> str:
    curves = comparison.curves(topics)
    first = next(iter(curves.values()))
    if not first.supports_a_claim:
        return (
            f"With {counted(first.positives, 'comment')} labelled off-topic, of {first.size:,}, "
            f"these curves are only a sketch: a claim needs {FEWEST_POSITIVES}, and some on topic."
        )
    scores = pd.Series({name: curve.average_precision for name, curve in curves.items()})
    best = scores.drop(list(OUR_METHODS), errors="ignore").idxmax()
    return (
        f"Of the models, {model_label(best)} finds off-topic comments best: its average precision "
        f"is {scores[best]:.3f}, where guessing gives {first.base_rate:.3f}."
        f"{_beside_ours(scores, scores[best])}"
    )


def _beside_ours(scores: pd.Series, best: float) -> str:
    if "keywords" not in scores:
        return ""
    verdict = "beat every model" if scores["keywords"] > best else "do no better"
    return (
        f" Plain keywords {verdict}, at {scores['keywords']:.3f}, and our default scores "
        f"{scores['default']:.3f}."
    )
