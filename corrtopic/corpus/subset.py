"""Parts of a corpus of threads, as corpora of their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corrtopic.arrays import Ints
from corrtopic.corpus.columns import HEADLINE_COLUMNS, standard_table
from corrtopic.corpus.repeats import earlier_equal
from corrtopic.corpus.tables import Headlines, Threads


def select_threads(corpus: Threads, rows: Ints | Sequence[int]) -> Threads:
    """The given threads in the given order, with the same vocabulary and its counts.

    Comments keep their order. Where the first copy of a pasted comment is left out, the earliest
    copy that remains takes its place.
    """
    threads = np.asarray(rows, dtype=np.int64)
    sentence_rows = corpus.thread_sentences.take(threads).words
    comment_rows = np.sort(corpus.thread_comments.take(threads).words)
    articles = _take(corpus.articles, threads)
    comments = _take(corpus.comments, comment_rows)
    originals = np.where(comments["copy_of"] < 0, comment_rows, comments["copy_of"])
    links = corpus.links[corpus.links["article_id"].isin(articles["article_id"])]
    return replace(
        corpus,
        articles=articles,
        comments=comments.assign(copy_of=earlier_equal(originals)),
        sentences=_take(corpus.sentences, sentence_rows),
        links=links.reset_index(drop=True),
        title_tokens=corpus.title_tokens.take(threads),
        sentence_tokens=corpus.sentence_tokens.take(sentence_rows),
        comment_tokens=corpus.comment_tokens.take(comment_rows),
    )


def titles_as_headlines(corpus: Threads) -> Headlines:
    """The titles of the articles that have one. A headline's id is its article's."""
    rows = np.flatnonzero(corpus.articles["title"] != "")
    names = {"article_id": "id", "title": "headline", "text": "fulltext"}
    table = standard_table(corpus.articles.iloc[rows].rename(columns=names), HEADLINE_COLUMNS)
    tokens = corpus.title_tokens.take(rows)
    counts = np.bincount(tokens.words, minlength=len(corpus.vocabulary))
    used = np.flatnonzero(counts)
    vocabulary = _take(corpus.vocabulary.assign(count=counts), used)
    return Headlines(
        table, vocabulary, tokens.renumber(np.cumsum(counts > 0) - 1), corpus.preparation
    )


def _take(table: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    return table.iloc[rows].reset_index(drop=True)
