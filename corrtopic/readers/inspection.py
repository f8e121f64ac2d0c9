"""What `corrtopic inspect` reports."""

from typing import Any

from corrtopic.corpus.tables import Corpus, Threads

DOCUMENTS = ["article", "comment", "headline"]
POSITIONS_SHOWN = 5


def summary(corpus: Corpus) -> dict[str, Any]:
    """The counts and the receipt, as plain values for JSON."""
    receipt = corpus.receipt
    counts = receipt.skipped.groupby(["what", "reason"]).size()
    skipped = [
        {"what": what, "reason": reason, "count": int(count)}
        for (what, reason), count in counts.items()
    ]
    labels = [
        f"Skipped {row['count']:,} of the {row['what']}s: {row['reason']}."
        for row in skipped
        if row["what"] not in DOCUMENTS
    ]
    return {
        "kind": "threads" if isinstance(corpus, Threads) else "headlines",
        "language": corpus.preparation.language,
        **_sizes(corpus),
        "skipped": [row for row in skipped if row["what"] in DOCUMENTS],
        "notes": [*receipt.notes, *labels],
        "files": receipt.files.to_dict("records"),
        "skipped_rows": receipt.skipped.to_dict("records"),
    }


def describe(corpus: Corpus) -> str:
    """The same for people, with the first few positions and ids of each kind of skipped row."""
    receipt = corpus.receipt
    sizes = (_counted(count, name[:-1]) for name, count in _sizes(corpus).items() if count)
    lines = [f"{' and '.join(sizes)}, language {corpus.preparation.language}"]
    groups = receipt.skipped.groupby(["file", "what"]).indices
    for file in receipt.files.to_dict("records"):
        lines.append(
            f"\n{file['file']} ({file['format']}): {_counted(file['rows'], file['what'])}, "
            f"{file['kept']:,} kept, {file['skipped']:,} skipped"
        )
        skipped = receipt.skipped.iloc[groups.get((file["file"], file["what"]), [])]
        for reason, rows in skipped.groupby("reason", sort=False):
            first = rows.head(POSITIONS_SHOWN)
            places = [
                f"{position} (id {id})" if id else str(position)
                for position, id in zip(first["position"], first["id"], strict=True)
            ]
            more = ", ..." if len(rows) > len(first) else ""
            lines.append(f"  {len(rows):,} {reason}: at {', '.join(places)}{more}")
    if receipt.notes:
        lines += ["\nNotes", *(f"  {note}" for note in receipt.notes)]
    # Ids and names come from the files, and must not steer the terminal.
    return "".join(c for c in "\n".join(lines) if c.isprintable() or c == "\n")


def _sizes(corpus: Corpus) -> dict[str, int]:
    if isinstance(corpus, Threads):
        return {"articles": len(corpus.articles), "comments": len(corpus.comments), "headlines": 0}
    return {"articles": 0, "comments": 0, "headlines": len(corpus.headlines)}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
