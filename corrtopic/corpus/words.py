"""Text to words."""

from collections.abc import Iterable

import pandas as pd
import regex
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from corrtopic.corpus.documents import Documents
from corrtopic.corpus.tables import Preparation

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")
CHUNK = regex.compile(r"\S+")


def word_spans(text: str, preparation: Preparation) -> list[tuple[int, int, str]]:
    """The start, end and term of each modelled word."""
    if preparation.pretokenized:
        return [(*match.span(), match[0]) for match in CHUNK.finditer(text)]
    stem = Stemmer.Stemmer("english").stemWord
    stop = ENGLISH_STOP_WORDS.union(preparation.extra_stop_words)
    return [
        (*m.span(), stem(m[0].lower())) for m in WORD.finditer(text) if m[0].lower() not in stop
    ]


def tokenize(texts: Iterable[str], preparation: Preparation, vocabulary: pd.DataFrame) -> Documents:
    """Each text's words as rows of `vocabulary`. Words that it lacks are dropped."""
    ids = {term: row for row, term in enumerate(vocabulary["term"])}
    return Documents.from_lists(
        [ids[term] for _, _, term in word_spans(text, preparation) if term in ids] for text in texts
    )


def index_texts(texts: Iterable[str], preparation: Preparation) -> tuple[Documents, pd.DataFrame]:
    """Each text's words, and the vocabulary that they make."""
    import numpy as np

    stop = ENGLISH_STOP_WORDS.union(preparation.extra_stop_words)
    ids: dict[str, int] = {}
    split = (
        str.split
        if preparation.pretokenized
        else (lambda text: [w for w in WORD.findall(text.lower()) if w not in stop])
    )
    tokens = Documents.from_lists([ids.setdefault(w, len(ids)) for w in split(t)] for t in texts)
    words = list(ids)
    terms = words if preparation.pretokenized else Stemmer.Stemmer("english").stemWords(words)
    table = pd.DataFrame(
        {
            "term": pd.array(terms, dtype="str"),
            "word": pd.array(words, dtype="str"),
            "count": np.bincount(tokens.words, minlength=len(ids)),
        }
    )
    vocabulary = (
        table.sort_values("count", ascending=False, kind="stable")
        .groupby("term")
        .agg({"word": "first", "count": "sum"})
        .reset_index()
    )
    return tokens.renumber(pd.Index(vocabulary["term"]).get_indexer(table["term"])), vocabulary
