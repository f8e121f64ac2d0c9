"""Disqus's XML export. It names each page but has none of its text."""

from xml.etree.ElementTree import Element

from corrtopic.readers.batch import DELETED, UNAPPROVED, Rows
from corrtopic.readers.html_text import html_to_line, html_to_text
from corrtopic.readers.sources import File
from corrtopic.readers.xml_records import child_text, records

NAME = "Disqus export"


def recognises(root: str, file: File) -> bool:
    return root == "disqus"


def read(file: File, rows: Rows) -> None:
    # Records refer to each other by the attribute dsq:id. <id> is the site's own, often empty.
    for record in records(file, "thread", "post"):
        shared = {
            "id": record.get("id") or child_text(record, "id"),
            "text": html_to_text(child_text(record, "message"), keep_lines=True),
            "published": child_text(record, "createdAt"),
        }
        deleted = DELETED if _is(record, "isDeleted", "true") else ""
        if record.tag == "thread":
            rows.article(
                **shared,
                title=html_to_line(child_text(record, "title")),
                url=child_text(record, "link"),
                # The WordPress plug-in writes the post's id, a space and its address.
                alias=child_text(record, "id").partition(" http")[0],
                skip=deleted,
            )
        else:
            waiting = _is(record, "isApproved", "false") and not _is(record, "isSpam", "true")
            rows.comment(
                **shared,
                article_id=_reference(record, "thread"),
                parent_id=_reference(record, "parent"),
                is_spam=child_text(record, "isSpam"),
                skip=deleted or (UNAPPROVED if waiting else ""),
            )


def _is(record: Element, flag: str, value: str) -> bool:
    return child_text(record, flag).lower() in (value, "1" if value == "true" else "0")


def _reference(record: Element, name: str) -> str:
    target = record.find(name)
    return "" if target is None else target.get("id") or child_text(record, name)
