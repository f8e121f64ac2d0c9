"""How each table is to be read. Columns decide, then whether article ids repeat, then names."""

from collections.abc import Sequence
from dataclasses import dataclass

from corrtopic.readers.tables import names as n
from corrtopic.readers.tables.delimited import PLAIN_TEXT
from corrtopic.readers.tables.fields import (
    FIELDS,
    ROLES,
    Choices,
    article_column,
    assign,
    find_column,
    share_with,
)
from corrtopic.readers.tables.lookalikes import Context, settle_lookalikes
from corrtopic.readers.tables.roles import (
    MANY_TEXTS_AN_ID,
    by_columns,
    by_name,
    needs_comments,
    texts_an_id,
)
from corrtopic.readers.tables.table import Table

REQUIRED: dict[str, list[tuple[str, ...]]] = {
    "articles": [("text", "title", "url", "summary")],
    "comments": [("text",), ("article_id", "article_url", "article_title", "article_text")],
    "headlines": [("headline", "fulltext")],
    "sentences": [("text",), ("article_id",)],
    "links": [("sentence_index",), ("comment_id",)],
    "ignore": [],
}


@dataclass(frozen=True, eq=False)
class Plan:
    """How a table is to be read."""

    table: Table
    role: str | None
    assigned: dict[str, str]
    problem: str | None = None
    stray: bool = False
    """Nothing in it is recognised, and it may just have lain beside the corpus."""


def plan_tables(tables: Sequence[Table], choices: Choices, context: Context) -> list[Plan]:
    roles = {
        table: choices.role(table) or _chosen_by_column(table, tables, choices) for table in tables
    }
    for table in tables:
        roles[table] = roles[table] or by_columns(table, choices)
    settle_lookalikes(roles, choices, context)
    has_comments = context.has_comments or "comments" in roles.values()
    has_articles = len(context.articles) > 0 or "articles" in roles.values()
    is_threads = context.kind == "threads" or (context.kind is None and has_comments)
    only_lines = all(table.format == PLAIN_TEXT for table in tables) and not has_articles
    plans = []
    for table, role in roles.items():
        chosen = choices.role(table) is not None
        is_out_of_place = is_threads or (table.found and not only_lines)
        if table.format == PLAIN_TEXT and not chosen and is_out_of_place:
            problem = f"{table.name} is plain text, which can only be read as headlines."
            plans.append(Plan(table, None, {}, problem, table.found))
            continue
        if role in ("articles", "headlines"):
            if is_threads:
                role = "articles"
            elif context.kind == "headlines" or not (chosen or needs_comments(table, choices)):
                role = "headlines"
        plans.append(_plan(table, role, choices))
    return plans


def _plan(table: Table, role: str | None, choices: Choices) -> Plan:
    columns = ", ".join(name[:30] for name in table.cells.columns[:12])
    advice = f"Its columns are: {columns}. Choose which is which (--column FIELD=COLUMN)."
    if role == "doubt":
        problem = (
            f"{table.name} could hold articles or comments. Choose which "
            "(--role FILE=ROLE), or put the word in the file's name."
        )
        return Plan(table, None, {}, problem)
    if role is None:
        stray = table.found and by_name(table) is None
        problem = f"{table.name} has no column that is known to hold text or headlines. {advice}"
        return Plan(table, None, {}, problem, stray)
    assigned = assign(table, role, choices)
    for options in REQUIRED[role]:
        if not assigned.keys() & options:
            missing = f"{FIELDS[role][options[0]].lower()} ({options[0]})"
            problem = f"{table.name} holds {role} but has no column for the {missing}. {advice}"
            return Plan(table, role, assigned, problem)
    if (
        role == "comments"
        and not choices.column(table, role, "text")
        and _is_article_text(table, assigned)
    ):
        problem = (
            f"{table.name}: the column “{assigned['text']}” is the same on all of an article's "
            f"rows, so it does not seem to hold the comments. {advice}"
        )
        return Plan(table, role, assigned, problem)
    return Plan(table, role, assigned)


def _is_article_text(table: Table, comment: dict[str, str]) -> bool:
    """In a flat table whose comments have an unknown name, `text` is the article."""
    others = (c for c in table.cells if c not in comment.values() and not n.is_personal(c))
    leader = str(article_column(comment))
    return (
        any(share_with(table.cells[column], r"\w \w+ \w") > 0.5 for column in others)
        and table.cells[leader].nunique() * MANY_TEXTS_AN_ID <= len(table.cells)
        and texts_an_id(table, leader, comment["text"]) == 1
    )


def _chosen_by_column(table: Table, tables: Sequence[Table], choices: Choices) -> str | None:
    """ "comments:text=Opinion" also says that the only table with that column is the comments."""
    for scoped, column in choices.columns.items():
        scope = scoped.rpartition(":")[0]
        if column and scope in ROLES and [t for t in tables if find_column(t, column)] == [table]:
            return scope
    return None
