"""The optional tables of sentences, and of links between sentences and comments."""

import pandas as pd

from corrtopic.readers.assembly.comments import follow
from corrtopic.readers.batch import kept, skip
from corrtopic.readers.cells import pair, positions, translate

NO_ARTICLE = "its article is missing"


def settle_sentences(
    sentences: pd.DataFrame, links: pd.DataFrame, article_ids: pd.Series
) -> tuple[pd.DataFrame, list[str]]:
    """Sentences numbered from 0 within each article. The numbers in `links` are made to follow."""
    if len(links):
        links["sentence_index"] = _numbers(links)
    if sentences.empty:
        return sentences, []
    if (sentences["sentence_index"] == "").all():
        sentences["sentence_index"] = sentences.groupby("article_id").cumcount().astype("str")
    sentences["sentence_index"] = _numbers(sentences)
    skip(sentences, positions(sentences["article_id"], article_ids) < 0, NO_ARTICLE)
    skip(sentences, sentences.duplicated(["article_id", "sentence_index"]), "repeated number")
    live = kept(sentences).sort_values("sentence_index", kind="stable")
    renumbered = live.groupby("article_id", sort=False).cumcount()
    found = positions(_keys(links), _keys(live))
    is_given = positions(links["article_id"], live["article_id"]) >= 0
    skip(links, is_given & (found < 0), "its sentence is missing")
    if len(live):
        links["sentence_index"] = links["sentence_index"].mask(found >= 0, renumbered.values[found])
    changed = (renumbered != live["sentence_index"]).any()
    notes = ["Sentences were renumbered to run from 0 within each article."] if changed else []
    return live.assign(sentence_index=renumbered), notes


def settle_links(links: pd.DataFrame, comments: pd.DataFrame, run: pd.DataFrame) -> pd.DataFrame:
    if links.empty:
        return links
    found = follow(links["article_id"], links["comment_id"], comments, run)
    skip(links, found == "", "its comment is missing")
    skip(links, links.duplicated(["article_id", "sentence_index", "comment_id"]), "repeated link")
    return kept(links.assign(comment_id=found))


def fill_link_articles(links: pd.DataFrame, comments: pd.DataFrame) -> None:
    """A link need not name its article if only one comment has its id."""
    blank = links["article_id"] == ""
    if blank.any():
        unique = comments.drop_duplicates("id", keep=False)
        found = translate(
            links["comment_id"], unique["id"], unique["article_id"], links["article_id"]
        )
        links["article_id"] = links["article_id"].mask(blank, found)


def _numbers(rows: pd.DataFrame) -> pd.Series:
    is_number = rows["sentence_index"].str.fullmatch(r"[0-9]{1,9}(?:\.0)?")
    skip(rows, ~is_number, "no sentence number")
    digits = rows["sentence_index"].where(is_number, "-1").str.removesuffix(".0")
    return digits.astype("int64[pyarrow]").astype("int64")


def _keys(rows: pd.DataFrame) -> pd.Series:
    return pair(rows["article_id"], rows["sentence_index"].astype("int64[pyarrow]").astype("str"))
