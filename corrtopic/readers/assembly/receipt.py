"""The account of what became of every row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from corrtopic.corpus.tables import SKIPPED_COLUMNS, Receipt
from corrtopic.readers.batch import Batch

NAMES_SHOWN = 8
LONGEST_ID = 120


def make_receipt(
    batches: Sequence[Batch], tables: Mapping[str, pd.DataFrame], notes: Iterable[str]
) -> Receipt:
    """`tables` has the stacked rows of each kind, with the reasons for skipping filled in."""
    kept: Counter[int] = Counter()
    skipped: Counter[int] = Counter()
    left_out = []
    for what, rows in ((what, rows) for what, rows in tables.items() if len(rows)):
        is_kept = (rows["skip"] == "").to_numpy()
        kept.update(rows["batch"].to_numpy()[is_kept].tolist())
        names = ["batch", "position", "id" if "id" in rows else "article_id", "skip"]
        columns = (rows[name].array[~is_kept].tolist() for name in names)
        for number, position, id, reason in zip(*columns, strict=True):
            if not batches[number].implied:
                skipped[number] += 1
                left_out.append((batches[number].file, position, what, _shown(id), reason))
    files = [
        (batch.file, batch.format, batch.what, len(batch.rows), kept[number], skipped[number])
        for number, batch in enumerate(batches)
        if not batch.implied
    ]
    return Receipt(
        pd.DataFrame(files, columns=["file", "format", "what", "rows", "kept", "skipped"]),
        pd.DataFrame(left_out, columns=SKIPPED_COLUMNS),
        _notes(batches, notes),
    )


def _shown(id: str) -> str:
    """In a row that slipped sideways the id's cell holds text, which a receipt must not show."""
    return "" if len(id) > LONGEST_ID or len(id.split()) > 2 else id


def _notes(batches: Sequence[Batch], notes: Iterable[str]) -> tuple[str, ...]:
    """A thousand pages of one export must not bury the other notes under their own."""
    by_kind: dict[str, list[str]] = defaultdict(list)
    for batch in batches:
        for note in batch.notes:
            by_kind[re.sub(r"[\d,]+", "", note.removeprefix(batch.file))].append(note)
    shown = []
    for alike in by_kind.values():
        if len(alike) > NAMES_SHOWN:
            alike = [f"{alike[0]} The like holds for {len(alike) - 1:,} other files."]
        shown += alike
    return tuple(dict.fromkeys([*shown, *notes]))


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
