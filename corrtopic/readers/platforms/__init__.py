"""Platform exports, a module each. To add one, write a module and list it here.

A module has a `NAME`, a function `recognises` and a function `read` that fills a `Rows`. Readers
copy only the fields they name, so authors and their addresses never get any further.
"""

from collections.abc import Iterable
from typing import Protocol

from corrtopic.readers.batch import Rows
from corrtopic.readers.json_records import Record
from corrtopic.readers.platforms import (
    disqus,
    feeds,
    hackernews,
    newsapi,
    reddit,
    stackexchange,
    wordpress,
    youtube,
)
from corrtopic.readers.sources import File


class XmlPlatform(Protocol):
    NAME: str

    def recognises(self, root: str, file: File) -> bool: ...
    def read(self, file: File, rows: Rows) -> None: ...


class JsonPlatform(Protocol):
    NAME: str

    def recognises(self, first: Record) -> bool: ...
    def read(self, records: Iterable[Record], rows: Rows) -> None: ...


# A WordPress export is also a feed, so it comes first.
XML_PLATFORMS: list[XmlPlatform] = [wordpress, disqus, stackexchange, feeds]
JSON_PLATFORMS: list[JsonPlatform] = [reddit, youtube, hackernews, newsapi]
