"""Files to a corpus, from start to finish."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa

from corrtopic.corpus.build import build_headlines, build_threads
from corrtopic.corpus.tables import Corpus, Headlines, Receipt, Threads
from corrtopic.errors import InputError
from corrtopic.progress import OnProgress, Progress, progress_within, silent
from corrtopic.readers.assembly.headlines import assemble_headlines
from corrtopic.readers.assembly.receipt import listed
from corrtopic.readers.assembly.threads import assemble_threads
from corrtopic.readers.batch import Batch, kept, stack
from corrtopic.readers.dates import DATE_ORDERS, DateOrder
from corrtopic.readers.parsing import FORMATS, Contents, named_faults, parse_files
from corrtopic.readers.sources import Source, Upload, open_sources
from corrtopic.readers.tables.convert import to_batches
from corrtopic.readers.tables.fields import Choices
from corrtopic.readers.tables.lookalikes import Context
from corrtopic.readers.tables.names import is_personal
from corrtopic.readers.tables.plans import Plan, plan_tables

KINDS = ("threads", "headlines")
READING_SHARE = 0.3
"""Of the whole call's time. The rest prepares the text."""
PREVIEW_ROWS = 5


@dataclass(frozen=True, eq=False)
class TableInfo:
    """How one table would be read."""

    name: str
    format: str
    rows: int
    role: str | None
    """None if it is in doubt."""
    columns: list[str]
    assigned: dict[str, str]
    """The column for each of the role's fields that has one."""
    problem: str | None
    preview: pd.DataFrame
    """The first rows, without columns about people."""


def read(
    *sources: Source,
    pretokenized: bool = False,
    language: str | None = None,
    extra_stop_words: Iterable[str] = (),
    kind: str | None = None,
    columns: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    article_texts: Mapping[str, str] | None = None,
    existing: Corpus | None = None,
    progress: OnProgress = silent,
) -> Corpus:
    """Read files, folders, archives or uploads, in any order, as one corpus.

    Parameters
    ----------
    pretokenized : Split on white space and do nothing else.
    language : A code such as "es". Detected by default.
    extra_stop_words : Words to leave out, besides the language's own.
    kind : "threads" or "headlines". By default, threads if there are comments.
    columns : A column for each field that is not recognised, as in ``{"text": "Opinion"}``.
        ``"comments:text"`` or ``"june.csv:text"`` narrows it to a role or a table.
    roles : A role for each table that is in doubt, as in ``{"june.csv": "comments"}``.
    date_order : "day-first" or "month-first", for a column of dates that could be either.
    article_texts : Pasted text, by article id.
    existing : A corpus that the files add to. The result holds the new rows and a copy of each
        existing article that they touch, with the ids and text preparation of `existing`.

    Raises
    ------
    InputError
        With one message that names the file and the cause.
    """
    if date_order not in (None, *DATE_ORDERS):
        raise InputError(f"The date order must be {' or '.join(DATE_ORDERS)}.")
    kind, choices = _kind(kind, existing), Choices(columns or {}, roles or {})
    contents = _contents(sources, progress_within(progress, 0, READING_SHARE))
    if contents.errors:
        raise contents.errors[0]
    choices.check(contents.tables)
    batches = _batches(contents, _plans(contents, choices, kind, existing), date_order)
    if not batches:
        names = [s.name if isinstance(s, Upload) else str(s) for s in sources]
        raise InputError(f"There is nothing to read in {listed(names) or 'no files'}. {FORMATS}")
    if existing is not None:
        earlier = existing.preparation
        language, pretokenized = earlier.language, earlier.pretokenized
        extra_stop_words = earlier.extra_stop_words
    options: dict[str, Any] = {
        "language": language,
        "pretokenized": pretokenized,
        "extra_stop_words": tuple(extra_stop_words),
        "progress": progress_within(progress, READING_SHARE, 1),
    }
    is_news = all(batch.what == "headline" or batch.news for batch in batches)
    if kind == "headlines" or (kind is None and is_news):
        run = existing if isinstance(existing, Headlines) else None
        table, receipt = assemble_headlines(batches, run)
        return build_headlines(table, receipt=_noting(receipt, contents), **options)
    threads = existing if isinstance(existing, Threads) else None
    tables = assemble_threads(batches, threads, article_texts or {})
    del batches
    corpus = build_threads(
        tables.articles,
        tables.comments,
        tables.sentences,
        tables.links,
        receipt=_noting(tables.receipt, contents),
        **options,
    )
    del tables
    pa.default_memory_pool().release_unused()  # Or Arrow would hold it through training.
    return corpus


def survey(
    *sources: Source,
    kind: str | None = None,
    columns: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
    existing: Corpus | None = None,
) -> list[TableInfo]:
    """How `read` would take each table. It works where `read` stops, so that it can be put right.

    Platform exports have no columns to choose, and files that cannot be opened have none to show.
    """
    try:
        contents, kind = _contents(sources, silent), _kind(kind, existing)
    except InputError:
        return []
    plans = _plans(contents, Choices(columns or {}, roles or {}), kind, existing)
    return [_info(plan) for plan in plans]


def _info(plan: Plan) -> TableInfo:
    table = plan.table
    columns = list(table.cells.columns)
    shown = [name for name in columns if name in plan.assigned.values() or not is_personal(name)]
    role, problem = ("ignore", None) if plan.stray else (plan.role, plan.problem)
    preview = table.cells[shown].head(PREVIEW_ROWS)
    return TableInfo(
        table.name, table.format, len(table.cells), role, columns, plan.assigned, problem, preview
    )


def _kind(kind: str | None, existing: Corpus | None) -> str | None:
    if kind not in (None, *KINDS):
        raise InputError(f"The kind of corpus must be {' or '.join(KINDS)}.")
    if existing is None:
        return kind
    return "threads" if isinstance(existing, Threads) else "headlines"


def _contents(sources: Sequence[Source], progress: OnProgress) -> Contents:
    progress(Progress("Reading files", 0, 1))
    files, passed_over = open_sources(sources)
    contents = parse_files(files, progress)
    contents.passed_over += passed_over
    return contents


def _plans(
    contents: Contents, choices: Choices, kind: str | None, existing: Corpus | None
) -> list[Plan]:
    articles = kept(stack(contents.batches, "article"))[["id", "text"]]
    if isinstance(existing, Threads):
        known = existing.articles.rename(columns={"article_id": "id"})
        articles = pd.concat([articles, known[["id", "text"]]])
    has_comments = any(batch.what == "comment" for batch in contents.batches)
    return plan_tables(contents.tables, choices, Context(articles, has_comments, kind))


def _batches(contents: Contents, plans: list[Plan], date_order: DateOrder | None) -> list[Batch]:
    batches = list(contents.batches)
    has_data = bool(batches) or not all(plan.stray for plan in plans)
    for plan in plans:
        if plan.role == "ignore" or (plan.stray and has_data):
            contents.passed_over.append(plan.table.name)
        elif plan.problem:
            raise InputError(plan.problem)
        else:
            with named_faults(plan.table.name):
                batches += to_batches(plan, date_order)
    contents.tables.clear()
    return batches


def _noting(receipt: Receipt, contents: Contents) -> Receipt:
    notes = [*receipt.notes, *contents.notes]
    if contents.passed_over:
        notes.append(f"Not read, as no part of the corpus: {listed(sorted(contents.passed_over))}.")
    return replace(receipt, notes=tuple(notes))
