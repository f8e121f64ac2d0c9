"""How much of the server one person may use."""

import math
import os
from dataclasses import dataclass, fields

from corrtopic.errors import InputError

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """The defaults are a visitor's."""

    upload_mb: int = 200
    storage_mb: float = 1000
    jobs: float = 2
    """Running or waiting at one time."""
    job_minutes: float = 30
    """Of running, for one job."""

    @property
    def memory_bytes(self) -> int | None:
        """The most that one run may take once opened."""
        return None if math.isinf(self.storage_mb) else int(self.storage_mb * MB)

    @classmethod
    def for_visitors(cls) -> "Limits":
        """The defaults, or what the host set in CORRTOPIC_VISITOR_UPLOAD_MB and its like."""
        chosen = {}
        for field in fields(cls):
            variable = f"CORRTOPIC_VISITOR_{field.name.upper()}"
            if text := os.environ.get(variable):
                if not text.isdecimal() or int(text) < 1:
                    raise InputError(f"{variable} must be a whole number above 0, not {text!r}.")
                chosen[field.name] = int(text)
        return cls(**chosen)


OWNER_LIMITS = Limits(upload_mb=2048, storage_mb=math.inf, jobs=math.inf, job_minutes=math.inf)
