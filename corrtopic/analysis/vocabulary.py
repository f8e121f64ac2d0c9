"""A corpus's words, and the text that is shown but not modelled."""

import numpy as np
import pandas as pd

from corrtopic.analysis.search import documents_with
from corrtopic.arrays import Ints
from corrtopic.corpus import Corpus, Documents, Headlines, Threads
from corrtopic.corpus.spelling import fold
from corrtopic.corpus.words import word_spans


def vocabulary_table(corpus: Corpus, search: str = "") -> pd.DataFrame:
    """Term, word and count of the words that match, most used first.

    A search finds words that contain it, and the word that it counts as: "ran" or "running".
    """
    table = corpus.vocabulary[corpus.vocabulary["count"] > 0]
    if search := search.strip():
        terms = [term for _, _, term in word_spans(search, corpus.preparation)]
        wanted = fold(search, corpus.preparation.language)
        contains = table["word"].str.lower().str.contains(wanted, regex=False)
        table = table[contains | table["term"].isin(terms)]
    return table.sort_values("count", ascending=False, kind="stable")


def word_examples(corpus: Corpus, word: int, n: int) -> pd.DataFrame:
    """The kind and text of up to n uses of a vocabulary row, spread over the corpus."""
    if isinstance(corpus, Headlines):
        sources = {"Headline": (corpus.tokens, corpus.headlines["headline"])}
    else:
        sources = {
            "Title": (corpus.title_tokens, corpus.articles["title"]),
            "Article": (corpus.sentence_tokens, corpus.sentences["text"]),
            "Comment": (corpus.comment_tokens, corpus.comments["text"]),
        }
    found = [
        pd.DataFrame({"kind": kind, "text": texts.iloc[_spread(_users(tokens, word), n)]})
        for kind, (tokens, texts) in sources.items()
    ]
    examples = pd.concat(found, ignore_index=True).drop_duplicates("text")
    return examples.iloc[_spread(np.arange(len(examples)), n)]


def _users(tokens: Documents, word: int) -> Ints:
    return documents_with(tokens, np.array([word]))[0]


def _spread(rows: Ints, n: int) -> Ints:
    return rows[np.linspace(0, len(rows) - 1, min(n, len(rows)), dtype=int)]


def unmodelled_texts(corpus: Threads) -> pd.DataFrame:
    """Boilerplate and pasted comments, as kind, text and times, most frequent first."""
    lines = corpus.sentences["text"][corpus.sentences["is_boilerplate"]].value_counts()
    copies = corpus.comments["copy_of"][corpus.comments["copy_of"] >= 0].value_counts()
    pasted = corpus.comments["text"].iloc[copies.index].to_numpy()
    parts = [
        pd.DataFrame({"kind": "Pasted comment", "times": copies.to_numpy() + 1, "text": pasted}),
        pd.DataFrame({"kind": "Boilerplate", "times": lines.to_numpy(), "text": lines.index}),
    ]
    return pd.concat(parts).sort_values("times", ascending=False, kind="stable", ignore_index=True)
