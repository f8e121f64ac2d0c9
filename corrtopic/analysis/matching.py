"""Which comments answer which sentence."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from corrtopic.analysis.matching_articles import distinct_comments
from corrtopic.analysis.matching_quotes import quoting
from corrtopic.analysis.matching_signals import Pairs, pairs_of
from corrtopic.analysis.result import ThreadResult, remembered, stored
from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.progress import OnProgress, Progress, silent

WEIGHTS = {"words": 1.0, "focus": 0.76, "neighbours": 0.62, "topics": 0.87, "length": 0.19}
"""As printed by benchmarks/matching.py."""
QUOTE_BONUS = 100
"""Far more than the blend can reach, so that quotes come first."""

PLAUSIBLE_SCORE = 0.35
PLAUSIBLE_MARGIN = 1.2
"""How far an answer may score below the same comment's best sentence."""
PLAUSIBLE_RARITY = 0.55
PLAUSIBLE_COSINE = 0.12
COSINE_FOR_ONE_WORD = 0.3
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


def default_scores(pairs: Pairs) -> Floats:
    return blend(pairs) + QUOTE_BONUS * quoting(pairs)


METHODS: dict[str, Callable[[Pairs], Floats]] = {
    "default": default_scores,
    "paper": Pairs.paper_scores,
    "keywords": Pairs.keyword_scores,
}


def _is_quote(scores: Floats) -> Bools:
    return scores > QUOTE_BONUS / 2


def plausible(pairs: Pairs, scores: Floats) -> Bools:
    """A quote, or a high default score that rests on more than a chance word in common."""
    quotes = _is_quote(scores)
    blends = scores - QUOTE_BONUS * quotes
    is_high = blends >= np.maximum(PLAUSIBLE_SCORE, pairs.best(blends) - PLAUSIBLE_MARGIN)
    least_cosine = np.where(pairs.shared_words() > 1, PLAUSIBLE_COSINE, COSINE_FOR_ONE_WORD)
    has_words = (pairs.shared_rarity() >= PLAUSIBLE_RARITY) & (pairs.cosine >= least_cosine)
    return np.asarray(quotes | (is_high & has_words))


def _pair_table(
    result: ThreadResult, everything: bool, progress: OnProgress = silent
) -> pd.DataFrame:
    corpus = result.corpus
    comments = corpus.thread_comments if everything else distinct_comments(result)
    parts = [pd.DataFrame(columns=list(_MATCH_TYPES)).astype(_MATCH_TYPES)]
    done = 0
    for pairs in pairs_of(result, np.arange(len(corpus.articles)), comments):
        progress(Progress("Matching comments to sentences", done, len(corpus.comments)))
        done += len(pairs.comments)
        scores = default_scores(pairs)
        kept = slice(None) if everything else plausible(pairs, scores)
        columns = (
            pairs.sentence_rows,
            pairs.comment_rows,
            scores,
            pairs.paper_scores(),
            _is_quote(scores),
        )
        part = {name: column[kept] for name, column in zip(_MATCH_TYPES, columns, strict=True)}
        parts.append(pd.DataFrame(part).astype(_MATCH_TYPES))
    table = pd.concat(parts, ignore_index=True)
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


def store_matches(result: ThreadResult, progress: OnProgress) -> None:
    """Work out `matches` now, reporting on the way."""
    result.tables[matches.__name__] = _pair_table(result, False, progress)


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
