"""JSON of no known platform: lists of records, wherever they sit in the file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from corrtopic.errors import InputError
from corrtopic.readers import limits
from corrtopic.readers.batch import content_id
from corrtopic.readers.cells import as_text
from corrtopic.readers.json_records import Record
from corrtopic.readers.sources import File
from corrtopic.readers.tables import names
from corrtopic.readers.tables.table import Table, cells_of

ENVELOPED = {"articles", "data", "docs", "entries", "headlines", "hits", "items", "news", "posts"}
ENVELOPED |= {"records", "response", "results", "rows", "stories"}
REPLIES = ("comments", "replies", "children")
IDENTIFYING = names.URL + names.HEADLINE + names.TITLE + names.ARTICLE_TEXT + names.TEXT


def read_json_tables(file: File, values: Iterable[Any]) -> list[Table]:
    lists: dict[str, list[Record]] = defaultdict(list)
    if re.match(rb"\s*\[\s*\[\s*[^\s{]", file.data):
        raise InputError(f"{file.name} holds lists with no names. Save it as records or as CSV.")
    values = list(values)
    for value in values:
        # One response may have a title or a message of its own, beside its records.
        if len(values) == 1 and isinstance(value, dict) and _is_envelope(value):
            value = _wrapped(value)
        for path, record in _records(value, ""):
            lists[path].append(record)
    tables = []
    for path, records in lists.items():
        name = f"{file.name}/{path}" if len(lists) > 1 and path else file.name
        comments = [comment for record in records for comment in _take_comments(record)]
        tables.append(_table(name, records, file.found or len(lists) > 1))
        if comments:
            tables.append(_table(f"{name}/comments", comments, False))
    if not tables:
        raise InputError(f"{file.name} holds no records.")
    return tables


def _records(value: Any, path: str) -> Iterator[tuple[str, Record]]:
    """Each record, with the name of the list that it is in."""
    if not isinstance(value, dict):
        yield path, {"headline" if isinstance(value, str) else "value": value}
    elif (by_column := _from_columns(value)) is not None:
        yield from ((path, record) for record in by_column)
    elif _has_content(value) or not (inner := _wrapped(value)):
        yield path, value
    else:
        for name, items in inner.items():
            is_record = isinstance(items, dict) and _has_content(items)
            for item in items if isinstance(items, list) else [items]:
                if is_record:  # Records kept under their ids.
                    yield path, item if _value(item, names.ID) else {"id": name, **item}
                else:
                    yield from _records(item, name)


def _has_content(record: Record) -> bool:
    return any(
        isinstance(value, str) or (isinstance(value, dict) and value.keys() & {"main", "rendered"})
        for name, value in record.items()
        if names.key(name) in names.CONTENT
    )


def _is_envelope(value: Record) -> bool:
    inner = {name: value[name] for name in ENVELOPED.intersection(value)}
    return any(_has_content(record) for _, record in _records(inner, "") if record is not inner)


def _wrapped(value: Record) -> Record:
    """The lists of records in an envelope such as {"status": "OK", "data": [...]}."""
    return {
        name: inner
        for name, inner in value.items()
        if (isinstance(inner, list) and inner and _is_row(name, inner[0]))
        or (isinstance(inner, dict) and (_has_content(inner) or _wrapped(inner)))
    }


def _is_row(list_name: str, item: Any) -> bool:
    return isinstance(item, dict) or names.key(list_name) in (*names.HEADLINE, *names.TITLE)


def _from_columns(value: Record) -> list[Record] | None:
    """The layouts with a list or a mapping for each column, as pandas writes by default."""
    if value.keys() >= {"columns", "data"} and all(isinstance(r, list) for r in value["data"]):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if not value or not all(isinstance(column, list | dict) for column in value.values()):
        return None
    if any(isinstance(c, dict) and not all(map(str.isdigit, c)) for c in value.values()):
        return None
    columns = [list(c.values()) if isinstance(c, dict) else c for c in value.values()]
    is_flat = not any(isinstance(cell, dict) for column in columns for cell in column)
    if (
        not is_flat
        or len(set(map(len, columns))) > 1
        or not names.CONTENT & set(map(names.key, value))
    ):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _take_comments(article: Record) -> Iterator[Record]:
    """Remove the comments nested in a record, and give each its article and parent."""
    waiting = [(reply, None) for reply in _take_replies(article)]
    if not waiting:
        return
    if _value(article, names.ARTICLE_ID + names.ID) is None:
        article["article_id"] = content_id("a", as_text(_value(article, IDENTIFYING)))
    article_id = _value(article, names.ARTICLE_ID + names.ID)
    while waiting:
        comment, parent = waiting.pop()
        comment = comment if isinstance(comment, dict) else {"text": comment}
        comment_id = _value(comment, names.COMMENT_ID + names.ID)
        waiting += [(reply, comment_id) for reply in _take_replies(comment)]
        parent = _value(comment, names.PARENT_ID) if parent is None else parent
        own_article = _value(comment, names.ARTICLE_ID)
        yield comment | {"article_id": own_article or article_id, "parent_id": parent}


def _take_replies(record: Record) -> list[Any]:
    """Last first, as a stack wants them."""
    lists = [n for n, v in record.items() if isinstance(v, list) and names.key(n) in REPLIES]
    return [reply for name in lists for reply in record.pop(name)][::-1]


def _value(record: Record, candidates: list[str]) -> Any:
    values = {names.key(name): value for name, value in record.items()}
    return next((values[name] for name in candidates if values.get(name) not in (None, "")), None)


def _table(name: str, records: list[Record], found: bool) -> Table:
    records = [_flattened(record) for record in records]
    header = list(dict.fromkeys(column for record in records for column in record)) or [""]
    limits.check_shape(name, len(records), len(header))
    rows = ([as_text(record.get(column)) for column in header] for record in records)
    return Table(name, "JSON", cells_of(name, header, enumerate(rows, 1)), found)


def _flattened(record: Record) -> Record:
    """{"headline": {"main": ...}} becomes the column headline.main."""
    flat: Record = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": cell for inner, cell in _flattened(value).items()}
        else:
            flat[name] = value
    return flat
