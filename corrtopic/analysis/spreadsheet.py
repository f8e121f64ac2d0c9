"""Tables as CSV that a spreadsheet will not run."""

import csv
import io
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

_STARTS_FORMULA = r"\s*[=+\-@＝＋－＠]|[\t\r]"
_NUMBER_OR_PLAIN_ID = r"[A-Za-z0-9_-]+|[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"


def write_csv(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write UTF-8 CSV, with an apostrophe before any text that could pass for a formula."""
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(_as_text(frame.columns.to_series()))
    file.write(header.getvalue().encode())
    columns = [pa.array(_cells(column), from_pandas=True) for _, column in frame.items()]
    table = pa.Table.from_arrays(columns, names=[str(n) for n in range(len(columns))])
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))


def to_csv(frame: pd.DataFrame) -> str:
    buffer = io.BytesIO()
    write_csv(frame, buffer)
    return buffer.getvalue().decode()


def _cells(column: pd.Series) -> pd.Series:
    return column if pd.api.types.is_numeric_dtype(column) else _as_text(column)


def _as_text(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    risky = text.str.match(_STARTS_FORMULA) & ~text.str.fullmatch(_NUMBER_OR_PLAIN_ID)
    return text.mask(risky, "'" + text[risky]) if risky.any() else text
