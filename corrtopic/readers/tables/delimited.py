"""CSV and TSV files, and text files in which every line is a headline."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from corrtopic.errors import InputError
from corrtopic.readers import limits
from corrtopic.readers.sources import File
from corrtopic.readers.tables.regular import regular_cells
from corrtopic.readers.tables.table import (
    HEADER_SEARCH_ROWS,
    Row,
    Table,
    cells_of,
    find_header,
    is_blank,
    known_names,
    title_notes,
)

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
PLAIN_TEXT = "Plain text"
SAMPLE_BYTES = 500_000
WORDS_IN_A_NAME = 3
"""A first line with more words than this is a headline, not the name of a column."""

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_CHARACTERS + 1))


def read_delimited(file: File) -> Table:
    sample = file.data[:SAMPLE_BYTES].decode(errors="ignore")
    separator, rows, header_row = _layout(sample)
    if _is_plain_text(file, separator, rows[header_row], header_row):
        return _lines(file)
    table = _read_table(file, separator, header_row, rows[header_row])
    return replace(table, notes=(*title_notes(rows[:header_row]), *table.notes))


def _read_table(file: File, separator: str, header_row: int, header: Row) -> Table:
    if separator not in ("\t", NO_SEPARATOR):
        return _table(file, separator, header_row, header, quoted=True)
    # Such files are often written with no quoting, and then a headline may open with a quote.
    if separator == "\t" and _has_a_row_a_line(file, len(header), header_row):
        quoted = not re.search(rb'(?m)(?:^|\t)"(?!(?:[^"\t\n]|"")*"(?:\t|\r?$))', file.data)
        return _table(file, separator, header_row, header, quoted)
    try:
        return _table(file, separator, header_row, header, quoted=True)
    except _QuotingError:
        if separator == "\t":
            raise
        return _table(file, separator, header_row, header, quoted=False)


class _QuotingError(InputError):
    pass


def _layout(sample: str) -> tuple[str, list[list[str]], int]:
    """The separator that reveals the most known column names, or else the most even rows."""
    best = None
    for separator in (*SEPARATORS, NO_SEPARATOR):
        reader = csv.reader(io.StringIO(sample, None), delimiter=separator, skipinitialspace=True)
        rows = list(islice(reader, HEADER_SEARCH_ROWS)) or [[]]
        header_row = find_header(rows)
        header = rows[header_row]
        if len(header) < 2 and separator != NO_SEPARATOR:
            continue
        widths = [len(row) for row in rows[header_row:] if row]
        evenness = widths.count(len(header)) / max(len(widths), 1)
        # A first line that is one known name, over even rows of several cells, is only a title.
        is_even_table = evenness > 0.9 and len(header) > 1 and len(widths) > 2
        # Among the lines of a single column, one may happen to read "Time, date".
        names = known_names(header) if header_row == 0 or evenness > 0.5 else 0
        score = (max(names, is_even_table), is_even_table and header_row > 0, names, evenness)
        if best is None or score > best[0]:
            best = score, (separator, rows, header_row)
    assert best is not None
    return best[1]


def _is_plain_text(file: File, separator: str, header: Row, header_row: int) -> bool:
    is_titled_column = len(header) == 1 and header_row > 0
    if known_names(header) >= min(len(header), 2) and not is_titled_column:
        return False
    if file.suffix in (".csv", ".tsv", ".tab"):
        return False
    is_punctuation = separator != "\t" and f"{header[0]}{separator} ".encode() in file.data
    return len(header) == 1 or is_punctuation or any(map(_is_a_sentence, header))


def _lines(file: File) -> Table:
    lines = enumerate(io.TextIOWrapper(io.BytesIO(file.data), "utf-8"), 1)
    rows = ((number, [line]) for number, line in lines if line.strip())
    return Table(file.name, PLAIN_TEXT, cells_of(file.name, ["headline"], rows), file.found)


def _has_a_row_a_line(file: File, width: int, header_row: int) -> bool:
    lines = islice(io.BytesIO(file.data), header_row, None)
    return all(line.count(b"\t") == width - 1 for line in lines if line.strip())


def _table(file: File, separator: str, header_row: int, header: Row, quoted: bool) -> Table:
    if len(header) == 1 and _is_a_sentence(header[0]):
        header_row, header = -1, ["headline"]
    short: Counter[str] = Counter()
    cells = regular_cells(file, separator, header) if quoted and header_row == 0 else None
    if cells is None:
        rows = _rows(file, separator, header_row, header, quoted, short)
        cells = cells_of(file.name, header, rows)
    notes = [f"{count:,} of the rows have fewer cells than the header." for count in short.values()]
    return Table(file.name, "TSV" if separator == "\t" else "CSV", cells, file.found, tuple(notes))


def _is_a_sentence(cell: str) -> bool:
    return len(cell.split()) > WORDS_IN_A_NAME and not known_names([cell])


def _rows(
    file: File, separator: str, header_row: int, header: Row, quoted: bool, short: Counter[str]
) -> Iterator[tuple[int, Row]]:
    stream, width = io.BytesIO(file.data), len(header)
    reader = csv.reader(
        io.TextIOWrapper(stream, "utf-8", newline=""),
        delimiter=separator,
        skipinitialspace=width > 1,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        # Otherwise a stray quote would swallow the rows after it without a word.
        strict=True,
    )
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            # In a single column, "" is how an empty cell differs from a blank line.
            is_empty = not (row and row[0].strip()) and is_blank(row)
            if number <= header_row + 1 or (is_empty and (width > 1 or row != [""])):
                continue
            if len(row) < width:
                short["rows"] += 1
                row += [""] * (width - len(row))
            elif len(row) > width:
                if not is_blank(row[width:]) or not header[-1].strip():
                    raise InputError(
                        f"{file.name}: row {number:,} has {len(row)} cells but the header has "
                        f"{width}. A text that holds the separator must be in double quotes."
                    )
                del row[width:]
            if not number % 20_000:
                file.report(stream.tell() / len(file.data))
            yield number, row
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.too_long(file.name, number + 1) from error
        raise _QuotingError(
            f"{file.name}: row {number + 1:,} has a quotation mark that is not closed where its "
            "cell ends. The file may be cut off. Inside a quoted text, quotes must be doubled."
        ) from error
