"""How well the Overview finds planted subjects and notices text that fits its topics poorly.

Usage: python benchmarks/findings.py DATA_DIR
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import corrtopic
from corrtopic.analysis.findings import findings
from corrtopic.analysis.novelty import added_fit
from corrtopic.analysis.raised import raised_subjects
from corrtopic.analysis.result import Result
from corrtopic.analysis.topics import topic_names
from corrtopic.corpus.build import build_threads
from corrtopic.corpus.merge import merge
from corrtopic.corpus.subset import select_threads

PLANTED = {"ploeh": ["functor"], "stackexchange": ["inflation", "engine"]}
"""Comments of other corpora that hold these words are scattered over the news threads."""
EACH = 40
HELD_OUT = 50


def fit(corpus, seed=0):
    return Result(corpus, corrtopic.CCTM(random_state=seed).fit(corpus))


def planted_rows(corpora):
    news, random = corpora["globalvoices"], np.random.default_rng(0)
    parts = [news.comments[["comment_id", "article_id", "text"]]]
    for name, words in PLANTED.items():
        texts = corpora[name].comments["text"]
        for word in words:
            part = texts[texts.str.contains(rf"\b{word}s?\b")].head(EACH).to_frame()
            part["article_id"] = random.choice(news.articles["article_id"], len(part))
            parts.append(part.assign(comment_id=[f"planted-{word}-{row}" for row in part.index]))
    mixed = build_threads(news.articles, pd.concat(parts, ignore_index=True))
    sizes = ", ".join(str(len(part)) for part in parts[1:])
    for label, corpus in {"none": news, f"3 subjects ({sizes} comments)": mixed}.items():
        for seed in range(2):
            quotes = raised_subjects(fit(corpus, seed)).query("is_recurring")
            source = quotes.groupby("words")["comment_id"].first().str.extract(r"planted-(\w+)-")[0]
            yield label, seed, source.nunique(), int(source.isna().sum())


def added_rows(corpora):
    news = corpora["globalvoices"]
    rows = np.random.default_rng(0).permutation(len(news.articles))
    result = fit(select_threads(news, np.sort(rows[HELD_OUT:])))
    for name, corpus in corpora.items():
        new = select_threads(corpus, np.sort(rows[:HELD_OUT]))
        ids = {"article_id": "new-" + new.articles["article_id"]}
        comments = new.comments[["text"]].assign(
            article_id="new-" + new.comments["article_id"],
            comment_id="new-" + new.comments["comment_id"],
        )
        grown = merge(result.corpus, build_threads(new.articles.assign(**ids), comments))
        verdict = added_fit(Result(grown, result.model.extended(grown)))
        yield name, f"{len(verdict.poor)} of {verdict.judged}", "yes" if verdict.is_poor else "no"


def finding_rows(corpora):
    for name, corpus in corpora.items():
        result = fit(corpus)
        names = topic_names(result)
        yield name, "; ".join(one.words or names[one.topic] for one in findings(result)[:5])


def print_table(head, rows):
    print("| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def main(data):
    def read(*names):
        return {name: corrtopic.read(data / "commented" / name) for name in names}

    corpora = read("globalvoices", *PLANTED)
    print_table(["Planted", "Seed", "Found", "Other subjects"], planted_rows(corpora))
    print_table(["Threads added from", "Fit poorly", "Warning"], added_rows(corpora))
    print_table(["Corpus", "Top five"], finding_rows(read("globalvoices", "haacked", "madrid")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
