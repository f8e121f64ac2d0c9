"""Tables of only an id and a text, which could be articles, comments or sentences."""

from dataclasses import dataclass

import pandas as pd

from corrtopic.readers.cells import translate
from corrtopic.readers.tables.fields import (
    Choices,
    assign,
)
from corrtopic.readers.tables.roles import by_name, needs_comments, texts_an_id
from corrtopic.readers.tables.table import Table


@dataclass(frozen=True, eq=False)
class Context:
    """What is known besides the tables: from platform exports, or an existing run."""

    articles: pd.DataFrame
    """id and text."""
    has_comments: bool
    kind: str | None


def settle_lookalikes(roles: dict[Table, str | None], choices: Choices, context: Context) -> None:
    """Replace each "lookalike" in `roles` by what repeats, names and the other tables show."""
    lookalikes = [table for table, role in roles.items() if role == "lookalike"]
    repeating = []
    for table in lookalikes:
        comment = assign(table, "comments", choices)
        if (
            "article_id" in comment
            and texts_an_id(table, comment["article_id"], comment["text"]) > 1
        ):
            repeating.append(table)
            roles[table] = "comments"
        elif named := by_name(table):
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
    named = [table for table in repeating if by_name(table) in ("articles", "headlines")]
    unnamed = [table for table in repeating if by_name(table) is None]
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
    is_headlines = context.kind == "headlines" or not needs_comments(table, choices)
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
