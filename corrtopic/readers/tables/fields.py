"""Which of a table's columns fills each field, for each role that the table might have."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from statistics import fmean

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from corrtopic.errors import InputError
from corrtopic.readers.cells import text_array
from corrtopic.readers.tables import names as n
from corrtopic.readers.tables.table import Table

FIELDS = {
    "articles": {
        "article_id": "Article id", "title": "Title", "text": "Text", "summary": "Summary",
        "url": "Web address", "published": "Date", "fold": "Fold",
    },
    "comments": {
        "text": "Comment text", "comment_id": "Comment id", "article_id": "Article id",
        "parent_id": "Id of the comment it replies to", "published": "Date",
        "is_spam": "Spam label", "article_title": "Article title", "article_text": "Article text",
        "article_url": "Article web address", "article_published": "Article date", "fold": "Fold",
    },
    "headlines": {
        "headline": "Headline", "label": "Label", "id": "Id", "fulltext": "Full text",
        "url": "Web address", "published": "Date",
    },
    "sentences": {"article_id": "Article id", "sentence_index": "Sentence number", "text": "Text"},
    "links": {
        "article_id": "Article id", "sentence_index": "Sentence number", "comment_id": "Comment id",
    },
    "ignore": {},
}  # fmt: skip
ROLES = tuple(FIELDS)

TITLES = n.HEADLINE + n.ARTICLE_TITLE + n.TITLE
URLS = n.ARTICLE_URL + n.URL
CANDIDATES = {
    "articles": {
        "article_id": n.ARTICLE_ID + n.ID + n.ARTICLE, "title": n.TITLE + TITLES,
        "text": n.ARTICLE_TEXT + n.TEXT + n.ARTICLE, "summary": n.SUMMARY, "url": URLS,
        "published": n.ARTICLE_DATE + n.DATE, "fold": n.FOLD,
    },
    "comments": {
        "text": n.COMMENT_TEXT + n.TEXT, "comment_id": n.COMMENT_ID + n.ID,
        "article_id": n.ARTICLE_ID + n.ARTICLE + n.ID, "parent_id": n.PARENT_ID,
        "published": n.COMMENT_DATE + n.DATE, "is_spam": n.SPAM, "article_title": TITLES,
        "article_text": n.ARTICLE_TEXT + n.TEXT + n.ARTICLE, "article_url": URLS,
        "article_published": n.ARTICLE_DATE + n.DATE, "fold": n.FOLD,
    },
    "headlines": {
        "headline": TITLES + n.TEXT + n.SENTENCE, "label": n.LABEL,
        "id": n.ID + n.ARTICLE_ID, "fulltext": n.ARTICLE_TEXT + n.TEXT + n.ARTICLE, "url": URLS,
        "published": n.DATE + n.ARTICLE_DATE,
    },
    "sentences": {
        "article_id": n.ARTICLE_ID + n.ARTICLE + n.ID,
        "sentence_index": [*n.SENTENCE_INDEX, *n.SENTENCE, "index", "position", "order"],
        "text": n.SENTENCE + n.TEXT,
    },
    "links": {
        "article_id": n.ARTICLE_ID + n.ARTICLE, "sentence_index": n.SENTENCE_INDEX + n.SENTENCE,
        "comment_id": [*n.COMMENT_ID, "comment"],
    },
    "ignore": {},
}  # fmt: skip
PROSE_FIELDS = {"text", "article_text", "fulltext"}
ABOUT_THE_ARTICLE = {"article_title", "article_text", "article_url", "article_published", "fold"}
EITHER_ID_OR_TEXT = {*n.ARTICLE, *n.SENTENCE, "comment"}
SAME_FIELD = {"title": "headline", "headline": "title"}
SAMPLE_ROWS = 300


@dataclass(frozen=True)
class Choices:
    """What the user said about the tables."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """A column for "field", "role:field" or "table:field". "" means none."""
    roles: Mapping[str, str] = field(default_factory=dict)

    def role(self, table: Table) -> str | None:
        return next((role for name, role in self.roles.items() if _means(name, table)), None)

    def column(self, table: Table, role: str, wanted: str) -> str | None:
        """The narrowest choice that applies to this table."""
        chosen = {}
        for scoped, name in self.columns.items():
            scope, _, target = scoped.rpartition(":")
            column = find_column(table, name)
            applies = scope in ("", role) or _means(scope, table)
            if applies and column is not None and wanted in (target, SAME_FIELD.get(target)):
                chosen[(scope != "") + (scope not in ("", role))] = column
        return chosen[max(chosen)] if chosen else None

    def check(self, tables: Sequence[Table]) -> None:
        """A choice that applies to nothing is a slip, and must not pass unnoticed."""
        for name, role in self.roles.items():
            if role not in ROLES:
                raise InputError(f"“{role}” is not a role. The roles are {', '.join(ROLES)}.")
            _tables_meant(name, tables)
        every_field = dict.fromkeys(name for fields in FIELDS.values() for name in fields)
        for scoped, name in self.columns.items():
            scope, _, target = scoped.rpartition(":")
            fields = FIELDS.get(scope, every_field)
            if target not in fields:
                raise InputError(f"“{target}” is not a field. The fields are {', '.join(fields)}.")
            meant = tables if scope in ("", *ROLES) else _tables_meant(scope, tables)
            if all(find_column(table, name) is None for table in meant):
                where = " or ".join(table.name for table in meant[:5]) or "these files"
                raise InputError(f"There is no column “{name}” in {where}.")


def assign(table: Table, role: str, choices: Choices) -> dict[str, str]:
    """The column for each field that has one."""
    chosen = {name: choices.column(table, role, name) for name in FIELDS[role]}
    assigned = {name: column for name, column in chosen.items() if column}
    by_key = {n.key(column): column for column in reversed(table.cells.columns)}
    for name, candidates in CANDIDATES[role].items():
        if chosen[name] is not None:
            continue
        columns = (by_key[key] for key in map(n.key, candidates) if key in by_key)
        suitable = [
            column
            for column in dict.fromkeys(columns)
            if column not in assigned.values() and _suits(table, role, name, column, assigned)
        ]
        if len(suitable) > 1:
            # An empty `text` beside a full `body` is not the one that is meant.
            suitable.sort(key=lambda column: not sample(table.cells[column]))
        if suitable:
            assigned[name] = suitable[0]
    return assigned


def find_column(table: Table, name: str) -> str | None:
    if name == "" or name in table.cells:
        return name
    return next((column for column in table.cells if n.key(column) == n.key(name)), None)


def article_column(assigned: Mapping[str, str]) -> str | None:
    """The column that tells one comment's article from another's."""
    keys = ("article_id", "article_url", "article_title", "article_text")
    return next((assigned[name] for name in keys if name in assigned), None)


def sample(cells: pd.Series) -> list[str]:
    """Some filled cells, from all over the column."""
    array = text_array(cells)
    filled = np.flatnonzero(pc.binary_length(array))
    return [
        cell.strip() for cell in array.take(filled[:: len(filled) // SAMPLE_ROWS + 1]).to_pylist()
    ]


def share_with(cells: pd.Series, pattern: str) -> float:
    """About what share of the filled cells match."""
    return fmean([re.search(pattern, cell) is not None for cell in sample(cells)] or [0])


def follows(table: Table, column: str, leader: str) -> bool:
    """Whether rows that agree in `leader` mostly agree in `column`. A title may be edited."""
    pairs = table.cells[[leader, column]].head(20 * SAMPLE_ROWS)
    pairs = pairs[(pairs != "").all(axis=1)]
    return bool(2 * pairs.duplicated().sum() >= pairs[leader].duplicated().sum())


def _suits(table: Table, role: str, name: str, column: str, assigned: Mapping[str, str]) -> bool:
    """A name is not enough: `comments` may be a count, and `url` the comment's own."""
    cells, key = table.cells[column], n.key(column)
    if name in PROSE_FIELDS:
        if key in EITHER_ID_OR_TEXT - {"comment"} and _holds_ids(cells):
            return False
        if key not in n.TEXT and share_with(cells, r"^[\d.,]+k?$") > 0.9:
            return False
    elif key in EITHER_ID_OR_TEXT and name != "label" and not _holds_ids(cells):
        return False
    if role == "headlines" and key in n.ARTICLE_ID:
        # An id that rows share is a story that they share.
        return (name == "label") != _is_mostly_unique(cells)
    if role == "comments" and name == "comment_id" and key in n.ID:
        other_keys = {*n.ARTICLE_ID, *n.ARTICLE}.intersection(map(n.key, table.cells))
        return bool(other_keys) or _is_mostly_unique(cells)
    if role == "comments" and name in ABOUT_THE_ARTICLE and not key.startswith("article"):
        leader = article_column(assigned)
        return leader is None or follows(table, column, leader)
    return True


def _is_mostly_unique(cells: pd.Series) -> bool:
    return bool(cells.nunique() > 0.8 * len(cells))


def _holds_ids(cells: pd.Series) -> bool:
    return share_with(cells, r"\s|[^\x00-\u024f]{8}") <= 0.5


def _means(name: str, table: Table) -> bool:
    """A table goes by its full name or by its last part, such as a sheet's name."""
    return name == table.name or (
        name not in ROLES and (name.endswith("/" + table.name) or PurePath(table.name).name == name)
    )


def _tables_meant(name: str, tables: Sequence[Table]) -> list[Table]:
    if meant := [table for table in tables if _means(name, table)]:
        return meant
    known = ", ".join(table.name for table in tables[:10]) or "none"
    raise InputError(f"No table is called “{name}”. The tables are: {known}.")
