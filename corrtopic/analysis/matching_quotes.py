"""Where a comment quotes a sentence. Case, punctuation and spacing do not matter."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from corrtopic.analysis.matching_signals import Pairs
from corrtopic.arrays import Bools
from corrtopic.corpus import Documents

SHORTEST = 4
"""The fewest words of a quote that is a whole sentence or is marked as a quote."""
SHORTEST_UNMARKED = 9
"""Names and stock phrases are shorter than this."""
FEWEST_BYTES = 14
FEWEST_BYTES_UNMARKED = 36
"""Lengths in UTF-8, which hold scripts written without spaces to about the same standard."""

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]+|[{_MARKS}]+|'(?<=\w')(?=\w))+|[{_UNSPACED}]")
_QUOTE_MARK = re.compile(r"""["“„«‘「『]|'(?<!\w')|>(?<!\S>)""")
_OPENS_QUOTE = re.compile(rf"(?:{_QUOTE_MARK.pattern})[\s.…\[\]]*$")
_CLOSES_QUOTE = re.compile(r"""[ .,;:!?…。\[\]]*(?:["“”»’'」』\r\n]|$)""")


class Wording:
    """A text as all of its words, stop words included."""

    def __init__(self, text: str) -> None:
        self.text = text
        # In lower case "İ" would become two characters, and shift every offset.
        self._folded = text.replace("İ", "i").replace("’", "'").lower()
        self.words: list[str] = _WORD.findall(self._folded)
        self.runs = list(zip(*[self.words[start:] for start in range(SHORTEST)], strict=False))

    @cached_property
    def distinct_runs(self) -> set[tuple[str, ...]]:
        return set(self.runs)

    @cached_property
    def has_mark(self) -> bool:
        return bool(_QUOTE_MARK.search(self.text))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in _WORD.finditer(self._folded)]


def quoted_span(sentence: Wording, comment: Wording) -> tuple[int, int] | None:
    """Where in the comment its first quote from the sentence starts and ends."""
    for first, length in _common_passages(sentence, comment):
        is_whole = length == len(sentence.words)
        if not (is_whole or length >= SHORTEST_UNMARKED or comment.has_mark):
            continue
        start, end = comment.spans[first][0], comment.spans[first + length - 1][1]
        size = len(comment.text[start:end].encode(errors="replace"))
        is_long = length >= SHORTEST_UNMARKED and size >= FEWEST_BYTES_UNMARKED
        is_marked = _OPENS_QUOTE.search(comment.text, max(start - 12, 0), start) and (
            _CLOSES_QUOTE.match(comment.text, end)
        )
        if is_long or (size >= FEWEST_BYTES and (is_marked or is_whole)):
            return start, end
    return None


def _common_passages(sentence: Wording, comment: Wording) -> Iterator[tuple[int, int]]:
    """The first word in the comment, and the length, of each passage that the two share."""
    if comment.distinct_runs.isdisjoint(sentence.runs):
        return
    places: dict[tuple[str, ...], list[int]] = {}
    for place, run in enumerate(sentence.runs):
        places.setdefault(run, []).append(place)
    for first, run in enumerate(comment.runs):
        for place in places.get(run, ()):
            if place and first and sentence.words[place - 1] == comment.words[first - 1]:
                continue
            length, most = SHORTEST, min(len(sentence.words) - place, len(comment.words) - first)
            while length < most and sentence.words[place + length] == comment.words[first + length]:
                length += 1
            yield first, length


def quoting(pairs: Pairs) -> Bools:
    """Whether each pair's comment quotes its sentence."""
    corpus = pairs.articles.result.corpus
    sentences = corpus.sentences["text"].array[pairs.articles.sentences.words].to_numpy().tolist()
    comments = corpus.comments["text"].array[pairs.comments].to_numpy().tolist()
    quotes = _candidates(pairs, sentences, comments)
    wording = cache(Wording)
    quotes[quotes] = [
        quoted_span(wording(sentences[sentence]), wording(comments[comment])) is not None
        for sentence, comment in _listed(pairs, quotes)
    ]
    return quotes


def _candidates(pairs: Pairs, sentences: list[str], comments: list[str]) -> Bools:
    """The few pairs whose texts are worth comparing, found mostly from their modelled words."""
    articles = pairs.articles
    lengths = articles.tokens.lengths[pairs.sentence]
    has_mark = cache(lambda comment: bool(_QUOTE_MARK.search(comments[comment])))
    brief = _share_run(pairs, 2)
    unsure = brief & (lengths > 2)
    brief[unsure] = [has_mark(comment) for comment in pairs.comment[unsure].tolist()]

    # A sentence such as "This is not who we are" has no run of modelled words to find.
    is_boilerplate = articles.result.corpus.sentences["is_boilerplate"].to_numpy()
    verbatim = (lengths < 2) & ~is_boilerplate[pairs.sentence_rows]
    middle = cache(lambda sentence: sentences[sentence][1:].rstrip(" .!?\"”’'"))
    verbatim[verbatim] = [
        middle(sentence).count(" ") >= SHORTEST - 1 and middle(sentence) in comments[comment]
        for sentence, comment in _listed(pairs, verbatim)
    ]
    return np.asarray(brief | verbatim | _share_run(pairs, 3))


def _listed(pairs: Pairs, chosen: Bools) -> Iterator[tuple[int, int]]:
    return zip(pairs.sentence[chosen].tolist(), pairs.comment[chosen].tolist(), strict=True)


def _share_run(pairs: Pairs, length: int) -> Bools:
    """Whether each pair has this many modelled words in a row in common."""
    n_entries = len(pairs.articles.idf)
    sentences, comments = (
        _runs(part, n_entries, length) for part in (pairs.articles.tokens, pairs.tokens)
    )
    distinct, numbers = np.unique(
        np.concatenate([sentences.words, comments.words]), return_inverse=True
    )
    in_sentences = Documents(numbers[: len(sentences.words)], sentences.offsets)
    in_comments = Documents(numbers[len(sentences.words) :], comments.offsets)
    return pairs.flat(in_comments.counts(len(distinct)) @ in_sentences.counts(len(distinct)).T) > 0


def _runs(entries: Documents, n_entries: int, length: int) -> Documents:
    """Each document as a number for each of its runs of entries."""
    words, document = entries.words.astype(np.int64), entries.document_of_token
    keys, is_whole = words.copy(), words >= 0
    for shift in range(1, length):
        keys = keys * n_entries + np.roll(words, -shift)
        is_whole &= (np.roll(words, -shift) >= 0) & (np.roll(document, -shift) == document)
    return Documents(keys, entries.offsets).keep(is_whole)
