"""Files to a corpus.

`sources` unpacks them and `parsing` recognises each one. `tables` and `platforms` turn them into
batches of rows under standard names, and `assembly` joins those and writes the receipt.
"""

from corrtopic.readers.dates import DATE_ORDERS
from corrtopic.readers.inspection import describe, summary
from corrtopic.readers.reading import KINDS, TableInfo, read, survey
from corrtopic.readers.sources import Upload
from corrtopic.readers.tables.fields import FIELDS, ROLES

__all__ = [
    "DATE_ORDERS",
    "FIELDS",
    "KINDS",
    "ROLES",
    "TableInfo",
    "Upload",
    "describe",
    "read",
    "summary",
    "survey",
]
