"""Tables with the standard column names to a corpus."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd
import sentencex

from corrtopic.corpus.columns import *
from corrtopic.corpus.tables import Headlines, Preparation, Receipt, Threads
from corrtopic.corpus.words import index_texts
from corrtopic.progress import OnProgress, silent


def build_threads(
    articles: pd.DataFrame,
    comments: pd.DataFrame | None,
    sentences: pd.DataFrame | None = None,
    links: pd.DataFrame | None = None,
    *,
    language: str | None = None,
    pretokenized: bool = False,
    extra_stop_words: Iterable[str] = (),
    receipt: Receipt | None = None,
    progress: OnProgress = silent,
) -> Threads:
    preparation = Preparation(language or "en", pretokenized, tuple(extra_stop_words))
    articles = standard_table(articles, ARTICLE_COLUMNS)
    comments = standard_table(comments, COMMENT_COLUMNS).assign(copy_of=-1)
    comments["comment_id"] = comments["comment_id"].where(
        comments["comment_id"] != "", comments.index.astype(str)
    )
    given = {
        k: g.sort_values("sentence_index")
        for k, g in standard_table(sentences, SENTENCE_COLUMNS).groupby("article_id")
    }
    rows = []
    for key, text in zip(articles["article_id"], articles["text"]):
        if key in given:
            parts = zip(given[key]["sentence_index"], given[key]["text"])
        else:
            split = text.splitlines() if pretokenized else sentencex.segment("en", text)
            parts = enumerate(s.strip() for s in split if s.strip())
        end = 0
        for index, part in parts:
            start = max(text.find(part, end), 0)
            end = start + len(part)
            rows.append((key, index, part, start, end))
    table = pd.DataFrame(rows, columns=[*SENTENCE_COLUMNS, "start", "end"])
    tokens, vocabulary = index_texts(
        chain(articles["title"], table["text"], comments["text"]), preparation
    )
    parts = np.split(np.arange(len(tokens)), np.cumsum([len(articles), len(table)]))
    return Threads(
        articles,
        comments,
        table,
        standard_table(links, LINK_COLUMNS),
        vocabulary,
        *(tokens.take(p) for p in parts),
        preparation,
        receipt or Receipt(),
    )


def build_headlines(
    headlines: pd.DataFrame,
    *,
    language: str | None = None,
    pretokenized: bool = False,
    extra_stop_words: Iterable[str] = (),
    receipt: Receipt | None = None,
    progress: OnProgress = silent,
) -> Headlines:
    preparation = Preparation(language or "en", pretokenized, tuple(extra_stop_words))
    table = standard_table(headlines, HEADLINE_COLUMNS)
    table["id"] = table["id"].where(table["id"] != "", table.index.astype(str))
    table = table.join(
        headlines.reset_index(drop=True).drop(columns=list(HEADLINE_COLUMNS), errors="ignore")
    )
    tokens, vocabulary = index_texts(table["headline"], preparation)
    return Headlines(table, vocabulary, tokens, preparation, receipt or Receipt())
