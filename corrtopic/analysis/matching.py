"""Which comments answer which sentence."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corrtopic.analysis.keywords import keywords
from corrtopic.analysis.matching_quotes import Quotable
from corrtopic.analysis.matching_signals import Article, Pairs, distinct_comments
from corrtopic.analysis.result import ThreadResult, remembered, stored
from corrtopic.arrays import Bools, Floats, Ints

METHODS = ("default", "paper", "keywords")

WEIGHTS = {"words": 6.1, "focus": 4.9, "neighbours": 3.9, "topics": 4.8, "length": 0.9}
"""As printed by benchmarks/matching.py."""
QUOTE_BONUS = 1000
"""Far more than the blend can reach, so that quotes come first."""

PLAUSIBLE_SCORE = 2.0
PLAUSIBLE_RARITY = 0.6
"""The shared words' summed rarity, in units of the corpus's rarest word."""
PLAUSIBLE_COSINE = 0.12
COSINE_FOR_ONE_WORD = 0.5
FEWEST_TO_CHOOSE = 4
"""The sentences that an article needs before one of them can be said to stand out."""

_MATCH_TYPES = {
    "sentence": np.int32,
    "comment": np.int32,
    "score": np.float64,
    "paper_score": np.float64,
    "quotes": np.bool_,
}


def blend(pairs: Pairs) -> Floats:
    signals = pairs.signals()._asdict()
    return np.asarray(np.sum([WEIGHTS[name] * signals[name] for name in WEIGHTS], 0, np.float64))


class Scored:
    """The default's verdict on a block of pairs. Matrices are comments × sentences."""

    def __init__(self, pairs: Pairs, quotable: Quotable) -> None:
        self.pairs = pairs
        self.blend = blend(pairs)
        self.quotes = quote_matrix(pairs, quotable)
        self.scores = self.blend + QUOTE_BONUS * self.quotes

    def plausible(self) -> Bools:
        """A quote, or a high score that rests on more than a chance word in common."""
        pairs = self.pairs
        rarest = _rarest(pairs.article.result)
        least_cosine = np.where(pairs.shared_words() > 1, PLAUSIBLE_COSINE, COSINE_FOR_ONE_WORD)
        is_supported = (pairs.shared_rarity() >= PLAUSIBLE_RARITY * rarest) & (
            pairs.cosine >= least_cosine
        )
        return np.asarray(self.quotes | (is_supported & (self.blend >= PLAUSIBLE_SCORE)))


@remembered
def _rarest(result: ThreadResult) -> float:
    return float(keywords(result).idf.max(initial=0))


def quotable_sentences(article: Article) -> Quotable:
    return Quotable(article.result.corpus.sentences["text"].array[article.rows].tolist())


def quote_matrix(pairs: Pairs, quotable: Quotable) -> Bools:
    """Whether each comment quotes each sentence."""
    quotes = np.zeros(pairs.cosine.shape, dtype=bool)
    texts = pairs.article.result.corpus.comments["text"].array[pairs.comments].tolist()
    for comment, text in enumerate(texts):
        for quote in quotable.quotes_in(text):
            quotes[comment, quote.sentence] = True
    return quotes


def scored_blocks(result: ThreadResult, thread: int, comments: Ints) -> Iterator[Scored]:
    """Some of a thread's comments, scored against each of its sentences."""
    if len(comments) and len(result.corpus.thread_sentences[thread]):
        article = Article(result, thread)
        quotable = quotable_sentences(article)
        yield from (Scored(pairs, quotable) for pairs in article.blocks(comments))


def method_scores(
    result: ThreadResult, thread: int, comments: Ints, method: str
) -> Iterator[Floats]:
    """Comments × sentences by one of `METHODS`, a block of comments at a time."""
    if method == "default":
        return (block.scores for block in scored_blocks(result, thread, comments))
    score = {"paper": Pairs.paper_scores, "keywords": Pairs.keyword_scores}[method]
    return map(score, Article(result, thread).blocks(comments))


def _pair_table(result: ThreadResult, everything: bool) -> pd.DataFrame:
    corpus = result.corpus
    columns = {name: [np.zeros(0, dtype)] for name, dtype in _MATCH_TYPES.items()}
    for thread in range(len(corpus.articles)):
        rows = corpus.thread_comments[thread] if everything else distinct_comments(result, thread)
        for block in scored_blocks(result, thread, rows):
            is_kept = np.ones_like(block.quotes) if everything else block.plausible()
            if not is_kept.any():
                continue
            kept = comments, sentences = np.nonzero(is_kept)
            columns["sentence"].append(block.pairs.article.rows[sentences].astype(np.int32))
            columns["comment"].append(block.pairs.comments[comments].astype(np.int32))
            columns["score"].append(block.scores[kept])
            columns["paper_score"].append(block.pairs.paper_scores()[kept])
            columns["quotes"].append(block.quotes[kept])
    table = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})
    order = np.lexsort(
        (tie_breaks(table["comment"].to_numpy()), -table["score"], table["sentence"])
    )
    return table.take(order).reset_index(drop=True)


