"""Save the inputs of the next round of training, so that an interrupted fit can go on."""

import time
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corrtopic.files import replacing

SECONDS_BETWEEN_SAVES = 20.0

State = Mapping[str, NDArray[Any]]


class Checkpoint:
    """One fit's state in a folder. With no folder it does nothing.

    The file is named after the fit's settings and data, so another fit never resumes from it.
    """

    def __init__(self, folder: Path | None, settings: object, *data: NDArray[Any]) -> None:
        self._path = None
        self._last_save = time.monotonic()
        if folder is not None:
            digest = sha256(repr(settings).encode())
            for array in data:
                digest.update(np.ascontiguousarray(array).data)
            self._path = Path(folder) / f"{digest.hexdigest()[:24]}.npz"

    def load(self) -> State | None:
        if self._path is None or not self._path.exists():
            return None
        with np.load(self._path) as arrays:
            return dict(arrays)

    def save_if_due(self, state: Callable[[], State]) -> None:
        if self._path is None or time.monotonic() - self._last_save < SECONDS_BETWEEN_SAVES:
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._path) as file:
            np.savez(file, allow_pickle=False, **state())
        self._last_save = time.monotonic()
