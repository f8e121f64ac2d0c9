"""Burstiness in the text itself: the burstiest words, and comments beside synthetic twins."""

import numpy as np
import pandas as pd
from scipy import special

from corrtopic.analysis.burstiness import Echoes
from corrtopic.analysis.result import ThreadResult, stored
from corrtopic.arrays import Ints

BURSTIEST_WORDS = 100
WORDS_A_THREAD = 2
FEWEST_COMMENTS = 2
TWINS = 30
TWIN_LENGTHS = (12, 40)


@stored
def burstiest_words(result: ThreadResult) -> pd.DataFrame:
    """The article words that most comments take up beyond chance, each in its best thread.

    Comments are counted, not occurrences, so one reader repeating a word cannot put it here.
    Chance is the word's rate in the other threads' comments.
    """
    corpus, echoes = result.corpus, Echoes(result.corpus)
    used = echoes.comments.counts(len(corpus.vocabulary))
    used.data[:] = 1
    users = corpus.thread_comments.counts(len(corpus.comments)) @ used
    pairs = (users * echoes.article_words).tocoo()
    sizes = users.sum(axis=1, dtype=np.float64)[pairs.row]
    elsewhere = users.sum(axis=0, dtype=np.float64)[pairs.col] - pairs.data
    others = used.nnz - sizes
    # Where the rest of the corpus is small, the word's own thread has to stand in for it.
    rate = np.maximum((elsewhere + 1) / (others + sizes), elsewhere / np.maximum(others, 1))
    table = pd.DataFrame(
        {
            "thread": pairs.row,
            "row": pairs.col,
            "comments": pairs.data.astype(np.int64),
            "expected": sizes * rate,
        }
    )
    table = table[(table["comments"] >= FEWEST_COMMENTS) & (table["comments"] > table["expected"])]
    surprise = special.kl_div(table["comments"], table["expected"])
    table = table.iloc[np.argsort(-surprise.to_numpy(), kind="stable")].drop_duplicates("row")
    table = table.groupby("thread").head(WORDS_A_THREAD).head(BURSTIEST_WORDS)
    threads, words = table["thread"].to_numpy(), table["row"].to_numpy()
    firsts = [_first_user(echoes, *pair) for pair in zip(threads, words, strict=True)]
    return pd.DataFrame(
        {
            "word": corpus.vocabulary["word"].array[words],
            "comments": table["comments"].array,
            "expected": table["expected"].array,
            "thread_comments": corpus.thread_comments.lengths[threads],
            "title": corpus.titles.array[threads],
            "article_id": corpus.articles["article_id"].array[threads],
            "comment_id": corpus.comments["comment_id"].array[np.array(firsts, dtype=np.int64)],
        }
    )


def _first_user(echoes: Echoes, thread: int, word: int) -> int:
    rows = echoes.corpus.thread_comments[thread]
    tokens = echoes.comments.take(rows)
    return int(rows[tokens.document_of_token[np.argmax(tokens.words == word)]])


@stored
def synthetic_twins(result: ThreadResult) -> pd.DataFrame:
    """Comments picked at random, by `row`, and for each the `word` ids of a unigram draw."""
    echoes, random = Echoes(result.corpus), np.random.default_rng(0)
    lengths = echoes.comments.lengths
    readable = (TWIN_LENGTHS[0] <= lengths) & (lengths <= TWIN_LENGTHS[1])
    chosen = random.permutation(np.flatnonzero(readable if readable.any() else lengths))[:TWINS]
    rows = np.repeat(chosen, lengths[chosen])
    tokens = echoes.comments.words
    return pd.DataFrame({"row": rows, "word": random.choice(tokens, len(rows))})


def twins(result: ThreadResult) -> list[tuple[int, Ints]]:
    """Each chosen comment's row, and its twin's words."""
    groups = synthetic_twins(result).groupby("row", sort=False)["word"]
    return [(int(row), words.to_numpy()) for row, words in groups]
