"""What the two papers claim. A row is (the claim, what we found, whether it holds)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.analysis import clusters_paper as methods
from corrtopic.analysis.comparison import ONE_TOPIC
from corrtopic.analysis.comparison_labels import SIGNIFICANT
from corrtopic.figures.comparison import METRIC_LABELS, p_text
from corrtopic.figures.model_names import model_label

TABLE_2 = pd.DataFrame(
    {
        "lda": (0.605, 0.708, 0.295),
        "corrlda": (0.592, 0.698, 0.288),
        "cctm-minus": (0.600, 0.704, 0.290),
        "corrlda-plus": (0.598, 0.703, 0.290),
        "sctm": (0.616, 0.716, 0.296),
        "cctm": (0.632, 0.728, 0.312),
    },
    index=["map", "ndcg", "p_at_3"],
).T
SIX = list(TABLE_2.index)
MAP_ALLOWANCE = 0.02
RECALLS = np.arange(1, 10) / 10


class Measured(NamedTuple):
    comparisons: dict
    by_topics: pd.DataFrame
    """Standard perplexity, as models × numbers of topics."""
    repeats: dict
    """The genuine and the synthetic chance that an article's word is in its comments twice."""
    headlines: pd.DataFrame


def each_corpus(claim, test, values):
    """A row for a claim that must hold on both corpora."""
    outcomes = {name: test(value) for name, value in values.items()}
    found = "; ".join(f"`{name}`: {text}" for name, (text, _) in outcomes.items())
    return claim, found, all(held for _, held in outcomes.values())


def leaders(values, form):
    """The first two of a sorted series."""
    return ", then ".join(
        f"{model_label(name)} {value:{form}}" for name, value in values[:2].items()
    )


def partial(comparison):
    """Models × shares observed."""
    return comparison.means.pivot(index="model", columns="observed", values="partial_perplexity")


def cctm_claims(measured):
    return [
        each_corpus(
            "An article's words recur in its comments more than by chance (Figure 2)",
            lambda pair: (
                "{:.1%} recur twice or more, against {:.1%}".format(*pair),
                pair[0] > pair[1],
            ),
            measured.repeats,
        ),
        *perplexity_claims(measured),
        *label_claims(measured.comparisons["arstechnica"]),
        ("CCTM ranks best on `yahoo` (Table 3)", "Its judgements were not found", None),
    ]


def perplexity_claims(measured):
    standard = {
        name: comparison.means.groupby("model")["perplexity"].mean()[SIX].sort_values()
        for name, comparison in measured.comparisons.items()
    }
    partials = {name: partial(value).loc[SIX] for name, value in measured.comparisons.items()}
    orders = {tuple(column.sort_values().index[:2]) for _, column in measured.by_topics.items()}

    def best_at_every_share(table):
        margins = 1 - table.loc["cctm"] / table.drop("cctm").min()
        return f"{margins.min():.0%} to {margins.max():.0%} below the next model", margins.min() > 0

    def simplified(share, expected):
        def test(table):
            pair = table.loc[["cctm-minus", "corrlda-plus"], share].sort_values()
            return leaders(pair, ",.0f"), pair.index[0] == expected

        return test

    return [
        each_corpus(
            "CCTM has the lowest perplexity, and CorrLDA+ the next (Figure 5)",
            lambda values: (
                leaders(values, ",.0f"),
                list(values.index[:2]) == ["cctm", "corrlda-plus"],
            ),
            standard,
        ),
        (
            "The number of topics hardly changes the order (Figure 5)",
            f"The best two are {'the same' if len(orders) == 1 else 'not the same'} with "
            f"{', '.join(map(str, measured.by_topics))} topics",
            len(orders) == 1,
        ),
        each_corpus(
            "CCTM has the lowest partial perplexity at every share (Figure 6)",
            best_at_every_share,
            partials,
        ),
        each_corpus(
            "With 30% shown, CCTM− beats CorrLDA+", simplified(0.3, "cctm-minus"), partials
        ),
        each_corpus(
            "With 80% shown, CorrLDA+ beats CCTM−", simplified(0.8, "corrlda-plus"), partials
        ),
    ]


