"""Text to words.

Most chunks of text between white space have been met before. Each is analysed once and remembered
as packed word ids, so that a document is a split, some look-ups and a join.
"""

from array import array
from collections.abc import Iterable

import numpy as np
import pandas as pd

from corrtopic.arrays import Ints
from corrtopic.corpus.documents import Documents
from corrtopic.corpus.lexicon import Lexicon, language_of_text, lexicon
from corrtopic.corpus.tables import Preparation

MOST_REMEMBERED = 500_000
LONGEST_REMEMBERED = 40


class _Chunks(dict[str, bytes]):
    """Chunk → the numbers of its spellings, as bytes."""

    def __init__(self, rules: Lexicon, numbers: dict[str, int]) -> None:
        self._rules = rules
        self._numbers = numbers

    def __missing__(self, chunk: str) -> bytes:
        numbers = self._numbers
        found = [numbers.setdefault(word, len(numbers)) for _, _, word in self._rules.words(chunk)]
        packed = array("i", found).tobytes()
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= LONGEST_REMEMBERED:
            self[chunk] = packed
        return packed


class Indexer:
    """Numbers the spellings that it meets, then groups them into a vocabulary of terms."""

    def __init__(self, preparation: Preparation) -> None:
        self._preparation = preparation
        self._numbers: dict[str, int] = {}
        self._chunks = {
            code: _Chunks(lexicon(preparation, code), self._numbers)
            for code in preparation.languages
        }

    def spellings(self, texts: Iterable[str]) -> Documents:
        """Each text as the numbers of its spellings."""
        packed = bytearray()
        ends = array("q", [0])
        for text in texts:
            chunks = self._chunks[language_of_text(text, self._preparation)]
            packed += b"".join(map(chunks.__getitem__, text.split()))
            ends.append(len(packed))
        words = np.frombuffer(packed, dtype=np.int32)
        return Documents(words, np.array(ends) // words.itemsize)

    def terms(self) -> pd.Series:
        """The term of each spelling met so far."""
        rules = lexicon(self._preparation, self._preparation.language)
        return pd.Series(map(rules.term, self._numbers), dtype="str")

    def vocabulary(self, *parts: Documents) -> tuple[pd.DataFrame, list[Documents]]:
        """The terms, commonest first, and the parts with terms in place of spellings."""
        counts = np.sum(
            [np.bincount(part.words, minlength=len(self._numbers)) for part in parts], 0
        )
        words = pd.Series(list(self._numbers), dtype="str")
        spellings = pd.DataFrame({"term": self.terms(), "word": words, "count": counts})
        vocabulary = (
            spellings.sort_values(["count", "word"], ascending=[False, True])
            .groupby("term", as_index=False)
            .agg({"word": "first", "count": "sum"})
            .sort_values("count", ascending=False, kind="stable", ignore_index=True)
        )
        rows = rows_of(spellings["term"], vocabulary)
        return vocabulary, [Documents(rows[part.words], part.offsets) for part in parts]


def rows_of(terms: pd.Series, vocabulary: pd.DataFrame) -> Ints:
    """Each term's row in the vocabulary, or -1."""
    return np.asarray(pd.Index(vocabulary["term"]).get_indexer(terms), dtype=np.int32)


def tokenize(texts: Iterable[str], preparation: Preparation, vocabulary: pd.DataFrame) -> Documents:
    """Each text's words as rows of an existing vocabulary. Words that it lacks are dropped."""
    indexer = Indexer(preparation)
    spellings = indexer.spellings(texts)
    return spellings.renumber(rows_of(indexer.terms(), vocabulary))


def word_spans(text: str, preparation: Preparation) -> list[tuple[int, int, str]]:
    """The start, end and term of each modelled word, for marking words on a page."""
    rules = lexicon(preparation, language_of_text(text, preparation))
    spans = []
    offset = 0
    for chunk in text.split():
        offset = text.index(chunk, offset)
        spans += [(offset + i, offset + j, rules.term(word)) for i, j, word in rules.words(chunk)]
        offset += len(chunk)
    return spans
