"""Find the threads whose article or comments use some words."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from corrtopic.arrays import Ints
from corrtopic.corpus import Corpus, Documents, Threads
from corrtopic.corpus.words import word_spans


@dataclass(frozen=True)
class Hits:
    terms: frozenset[str]
    """What was looked for. Empty if the query has only stop words."""
    threads: pd.DataFrame
    """article_id, title, in_article, comments (how many match), and the comment_id and text of the
    best match, or "" and the article's text. Most matches first."""


def search(corpus: Threads, query: str) -> Hits:
    """Articles and comments that hold every word of the query, in any of its forms."""
    terms, words = query_words(corpus, query)
    articles, article_uses = documents_with(corpus.article_tokens, words)
    comments, comment_uses = documents_with(corpus.comment_tokens, words)

    density = comment_uses / np.sqrt(corpus.comment_tokens.lengths[comments])
    comments = comments[np.argsort(-density, kind="stable")]
    commented, first, matches = np.unique(
        corpus.thread_of_comment[comments], return_index=True, return_counts=True
    )
    best = corpus.comments.iloc[comments[first]][["comment_id", "text"]].set_axis(commented)
    found = best.assign(comments=matches).join(
        pd.Series(article_uses, index=articles, name="uses"), how="outer"
    )
    found = found.fillna({"comments": 0, "uses": 0, "comment_id": ""})
    found = found.loc[(found["comments"] + found["uses"]).sort_values(ascending=False).index]
    threads = pd.DataFrame(
        {
            "article_id": corpus.articles["article_id"].loc[found.index],
            "title": corpus.titles.loc[found.index],
            "in_article": found["uses"] > 0,
            "comments": found["comments"].astype(int),
            "comment_id": found["comment_id"],
            "text": found["text"].fillna(corpus.articles["text"].loc[found.index]),
        }
    )
    return Hits(terms, threads)


def query_words(corpus: Corpus, query: str) -> tuple[frozenset[str], Ints]:
    """A query's terms and their vocabulary rows. No rows if the corpus lacks any of the terms."""
    terms = frozenset(term for _, _, term in word_spans(query, corpus.preparation))
    words = np.flatnonzero(corpus.vocabulary["term"].isin(list(terms)))
    return terms, words if len(words) == len(terms) else words[:0]


def documents_with(documents: Documents, words: Ints) -> tuple[Ints, Ints]:
    """The documents that hold all the words, and how many uses of them each has."""
    if not len(words):
        return np.zeros(0, dtype=int), np.zeros(0, dtype=int)
    places = [np.flatnonzero(documents.words == word) for word in words.tolist()]
    holders = [np.searchsorted(documents.offsets, at, side="right") - 1 for at in places]
    rows = np.unique(reduce(np.intersect1d, holders))
    return rows, np.bincount(np.concatenate(holders))[rows] if len(rows) else rows
