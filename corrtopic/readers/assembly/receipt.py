"""The account of what became of every row."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from corrtopic.corpus.tables import SKIPPED_COLUMNS, Receipt
from corrtopic.readers.batch import Batch

NAMES_SHOWN = 4
LONGEST_ID = 120


def make_receipt(
    batches: Sequence[Batch], tables: Mapping[str, pd.DataFrame], notes: Iterable[str]
) -> Receipt:
    """`tables` has the stacked rows of each kind, with the reasons for skipping filled in."""
    names = np.array([batch.file for batch in batches], dtype=object)
    is_counted = np.array([not batch.implied for batch in batches])
    kept, skipped, parts = np.zeros(len(batches), int), np.zeros(len(batches), int), []
    for what, rows in tables.items():
        rows = rows[is_counted[rows["batch"].to_numpy(int)]]
        left_out = rows[rows["skip"] != ""]
        kept += np.bincount(rows["batch"][rows["skip"] == ""], minlength=len(batches))
        skipped += np.bincount(left_out["batch"], minlength=len(batches))
        columns = {"file": names[left_out["batch"].to_numpy(int)], "what": what}
        parts.append(left_out.assign(**columns, id=_ids(left_out), reason=left_out["skip"]))
    files = pd.DataFrame(
        [(batch.file, batch.format, batch.what, len(batch.rows)) for batch in batches],
        columns=["file", "format", "what", "rows"],
    ).assign(kept=kept, skipped=skipped)
    left = pd.concat([part[SKIPPED_COLUMNS] for part in parts], ignore_index=True)
    return Receipt(
        files[is_counted].reset_index(drop=True),
        left.astype("str").astype({"position": "int64"}),
        tuple(dict.fromkeys([*(note for batch in batches for note in batch.notes), *notes])),
    )


def _ids(rows: pd.DataFrame) -> pd.Series:
    ids = rows["id" if "id" in rows else "article_id"]
    # In a row that has slipped sideways the id's cell holds text, which a receipt must not show.
    return ids.mask((ids.str.count(r"\s") > 1) | (ids.str.len() > LONGEST_ID), "")


def names_of(batches: Iterable[Batch]) -> str:
    return listed(batch.file for batch in batches if batch.file)


def listed(names: Iterable[str]) -> str:
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - NAMES_SHOWN:,} more" if len(unique) > NAMES_SHOWN else ""
    return ", ".join(unique[:NAMES_SHOWN]) + more


def reasons_of(rows: pd.DataFrame) -> str:
    return "; ".join(
        f"{reason}: {n:,}" for reason, n in rows["skip"][rows["skip"] != ""].value_counts().items()
    )
