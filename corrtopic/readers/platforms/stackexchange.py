"""Posts.xml and Comments.xml of a Stack Exchange data dump.

A question is the article. Its answers, and the comments on either, are its comments. Comments are
numbered apart from posts, so their ids get the prefix "c".
"""

from corrtopic.readers.batch import DELETED, Rows
from corrtopic.readers.html_text import html_to_text
from corrtopic.readers.sources import File
from corrtopic.readers.xml_records import records, root_name

NAME = "Stack Exchange dump"
QUESTION, ANSWER = "1", "2"
OTHER_TABLES = {"badges", "posthistory", "postlinks", "tags", "users", "votes"}


def recognises(root: str, file: File) -> bool:
    return root in {"posts", "comments", *OTHER_TABLES} and b"<row " in file.data


def read(file: File, rows: Rows) -> None:
    if root_name(file) in OTHER_TABLES:
        return
    for record in records(file, "row"):
        row = record.attrib
        if "PostId" in row:
            rows.comment(
                id=f"c{row['Id']}",
                parent_id=row["PostId"],
                text=row.get("Text"),
                published=row.get("CreationDate"),
            )
            continue
        post = {
            "id": row["Id"],
            "text": html_to_text(row.get("Body")),
            "published": row.get("CreationDate"),
            "skip": DELETED if row.get("DeletionDate") else "",
        }
        if row["PostTypeId"] == QUESTION:
            rows.article(**post, title=row.get("Title"))
        elif row["PostTypeId"] == ANSWER:
            rows.comment(**post, article_id=row.get("ParentId"))
        else:
            rows.article(id=row["Id"], skip="not a question or answer")