def tie_breaks(comments: Ints) -> Ints:
    """A fixed random number for each comment, since file order is not neutral."""
    return np.asarray(pd.util.hash_array(comments.astype(np.int64)))


@stored
def matches(result: ThreadResult) -> pd.DataFrame:
    """The plausible pairs, by sentence and then best first. `sentence` and `comment` are rows."""
    return _pair_table(result, everything=False)


@remembered
def sentence_responses(result: ThreadResult) -> pd.DataFrame:
    """A row for each sentence: how many `comments` answer it, and how many `quotes` it."""
    table, size = matches(result), len(result.corpus.sentences)
    return pd.DataFrame(
        {
            "comments": np.bincount(table["sentence"], minlength=size),
            "quotes": np.bincount(table["sentence"][table["quotes"]], minlength=size),
        }
    )


def matches_in(result: ThreadResult, thread: int) -> pd.DataFrame:
    """The rows of `matches` that belong to one thread."""
    table = matches(result)
    bounds = result.corpus.thread_sentences.offsets[thread : thread + 2].astype(np.int32)
    first, end = table["sentence"].searchsorted(bounds)
    return table.iloc[first:end]


def thread_matches(result: ThreadResult, thread: int) -> pd.DataFrame:
    """One thread's part of `match_table`."""
    return _with_texts(result, matches_in(result, thread))


def match_table(result: ThreadResult, everything: bool = False) -> pd.DataFrame:
    """article_id, sentence_index, comment_id, score, paper_score and quotes, best first.

    The plausible pairs come with `sentence_text` and `comment_text`; every pair, without.
    """
    if everything:
        return _with_ids(result, _pair_table(result, everything=True))
    return _with_texts(result, matches(result))


@remembered
def leading_sentences(result: ThreadResult) -> Ints:
    """The row of each thread's most answered sentence, starting with the most answered of all.

    Very short articles come last: their sentences collect every comment on the subject.
    """
    corpus, table = result.corpus, matches(result)
    counts = sentence_responses(result)["comments"].to_numpy()
    strength = np.bincount(table["sentence"], table["score"], len(counts))
    rows = np.flatnonzero(counts)
    is_short = corpus.thread_sentences.lengths[corpus.thread_of_sentence[rows]] < FEWEST_TO_CHOOSE
    rows = rows[np.lexsort((-strength[rows], -counts[rows], is_short))]
    return np.asarray(rows[~pd.Series(corpus.thread_of_sentence[rows]).duplicated()])


def most_answered(result: ThreadResult, n: int = 5, answers: int = 2) -> pd.DataFrame:
    """The sentences that drew most comments, at most one from a thread, with their best answers.

    A row for each answer: the columns of `match_table`, the thread's `title`, and how many
    `comments` the sentence drew out of the `thread_comments`.
    """
    corpus, table = result.corpus, matches(result)
    counts = sentence_responses(result)["comments"].to_numpy()
    top = leading_sentences(result)[:n]
    best = table[table["sentence"].isin(top)].groupby("sentence").head(answers)
    best = best.take(np.argsort(pd.Index(top).get_indexer(best["sentence"]), kind="stable"))
    threads = corpus.thread_of_sentence[best["sentence"]]
    return _with_texts(result, best).assign(
        title=corpus.titles.array[threads],
        comments=counts[best["sentence"]],
        thread_comments=corpus.thread_comments.lengths[threads],
    )


def _with_ids(result: ThreadResult, pairs: pd.DataFrame) -> pd.DataFrame:
    sentences, comments = result.corpus.sentences, result.corpus.comments
    rows = pairs["sentence"].to_numpy()
    return pd.DataFrame(
        {
            "article_id": sentences["article_id"].array[rows],
            "sentence_index": sentences["sentence_index"].array[rows],
            "comment_id": comments["comment_id"].array[pairs["comment"].to_numpy()],
            **{name: pairs[name].to_numpy() for name in ("score", "paper_score", "quotes")},
        }
    )


def _with_texts(result: ThreadResult, pairs: pd.DataFrame) -> pd.DataFrame:
    return _with_ids(result, pairs).assign(
        sentence_text=result.corpus.sentences["text"].array[pairs["sentence"].to_numpy()],
        comment_text=result.corpus.comments["text"].array[pairs["comment"].to_numpy()],
    )
