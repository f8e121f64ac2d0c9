"""See how readers respond to news."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `corrtopic --help` does not wait for numba and pandas.
_HOMES = {
    "read": "corrtopic.readers",
    "InputError": "corrtopic.errors",
    "CCTM": "corrtopic.models.thread_models",
    "CCTMMinus": "corrtopic.models.thread_models",
    "CorrLDA": "corrtopic.models.thread_models",
    "CorrLDAPlus": "corrtopic.models.thread_models",
    "DCMLDA": "corrtopic.models.thread_models",
    "LDA": "corrtopic.models.thread_models",
    "SCTM": "corrtopic.models.sctm",
    "BTM": "corrtopic.models.dbtm",
    "DBTM": "corrtopic.models.dbtm",
    "Result": "corrtopic.analysis.result",
    "export_table": "corrtopic.analysis.exports",
    "evaluate": "corrtopic.analysis.evaluation",
    "load_run": "corrtopic.runs.runfile",
    "save_run": "corrtopic.runs.runfile",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'corrtopic' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
