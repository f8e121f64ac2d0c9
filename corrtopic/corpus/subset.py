"""Parts of a corpus of threads, as corpora of their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corrtopic.arrays import Ints
from corrtopic.corpus.columns import HEADLINE_COLUMNS, standard_table
from corrtopic.corpus.documents import Documents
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
    links = corpus.links[corpus.links["article_id"].isin(articles["article_id"])]
    return replace(
        corpus,
        articles=articles,
        comments=comments.assign(copy_of=earlier_equal(corpus.first_copies[comment_rows])),
        sentences=_take(corpus.sentences, sentence_rows),
        links=links.reset_index(drop=True),
        title_tokens=corpus.title_tokens.take(threads),
        sentence_tokens=corpus.sentence_tokens.take(sentence_rows),
        comment_tokens=corpus.comment_tokens.take(comment_rows),
    )


def titles_as_headlines(corpus: Threads) -> Headlines:
    """Each article's title, or else its first sentence. A headline's id is its article's."""
    articles, sentences = corpus.articles, corpus.thread_sentences
    # Titles and sentences are numbered as one list, titles first.
    chosen = np.arange(len(articles))
    untitled = np.flatnonzero((articles["title"] == "") & (sentences.lengths > 0))
    chosen[untitled] = len(articles) + sentences.words[sentences.offsets[untitled]]
    texts = pd.concat([articles["title"], corpus.sentences["text"]]).iloc[chosen].array
    rows = np.flatnonzero(texts != "")
    named = articles.assign(id=articles["article_id"], headline=texts, fulltext=articles["text"])
    table = standard_table(named.iloc[rows], HEADLINE_COLUMNS)
    tokens = Documents.stack(corpus.title_tokens, corpus.sentence_tokens).take(chosen[rows])
    counts = np.bincount(tokens.words, minlength=len(corpus.vocabulary))
    used = np.flatnonzero(counts)
    vocabulary = _take(corpus.vocabulary.assign(count=counts), used)
    return Headlines(
        table, vocabulary, tokens.renumber(np.cumsum(counts > 0) - 1), corpus.preparation
    )


def _take(table: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    return table.iloc[rows].reset_index(drop=True)
