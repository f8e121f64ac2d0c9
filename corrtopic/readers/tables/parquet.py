"""Parquet files."""

import pandas as pd
import pyarrow as pa

from corrtopic.errors import InputError
from corrtopic.readers import limits
from corrtopic.readers.cells import as_text, text_column
from corrtopic.readers.sources import File
from corrtopic.readers.tables.table import Table, column_names

PARQUET = b"PAR1"
ROWS_AT_A_TIME = 256


def read_parquet(file: File) -> Table:
    from pyarrow.parquet import ParquetFile

    try:
        source = ParquetFile(pa.BufferReader(file.data))
        facts = source.metadata
        limits.check_shape(file.name, facts.num_rows, facts.num_columns)
        groups = map(facts.row_group, range(facts.num_row_groups))
        limits.check_unpacked(file.name, sum(g.total_byte_size for g in groups), len(file.data))
        # The stated size counts a repeated text once, so the real one is measured as well.
        size = 0
        for part in source.iter_batches(ROWS_AT_A_TIME, use_threads=False):
            size += part.nbytes
            limits.check_unpacked(file.name, size, len(file.data))
        table = source.read()
        columns = zip(column_names(table.column_names), map(_text, table.columns), strict=True)
        cells = pd.DataFrame({name: cells for name, cells in columns if name[:8] != "__index_"})
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.name} is damaged or cut off: it is not whole Parquet.") from error
    return Table(file.name, "Parquet", cells.set_axis(cells.index + 1), file.found)


def _text(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_nested(column.type) or pa.types.is_floating(column.type):
        return text_column([as_text(value) for value in column.to_pylist()])
    return pd.Series(column.cast(pa.large_string()).fill_null(""), dtype="str")
