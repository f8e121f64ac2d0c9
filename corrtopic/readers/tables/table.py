"""A table as its file has it, and finding its header below any title rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from corrtopic.readers import limits
from corrtopic.readers.cells import text_column
from corrtopic.readers.tables.names import CONTENT, KNOWN, key

HEADER_SEARCH_ROWS = 40
CELLS_AT_A_TIME = 200_000
Row = Sequence[str]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    format: str
    cells: pd.DataFrame
    """Text only, indexed by position: the row number that a spreadsheet would show."""
    found: bool = False
    """It came with other things, in a folder or a workbook, and may be no part of the corpus."""
    notes: tuple[str, ...] = ()


def known_names(row: Row) -> int:
    return len(KNOWN.intersection(map(key, filter(_is_short, row))))


def _is_short(cell: str) -> bool:
    return len(cell) < 100


def title_notes(rows_above: Iterable[Row]) -> tuple[str, ...]:
    count = sum(not is_blank(row) for row in rows_above)
    return (f"Rows above the header were passed over: {count}.",) if count else ()


def find_header(rows: Sequence[Row]) -> int:
    """Which of a table's first rows names the columns."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    # pandas and R write a column of row numbers with no name above it.
    if len(rows) > 1 and widths[0] and not rows[0][0].strip() and _is_numbered(rows[1]):
        widths[0] += 1
    scores = [known_names(row) for row in rows]
    usual = Counter(width for width in reversed(widths) if width).most_common(1)
    if not usual:
        return 0
    # One known name proves little: a title may be "Comments", and so may a value.
    widest_above = 0
    best, best_score = None, 0
    for number, (width, score) in enumerate(zip(widths, scores, strict=True)):
        stands_out = width * 2 > usual[0][0] and (width > widest_above or widest_above == 1)
        if score > best_score and (score > 1 or stands_out):
            best, best_score = number, score
            # Below a full header with a column of text, known names are only values.
            is_full = width >= usual[0][0] and all(widths[number + 1 : number + 2])
            if is_full and CONTENT.intersection(map(key, filter(_is_short, rows[number]))):
                break
        widest_above = max(widest_above, width)
    if best is not None:
        return best
    return next(number for number, width in enumerate(widths) if width * 2 > usual[0][0])


def _is_numbered(row: Row) -> bool:
    return len(row) > 0 and row[0].isdecimal()


def column_names(header: Iterable[str]) -> list[str]:
    """Unique names, with one for each column that has none."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.encode(errors="ignore").decode().split()) or f"Column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def cells_of(name: str, header: Row, rows: Iterable[tuple[int, Row]]) -> pd.DataFrame:
    """Cells from numbered rows as wide as the header."""
    limits.check_shape(name, 0, len(header))
    names, rows = column_names(header), iter(rows)
    parts, count = [], 0
    # In parts, because Python's strings take several times the memory of a column's.
    while part := list(islice(rows, CELLS_AT_A_TIME // len(names))):
        count += len(part)
        limits.check_shape(name, count, len(names))
        numbers, values = zip(*part, strict=True)
        columns = map(text_column, zip(*values, strict=True))
        parts.append(pd.DataFrame(dict(zip(names, columns, strict=True))).set_axis(list(numbers)))
    cells = pd.concat(parts) if parts else pd.DataFrame(columns=names, dtype="str")
    return without_padding(cells, header)


def without_padding(cells: pd.DataFrame, header: Row) -> pd.DataFrame:
    """Drop the columns that have neither a name nor a value."""
    unnamed = (name for name, cell in zip(cells, header, strict=True) if not cell.strip())
    return cells.drop(columns=[name for name in unnamed if (cells[name] == "").all()])


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))