def label_claims(comparison):
    scores = comparison.scores_at(15).set_index("method").loc[SIX]
    points = {name: curve.points() for name, curve in comparison.curves(15).items() if name in SIX}
    precisions = pd.DataFrame(
        {name: np.interp(RECALLS, at["recall"], at["precision"]) for name, at in points.items()}
    )
    n_led = int((precisions.idxmax(axis=1) == "cctm").sum())
    others = scores.drop("cctm")
    off_topic, ranking = (
        others[name].sort_values(ascending=False) for name in ("off_topic_ap", "map")
    )
    gaps = (scores["map"] - TABLE_2["map"]).drop("cctm")
    lead = scores.loc["cctm"]
    return [
        (
            "CCTM finds off-topic comments best at every recall (Figure 7)",
            f"It leads at {n_led} of the {len(RECALLS)} recalls from 10% to 90%",
            n_led == len(RECALLS),
        ),
        (
            "SCTM is the next best at that",
            f"Average precision: {leaders(off_topic, '.3f')}",
            off_topic.index[0] == "sctm",
        ),
        (
            "CCTM ranks comments best on all three measures, with p < 0.05 (Table 2)",
            "; ".join(
                f"{METRIC_LABELS[name]} {lead[name] - others[name].max():+.3f} "
                f"({p_text(lead[name + '_p'])})"
                for name in TABLE_2
            ),
            all(
                lead[name] > others[name].max() and lead[f"{name}_p"] < SIGNIFICANT
                for name in TABLE_2
            ),
        ),
        (
            "SCTM ranks them next best",
            f"MAP: {leaders(ranking, '.3f')}",
            ranking.index[0] == "sctm",
        ),
        (
            f"The baselines' MAP in Table 2, allowing {MAP_ALLOWANCE} less",
            f"From {gaps.min():+.3f} ({model_label(gaps.idxmin())}) to {gaps.max():+.3f} "
            f"({model_label(gaps.idxmax())})",
            bool(gaps.min() >= -MAP_ALLOWANCE),
        ),
    ]


def beyond_the_paper(measured):
    for name, comparison in measured.comparisons.items():
        cctm, lda, plain = partial(comparison).loc[["cctm", "lda", ONE_TOPIC], 0.5]
        yield (
            f"On `{name}`, with half of each text shown, CCTM's partial perplexity is "
            f"{cctm / lda:.3f} of LDA's. One topic with per-thread counts reaches "
            f"{plain / lda:.3f}, which is {(lda - plain) / (lda - cctm):.0%} of CCTM's lead."
        )
    scores = measured.comparisons["arstechnica"].scores_at(15).set_index("method")
    for metric, task in {
        "map": "ranking comments",
        "off_topic_ap": "finding off-topic ones",
    }.items():
        gap = scores.loc["keywords", metric] - scores.loc[SIX, metric].max()
        yield (
            f"At {task}, plain keywords score {abs(gap):.3f} {'more' if gap > 0 else 'less'} than "
            "the best of the six models."
        )


def dbtm_claims(figures):
    def gain(claim, method, baseline):
        pair = figures.loc[[method, baseline]]
        change = pair["purity"].iloc[0] - pair["purity"].iloc[1]
        return claim, f"{change:+.3f}", bool(change > np.hypot(*pair["purity_sd"]))

    variants = figures.loc[["d-BTM (−D)", "d-BTM (−G)", methods.NO_GD], "purity"]
    runner_up = variants.drop(methods.NO_GD).idxmax()
    return [
        gain(
            "LDA's purity is 0.011 higher on full text than on headlines",
            methods.LDA_FULL,
            methods.LDA,
        ),
        gain(
            "On headlines BTM beats LDA, by 0.019 over its three corpora", methods.BTM, methods.LDA
        ),
        gain(
            "Dropping G and D terms helps BTM, by 0.021 over the three", methods.NO_GD, methods.BTM
        ),
        gain("Dropping both is better than dropping either", methods.NO_GD, runner_up),
        gain(
            "d-BTM on headlines beats LDA on full text, by 0.024", methods.NO_GD, methods.LDA_FULL
        ),
        ("On TDT4, d-BTM comes close to LDA on full text", "The corpora are not public", None),
    ]
