"""Excel and OpenDocument workbooks. Each visible sheet is a table."""

import io
import re
import zipfile
from collections.abc import Iterable
from typing import Any

from corrtopic.errors import InputError
from corrtopic.readers import limits
from corrtopic.readers.cells import as_text
from corrtopic.readers.sources import DAMAGE, ZIP, File
from corrtopic.readers.tables.table import (
    HEADER_SEARCH_ROWS,
    Table,
    cells_of,
    find_header,
    is_blank,
    title_notes,
)

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
CELL_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{1,3})(\d{1,9})["']""")
Corner = tuple[int, int]


def read_workbook(file: File) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        _check_extent(file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        visible = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        merges = b"META-INF/manifest.xml" not in file.data  # Not offered for OpenDocument.
        every = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in visible)
        sheets = [sheet for sheet in every if sheet.height]
    except PasswordError as error:
        raise InputError(f"{file.name} has a password. Save a copy without one.") from error
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"{file.name} is not a workbook that can be opened.") from error
    if len(sheets) == 1:
        return [_table(file.name, sheets[0], file.found, merges)]
    return [_table(f"{file.name}/{sheet.name}", sheet, True, merges) for sheet in sheets]


def _table(name: str, sheet: Any, found: bool, merges: bool) -> Table:
    rows = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    if merges:
        _fill_merged(rows, sheet.merged_cell_ranges or [])
    numbered = [(number, row) for number, row in enumerate(rows, 1) if not is_blank(row)]
    numbered = numbered or [(1, [""])]
    header = find_header([row for _, row in numbered[:HEADER_SEARCH_ROWS]])
    cells = cells_of(name, numbered[header][1], numbered[header + 1 :])
    return Table(name, "Workbook", cells, found, title_notes(row for _, row in numbered[:header]))


def _fill_merged(rows: list[list[str]], ranges: Iterable[tuple[Corner, Corner]]) -> None:
    """An article merged down the side of its comments belongs to each of them."""
    for (top, column), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and not is_blank(row):
                row[column] = rows[top][column]


def _check_extent(file: File) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away can fill the memory."""
    if not file.data.startswith(ZIP):
        return
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    for part in archive.namelist():
        if part.startswith("xl/worksheets/"):
            letters, height = set(), 0
            for address in CELL_ADDRESS.finditer(archive.read(part)):
                letters.add(address[1])
                height = max(height, int(address[2]))
            if height * max(map(_column_number, letters), default=0) > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"{file.name} has a sheet that spans more than the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Look for a stray cell far from the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1]))
