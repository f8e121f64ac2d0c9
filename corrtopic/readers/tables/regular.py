"""The fast way through a CSV file that has nothing irregular about it."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from corrtopic.readers import limits
from corrtopic.readers.sources import File
from corrtopic.readers.tables.table import Row, column_names, without_padding

BLOCK_BYTES = 16 * limits.MEGABYTE


def regular_cells(file: File, separator: str, header: Row) -> pd.DataFrame | None:
    """The cells below a header on the first row, or None if the file needs reading row by row."""
    limits.check_shape(file.name, 0, len(header))
    if len(header) < 2 or not _is_well_quoted(file.data, separator):
        return None
    names = column_names(header)
    source, parts = pa.BufferReader(file.data), []
    try:
        for part in csv.open_csv(
            source,
            csv.ReadOptions(use_threads=False, block_size=BLOCK_BYTES, column_names=names),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ):
            parts.append(part)
            limits.check_shape(file.name, sum(map(len, parts)) - 1, len(names))
            file.report(min(len(parts) * BLOCK_BYTES / len(file.data), 1))
    except pa.ArrowInvalid:
        return None
    table = pa.Table.from_batches(parts)
    is_blank = np.ones(len(table), bool)
    for column in table.columns:
        rows = np.flatnonzero(is_blank)
        is_blank[rows] = pc.equal(pc.utf8_trim_whitespace(column.take(rows)), "")
    rows = np.flatnonzero(~is_blank)[1:]
    cells = (table.take(rows) if is_blank.any() else table[1:]).to_pandas(use_threads=False)
    return without_padding(cells.set_axis(rows + 1), header)


def _is_well_quoted(data: bytes, separator: str) -> bool:
    """Arrow lets a stray quote swallow the rows after it, and takes no space before a quote."""
    end = re.escape(separator) + r"\r\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {end}][^{end}]*)?)'
    whole = pa.array([data], pa.large_binary())
    return bool(pc.match_substring_regex(whole, rf"\A{cell}(?:[{end}]{cell})*\z")[0].as_py())
