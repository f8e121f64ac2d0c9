"""Tables with the standard column names to a corpus."""

from collections.abc import Iterable

import pandas as pd

from corrtopic.corpus.columns import (
    ARTICLE_COLUMNS,
    COMMENT_COLUMNS,
    HEADLINE_COLUMNS,
    LINK_COLUMNS,
    SENTENCE_COLUMNS,
    standard_table,
    with_ids,
)
from corrtopic.corpus.indexing import index_headlines, index_threads
from corrtopic.corpus.languages import (
    detect_languages,
    language_code,
    language_of_script,
    likely_stop_words,
)
from corrtopic.corpus.tables import Headlines, Preparation, Receipt, Threads
from corrtopic.progress import OnProgress, silent


def build_threads(
    articles: pd.DataFrame,
    comments: pd.DataFrame | None = None,
    sentences: pd.DataFrame | None = None,
    links: pd.DataFrame | None = None,
    *,
    language: str | None = None,
    pretokenized: bool = False,
    extra_stop_words: Iterable[str] = (),
    receipt: Receipt | None = None,
    progress: OnProgress = silent,
) -> Threads:
    """Prepare articles and their comments. Optional columns may be absent.

    Ids must be unique or blank, and every comment's article must be there. `sentences` replaces
    the splitter for the articles that it names. `language` is detected unless given.
    """
    articles = _identified(standard_table(articles, ARTICLE_COLUMNS))
    comments = _identified(standard_table(comments, COMMENT_COLUMNS))
    texts = [articles["title"], articles["text"], comments["text"]]
    return index_threads(
        articles,
        comments,
        standard_table(sentences, SENTENCE_COLUMNS),
        standard_table(links, LINK_COLUMNS),
        _preparation(texts, language, pretokenized, extra_stop_words),
        receipt or Receipt(),
        progress,
    )


def build_headlines(
    headlines: pd.DataFrame,
    *,
    language: str | None = None,
    pretokenized: bool = False,
    extra_stop_words: Iterable[str] = (),
    receipt: Receipt | None = None,
    progress: OnProgress = silent,
) -> Headlines:
    """Prepare headlines. Columns other than the standard ones are carried along."""
    table = _identified(standard_table(headlines, HEADLINE_COLUMNS))
    others = headlines.drop(columns=list(HEADLINE_COLUMNS), errors="ignore")
    preparation = _preparation([table["headline"]], language, pretokenized, extra_stop_words)
    return index_headlines(
        table.join(others.reset_index(drop=True)), preparation, receipt or Receipt(), progress
    )


def _identified(table: pd.DataFrame) -> pd.DataFrame:
    """Fill the blanks in the table's first column, which holds its ids."""
    return table.assign(**{table.columns[0]: with_ids(table.iloc[:, 0])})


def _preparation(
    texts: list[pd.Series], language: str | None, pretokenized: bool, extra: Iterable[str]
) -> Preparation:
    if language:
        main, *others = [language_code(language)]
    else:
        main, *others = [language_of_script(*texts)] if pretokenized else detect_languages(*texts)
    guessed = [] if pretokenized else likely_stop_words(main, *texts)
    return Preparation(main, pretokenized, tuple(dict.fromkeys([*extra, *guessed])), tuple(others))
