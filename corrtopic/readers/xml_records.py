"""XML, a record at a time. Entities are refused and a DTD is never fetched."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from corrtopic.errors import InputError
from corrtopic.readers import limits
from corrtopic.readers.sources import File

# XML forbids these, yet blogs export the ones that were pasted into a post.
CONTROL_CHARACTERS = bytes(set(range(32)) - set(b"\t\n\r"))
FIRST_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
CHUNK = 1 << 20


class BrokenXmlError(InputError):
    """The XML is not well formed."""


def root_name(file: File) -> str:
    """The name of the outermost element, in lower case."""
    names = (match[1] for match in FIRST_TAG.finditer(file.data) if match[1])
    return next(names, b"").decode().lower()


def records(file: File, *names: str) -> Iterator[Element]:
    """The outermost elements with these names.

    Tags and attributes lose their prefix, because exports differ in their namespaces or do not
    declare them. An element's own prefix is in its attribute `prefix`.
    """
    collector = _Collector(file, names)
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = collector.start
    parser.EndElementHandler = collector.end
    parser.CharacterDataHandler = collector.text
    parser.EntityDeclHandler = parser.AttlistDeclHandler = collector.refuse
    data = file.data
    try:
        for start in range(data.index(b"<"), len(data), CHUNK):
            chunk = data[start : start + CHUNK].translate(None, CONTROL_CHARACTERS)
            parser.Parse(chunk, start + CHUNK >= len(data))
            yield from collector.finished
            collector.finished.clear()
            file.report(start / len(data))
    except expat.ExpatError as error:
        raise BrokenXmlError(
            f"{file.name} is damaged or cut off: its XML breaks at line {error.lineno:,} "
            f"({expat.ErrorString(error.code)})."
        ) from error


def child_text(element: Element, name: str) -> str:
    child = element.find(name)
    return "" if child is None else "".join(child.itertext()).strip()


class _Collector:
    def __init__(self, file: File, names: tuple[str, ...]) -> None:
        self.finished: list[Element] = []
        self._file = file
        self._names = names
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise limits.too_deep(self._file.name)
        prefix, _, name = tag.rpartition(":")
        if self._builder is None:
            if name not in self._names:
                return
            self._builder, self._record_depth = TreeBuilder(), self._depth
        local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        self._builder.start(name, local | {"prefix": prefix})

    def text(self, text: str) -> None:
        if self._builder is not None:
            self._builder.data(text)

    def end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                self.finished.append(element)
                self._builder = None
        self._depth -= 1

    def refuse(self, *declaration: object) -> None:
        raise InputError(
            f"{self._file.name} declares XML entities or defaults of its own (a DTD), which are "
            "never expanded. Real exports have none."
        )
