"""Responses of NewsAPI's everything and top-headlines endpoints, or their bare lists."""

import re
from collections.abc import Iterable

from corrtopic.readers.batch import DELETED, Rows
from corrtopic.readers.html_text import html_to_line, html_to_text
from corrtopic.readers.json_records import Record

NAME = "NewsAPI response"
SIGNED = re.compile(r"(.+) [-–—|] (.{1,60})")
CUT_OFF = re.compile(r"\[\+?\d+ chars\]\s*$")


def recognises(first: Record) -> bool:
    is_article = {"source", "title", "publishedAt"} <= first.keys()
    is_response = {"totalResults", "articles"} <= first.keys()
    return is_response or (is_article and isinstance(first["source"], dict))


def read(records: Iterable[Record], rows: Rows) -> None:
    rows.news = True
    cut_off = 0
    for record in records:
        for article in record.get("articles", [record]):
            content = article.get("content") or ""
            if CUT_OFF.search(content):
                cut_off, content = cut_off + 1, ""
            outlet = (article.get("source") or {}).get("name")
            rows.article(
                title=without_outlet(html_to_line(article.get("title")), outlet),
                text=html_to_text(content),
                summary=html_to_text(article.get("description")),
                url=article.get("url"),
                published=article.get("publishedAt"),
                skip=DELETED if article.get("title") == "[Removed]" else "",
            )
    if cut_off:
        rows.notes.append(
            f"NewsAPI cut {cut_off:,} of the texts short, so they are not used as full text."
        )


def without_outlet(title: str, outlet: str | None) -> str:
    """Drop a closing " - Outlet", which would cluster headlines by who published them."""
    if not (signed := SIGNED.fullmatch(title)):
        return title
    headline, name, signature = signed[1], _letters(outlet or ""), _letters(signed[2])
    if not (name and signature):
        return title
    # The outlet "Nbcsports.com" signs "NBC Sports", and "BBC News" signs "BBC.com".
    return headline if name.startswith(signature) or signature.startswith(name) else title


def _letters(name: str) -> str:
    return re.sub(r"^the |^www\.|\.[a-z.]{2,6}$|\W", "", name.casefold())
