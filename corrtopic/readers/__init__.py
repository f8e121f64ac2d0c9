"""Files to a corpus."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from corrtopic.corpus.tables import Corpus, Threads
from corrtopic.progress import OnProgress, silent


@dataclass(frozen=True)
class Upload:
    """A file held in memory."""

    name: str
    data: bytes


def read(
    *sources: str | Path | Upload,
    pretokenized: bool = False,
    language: str | None = None,
    extra_stop_words: Iterable[str] = (),
    columns: Mapping[str, str] | None = None,
    kind: str | None = None,
    progress: OnProgress = silent,
) -> Corpus:
    """Read tables in the standard layout."""
    from corrtopic.corpus.build import build_headlines, build_threads

    uploads = []
    for source in sources:
        if isinstance(source, Upload):
            uploads.append(source)
        else:
            paths = sorted(Path(source).glob("*.csv")) if Path(source).is_dir() else [Path(source)]
            uploads += [Upload(path.name, path.read_bytes()) for path in paths]
    tables = {}
    for upload in uploads:
        table = pd.read_csv(io.BytesIO(upload.data), dtype=str, keep_default_na=False)
        if "published" in table:
            dates = pd.to_datetime(table["published"], format="ISO8601", utc=True, errors="coerce")
            table["published"] = dates.dt.tz_localize(None)
        if "is_spam" in table:
            flags = {"1": True, "true": True, "0": False, "false": False}
            table["is_spam"] = table["is_spam"].str.lower().map(flags).astype("boolean")
        if "sentence_index" in table:
            table["sentence_index"] = table["sentence_index"].astype(int)
        tables["headlines" if "headline" in table else Path(upload.name).stem] = table
    options: dict[str, Any] = {
        "language": language,
        "pretokenized": pretokenized,
        "extra_stop_words": tuple(extra_stop_words),
        "progress": progress,
    }
    if "headlines" in tables:
        return build_headlines(tables["headlines"], **options)
    return build_threads(
        tables["articles"],
        tables["comments"],
        tables.get("sentences"),
        tables.get("links"),
        **options,
    )


def summary(corpus: Corpus) -> dict[str, Any]:
    """What `inspect` reports."""
    threads = isinstance(corpus, Threads)
    return {
        "kind": "threads" if threads else "headlines",
        "language": corpus.preparation.language,
        "articles": len(corpus.articles) if isinstance(corpus, Threads) else 0,
        "comments": len(corpus.comments) if isinstance(corpus, Threads) else 0,
        "headlines": 0 if isinstance(corpus, Threads) else len(corpus.headlines),
        "skipped": [],
        "notes": list(corpus.receipt.notes),
    }
