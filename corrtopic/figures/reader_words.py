"""Users' text with words marked or coloured by topic."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate

from markupsafe import Markup

from corrtopic.analysis.reading import Word
from corrtopic.figures.markup import joined
from corrtopic.figures.theme import topic_colour

EXCERPT_LENGTH = 420
LEAD_IN = 120
UNDERLINES = ("rd-solid", "rd-dotted", "rd-wavy")
"""They tell apart topics that have the same colour."""


class Painter:
    """Draws words on the topics in `names`, which maps their numbers to their names."""

    def __init__(self, names: dict[int, str]) -> None:
        self._styles: dict[int, str] = {}
        uses: Counter[str] = Counter()
        for topic in names:
            self._styles[topic] = UNDERLINES[uses[topic_colour(topic)] % len(UNDERLINES)]
            uses[topic_colour(topic)] += 1
        self._tags = {
            topic: Markup(
                '<span class="rd-word {}" style="--topic:{}" title="Topic {}: {}">'
            ).format(self._styles[topic], topic_colour(topic), topic, name)
            for topic, name in names.items()
        }

    def style_of(self, topic: int) -> str:
        return self._styles[topic]

    def paint(self, text: str, words: list[Word], start: int = 0, end: int | None = None) -> Markup:
        """The text from `start` to `end`. The words are in order and do not overlap."""
        end = len(text) if end is None else end
        parts: list[str] = []
        for word in words:
            if word.end > start and word.start < end:
                first, last = max(word.start, start), min(word.end, end)
                piece: str = text[first:last]
                if word.topic:
                    piece = self._tags[word.topic] + piece + Markup("</span>")
                if word.explains:
                    piece = Markup("<mark>{}</mark>").format(piece)
                parts += [text[start:first], piece]
                start = last
        return joined([*parts, text[start:end]])

    def excerpt(self, text: str, words: list[Word]) -> Markup:
        """A short text whole; of a long one, the part with most that explains."""
        if len(text) <= 1.25 * EXCERPT_LENGTH:
            return self.paint(text, words)
        start = _best_start(text, [word for word in words if word.explains])
        end = min(start + EXCERPT_LENGTH, len(text))
        if end < len(text):
            end = max(text.rfind(" ", end - 30, end), end - 30)
        more = Markup('{} <span class="rd-more">Read all</span>').format("…" * (end < len(text)))
        return joined(["…" * (start > 0), self.paint(text, words, start, end), more])


def _best_start(text: str, marks: list[Word]) -> int:
    starts = [mark.start for mark in marks]
    marked = [0, *accumulate(mark.end - mark.start for mark in marks)]
    gains = [
        marked[bisect_right(starts, start + EXCERPT_LENGTH - LEAD_IN)] - marked[place]
        for place, start in enumerate(starts)
    ]
    first = starts[gains.index(max(gains))] if marks else 0
    if first <= LEAD_IN:
        return 0
    earliest = first - LEAD_IN
    after = [
        place + len(stop)
        for stop in (". ", "? ", "! ", "\n")
        if (place := text.rfind(stop, earliest, first)) >= 0
    ]
    return max(after, default=max(text.find(" ", earliest, first), earliest) + 1)
