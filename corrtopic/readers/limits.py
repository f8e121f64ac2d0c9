"""How much input is accepted. docs/input.md lists these."""

from corrtopic.errors import InputError

MEGABYTE = 1024**2
MAX_BYTES = 2048 * MEGABYTE
"""All the files of one reading, unpacked."""
MAX_EXPANSION = 200
"""Prose shrinks 3 to 30 times when compressed."""
FREE_EXPANSION_BYTES = 100 * MEGABYTE
"""Up to this size a file may unpack from next to nothing."""
MAX_FILES = 50_000
MAX_ARCHIVE_DEPTH = 3
MAX_NESTING = 500
MAX_HTML_NESTING = 5_000
"""Higher, because tags that were never closed count too."""
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 30_000_000


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} takes the input past the limit of {MAX_BYTES // MEGABYTE:,} MB, unpacked. "
            "Export a shorter period."
        )


def check_unpacked(name: str, size: int, packed_size: int) -> None:
    check_size(name, size)
    if size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_size):
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_EXPANSION} times its size, "
            "which real text does not."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{name} has more than the limit of {limit:,} {unit}.")


def too_deep(name: str, limit: int = MAX_NESTING) -> InputError:
    return InputError(f"{name} is nested deeper than the limit of {limit:,} levels.")


def too_long(name: str, position: int) -> InputError:
    return InputError(
        f"{name} has a text longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters, "
        f"at position {position:,}."
    )
