"""What each table is: judged by its columns, then by whether article ids repeat, then by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import pandas as pd

from corrtopic.readers.cells import translate
from corrtopic.readers.tables import names as n
from corrtopic.readers.tables.delimited import PLAIN_TEXT
from corrtopic.readers.tables.fields import (
    FIELDS,
    ROLES,
    Choices,
    article_column,
    assign,
    find_column,
    follows,
)
from corrtopic.readers.tables.table import Table

ROLE_IN_NAME = {
    "sentences": "sentence",
    "comments": "comment(?!ed|ary)|kommentar|comentario|replies|responses",
    "headlines": "headline|titles",
    "articles": "article|artikel|art[ií]culo|post|stories|submission",
}
REQUIRED: dict[str, list[tuple[str, ...]]] = {
    "articles": [("text", "title", "url", "summary")],
    "comments": [("text",), ("article_id", "article_url", "article_title", "article_text")],
    "headlines": [("headline",)],
    "sentences": [("text",), ("article_id",)],
    "links": [("sentence_index",), ("comment_id",)],
    "ignore": [],
}
MANY_TEXTS_AN_ID = 1.5


@dataclass(frozen=True, eq=False)
class Plan:
    """How a table is to be read."""

    table: Table
    role: str | None
    assigned: dict[str, str]
    problem: str | None = None
    stray: bool = False
    """Nothing in it is recognised, and it may just have lain beside the corpus."""


@dataclass(frozen=True, eq=False)
class Context:
    """What is known besides the tables: from platform exports, or an existing run."""

    articles: pd.DataFrame
    """id and text."""
    has_comments: bool
    kind: str | None


def plan_tables(tables: Sequence[Table], choices: Choices, context: Context) -> list[Plan]:
    roles = {
        table: choices.role(table) or _chosen_by_column(table, tables, choices) for table in tables
    }
    for table in tables:
        roles[table] = roles[table] or _by_columns(table, choices)
    _settle_lookalikes(roles, choices, context)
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
            elif context.kind == "headlines" or not (chosen or _needs_comments(table, choices)):
                role = "headlines"
        plans.append(_plan(table, role, choices))
    return plans


def _plan(table: Table, role: str | None, choices: Choices) -> Plan:
    columns = ", ".join(name[:30] for name in table.cells.columns[:12])
    advice = f"Its columns are: {columns}. Assign them in the app or with --column FIELD=COLUMN."
    if role == "doubt":
        problem = (
            f"{table.name} could hold articles or comments. Say which, in the app or with "
            f"--role {table.name}=articles, or put the word in the file's name."
        )
        return Plan(table, None, {}, problem)
    if role is None:
        stray = table.found and _by_name(table) is None
        problem = f"{table.name} has no column that is known to hold text or headlines. {advice}"
        return Plan(table, None, {}, problem, stray)
    assigned = assign(table, role, choices)
    for options in REQUIRED[role]:
        if not assigned.keys() & options:
            missing = f"{FIELDS[role][options[0]].lower()} ({options[0]})"
            problem = f"{table.name} holds {role} but has no column for the {missing}. {advice}"
            return Plan(table, role, assigned, problem)
    return Plan(table, role, assigned)


def _chosen_by_column(table: Table, tables: Sequence[Table], choices: Choices) -> str | None:
    """ "comments:text=Opinion" also says that the only table with that column is the comments."""
    for scoped, column in choices.columns.items():
        scope = scoped.rpartition(":")[0]
        if column and scope in ROLES and [t for t in tables if find_column(t, column)] == [table]:
            return scope
    return None


def _by_columns(table: Table, choices: Choices) -> str | None:
    """The role, or "lookalike" for ids and texts that could be articles or comments."""
    link = assign(table, "links", choices)
    if "sentence_index" in link:
        return "links" if "comment_id" in link else "sentences"
    comment, article = assign(table, "comments", choices), assign(table, "articles", choices)
    keys = set(map(n.key, table.cells))
    if keys & {*n.SENTENCE} and "article_id" in comment and "text" not in comment:
        return "sentences"
    if "text" in comment and _is_comments(table, comment, article):
        return "comments"
    if "text" in comment and "article_id" in article and not article.keys() & {"title", "fold"}:
        return "sentences" if _by_name(table) == "sentences" else "lookalike"
    if "text" in comment and "title" not in article and _by_name(table) == "comments":
        return "comments"
    if article.keys() & {"title", "text", "summary"} or article.keys() >= {"article_id", "url"}:
        return "articles"
    return "headlines" if "headline" in assign(table, "headlines", choices) else None


def _is_comments(table: Table, comment: dict[str, str], article: dict[str, str]) -> bool:
    title, leader = article.get("title"), article_column(comment)
    if n.key(comment.get("comment_id", "")) not in ("", *n.ID):
        return True
    if not title and comment.keys() & {"parent_id", "is_spam"}:
        return True
    named = _by_name(table)
    if n.key(comment["text"]) in n.COMMENT_TEXT:
        # Beside a list of titles, "Comment" is more likely somebody's remarks.
        filled = (table.cells[comment["text"]] != "").mean() > 0.5
        about_articles = comment.keys() & {"article_id", "article_text"} or (
            leader is not None and table.cells[leader].nunique() <= 0.75 * len(table.cells)
        )
        if not title and "text" not in article:
            return True
        if named == "comments" or (filled and about_articles and named is None):
            return True
    if leader is None or not (title or "article_id" not in comment or "article_text" in comment):
        return False
    if (
        title
        and title != leader
        and n.key(title) in n.HEADLINE
        and not follows(table, title, leader)
    ):
        return False
    if "article_text" in comment or named == "comments":
        return named == "comments" or _texts_an_id(table, leader, comment["text"]) > 1
    return named is None and _texts_an_id(table, leader, comment["text"]) >= MANY_TEXTS_AN_ID


def _settle_lookalikes(roles: dict[Table, str | None], choices: Choices, context: Context) -> None:
    """Tables with only an id and a text are told apart by repeats, names, and each other."""
    lookalikes = [table for table, role in roles.items() if role == "lookalike"]
    repeating = []
    for table in lookalikes:
        comment = assign(table, "comments", choices)
        if (
            "article_id" in comment
            and _texts_an_id(table, comment["article_id"], comment["text"]) > 1
        ):
            repeating.append(table)
            roles[table] = "comments"
        elif named := _by_name(table):
            roles[table] = named
    open_tables = [table for table in lookalikes if roles[table] == "lookalike"]
    if not (len(context.articles) or open_tables or {"articles", "headlines"} & {*roles.values()}):
        # Either the names are the wrong way round, or the articles have a repeated id.
        if repeating:
            for table in lookalikes:
                if table not in repeating:
                    roles[table] = "articles"
        if "articles" not in roles.values():
            _find_articles_among(repeating, roles)
    for table in open_tables:
        roles[table] = _by_elimination(table, roles, choices, context)
    known = _known_articles(roles, choices, context) if repeating else context.articles
    for table in repeating:
        if roles[table] == "comments" and _share_within(table, known, choices) > 0.8:
            roles[table] = "sentences"


def _find_articles_among(repeating: list[Table], roles: dict[Table, str | None]) -> None:
    named = [table for table in repeating if _by_name(table) in ("articles", "headlines")]
    unnamed = [table for table in repeating if _by_name(table) is None]
    if named:
        roles.update(dict.fromkeys(named, "articles"))
    elif unnamed and list(roles.values()).count("comments") > 1:
        roles[unnamed[0]] = "doubt"


def _by_elimination(
    table: Table, roles: dict[Table, str | None], choices: Choices, context: Context
) -> str:
    known = _known_articles(roles, choices, context)
    rivals = [other for other, role in roles.items() if role in ("lookalike", "doubt")]
    if context.has_comments or "comments" in roles.values():
        texts = _article_texts(table, known, choices)
        is_new = (texts != "").mean() < 0.5 or _share_within(table, known, choices) > 0.8
        return "articles" if is_new else "doubt"
    if len(known):
        is_about_them = (_article_texts(table, known, choices) != "").mean() >= 0.5
        is_new_text = _share_within(table, known, choices) <= 0.8
        return "comments" if is_about_them and is_new_text else "articles"
    is_headlines = context.kind == "headlines" or not _needs_comments(table, choices)
    return "articles" if len(rivals) == 1 or is_headlines else "doubt"


def _known_articles(
    roles: dict[Table, str | None], choices: Choices, context: Context
) -> pd.DataFrame:
    parts = [context.articles]
    for table in (table for table, role in roles.items() if role == "articles"):
        assigned = assign(table, "articles", choices)
        text = assigned.get("text") or assigned.get("title")
        if text and "article_id" in assigned:
            parts.append(
                table.cells[[assigned["article_id"], text]].set_axis(["id", "text"], axis=1)
            )
    return pd.concat(parts, ignore_index=True)


def _article_texts(table: Table, known: pd.DataFrame, choices: Choices) -> pd.Series:
    """For the table's first rows, the text of the known article with the same id, or ""."""
    ids = table.cells[assign(table, "articles", choices)["article_id"]].head(200).str.strip()
    return translate(ids, known["id"].str.strip(), known["text"], ids.str.slice(0, 0))


