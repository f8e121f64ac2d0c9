"""What a corpus holds, for checking that its files were read correctly."""

import numpy as np
import pandas as pd

from corrtopic.corpus import Corpus, Headlines, Threads


def row_counts(corpus: Corpus) -> dict[str, int]:
    """The number of each kind of row, by its singular name."""
    if isinstance(corpus, Headlines):
        return {"headline": len(corpus.headlines)}
    return {"article": len(corpus.articles), "comment": len(corpus.comments)}


def date_range(corpus: Corpus) -> tuple[pd.Timestamp, pd.Timestamp] | None:
    tables = row_tables(corpus).values()
    dates = pd.concat([table["published"] for table in tables]).dropna()
    return (dates.min(), dates.max()) if len(dates) else None


def row_tables(corpus: Corpus) -> dict[str, pd.DataFrame]:
    """The rows as they were read, by their plural name."""
    if isinstance(corpus, Headlines):
        return {"headlines": corpus.headlines}
    return {"articles": corpus.articles, "comments": corpus.comments.drop(columns="copy_of")}


def preview(table: pd.DataFrame, n_rows: int, length: int) -> pd.DataFrame:
    """The first rows, with long texts cut and without the columns that are blank there."""
    head = table.head(n_rows)
    texts = head.select_dtypes("str")
    head = head.assign(**{name: values.str.slice(0, length) for name, values in texts.items()})
    return head.loc[:, (head.notna() & (head.astype("str") != "")).any()]


def skipped_by_reason(corpus: Corpus) -> pd.DataFrame:
    """What, reason and count of the skipped rows, commonest first."""
    counts: pd.DataFrame = corpus.receipt.skipped.value_counts(["what", "reason"]).reset_index()
    return counts


def first_thread(corpus: Threads, n_comments: int) -> tuple[int, pd.DataFrame]:
    """The row of the first article that has comments, and its first comments."""
    thread = int(np.argmax(corpus.thread_comments.lengths > 0))
    return thread, corpus.comments.iloc[corpus.thread_comments[thread][:n_comments]]


def articles_lacking_text(corpus: Threads) -> pd.DataFrame:
    """The article_id, title, url and comments of those with no text, most discussed first."""
    articles = corpus.articles[["article_id", "url"]].assign(
        title=corpus.titles, comments=corpus.thread_comments.lengths
    )
    return articles[corpus.lacks_text].sort_values("comments", ascending=False, kind="stable")
