"""The data folder: the owner's library, the samples, and a workspace for each visitor."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from corrtopic.runs.folder import data_folder
from corrtopic.runs.limits import Limits
from corrtopic.runs.workspace import Workspace

ABANDONED_AFTER_SECONDS = 600


class Home:
    def __init__(self, folder: Path | str | None = None) -> None:
        self.folder = data_folder(folder)
        self.samples = Workspace(self.folder / "samples", limits=Limits())
        self.library = Workspace(self.folder / "library", [self.samples])
        self.visitor_limits = Limits.for_visitors()

    def visitor(self, key: str) -> Workspace:
        """The workspace of whoever holds this secret. Its folder's name does not give it away."""
        folder = self.folder / "visitors" / hashlib.sha256(key.encode()).hexdigest()[:32]
        return Workspace(folder, [self.library, self.samples], self.visitor_limits)

    def sweep(self) -> None:
        """Remove the half-written files of saves that were killed, sparing another server's."""
        for path in self.folder.rglob(".*.partial"):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                    path.unlink()
