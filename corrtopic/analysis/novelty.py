"""Whether threads added after training fit the topics as well as the original ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtrc

from corrtopic.analysis.result import ThreadResult, stored
from corrtopic.analysis.topics import as_shares
from corrtopic.arrays import Floats

SAMPLED_THREADS = 400
FEWEST_WORDS = 10
FEWEST_ORIGINAL_THREADS = 20
KNOWN_FROM_THREADS = 3
"""A word counts as known when this many other original threads use it."""
UNKNOWN_WORD = 1e-6
"""The probability that stands in for a word which the topics do not predict."""
POOR_QUANTILE = 0.1
ALARMING_SHARE = 0.3
SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class AddedFit:
    judged: int
    poor: pd.DataFrame
    """The judged threads that fit worse than nine in ten original ones, worst first."""

    @property
    def is_poor(self) -> bool:
        """Whether far more of them fit badly than chance would explain."""
        chance = bdtrc(len(self.poor) - 1, self.judged, POOR_QUANTILE)
        return len(self.poor) >= ALARMING_SHARE * self.judged and bool(chance < SIGNIFICANCE)


def n_added_threads(result: ThreadResult) -> int:
    return len(result.corpus.articles) - int(result.model.n_fitted_threads_)


def added_fit(result: ThreadResult) -> AddedFit | None:
    """None if nothing was added, or there is too little text to judge."""
    fits = thread_fits(result)
    original, added = fits[~fits["added"]], fits[fits["added"]]
    if added.empty or len(original) < FEWEST_ORIGINAL_THREADS:
        return None
    poor = added[added["fit"] < original["fit"].quantile(POOR_QUANTILE)]
    return AddedFit(len(added), poor.sort_values("fit"))


@stored
def thread_fits(result: ThreadResult) -> pd.DataFrame:
    """article_id, title, added and fit for a sample of original and of added threads.

    Fit is the mean log probability of a thread's words under its own mix of topics. The
    topics' words are recounted without the thread, or every original one would look familiar.
    """
    corpus, model = result.corpus, result.model
    n_original = model.n_fitted_threads_
    threads = np.zeros(0, dtype=int)
    fits = []
    if n_added_threads(result):
        random = np.random.default_rng(0)
        groups = np.split(np.arange(len(corpus.articles)), [n_original])
        threads = np.concatenate([random.permutation(rows)[:SAMPLED_THREADS] for rows in groups])
        word_topics = _threads_per_word_and_topic(result)
        totals = word_topics.sum(axis=0)
        fits = [_fit(result, thread, word_topics, totals) for thread in threads]
    table = pd.DataFrame(
        {
            "article_id": corpus.article_index[threads],
            "title": corpus.titles.iloc[threads].to_numpy(),
            "added": threads >= n_original,
            "fit": np.array(fits, dtype=float),
        }
    )
    return table.dropna().reset_index(drop=True)


def _threads_per_word_and_topic(result: ThreadResult) -> Floats:
    """Words × topics. Each original thread splits one vote for each of its words."""
    posterior = result.model.posterior_
    n_entries = posterior.thread_words.offsets[result.model.n_fitted_threads_]
    counts = posterior.word_topic_counts[:n_entries]
    places = (posterior.thread_words.words[:n_entries], np.arange(n_entries))
    votes = 1 / np.maximum(counts.sum(axis=1), 1e-9)
    shape = (len(result.model.vocabulary_), n_entries)
    return np.asarray((sparse.csr_array((votes, places), shape=shape) @ counts).toarray())


def _fit(result: ThreadResult, thread: int, word_topics: Floats, totals: Floats) -> float:
    corpus, posterior = result.corpus, result.model.posterior_
    comments = corpus.modelled_comment_tokens.take(corpus.thread_comments[thread])
    length = len(corpus.article_tokens[thread]) + len(comments.words)
    if length < FEWEST_WORDS:
        return np.nan
    words = posterior.thread_words[thread]
    counts, votes = posterior.thread_counts(thread, words), word_topics[words]
    if thread < result.model.n_fitted_threads_:
        own = as_shares(counts)
        votes, totals = np.maximum(votes - own, 0), totals - own.sum(axis=0)
    # Only known words count, since rare ones were kept or pruned by the original threads alone.
    is_known = votes.sum(axis=1) > KNOWN_FROM_THREADS - 0.5
    probabilities = votes[is_known] / np.maximum(totals, 1) @ as_shares(counts.sum(axis=0))
    gains = counts[is_known].sum(axis=1) @ np.log1p(probabilities / UNKNOWN_WORD)
    return float(np.log(UNKNOWN_WORD) + gains / length)
