"""Lesson 3: what each of CCTM's two ideas buys, on threads that the model has not seen."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.analysis.held_out import Split, assign_folds, hide_words, hold_out, perplexity
from corrtopic.corpus import Documents, Threads
from corrtopic.models.posterior import ThreadPosterior
from corrtopic.models.thread_models import CCTM, DCMLDA, LDA, CCTMMinus, ThreadModel

N_FOLDS = 4
N_TOPICS = 12
SWEEPS = 100
OBSERVED = 0.5
EXAMPLE_WORDS = 5


class Ideas(NamedTuple):
    article_prior: bool
    thread_words: bool

    def steps(self) -> list["Ideas"]:
        """Every model that has no idea beyond these, from LDA to this one."""
        return [Ideas(*on) for on in product(*(sorted({False, has}) for has in self))]


MODELS = {
    Ideas(False, False): ("lda", LDA),
    Ideas(True, False): ("cctm-minus", CCTMMinus),
    Ideas(False, True): ("dcmlda", DCMLDA),
    Ideas(True, True): ("cctm", CCTM),
}


class Example(NamedTuple):
    """One held-out comment, picked by its length alone."""

    title: str
    text: str
    chances: pd.Series
    """The model's probability for each hidden word."""


class Attempt(NamedTuple):
    model: str
    perplexity: float
    example: Example


def attempt(corpus: Threads, ideas: Ideas, fold: int) -> Attempt:
    """Learn from the other folds, then predict the hidden half of this fold's comments."""
    learning, testing = hold_out(corpus, assign_folds(corpus, N_FOLDS, 0) == fold)
    name, estimator = MODELS[ideas]
    model = estimator(N_TOPICS, n_sweeps=SWEEPS, n_jobs=1).fit(learning)
    seen, hidden = hide_comment_words(testing)
    posterior = model.infer(seen)
    return Attempt(name, perplexity(model, posterior, hidden), _example(model, posterior, hidden))


def hide_comment_words(corpus: Threads) -> Split:
    """Articles are shown whole, and comments in part."""
    seen, hidden = hide_words(corpus, OBSERVED, 0)
    return Split(
        replace(corpus, comment_tokens=seen.comment_tokens),
        replace(
            hidden,
            title_tokens=_emptied(hidden.title_tokens),
            sentence_tokens=_emptied(hidden.sentence_tokens),
        ),
    )


def _emptied(documents: Documents) -> Documents:
    return documents.keep(np.zeros(len(documents.words), bool))


def _example(model: ThreadModel, posterior: ThreadPosterior, hidden: Threads) -> Example:
    known = hidden.modelled_comment_tokens.renumber(model.word_ids(hidden))
    comment = int(np.argmin(np.abs(known.lengths - EXAMPLE_WORDS)))
    thread, words = hidden.thread_of_comment[comment], pd.unique(known[comment])
    topic_words = model.thread_topic_words(thread, words, posterior)
    spellings = model.vocabulary_["word"].to_numpy()[words]
    chances = pd.Series(posterior.comment_shares[comment] @ topic_words, spellings)
    return Example(hidden.titles[thread], hidden.comments["text"].iloc[comment], chances)
