"""Burstiness on real corpora, and how often the test cries wolf when there is none.

Usage: python benchmarks/burstiness.py DATA_DIR
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from corrtopic import read
from corrtopic.analysis.burstiness import (
    BurstinessTest,
    Echoes,
    at_least,
    burstiness_table,
    burstiness_test,
)
from corrtopic.analysis.result import Result
from corrtopic.corpus import Documents

CORPORA = ("arstechnica", "yahoo", "globalvoices", "madrid")
PUBLISHED_AS_TOKENS = ("arstechnica", "yahoo")
TRIALS = 200


def unigram_comments(corpus, random):
    tokens = corpus.comment_tokens
    drawn = Documents(random.choice(tokens.words, len(tokens.words)), tokens.offsets)
    return replace(corpus, comment_tokens=drawn)


def shuffled_comments(corpus, random):
    threads = random.permutation(corpus.comments["article_id"])
    return replace(corpus, comments=corpus.comments.assign(article_id=threads))


def false_alarms(corpus, null):
    random = np.random.default_rng(0)
    return sum(BurstinessTest.of(Echoes(null(corpus, random))).is_bursty for _ in range(TRIALS))


def main():
    print(
        "| Corpus | Pairs | P(n ≥ 2) | Synthetic | Largest n | Synthetic | p "
        f"| False alarms in {TRIALS}: unigram | shuffled |\n" + "|---" * 9 + "|"
    )
    for name in CORPORA:
        corpus = read(
            Path(sys.argv[1], "commented", name), pretokenized=name in PUBLISHED_AS_TOKENS
        )
        result = Result(corpus, None)
        table, test = burstiness_table(result), burstiness_test(result)
        genuine, synthetic = at_least(table, 2)
        largest = [table["n"][table[column] > 0].max() for column in ("genuine", "synthetic_mean")]
        alarms = [false_alarms(corpus, null) for null in (unigram_comments, shuffled_comments)]
        print(
            f"| {name} | {test.pairs:,} | {genuine:.4f} | {synthetic:.4f} | {largest[0]} "
            f"| {largest[1]} | {test.p_value:.0e} | {alarms[0]} | {alarms[1]} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