def _share_within(table: Table, known: pd.DataFrame, choices: Choices) -> float:
    """The share of the table's texts that are parts of their own article."""
    articles = _article_texts(table, known, choices)
    texts = table.cells[assign(table, "comments", choices)["text"]].head(len(articles))
    within = [t.strip() in a for t, a in zip(texts, articles, strict=True) if t.strip()]
    return sum(within) / max(len(within), 1)


def _needs_comments(table: Table, choices: Choices) -> bool:
    """Whether a table that came without comments is articles, rather than a list of headlines."""
    article = assign(table, "articles", choices)
    keys = set(map(n.key, table.cells))
    if "text" not in article or keys & {*n.HEADLINE, "label"} or _by_name(table) == "headlines":
        return False
    if choices.column(table, "headlines", "headline"):
        return False
    return n.key(article.get("article_id", "")) in n.ARTICLE_ID or (
        "title" not in article and _by_name(table) == "articles"
    )


def _texts_an_id(table: Table, ids: str, texts: str) -> float:
    """How many different texts share an id, on average. A row given twice counts once."""
    rows = table.cells[[ids, texts]].head(100_000)
    rows = rows[(rows != "").all(axis=1)].drop_duplicates()
    return len(rows) / max(int(rows[ids].nunique()), 1)


def _by_name(table: Table) -> str | None:
    name = PurePosixPath(table.name).name.casefold()
    return next((role for role, word in ROLE_IN_NAME.items() if re.search(word, name)), None)
