"""Loaded files, shared by every visitor, within a budget of memory."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import psutil

from corrtopic.runs.runfile import memory_needed

Value = TypeVar("Value")

# One person looking at threads and headlines must not make each push the other out.
ALWAYS_KEPT = 2


@dataclass
class _Entry:
    lock: Lock = field(default_factory=Lock)
    value: Any = None
    size: int = 0


class FileCache:
    """Keeps the most recently used files. A file that many ask for at once is loaded once."""

    def __init__(self, max_bytes: int, max_files: int) -> None:
        self.max_bytes = max_bytes
        self.max_files = max_files
        self._entries: OrderedDict[Path, _Entry] = OrderedDict()
        self._lock = Lock()

    def get(self, path: Path, load: Callable[[Path], Value]) -> Value:
        """The contents of a file that never changes."""
        with self._lock:
            entry = self._entries.setdefault(path, _Entry())
            self._entries.move_to_end(path)
        with entry.lock:
            if entry.value is None:
                try:
                    entry.value = load(path)
                    entry.size = memory_needed(path)
                finally:
                    self._trim()
        value: Value = entry.value
        return value

    def __contains__(self, path: Path) -> bool:
        entry = self._entries.get(path)
        return entry is not None and entry.value is not None

    def forget(self, path: Path) -> None:
        with self._lock:
            self._entries.pop(path, None)

    def _trim(self) -> None:
        with self._lock:
            while len(self._entries) > ALWAYS_KEPT and self._is_over_budget():
                self._entries.popitem(last=False)

    def _is_over_budget(self) -> bool:
        # The largest is not counted, or small files used beside it would push it out at each click.
        sizes = [entry.size for entry in self._entries.values()]
        return len(sizes) > self.max_files or sum(sizes) - max(sizes) > self.max_bytes


# An eighth, because what pages work out from a run can take as much again.
LOADED = FileCache(max_bytes=psutil.virtual_memory().total // 8, max_files=64)
