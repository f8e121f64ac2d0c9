"""Values as JSON, with their tables and arrays as members of a zip. See docs/runs.md."""

import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any
from urllib.parse import quote
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from corrtopic.analysis.comparison import Comparison
from corrtopic.analysis.topic_number import TopicChoice
from corrtopic.analysis.training import MODELS
from corrtopic.corpus.documents import Documents
from corrtopic.corpus.tables import Headlines, Preparation, Receipt, Threads
from corrtopic.models.posterior import ThreadPosterior

# A file can make no class but these and the models. The names are part of the format: they stay
# when a class moves or is renamed, and a field added later needs a default.
RECORDS: dict[str, type] = {
    "threads": Threads,
    "headlines": Headlines,
    "documents": Documents,
    "preparation": Preparation,
    "receipt": Receipt,
    "thread_posterior": ThreadPosterior,
    "comparison": Comparison,
    "topic_choice": TopicChoice,
}
SPARSE_PARTS = ("data", "indices", "indptr")


def model_name(model: object) -> str | None:
    return _name_in(MODELS, model)


def _name_in(classes: Mapping[str, type], value: object) -> str | None:
    return next((name for name, cls in classes.items() if type(value) is cls), None)


def encode(value: Any, archive: ZipFile, place: str) -> Any:
    """The JSON that stands for `value`. Its members in the archive are named after `place`."""

    def each(values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: encode(part, archive, f"{place}/{quote(name, safe='')}")
            for name, part in values.items()
        }

    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"type": "float", "text": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray):
        with archive.open(f"{place}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array(member, value, version=(1, 0), allow_pickle=False)
        return {"type": "array", "member": f"{place}.npy"}
    if isinstance(value, pd.DataFrame):
        with archive.open(f"{place}.parquet", "w", force_zip64=True) as member:
            # Without dictionaries, a table's footer tells how much memory it will take.
            table = pa.Table.from_pandas(value, nthreads=1)
            pq.write_table(table, member, compression="zstd", use_dictionary=False)
        return {"type": "table", "member": f"{place}.parquet"}
    if sparse.issparse(value):
        matrix = sparse.csr_array(value)
        parts = each({part: getattr(matrix, part) for part in SPARSE_PARTS})
        return {"type": "sparse", "shape": [int(size) for size in matrix.shape], "parts": parts}
    if name := _name_in(RECORDS, value):
        values = {field.name: getattr(value, field.name) for field in fields(value)}
        return {"type": "record", "class": name, "fields": each(values)}
    if name := model_name(value):
        fitted = {key: part for key, part in vars(value).items() if _is_fitted(key)}
        parameters = each(value.get_params(deep=False))
        return {"type": "model", "class": name, "parameters": parameters, "fitted": each(fitted)}
    if type(value) is list or type(value) is tuple:
        items = each({str(position): item for position, item in enumerate(value)})
        return {"type": type(value).__name__, "items": list(items.values())}
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {"type": "dict", "items": each(value)}
    raise TypeError(f"{place}: a {type(value).__name__} cannot be saved")


def decode(node: Any, archive: ZipFile) -> Any:
    """The value that `encode` described."""

    def each(nodes: Mapping[str, Any]) -> dict[str, Any]:
        return {name: decode(part, archive) for name, part in nodes.items()}

    match node:
        case None | str() | int() | float():
            return node
        case {"type": "float", "text": text}:
            return float(text)
        case {"type": "array", "member": name}:
            with archive.open(name) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        case {"type": "table", "member": name}:
            return _read_table(archive.read(name))
        case {"type": "sparse", "shape": shape, "parts": parts}:
            arrays = tuple(decode(parts[part], archive) for part in SPARSE_PARTS)
            matrix = sparse.csr_array(arrays, shape=tuple(shape))
            matrix.check_format(full_check=True)
            return matrix
        case {"type": "record", "class": name, "fields": values}:
            return RECORDS[name](**each(values))
        case {"type": "model", "class": name, "parameters": parameters, "fitted": fitted}:
            model = MODELS[name](**each(parameters))
            vars(model).update({key: part for key, part in each(fitted).items() if _is_fitted(key)})
            return model
        case {"type": "list", "items": items}:
            return [decode(item, archive) for item in items]
        case {"type": "tuple", "items": items}:
            return tuple(decode(item, archive) for item in items)
        case {"type": "dict", "items": items}:
            return each(items)
    raise ValueError("a value of an unknown type")


def unpacked_size(archive: ZipFile) -> int:
    """About how many bytes of memory the archive's values will take, without reading them."""
    size = 0
    for member in archive.infolist():
        size += member.file_size
        if member.filename.endswith(".parquet"):
            with archive.open(member) as file:
                footer = pq.read_metadata(file)
            size += 8 * footer.num_rows * footer.num_columns
            size += sum(footer.row_group(n).total_byte_size for n in range(footer.num_row_groups))
    return size


def _is_fitted(attribute: str) -> bool:
    return attribute.endswith("_") and not attribute.startswith("_")


def _read_table(data: bytes) -> pd.DataFrame:
    table = pq.ParquetFile(pa.BufferReader(data)).read()
    frame = table.to_pandas()
    for column in table.schema:
        if pa.types.is_list(column.type):  # Arrow would hand each list back as an array.
            frame[column.name] = pd.Series(table[column.name].to_pylist(), frame.index, object)
    return frame
