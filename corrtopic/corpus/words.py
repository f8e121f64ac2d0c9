"""Text to words.

Arrow splits a batch of texts at white space and finds the distinct chunks. Only those meet the
lexicon's rules, and each only once, so the work in Python grows with the vocabulary.
"""

from array import array
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrtopic.arrays import Ints
from corrtopic.corpus.documents import Documents, offsets_of
from corrtopic.corpus.lexicon import Lexicon, language_of_text, lexicon
from corrtopic.corpus.tables import Preparation

MOST_REMEMBERED = 500_000
LONGEST_REMEMBERED = 40
PUNCTUATION = "\"'(),.:!?*"
"""These change no word by standing at either end of its chunk."""


class _Chunks(dict[str, bytes]):
    """Chunk → the numbers of its spellings, as bytes."""

    def __init__(self, rules: Lexicon, numbers: dict[str, int]) -> None:
        self._rules = rules
        self._numbers = numbers

    def __missing__(self, chunk: str) -> bytes:
        numbers = array("i")
        for _, _, spelling in self._rules.words(chunk):
            numbers.append(self._numbers.setdefault(spelling, len(self._numbers)))
        packed = numbers.tobytes()
        if len(chunk) <= LONGEST_REMEMBERED:
            self[chunk] = packed
        return packed

    def documents(self, chunks: list[str]) -> Documents:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        packed = list(map(self.__getitem__, chunks))
        words = np.frombuffer(b"".join(packed), dtype=np.int32)
        sizes = np.fromiter(map(len, packed), dtype=np.int64)
        return Documents(words, offsets_of(sizes) // words.itemsize)


class Indexer:
    """Numbers the spellings that it meets, then groups them into a vocabulary of terms."""

    def __init__(self, preparation: Preparation) -> None:
        self._preparation = preparation
        self._numbers: dict[str, int] = {}
        self._chunks = {
            code: _Chunks(lexicon(preparation, code), self._numbers)
            for code in preparation.languages
        }

    def spellings(self, texts: pd.Series) -> Documents:
        """Each text as the numbers of its spellings."""
        if not self._preparation.other_languages:
            return self._spellings(texts, self._preparation.language)
        languages = np.array([language_of_text(text, self._preparation) for text in texts], str)
        groups = {code: np.flatnonzero(languages == code) for code in self._chunks}
        parts = [self._spellings(texts.iloc[rows], code) for code, rows in groups.items()]
        return Documents.stack(*parts).take(np.argsort(np.concatenate(list(groups.values()))))

    def _spellings(self, texts: pd.Series, language: str) -> Documents:
        split = pc.ascii_split_whitespace(pa.chunked_array([pa.array(texts)]).combine_chunks())
        chunks = split.flatten()
        if not self._preparation.pretokenized:
            chunks = pc.ascii_trim(chunks, PUNCTUATION)
        encoded = chunks.dictionary_encode()
        distinct = self._chunks[language].documents(encoded.dictionary.to_pylist())
        by_chunk = distinct.take(encoded.indices.to_numpy())
        return Documents(by_chunk.words, by_chunk.offsets[split.offsets.to_numpy()])

    def terms(self) -> pd.Series:
        """The term of each spelling met so far."""
        rules = lexicon(self._preparation, self._preparation.language)
        return pd.Series(list(map(rules.term, self._numbers)), dtype="str")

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
    spellings = indexer.spellings(pd.Series(list(texts), dtype="str"))
    return spellings.renumber(rows_of(indexer.terms(), vocabulary))


def word_spans(text: str, preparation: Preparation) -> list[tuple[int, int, str]]:
    """The start, end and term of each modelled word, for marking words on a page."""
    rules = lexicon(preparation, language_of_text(text, preparation))
    return [(start, end, rules.term(spelling)) for start, end, spelling in rules.words(text)]
