"""The tables that `corrtopic export` writes."""

from corrtopic.analysis.spreadsheet import to_csv

__all__ = ["to_csv"]
