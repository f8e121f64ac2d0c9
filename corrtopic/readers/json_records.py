"""JSON, JSON Lines and pages of JSON saved one after another, a record at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corrtopic.errors import InputError
from corrtopic.readers.sources import File

Record = dict[str, Any]
NEXT_VALUE = re.compile(r"\S")


def records(file: File) -> Iterator[Any]:
    """Each value in the file, with lists opened."""
    # Not strict: hand-edited files have real line breaks inside their strings.
    decoder = json.JSONDecoder(strict=False)
    text, end = file.data.decode(), 0
    while start := NEXT_VALUE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except ValueError as error:
            line = text.count("\n", 0, getattr(error, "pos", start.start())) + 1
            raise InputError(
                f"{file.name} is damaged or cut off: its JSON breaks at line {line:,}."
            ) from error
        yield from _opened(value)
        file.report(end / len(text))


def _opened(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _opened(item)
    elif value is not None:
        yield value
