"""Where an article's sentences start and end."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import sentencex

from corrtopic.corpus.tables import Preparation

Span = tuple[int, int]

_LINE = re.compile(r"\S[^\n]*")
_ENDS_SENTENCE = re.compile(r"[.!?:;…。！？؟।\"”’»)]$")
_LIST_ITEM = re.compile(r"[-*•–—>#]|\d+[.)]")
_INNER_STOP = re.compile(r"[.!?].")
_THAI_SENTENCE = re.compile(r"\S.{0,80}\S*")
_PART = re.compile(r".{1,20000}(?:[.。]\s*|$)|.{1,20000}")
WRAPPED_WIDTHS = range(50, 101)
"""The lengths of lines that an editor may have broken in the middle of a sentence."""


def split_sentences(text: str, preparation: Preparation) -> list[Span]:
    """Spans that hold all of the text but the white space between sentences."""
    lines = [(line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(text)]
    if preparation.pretokenized:
        return lines
    spans = []
    for start, end in _paragraphs(text, lines):
        paragraph = text[start:end].replace("\n", " ").replace("\r", " ")
        offset = 0
        for segment in _segments(paragraph, preparation.language):
            if sentence := segment.strip():
                offset = paragraph.index(sentence, offset) + len(sentence)
                spans.append((start + offset - len(sentence), start + offset))
    return spans


def _segments(paragraph: str, language: str) -> list[str]:
    if language == "th":  # Thai ends a sentence with a space, as it does a phrase.
        return _THAI_SENTENCE.findall(paragraph)
    if paragraph.isascii() and not _INNER_STOP.search(paragraph):
        return [paragraph]
    # The splitter's time grows faster than its input, so it gets an endless paragraph in parts.
    return [s for part in _PART.findall(paragraph) for s in sentencex.segment(language, part)]


def _paragraphs(text: str, lines: list[Span]) -> Iterator[Span]:
    """The lines, with those of hard-wrapped text joined."""
    if not lines:
        return
    opening = lines[0][0]
    for (start, end), (next_start, next_end) in pairwise(lines):
        is_wrapped = (
            end - start in WRAPPED_WIDTHS
            and next_end - next_start < WRAPPED_WIDTHS.stop
            and text.count("\n", end, next_start) == 1
            and not _ENDS_SENTENCE.match(text[end - 1])
            and not _LIST_ITEM.match(text, next_start)
        )
        if not is_wrapped:
            yield opening, end
            opening = next_start
    yield opening, lines[-1][1]


def place_sentences(text: str, sentences: Sequence[str]) -> tuple[str, list[Span]]:
    """The article's text, and the span in it of each of the given sentences.

    They may differ from it in white space. If they differ in more, they become the text.
    """
    spans = []
    end = 0
    for sentence in sentences:
        span = _find(text, sentence.strip(), end)
        if span is None:
            return place_sentences("\n".join(sentences), sentences)
        spans.append(span)
        end = span[1]
    return text, spans


def _find(text: str, sentence: str, offset: int) -> Span | None:
    start = text.find(sentence, offset)
    if start >= 0:
        return start, start + len(sentence)
    loosely = re.compile(r"\s*".join(map(re.escape, sentence.split())))
    match = loosely.search(text, offset)
    return match.span() if match else None
