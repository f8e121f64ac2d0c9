"""HTML to plain text with its paragraphs."""

import html
import re

from corrtopic.readers import limits

# Unicode's own separators mark the breaks while the parser removes the tags.
PARAGRAPH, LINE = "\u2029", "\u2028"
BLOCK = re.compile(
    r"<(?=/?(?:p|div|h[1-6]|blockquote|pre|[uod]l|li|d[td]|tr|hr|section|article|figure"
    r"|figcaption|header|footer|aside|address)[\s/>])",
    re.IGNORECASE,
)
BREAK = re.compile(r"<(?=br[\s/>])", re.IGNORECASE)
CELL_END = re.compile(r"<(?=/t[dh]>)", re.IGNORECASE)
TABLE = re.compile(r"<(/?)table\b", re.IGNORECASE)
PREFORMATTED = re.compile(r"(?=</?pre[\s>])", re.IGNORECASE)
TAG = re.compile(r"<(/?)([a-z][a-z0-9]*)", re.IGNORECASE)
NEVER_NESTED = {"p", "br", "hr", "img", "li", "dt", "dd", "tr", "td", "th", "input", "source"}
NOT_PROSE = ["script", "style", "noscript", "template", "iframe", "svg"]


class TooDeepError(Exception):
    """Markup is nested past the limit. Whoever knows the file's name reports it."""


def html_to_text(markup: str | None, keep_lines: bool = False) -> str:
    """Paragraphs are set apart by a blank line. `keep_lines` is for text typed into a box."""
    if not markup or "<" not in markup:
        return _spaced(html.unescape(markup or ""), keep_lines)
    if len(markup) > limits.MAX_DOCUMENT_CHARACTERS:
        return markup  # Refused later, where its position is known.
    from selectolax.lexbor import LexborHTMLParser

    _check_depth(markup)
    markup = "".join(
        part.replace("\n", LINE) if part[:4].lower() == "<pre" else part
        for part in PREFORMATTED.split(markup)
    )
    # Inside a real table the parser would move the marks out to the front.
    markup = CELL_END.sub(" <", TABLE.sub(r"<\1div", markup))
    markup = BREAK.sub(LINE + "<", BLOCK.sub(PARAGRAPH + "<", markup))
    tree = LexborHTMLParser(markup.encode(errors="ignore").decode())
    tree.strip_tags(NOT_PROSE)
    return _spaced(tree.body.text() if tree.body else "", keep_lines)


def html_to_line(markup: str | None) -> str:
    """For titles."""
    return " ".join(html_to_text(markup).split())


def _spaced(text: str, keep_lines: bool) -> str:
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\n\n", PARAGRAPH)
    if keep_lines:
        text = text.replace(LINE + "\n", LINE).replace("\n", LINE)
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in paragraph.split(LINE)).strip()
        for paragraph in text.split(PARAGRAPH)
    )
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(filter(None, paragraphs)))


def _check_depth(markup: str) -> None:
    """The parser's time grows with the square of the depth."""
    if markup.count("<") <= limits.MAX_HTML_NESTING:
        return
    depth = 0
    for closing, name in TAG.findall(markup):
        if name.lower() not in NEVER_NESTED:
            depth = max(depth - 1, 0) if closing else depth + 1
            if depth > limits.MAX_HTML_NESTING:
                raise TooDeepError
