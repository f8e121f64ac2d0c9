"""What one table's columns and name say about its role."""

import re
from pathlib import PurePosixPath

from corrtopic.readers.tables import names as n
from corrtopic.readers.tables.fields import (
    Choices,
    article_column,
    assign,
    follows,
)
from corrtopic.readers.tables.table import Table

ROLE_IN_NAME = {
    "sentences": "sentence",
    "comments": "comment(?!ed|ary)|kommentar|comentario|replies|responses",
    "headlines": "headline|titles",
    "articles": "article|artikel|art[ií]culo|post|stories|submission",
}

MANY_TEXTS_AN_ID = 1.5


def by_columns(table: Table, choices: Choices) -> str | None:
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
        return "sentences" if by_name(table) == "sentences" else "lookalike"
    if "text" in comment and "title" not in article and by_name(table) == "comments":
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
    named = by_name(table)
    if n.key(comment["text"]) in n.COMMENT_TEXT:
        # Beside a list of titles, "Comment" is more likely somebody's remarks.
        filled = (table.cells[comment["text"]] != "").mean() >= 0.5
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
        return named == "comments" or texts_an_id(table, leader, comment["text"]) > 1
    return named is None and texts_an_id(table, leader, comment["text"]) >= MANY_TEXTS_AN_ID


def needs_comments(table: Table, choices: Choices) -> bool:
    """Whether a table that came without comments is articles, rather than a list of headlines."""
    article = assign(table, "articles", choices)
    keys = set(map(n.key, table.cells))
    if "text" not in article or keys & {*n.HEADLINE, "label"} or by_name(table) == "headlines":
        return False
    if choices.column(table, "headlines", "headline"):
        return False
    return n.key(article.get("article_id", "")) in n.ARTICLE_ID or (
        "title" not in article and by_name(table) == "articles"
    )


def texts_an_id(table: Table, ids: str, texts: str) -> float:
    """How many different texts share an id, on average. A row given twice counts once."""
    rows = table.cells[[ids, texts]].head(100_000)
    rows = rows[(rows != "").all(axis=1)].drop_duplicates()
    return len(rows) / max(int(rows[ids].nunique()), 1)


def by_name(table: Table) -> str | None:
    name = PurePosixPath(table.name).name.casefold()
    # "Post comments" are comments, but "articles with comments" could be either.
    name = re.sub(r"(?:article|post)[-_ ]?(?=comment|sentence|title|headline)", "", name)
    roles = [role for role, word in ROLE_IN_NAME.items() if re.search(word, name)]
    return roles[0] if len(roles) == 1 else None
