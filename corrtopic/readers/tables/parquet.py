"""Parquet files."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corrtopic.errors import InputError
from corrtopic.readers import limits
from corrtopic.readers.cells import as_text, text_column
from corrtopic.readers.sources import File
from corrtopic.readers.tables.table import Table, column_names

PARQUET = b"PAR1"


def read_parquet(file: File) -> Table:
    from pyarrow.parquet import ParquetFile

    try:
        source = ParquetFile(pa.BufferReader(file.data))
        facts = source.metadata
        limits.check_shape(file.name, facts.num_rows, facts.num_columns)
        groups = map(facts.row_group, range(facts.num_row_groups))
        limits.check_unpacked(file.name, sum(g.total_byte_size for g in groups), len(file.data))
        # The stated size counts a repeated text once, so the real one is measured as well.
        leaves = [source.schema.column(number).path for number in range(facts.num_columns)]
        packed = ParquetFile(pa.BufferReader(file.data), read_dictionary=leaves)
        size = 0
        for group in range(facts.num_row_groups):
            for part in packed.iter_batches(row_groups=[group], use_threads=False):
                size += sum(map(_full_size, part.columns))
                limits.check_unpacked(file.name, size, len(file.data))
        table = source.read()
        columns = zip(column_names(table.column_names), map(_text, table.columns), strict=True)
        cells = pd.DataFrame({name: cells for name, cells in columns if name[:8] != "__index_"})
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.name} is damaged or cut off: it is not whole Parquet.") from error
    return Table(file.name, "Parquet", cells.set_axis(cells.index + 1), file.found)


def _full_size(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type):
        lengths = pc.binary_length(values.dictionary.cast(pa.large_binary()))
        return int(pc.sum(lengths.take(values.indices)).as_py() or 0)
    if pa.types.is_struct(values.type):
        return sum(map(_full_size, values.flatten()))
    return _full_size(values.values) if pa.types.is_nested(values.type) else int(values.nbytes)


def _text(column: pa.ChunkedArray) -> pd.Series:
    kinds = (pa.types.is_nested, pa.types.is_floating, pa.types.is_binary)
    if any(is_kind(column.type) for is_kind in kinds):
        return text_column([as_text(value) for value in column.to_pylist()])
    return pd.Series(column.cast(pa.large_string()).fill_null(""), dtype="str")
