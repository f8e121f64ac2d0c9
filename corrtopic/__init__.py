"""See how readers respond to news."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `corrtopic --help` does not wait for numba and pandas.
_HOMES = {
    "read": "corrtopic.readers",
    "InputError": "corrtopic.errors",
    "CCTM": "corrtopic.models.thread_models",
    "DBTM": "corrtopic.models.dbtm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'corrtopic' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
