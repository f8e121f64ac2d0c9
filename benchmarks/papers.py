"""Reruns both papers' experiments and rewrites docs/papers.md.

    python benchmarks/papers.py DATA_DIR

It fits some 120 models, which takes several minutes.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import paper_claims as claims

import corrtopic
from corrtopic.analysis.burstiness import at_least, burstiness_table
from corrtopic.analysis.clusters_paper import compare_methods
from corrtopic.analysis.comparison import COMPARED_MODELS, compare_models
from corrtopic.analysis.result import Result
from corrtopic.figures.comparison import METRIC_LABELS, score_cells
from corrtopic.figures.model_names import model_label

PAGE = Path(__file__).parent.parent / "docs" / "papers.md"
TEMPLATE = Path(__file__).with_name("papers_template.md")
TOPICS = {"arstechnica": 15, "yahoo": 80}
OTHER_TOPICS = [5, 40]
OBSERVED = [0.3, 0.5, 0.8]
FEW_FOLDS = 2


def first_folds(corpus):
    """The same corpus and folds, with only the first few ever held out."""
    folds = corpus.articles["fold"]
    kept = folds.where(folds.isin(sorted(set(folds))[:FEW_FOLDS]), "")
    return replace(corpus, articles=corpus.articles.assign(fold=kept))


def timed(title, function, *arguments, **options):
    start = time.process_time()
    value = function(*arguments, **options)
    print(f"{title}: {time.process_time() - start:.0f} CPU seconds", file=sys.stderr)
    return value


def measure(data):
    corpora = {
        name: corrtopic.read(data / "commented" / name, pretokenized=True) for name in TOPICS
    }
    ars, yahoo = corpora.values()
    whole = timed("arstechnica", compare_models, ars, None, [15], observed=OBSERVED)
    few = timed("yahoo", compare_models, first_folds(yahoo), None, [80], observed=OBSERVED)
    sized = timed("Figure 5", compare_models, first_folds(ars), claims.SIX, OTHER_TOPICS)
    at_15 = whole.folds.query(f"observed == 0.5 and fold <= {FEW_FOLDS} and topics == 15")
    reuters = corrtopic.read(data / "headlines" / "reuters20.csv")
    return claims.Measured(
        comparisons={"arstechnica": whole, "yahoo": few},
        by_topics=pd.concat([sized.folds, at_15]).pivot_table("perplexity", "model", "topics"),
        repeats={
            name: at_least(burstiness_table(Result(corpus, None)), 2)
            for name, corpus in corpora.items()
        },
        headlines=timed("reuters20", compare_methods, reuters).set_index("method"),
    )


def markdown(table):
    rows = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def by_model(table):
    """A table indexed by model, in the usual order and with people's names for them."""
    table = table.loc[[name for name in COMPARED_MODELS if name in table.index]]
    return markdown(table.rename(index=model_label).reset_index(names="Model"))


def verdicts(rows):
    words = {True: "Reproduced", False: "**Not reproduced**", None: "Cannot be tested"}
    rows = [(claim, found, words[held]) for claim, found, held in rows]
    return markdown(pd.DataFrame(rows, columns=["The paper", "Here", "Verdict"]))


def tally(rows):
    held = [row[2] for row in rows if row[2] is not None]
    return f"Reproduced: {sum(held)} of the {len(held)} claims that can be tested."


def perplexities(comparison):
    means = comparison.means.set_index("model")

    def cells(rows, figure):
        return rows.apply(lambda row: f"{row[figure]:,.0f} ± {row[figure + '_sd']:,.0f}", axis=1)

    shares = means.groupby("observed")
    columns = {f"{share:.0%} shown": cells(rows, "partial_perplexity") for share, rows in shares}
    return by_model(
        pd.DataFrame(columns | {"Standard": cells(shares.get_group(0.5), "perplexity")})
    )


def table_2(scores):
    cells = score_cells(scores)
    for metric, printed in claims.TABLE_2.items():
        beside = scores["method"].map(printed.map("{:.3f}".format)).fillna("")
        cells.insert(
            cells.columns.get_loc(METRIC_LABELS[metric]), f"Paper's {METRIC_LABELS[metric]}", beside
        )
    return markdown(cells)


def headline_scores(figures):
    names = {"purity": "Purity", "nmi": "NMI", "entropy": "Entropy (lower is better)"}
    columns = {
        label: figures[metric].map("{:.3f}".format)
        + figures[f"{metric}_sd"].map(" ± {:.3f}".format)
        for metric, label in names.items()
    }
    return markdown(pd.DataFrame(columns).reset_index(names="Method"))


def page(measured):
    ars, yahoo = measured.comparisons.values()
    scores, headlines = ars.scores_at(15), measured.headlines
    cctm, dbtm = claims.cctm_claims(measured), claims.dbtm_claims(headlines)
    return TEMPLATE.read_text(encoding="utf-8").format(
        few_folds=FEW_FOLDS,
        cctm_tally=tally(cctm),
        cctm_verdicts=verdicts(cctm),
        beyond="\n".join(f"- {line}" for line in claims.beyond_the_paper(measured)),
        table_2=table_2(scores),
        arstechnica=perplexities(ars),
        yahoo=perplexities(yahoo),
        by_topics=by_model(measured.by_topics.map("{:,.0f}".format).add_suffix(" topics")),
        dbtm_tally=tally(dbtm),
        dbtm_verdicts=verdicts(dbtm),
        headline_scores=headline_scores(headlines),
        **scores[["sentences", "comments"]].max(),
        **headlines[["headlines", "clusters", "general_terms"]].max(),
    )


if __name__ == "__main__":
    text = page(measure(Path(sys.argv[1])))
    PAGE.write_text(text, encoding="utf-8")
    print(text)
