"""RSS and Atom."""

import calendar
import io
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from corrtopic.readers.batch import Rows
from corrtopic.readers.html_text import html_to_text
from corrtopic.readers.platforms.newsapi import without_outlet
from corrtopic.readers.sources import File
from corrtopic.readers.xml_records import BrokenXmlError, records

NAME = "RSS or Atom feed"
CLOSING_TAG = re.compile(rb"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


def recognises(root: str, file: File) -> bool:
    return root in ("rss", "feed", "rdf")


def read(file: File, rows: Rows) -> None:
    import feedparser

    try:
        list(records(file))  # For its limits on nesting and entities.
    except BrokenXmlError:
        # The feed parser copes with stray HTML, but would also pass a file that is cut off.
        if b"<!ENTITY" in file.data or not CLOSING_TAG.search(file.data):
            raise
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
            url=_address(entry.get("link", ""), feed.feed.get("link", "")),
            published=moment and calendar.timegm(moment),
            skip="draft" if entry.get("app_draft") == "yes" else "",
        )


def _address(link: str, site: str) -> str:
    # With no link the parser offers the entry's id, which need not be an address.
    if link.startswith("/"):
        with suppress(ValueError):
            return urljoin(site, link)
    return link if "." in link else ""


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return html_to_text(detail["value"]) if "html" in detail["type"] else str(detail["value"])
