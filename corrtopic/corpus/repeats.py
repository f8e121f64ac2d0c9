"""Text that is shown but would mislead a model: boilerplate, and pasted comments."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from corrtopic.arrays import Ints
from corrtopic.corpus.documents import Documents
from corrtopic.corpus.sentences import Span

MANY_ARTICLES = 5
MANY_COPIES = 3
LONG_IN_TERMS = 6
LONG_IN_WORDS = 8

# How an embedded post is signed: "— Ann Lee (@annlee) May 4, 2021".
_SIGNATURE = re.compile(r"[—–-] ?.{0,60}\(@[\w.]{1,30}\),? .{6,30}")
_LINE = re.compile(r"[^\n]+")


class Boilerplate:
    """The lines that many different articles share. Copies of a whole article count once."""

    def __init__(self, texts: pd.Series) -> None:
        distinct = texts[texts != ""].drop_duplicates()
        counts = Counter(key for text in distinct for key in _keys(text))
        many = min(MANY_ARTICLES, max(MANY_COPIES, len(distinct) / 2))
        self._lines = {key for key, count in counts.items() if count >= many}

    def among(self, text: str, sentences: Sequence[Span]) -> list[bool]:
        """Whether each sentence is boilerplate. An article with nothing else keeps its words."""
        if "(@" not in text and self._lines.isdisjoint(_keys(text)):
            return [False] * len(sentences)
        marked = bytearray(len(text))
        for line in _LINE.finditer(text):
            if _keys(line[0]) <= self._lines or _SIGNATURE.fullmatch(line[0].strip()):
                marked[line.start() : line.end()] = b"\1" * len(line[0])
        found = [
            start < end and bool(marked[start] and marked[end - 1]) for start, end in sentences
        ]
        return [False] * len(found) if all(found) else found


def _keys(text: str) -> set[int]:
    """Stand for the lines without holding them. Only equality matters, so any hash seed will do."""
    return set(map(hash, filter(None, map(str.strip, text.split("\n")))))


def pasted_copies(texts: pd.Series, tokens: Documents) -> Ints:
    """For each repeat of a long comment that was pasted many times, the row of its first copy.

    Other comments get -1. Copies may differ in case, punctuation, links and handles, provided
    that they have enough terms to be told from other comments by those alone.
    """
    buffers = [
        None,
        pa.py_buffer(tokens.offsets * tokens.words.itemsize),
        pa.py_buffer(tokens.words),
    ]
    packed = pa.Array.from_buffers(pa.large_binary(), len(tokens), buffers)
    groups = np.array(packed.dictionary_encode().indices, dtype=np.int64)
    few_terms = np.flatnonzero(tokens.lengths < LONG_IN_TERMS)
    groups[few_terms] = len(groups) + pd.factorize(_long_texts(texts.iloc[few_terms]))[0] + 1
    is_short = groups == len(groups)
    is_pasted = ~is_short & (np.bincount(groups)[groups] >= MANY_COPIES)
    return np.where(is_pasted, earlier_equal(groups), -1)


def _long_texts(texts: pd.Series) -> Iterable[str | None]:
    plain = texts.str.lower().str.replace(r"\s+", " ", regex=True).str.strip()
    long: Iterable[str | None] = plain.where(plain.str.count(" ") + 1 >= LONG_IN_WORDS)
    return long


def earlier_equal(keys: Ints) -> Ints:
    """For each key the position of its first occurrence, or -1 if this is the first."""
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return np.where(first[group] == np.arange(len(keys)), -1, first[group])
