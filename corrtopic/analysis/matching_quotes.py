"""Where a comment quotes a sentence. Case, punctuation and spacing do not matter."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

SHORTEST = 4
"""The fewest words of a quote that is a whole sentence or is marked as a quote."""
SHORTEST_UNMARKED = 9
"""Names and stock phrases are shorter than this."""
FEWEST_BYTES = 14
FEWEST_BYTES_UNMARKED = 36
"""Lengths in UTF-8, which hold scripts written without spaces to about the same standard."""

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]+|[{_MARKS}]+|['’](?=\w))+")
_OPENS_QUOTE = re.compile(r"""(?:["“„«‘「『]|(?<!\w)'|(?:^|\n)\s*>)[\s.…\[\]]*$""")
_CLOSES_QUOTE = re.compile(r"""[ .,;:!?…\[\]]*(?:["“”»’'」』\r\n]|$)""")


class Quote(NamedTuple):
    sentence: int
    start: int
    end: int
    """The quoted words' place in the comment."""


class Quotable:
    """An article's sentences, indexed by every run of `SHORTEST` words."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = [_words(sentence) for sentence in sentences]
        self._runs = set().union(*map(_runs, self._sentences))

    def quotes_in(self, comment: str) -> list[Quote]:
        """The first passage that the comment quotes from each sentence."""
        words = _words(comment)
        if self._runs.isdisjoint(_runs(words)):
            return []
        starts: dict[tuple[str, ...], list[int]] = {}
        for start, run in enumerate(_runs(words)):
            if run in self._runs:
                starts.setdefault(run, []).append(start)
        spans = [match.span() for match in _WORD.finditer(comment)]
        quotes = []
        for number, sentence in enumerate(self._sentences):
            for first, length in _common_passages(sentence, words, starts):
                start, end = spans[first][0], spans[first + length - 1][1]
                if _is_quote(comment, start, end, length, len(sentence)):
                    quotes.append(Quote(number, start, end))
                    break
        return quotes


def _words(text: str) -> list[str]:
    # Lower case would make two characters of this one, and shift every offset.
    return _WORD.findall(text.replace("İ", "i").replace("’", "'").lower())


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(SHORTEST)), strict=False)


def _common_passages(
    sentence: list[str], comment: list[str], starts: dict[tuple[str, ...], list[int]]
) -> Iterator[tuple[int, int]]:
    """The first word in the comment, and the length, of each longest passage that they share."""
    for place, run in enumerate(_runs(sentence)):
        for first in starts.get(run, ()):
            if place and first and sentence[place - 1] == comment[first - 1]:
                continue
            length, most = SHORTEST, min(len(sentence) - place, len(comment) - first)
            while length < most and sentence[place + length] == comment[first + length]:
                length += 1
            yield first, length


def _is_quote(comment: str, start: int, end: int, n_words: int, sentence_length: int) -> bool:
    size = len(comment[start:end].encode(errors="replace"))
    if n_words >= SHORTEST_UNMARKED and size >= FEWEST_BYTES_UNMARKED:
        return True
    is_marked = bool(
        _OPENS_QUOTE.search(comment, max(start - 12, 0), start)
        and _CLOSES_QUOTE.match(comment, end)
    )
    return size >= FEWEST_BYTES and (is_marked or n_words == sentence_length)


def quoted_span(sentence: str, comment: str) -> tuple[int, int] | None:
    quotes = Quotable([sentence]).quotes_in(comment)
    return quotes[0][1:] if quotes else None
