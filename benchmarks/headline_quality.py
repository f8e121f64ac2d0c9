"""Score the default clustering of headlines against the labels, which it never reads.

python benchmarks/headline_quality.py DATA_DIR [--seeds 3] [--paper CORPUS] [--terms CORPUS...]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import corrtopic
from corrtopic.analysis.clusters import headline_table
from corrtopic.analysis.clusters_paper import compare_methods
from corrtopic.analysis.clusters_scores import agreement, label_numbers
from corrtopic.analysis.training import Settings, train
from corrtopic.corpus.build import build_headlines

TUNED_ON = ("googlenews", "uci-stories", "reuters20", "huffpost", "bbc")
HELD_OUT = ("masakhanews-fr", "thucnews-zh")
OF_STORIES = ("googlenews", "uci-stories")
RULES = ("auto", "no-d", "all")
N_UNRELATED = 3000


def scores(corpus, seeds, n_topics=None, **options):
    """Mean NMI, purity and number of clusters. By default there is a cluster for each label."""
    labels, names = label_numbers(corpus.headlines["label"])
    runs = []
    for seed in range(seeds):
        model = corrtopic.DBTM(n_topics or len(names), random_state=seed, **options).fit(corpus)
        runs.append({**agreement(model.labels_, labels), "clusters": len(model.components_)})
    mean = pd.DataFrame(runs).mean()
    count = f" ({mean['clusters']:.0f} clusters)" if n_topics else ""
    return f"{mean['nmi']:.3f} / {mean['purity']:.3f}{count}"


def print_scores(folder, seeds):
    print("| Corpus | Labels | Given K | `auto` |\n|---|---|---|---|")
    for name in TUNED_ON + HELD_OUT:
        corpus = corrtopic.read(folder / f"{name}.csv")
        cells = [
            f"`{name}`" + " (held out)" * (name in HELD_OUT),
            str(corpus.headlines["label"].nunique()),
            scores(corpus, seeds),
            scores(corpus, seeds, "auto") if name in OF_STORIES else "",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def print_term_rules(folder, seeds, names):
    print("| Corpus |", " | ".join(f"`{rule}`" for rule in RULES), "|\n|---|---|---|---|")
    for name in names:
        corpus = corrtopic.read(folder / f"{name}.csv")
        cells = [scores(corpus, seeds, terms=rule) for rule in RULES]
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


def print_loose_fits(folder):
    """Mix headlines from another decade and country into real stories."""
    stories = corrtopic.read(folder / "uci-stories.csv").headlines[["headline"]]
    others = corrtopic.read(folder / "abc.csv").headlines[["headline"]]
    mixed = pd.concat([stories, others.sample(N_UNRELATED, random_state=1)])
    is_loose = headline_table(train(build_headlines(mixed), Settings()))["in_no_story"]
    real, unrelated = np.split(is_loose.to_numpy(), [len(stories)])
    print("\n| Headlines | Listed as in no story |\n|---|---|")
    print(f"| {len(real):,} from `uci-stories` | {real.mean():.0%} |")
    print(f"| {len(unrelated):,} from `abc`, mixed in | {unrelated.mean():.0%} |")


def print_paper_figures(corpus, seeds):
    print("| Method | NMI | Purity | Entropy |\n|---|---|---|---|")
    for row in compare_methods(corpus, seeds=seeds).itertuples():
        name = row.method + ", uses labels" * row.uses_labels
        print(f"| {name} | {row.nmi:.3f} | {row.purity:.3f} | {row.entropy:.3f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--terms", nargs="+", metavar="CORPUS", help="compare term rules instead")
    parser.add_argument("--paper", metavar="CORPUS", help="rerun Figures 2 and 3 on it instead")
    arguments = parser.parse_args()
    folder = arguments.data / "headlines"
    if arguments.paper:
        print_paper_figures(corrtopic.read(folder / f"{arguments.paper}.csv"), arguments.seeds)
    elif arguments.terms:
        print_term_rules(folder, arguments.seeds, arguments.terms)
    else:
        print_scores(folder, arguments.seeds)
        print_loose_fits(folder)


if __name__ == "__main__":
    main()
