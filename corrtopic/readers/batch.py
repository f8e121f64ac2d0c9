"""What every format is turned into: rows of one kind from one file, under standard names."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from corrtopic.readers import limits
from corrtopic.readers.cells import as_text, flags, text_column, tidy
from corrtopic.readers.dates import DateOrder, read_dates

COLUMNS = {
    # An alias is what another file may call the article. A summary stands in for missing text.
    "article": ["id", "title", "text", "summary", "url", "published", "fold", "alias"],
    "comment": ["id", "article_id", "parent_id", "text", "published", "is_spam"],
    "sentence": ["article_id", "sentence_index", "text"],
    "link": ["article_id", "sentence_index", "comment_id"],
    "headline": ["id", "headline", "label", "fulltext", "url", "published"],
}
DELETED = "deleted or removed"
UNPUBLISHED = "not published"
PASSWORD = "password-protected"
PINGBACK = "pingback or trackback"
UNAPPROVED = "not approved by a moderator"
ARTICLE_SKIPPED = "its article was skipped"
NO_TEXT = "no text"
REPEATED = "repeated id"
DELETION_MARKS = ["[deleted]", "[removed]", "[Removed]", "[ Removed by Reddit ]"]


@dataclass(frozen=True, eq=False)
class Batch:
    file: str
    format: str
    what: str
    rows: pd.DataFrame
    """`COLUMNS[what]`, `position` in the file, and `skip`: why the row is left out, or ""."""
    notes: tuple[str, ...] = ()
    implied: bool = False
    """Articles that are known only from their comments, and so are not rows of the file."""
    news: bool = False
    """Articles that count as headlines when no comments come with them."""
    own_columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    """What else the file says about each headline."""


def make_batch(
    file: str,
    format: str,
    what: str,
    cells: pd.DataFrame,
    date_order: DateOrder | None = None,
    notes: Iterable[str] = (),
    **traits: Any,
) -> Batch:
    """A batch from columns of text, indexed by position. Absent columns are left empty."""
    blank = pd.Series("", index=cells.index, dtype="str")
    rows = pd.DataFrame(dict.fromkeys([*COLUMNS[what], "skip"], blank))
    for name in cells:
        long = cells[name].str.len() > limits.MAX_DOCUMENT_CHARACTERS
        if long.any():
            raise limits.too_long(file, cells.index[long][0])
        rows[name] = tidy(cells[name])
    notes = list(notes)
    if "published" in rows:
        rows["published"], date_notes = read_dates(rows["published"], date_order)
        notes += date_notes
    if "is_spam" in rows:
        labels = flags(rows["is_spam"])
        if unclear := (labels.isna() & (rows["is_spam"] != "")).sum():
            notes.append(f"{unclear:,} of the spam labels say neither yes nor no and were ignored.")
        rows["is_spam"] = labels
    rows = rows.rename_axis("position").reset_index()
    return Batch(file, format, what, rows, tuple(f"{file}: {note}" for note in notes), **traits)


class Rows:
    """Collects what a platform reader finds. Positions count its records from 1."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.news = False
        self.position = 0
        self._found: dict[tuple[str, bool], list[tuple[Any, ...]]] = defaultdict(list)
        self._implied: set[str] = set()

    def article(self, **values: Any) -> None:
        self._add("article", values)

    def comment(self, **values: Any) -> None:
        self._add("comment", values)

    def implied_article(self, id: str, **values: Any) -> None:
        """An article that the file mentions but does not hold."""
        if id not in self._implied:
            self._implied.add(id)
            self._add("article", {"id": id, **values}, implied=True)

    def batches(self, file: str, format: str) -> list[Batch]:
        batches: list[Batch] = []
        for (what, implied), found in sorted(self._found.items()):
            position, *columns = zip(*found, strict=True)
            names = [*COLUMNS[what], "skip"]
            cells = pd.DataFrame(dict(zip(names, map(text_column, columns), strict=True)))
            cells.index = pd.Index(position)
            notes = () if batches else self.notes
            batches.append(
                make_batch(file, format, what, cells, None, notes, implied=implied, news=self.news)
            )
        return batches

    def _add(self, what: str, values: Mapping[str, Any], implied: bool = False) -> None:
        self.position += not implied
        cells = [as_text(values.get(name, "")) for name in (*COLUMNS[what], "skip")]
        position = len(self._implied) if implied else self.position
        self._found[what, implied].append((position, *cells))


def stack(batches: Sequence[Batch], what: str) -> pd.DataFrame:
    """All the rows of one kind, with the number of each row's batch in `batch`."""
    parts = [
        batch.rows.assign(batch=number)
        for number, batch in enumerate(batches)
        if batch.what == what
    ]
    if not parts:
        parts = [make_batch("", "", what, pd.DataFrame()).rows.assign(batch=0)]
    return pd.concat(parts, ignore_index=True)


def skip(rows: pd.DataFrame, where: Any, reason: str) -> None:
    """Leave rows out. The first reason given for a row stands."""
    if where.any():
        rows["skip"] = rows["skip"].mask(where & (rows["skip"] == ""), reason)


def kept(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["skip"] == ""]


def content_id(prefix: str, content: str) -> str:
    """An id for a row that has none. The same content gets the same id in next month's export."""
    return prefix + hashlib.blake2b(content.encode(errors="ignore"), digest_size=7).hexdigest()


def content_ids(prefix: str, contents: pd.Series) -> pd.Series:
    ids = [content_id(prefix, content) for content in contents.tolist()]
    return text_column(ids).set_axis(contents.index)


def numbered(ids: pd.Series) -> pd.Series:
    """Unique ids: a second 7 becomes 7-2."""
    while not ids.is_unique:
        occurrence = ids.groupby(ids, sort=False).cumcount()
        ids = ids.mask(occurrence > 0, ids + "-" + (occurrence + 1).astype("str"))
    return ids
