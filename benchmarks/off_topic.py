"""Fits the default off-topic score's weights, and measures it beside the two baselines.

Usage: python benchmarks/off_topic.py DATA_DIR

No figure is scored on labels that its weights saw: arstechnica is cross-validated over its own
folds, and the other rows are on corpora, and spam, that the fit never met.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from corrtopic import CCTM, read
from corrtopic.analysis.keywords import keywords
from corrtopic.analysis.off_topic import (
    DEFAULT_THRESHOLD,
    WEIGHTS,
    comment_facts,
    default_score,
    paper_similarity,
)
from corrtopic.analysis.off_topic_evidence import plant
from corrtopic.analysis.precision_recall import Curve
from corrtopic.analysis.result import Result
from corrtopic.corpus.build import build_threads

DATA = Path(sys.argv[1])
SEEDS = range(3)
PUBLISHED_AS_TOKENS = {"arstechnica": 15, "yahoo": 80}


@cache
def corpus(name):
    return read(DATA / "commented" / name, pretokenized=name in PUBLISHED_AS_TOKENS)


def facts(threads):
    """The signals of the comments, with `is_spam`."""
    table = comment_facts(threads, keywords(Result(threads, None)))
    return table.assign(is_spam=threads.comments["is_spam"])


@cache
def spam(half):
    """The spam for fitting (0) or for testing (1). No text is in both."""
    texts = pd.read_csv(DATA / "youtube-spam.csv", dtype=str, keep_default_na=False)["text"]
    plain = texts.str.lower().str.replace(r"\W+", "", regex=True)
    return texts[pd.util.hash_array(plain.to_numpy()) % 2 == half]


def with_spam(name, half, share, seed):
    """As many random threads as there is spam for, with the spam scattered among them."""
    random, whole = np.random.default_rng(seed), corpus(name)
    order = random.permutation(len(whole.articles))
    fits = np.cumsum(whole.thread_comments.lengths[order]) * share / (1 - share) <= len(spam(half))
    articles = whole.articles.iloc[order[fits]]
    genuine = whole.comments[whole.comments["article_id"].isin(articles["article_id"])]
    texts = spam(half).sample(round(len(genuine) * share / (1 - share)), random_state=random)
    threads = random.choice(articles["article_id"], len(texts))
    added = pd.DataFrame({"comment_id": "", "article_id": threads, "text": texts, "is_spam": True})
    comments = pd.concat([genuine.assign(is_spam=False), added], ignore_index=True)
    return build_threads(articles, comments.sample(frac=1, random_state=random, ignore_index=True))


def planted(name, seed):
    return plant(corpus(name), facts(corpus(name))["too_short"].to_numpy(), seed)


def fit(way, *tables):
    table = pd.concat(tables).dropna(subset="is_spam")
    names = [name for name in WEIGHTS[way] if name != "bias"]
    model = LogisticRegression(C=100, solver="newton-cholesky")
    model.fit(table[names], table["is_spam"].astype(bool))
    values = np.append(model.intercept_, model.coef_).round(2).tolist()
    return dict(zip(["bias", *names], values, strict=True))


def fitted_weights():
    moved = (planted(name, seed) for name in ("stackexchange", "ploeh") for seed in SEEDS)
    mixed = (
        with_spam(name, 0, 0.1, seed) for name in ("stackexchange", "haacked") for seed in SEEDS
    )
    return {
        "loose": fit("loose", facts(corpus("arstechnica"))),
        "unrelated": fit("unrelated", *map(facts, moved)),
        "spam": fit("spam", *map(facts, mixed)),
    }


def cross_validated(weights):
    threads = corpus("arstechnica")
    table = facts(threads)
    folds = threads.articles["fold"].to_numpy()[threads.thread_of_comment]
    scores = np.zeros(len(table))
    for fold in np.unique(folds):
        loose = fit("loose", table[folds != fold])
        scores[folds == fold] = default_score(table[folds == fold], weights | {"loose": loose})
    return scores


def measure(threads, weights, topics=None, scores=None):
    """Positives, base rate, the three average precisions, and the queue's recall and precision."""
    table = facts(threads)
    scores = default_score(table, weights) if scores is None else scores
    posterior = CCTM(topics).fit(threads).posterior_
    known = table["is_spam"].notna().to_numpy()
    truth = table["is_spam"][known].to_numpy(dtype=bool)
    methods = (scores, -paper_similarity(threads, posterior), -table["cosine"].to_numpy())
    precisions = [Curve.of(method[known], truth).average_precision for method in methods]
    queued = ((scores >= DEFAULT_THRESHOLD) & ~table["too_short"].to_numpy())[known]
    caught = np.count_nonzero(queued & truth)
    return [
        truth.sum(),
        truth.mean(),
        *precisions,
        caught / truth.sum(),
        caught / max(queued.sum(), 1),
    ]


def print_row(name, runs):
    positives, base, default, paper, words, recall, precision = np.mean(list(runs), axis=0)
    print(
        f"| {name} | {positives:,.0f} | {base:.0%} | **{default:.3f}** | {paper:.3f} "
        f"| {words:.3f} | {recall:.0%} | {precision:.0%} |",
        flush=True,
    )


def main():
    weights = fitted_weights()
    drift = max(
        abs(WEIGHTS[way][name] - weights[way][name]) for way in weights for name in weights[way]
    )
    print(f"WEIGHTS = {weights}\n\nThe shipped weights differ from these by at most {drift:.2f}.\n")
    print("| Test | Off-topic | Base rate | Default | Paper | Keywords | Caught | Right |")
    print("|---|---|---|---|---|---|---|---|")
    ars = measure(corpus("arstechnica"), weights, 15, cross_validated(weights))
    print_row("arstechnica, cross-validated", [ars])
    for name, share in (("globalvoices", 0.1), ("globalvoices", 0.02), ("madrid", 0.1)):
        runs = (measure(with_spam(name, 1, share, seed), weights) for seed in SEEDS)
        print_row(f"{name} with spam", runs)
    for name in ("globalvoices", "madrid", "yahoo"):
        print_row(f"{name}, planted", [measure(planted(name, 0), weights)])

    print("\n| Corpus as it is | Comments | Too short | Campaigns | Others in the queue |")
    print("|---|---|---|---|---|")
    for name in ("globalvoices", "madrid", "yahoo", "haacked", "ploeh", "stackexchange"):
        table = facts(corpus(name))
        queued = (default_score(table, weights) >= DEFAULT_THRESHOLD) & ~table["too_short"]
        campaigns = (table["is_campaign"] & (corpus(name).comments["copy_of"] < 0)).sum()
        others = (queued & ~table["is_campaign"]).sum()
        print(
            f"| {name} | {len(table):,} | {table['too_short'].sum():,} | {campaigns} "
            f"| {others} ({others / len(table):.2%}) |"
        )


if __name__ == "__main__":
    main()
