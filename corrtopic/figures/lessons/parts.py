"""Words on their topics, bars and tables, in HTML: a class redraws them on every click."""

from collections.abc import Iterable
from importlib.resources import files

from markupsafe import Markup

from corrtopic.figures.markup import joined, topic_label
from corrtopic.figures.theme import topic_colour


def stylesheet() -> str:
    return (files("corrtopic.figures.lessons") / "lessons.css").read_text(encoding="utf-8")


def token(word: str, topic: int, *, stands_out: bool = False) -> Markup:
    """A word on the colour of its topic, counted from 0, with the topic's number."""
    template = Markup('<span class="ct-token{}" style="--topic:{}">{}<sub>{}</sub></span>')
    return template.format(" ct-stands-out" * stands_out, topic_colour(topic + 1), word, topic + 1)


def topic_labels(names: Iterable[str]) -> list[Markup]:
    return [topic_label(number, name) for number, name in enumerate(names, start=1)]


def thread(texts: Iterable[Markup]) -> Markup:
    """An article, then its comments."""
    rows = (
        Markup("<dt>{}</dt><dd>{}</dd>").format(f"Comment {number}" if number else "Article", text)
        for number, text in enumerate(texts)
    )
    return Markup('<dl class="ct-thread">{}</dl>').format(joined(rows))


def bar(length: float, colour: str, value: str, note: str = "") -> Markup:
    """A bar that fills `length` of its cell, from 0 to 1."""
    return Markup(
        '<span class="ct-bar" style="--topic:{};--length:{:.1%}"><b>{}</b> <small>{}</small></span>'
    ).format(colour, length, value, note)


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> Markup:
    def line(cell: str, values: Iterable[str]) -> Markup:
        return Markup("<tr>{}</tr>").format(joined(map(Markup(cell).format, values)))

    return Markup(
        '<div class="ct-lesson-table" tabindex="0"><table><thead>{}</thead><tbody>{}</tbody>'
        "</table></div>"
    ).format(line("<th>{}</th>", headings), joined(line("<td>{}</td>", row) for row in rows))
