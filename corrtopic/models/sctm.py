"""The specific correspondence topic model of Das, Bansal and Bhattacharyya (WSDM 2014)."""

from pathlib import Path
from typing import Any

import numpy as np

from corrtopic.arrays import Ints
from corrtopic.corpus import Documents, Threads
from corrtopic.models.estimator import checked_count
from corrtopic.models.parallel import Workers
from corrtopic.models.sctm_chain import run_chain
from corrtopic.models.sctm_state import MOST_VECTORS, Story, Text, lay_out
from corrtopic.models.thread_chain import Averages
from corrtopic.models.thread_models import ThreadModel
from corrtopic.models.thread_state import Priors, Structure, ThreadText, make_priors
from corrtopic.models.thread_training import Fit, OnRound, Plan

SHARE_SMOOTHING = 0.1
"""Added to a comment's counts when its shares are reported. The sampler does not use it."""


class SCTM(ThreadModel):
    """Each comment selects sentences and takes its topics from them, or from a background topic.

    The background topic is one of the `n_topics`: the one whose `alpha_article_` is 0. With a
    single topic there is none. `log_likelihoods_` is log p(w | z). See docs/compare.md for the
    ways in which this differs from the published model.

    Parameters
    ----------
    n_vectors
        The topic vectors of an article, among which each of its sentences chooses.
    alpha
        The Dirichlet from which a topic vector is drawn. It is not learnt.

    The other parameters, and the attributes, are those of `ThreadModel`.
    """

    structure = Structure(thread_words=False, follows_article=True, own_mixture=False)

    def __init__(
        self,
        n_topics: int | None = None,
        *,
        n_sweeps: int = 400,
        n_vectors: int = 5,
        alpha: float = 0.01,
        beta: float = 0.01,
        min_count: int = 2,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_topics, n_sweeps=n_sweeps, alpha=alpha, beta=beta, learn_priors=False,
            min_count=min_count, n_jobs=n_jobs, random_state=random_state,
        )  # fmt: skip
        self.n_vectors = n_vectors

    def _sample(
        self,
        corpus: Threads,
        ids: Ints,
        text: ThreadText,
        plan: Plan,
        on: Workers,
        report: OnRound,
        checkpoint: Path | None,
    ) -> Fit:
        if plan.n_topics == 1:
            return super()._sample(corpus, ids, text, plan, on, report, checkpoint)
        story = self._story(plan.n_topics, background=plan.n_topics - 1, learns_words=True)
        beta = np.full((1, plan.n_topics), plan.beta)
        in_articles = np.arange(plan.n_topics) != story.background
        article_prior = in_articles * story.alpha * story.n_vectors
        smoothing = np.full(plan.n_topics, SHARE_SMOOTHING)
        priors = make_priors(beta, beta[0] * plan.n_words, article_prior, smoothing)
        passages = _passages(corpus, ids, text)
        return Fit(priors, *run_chain(story, text, passages, priors, plan, on, report, checkpoint))

    def _sample_new(
        self,
        corpus: Threads,
        ids: Ints,
        text: ThreadText,
        priors: Priors,
        plan: Plan,
        on: Workers,
        report: OnRound,
    ) -> Averages:
        if plan.n_topics == 1:
            return super()._sample_new(corpus, ids, text, priors, plan, on, report)
        story = self._story(plan.n_topics, int(self.alpha_article_.argmin()), learns_words=False)
        return run_chain(story, text, _passages(corpus, ids, text), priors, plan, on, report)[0]

    def _story(self, n_topics: int, background: int, learns_words: bool) -> Story:
        n_vectors = checked_count(self.n_vectors, "topic vectors", MOST_VECTORS)
        return Story(n_topics, background, n_vectors, float(self.alpha), learns_words)


def _passages(corpus: Threads, ids: Ints, text: ThreadText) -> Text:
    """The text with its articles cut into sentences. A title counts as one."""
    n_threads = len(corpus.articles)
    lengths = Documents.stack(corpus.title_tokens, corpus.sentence_tokens).renumber(ids).lengths
    threads = np.concatenate([np.arange(n_threads), corpus.thread_of_sentence])
    return lay_out(text, Documents(lengths, np.arange(len(lengths) + 1)).joined(threads, n_threads))
