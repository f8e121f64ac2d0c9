"""Whether an article's words come back in its comments more than by chance (Figure 2)."""

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse, special

from corrtopic.analysis.keywords import with_values
from corrtopic.analysis.result import ThreadResult, stored
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents, Threads

DRAWS = 10
SIGNIFICANCE = 0.01
FEWEST_THREADS = 6
"""With fewer, even a unanimous test cannot reach `SIGNIFICANCE`."""


@dataclass(frozen=True, eq=False)
class Echoes:
    """Counts of each (thread, distinct article word) pair in the thread's comments."""

    corpus: Threads

    @cached_property
    def comments(self) -> Documents:
        """The comments' words. A campaign counts once, and so does a text repeated in a thread."""
        tokens = self.corpus.modelled_comment_tokens
        if self.corpus.preparation.pretokenized:
            return tokens
        # Comparing every text would copy them all, so only likely repeats are compared.
        starts = tokens.offsets[:-1]
        signs = {
            "thread": self.corpus.thread_of_comment,
            "length": tokens.lengths,
            "word_sum": np.add.reduceat(
                np.append(tokens.words, np.int32(0)), starts, dtype=np.int32
            ),
        }
        likely = pd.DataFrame(signs)[tokens.lengths > 0].loc[
            lambda rows: rows.duplicated(keep=False)
        ]
        repeats = likely.assign(text=self.corpus.comments["text"].iloc[likely.index]).duplicated()
        is_first = np.ones(len(tokens), dtype=bool)
        is_first[likely.index[repeats]] = False
        return tokens.keep(np.repeat(is_first, tokens.lengths))

    @cached_property
    def article_words(self) -> sparse.csr_array:
        """Threads × words, 1 for each pair."""
        return self.corpus.article_tokens.counts(len(self.corpus.vocabulary)).sign()

    @cached_property
    def thread_counts(self) -> sparse.csr_array:
        """Threads × words: how often the comments use each word."""
        threads = self.comments.joined(self.corpus.thread_of_comment, len(self.corpus.articles))
        counts = threads.counts(len(self.corpus.vocabulary))
        return with_values(counts, counts.data.astype(np.int64))

    @cached_property
    def lengths(self) -> Ints:
        return np.asarray(self.thread_counts.sum(axis=1))

    @cached_property
    def unigram(self) -> Floats:
        return np.asarray(self.thread_counts.sum(axis=0) / max(self.lengths.sum(), 1))

    @cached_property
    def genuine(self) -> sparse.csr_array:
        """`thread_counts` of the pairs alone."""
        return (self.thread_counts * self.article_words).astype(np.int64)

    def synthetic(self, random: np.random.Generator) -> Ints:
        """Draws × pairs: the counts in comments of the same lengths, drawn from the unigram.

        A thread's counts are one multinomial draw, so the comments need not be written out.
        """
        pairs = self.article_words
        counts = np.zeros((DRAWS, pairs.nnz), dtype=np.int32)
        for thread in np.flatnonzero(self.lengths):
            first, end = pairs.indptr[thread : thread + 2]
            # The last outcome stands for every other word, and takes what probability is left.
            chances = np.append(self.unigram[pairs.indices[first:end]], 0)
            counts[:, first:end] = random.multinomial(self.lengths[thread], chances, DRAWS)[:, :-1]
        return counts

    def votes(self) -> Floats:
        """How much more of each commented thread is in its article's words than is usual.

        No thread weighs more than one of median length, either in the vote or in what is usual.
        """
        takes_part = (self.lengths > 0) & (np.diff(self.article_words.indptr) > 0)
        if not takes_part.any():
            return np.zeros(0)
        weights = takes_part / np.maximum(self.lengths, np.median(self.lengths[takes_part]))
        usual = weights @ self.thread_counts / (weights @ self.lengths)
        excess = self.genuine.sum(axis=1) - self.lengths * (self.article_words @ usual)
        # Rounding keeps an excess of exactly nothing from voting with its floating-point error.
        return np.asarray((weights * excess.round(6))[takes_part])


@dataclass(frozen=True)
class BurstinessTest:
    """The null: a comment's words owe nothing to which article it is under."""

    pairs: int
    threads: int
    """Those with words in both article and comments. Each has one vote."""
    echoing_threads: int
    p_value: float
    """One-sided, from the sum of the votes over the root of their summed squares."""

    @classmethod
    def of(cls, echoes: Echoes) -> "BurstinessTest":
        votes = echoes.votes()
        spread = np.linalg.norm(votes)
        p_value = float(special.ndtr(-votes.sum() / spread)) if spread else 1.0
        return cls(echoes.article_words.nnz, len(votes), int((votes > 0).sum()), p_value)

    @property
    def can_tell(self) -> bool:
        return self.threads >= FEWEST_THREADS

    @property
    def is_bursty(self) -> bool:
        return self.p_value < SIGNIFICANCE


@stored
def burstiness_votes(result: ThreadResult) -> pd.DataFrame:
    return pd.DataFrame([asdict(BurstinessTest.of(Echoes(result.corpus)))])


def burstiness_test(result: ThreadResult) -> BurstinessTest:
    return BurstinessTest(**burstiness_votes(result).to_dict("records")[0])


@stored
def burstiness_table(result: ThreadResult) -> pd.DataFrame:
    """The probability that an article's word occurs exactly n times in its comments."""
    echoes = Echoes(result.corpus)
    n_pairs = echoes.article_words.nnz
    draws = echoes.synthetic(np.random.default_rng(0))
    size = max(echoes.genuine.data.max(initial=0), draws.max(initial=0)) + 1
    genuine = np.bincount(echoes.genuine.data, minlength=size)
    genuine[0] += n_pairs - echoes.genuine.nnz
    synthetic = np.array([np.bincount(draw, minlength=size) for draw in draws]) / max(n_pairs, 1)
    return pd.DataFrame(
        {
            "n": np.arange(size),
            "genuine": genuine / max(n_pairs, 1),
            "synthetic_mean": synthetic.mean(axis=0),
            "synthetic_sd": synthetic.std(axis=0, ddof=1),
        }
    )


def at_least(table: pd.DataFrame, n: int) -> tuple[float, float]:
    """The genuine and the synthetic probability of n occurrences or more."""
    genuine, synthetic = table.loc[table["n"] >= n, ["genuine", "synthetic_mean"]].sum()
    return genuine, synthetic
