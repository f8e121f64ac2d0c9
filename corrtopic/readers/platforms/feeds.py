"""RSS and Atom."""

import calendar
import io
import re
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from corrtopic.readers.batch import Rows
from corrtopic.readers.html_text import html_to_text
from corrtopic.readers.platforms.newsapi import without_outlet
from corrtopic.readers.sources import File
from corrtopic.readers.xml_records import records

NAME = "RSS or Atom feed"
# HTML's named characters are the commonest fault in feeds, and the feed parser knows them.
NAMED_CHARACTER = re.compile(rb"&(?!#\d+;|#x[0-9a-fA-F]+;)")


def recognises(root: str, file: File) -> bool:
    return root in ("rss", "feed", "rdf")


def read(file: File, rows: Rows) -> None:
    import feedparser

    # The feed parser forgives a file that is cut off, and sets no limit on nesting.
    list(records(replace(file, data=NAMED_CHARACTER.sub(b"&amp;", file.data))))
    # A stream, because the parser would open a string as an address.
    feed = feedparser.parse(
        io.BytesIO(file.data.lstrip()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    rows.news = True
    for entry in feed.entries:
        title = " ".join(_text(entry.get("title_detail")).split())
        moment = entry.get("published_parsed") or dict(entry).get("updated_parsed")
        content = entry.get("content", [])
        rows.article(
            id=entry.get("id"),
            title=without_outlet(title, entry.get("source", {}).get("title")),
            text=max(map(_text, content), key=len, default=""),
            summary=_text(entry.get("summary_detail")),
            url=urljoin(feed.feed.get("link", ""), entry.get("link")) if entry.get("link") else "",
            published=moment and calendar.timegm(moment),
            skip="draft" if entry.get("app_draft") == "yes" else "",
        )


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return html_to_text(detail["value"]) if "html" in detail["type"] else str(detail["value"])
