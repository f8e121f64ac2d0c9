"""Lesson 2: CCTM's sampler on one tiny thread, replayed a word at a time."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents
from corrtopic.corpus.documents import offsets_of
from corrtopic.models.draw import random_bits
from corrtopic.models.thread_factors import Factors, token_factors
from corrtopic.models.thread_models import CCTM
from corrtopic.models.thread_sampler import sweep_shard
from corrtopic.models.thread_state import TOPIC, ThreadText, make_priors, make_scratch, make_shard

TEXTS = (
    "The [bus] to [Oakfield] [school] will stop, and [pupils] lose their [route].",
    "No [bus] from [Oakfield]? And the [fare] went up!",
    "A [teacher] could walk the [pupils] to [school].",
    "Cheap [tickets] for the [match]: see every [goal]!",
)
"""The article, then its comments. The sampler sees only the words in brackets."""
KEY_WORD = re.compile(r"\[(\w+)\]")
TOPIC_WORDS = {
    "Transport": ("bus", "route", "fare", "tickets"),
    "Schools": ("school", "pupils", "teacher"),
    "Football": ("match", "goal", "tickets"),
}
USUAL_BETA, UNUSUAL_BETA = 2.0, 0.2
ALPHA_ARTICLE, ALPHA_COMMENT = 0.5, 0.1
N_SWEEPS = 30

WORDS = [word for text in TEXTS for word in KEY_WORD.findall(text)]
_WORD_IDS, _VOCABULARY = pd.factorize(np.array(WORDS))
DOCUMENTS = Documents(_WORD_IDS, offsets_of([len(KEY_WORD.findall(text)) for text in TEXTS]))
ORDER = np.roll(np.arange(len(WORDS)), -len(DOCUMENTS[0]))
"""The tokens as a sweep visits them: the comments', then the article's."""
LAST_STEP = N_SWEEPS * len(WORDS)


class Step(NamedTuple):
    """The thread after some draws, and the word last drawn; before any, the word to come."""

    number: int
    topics: Ints
    token: int
    factors: Factors
    old_topic: int

    @property
    def document(self) -> int:
        return int(DOCUMENTS.document_of_token[self.token])

    @property
    def new_topic(self) -> int | None:
        return int(self.topics[self.token]) if self.number else None


def lesson_priors() -> tuple[Floats, Floats, Floats]:
    """β as words × topics, α^A and α^C."""
    is_usual = np.array([np.isin(_VOCABULARY, words) for words in TOPIC_WORDS.values()]).T
    ones = np.ones(len(TOPIC_WORDS))
    return np.where(is_usual, USUAL_BETA, UNUSUAL_BETA), ALPHA_ARTICLE * ones, ALPHA_COMMENT * ones


def end_of_sweep(step: int) -> int:
    """The next step at which a sweep is complete."""
    return min((step // len(WORDS) + 1) * len(WORDS), LAST_STEP)


class Replay:
    """Every sweep is made by the kernel that trains real runs. A step is a part of one."""

    def __init__(self, seed: int) -> None:
        beta, *alphas = lesson_priors()
        self._priors = make_priors(beta, beta.sum(axis=0), *alphas)
        self._shard = make_shard(ThreadText(DOCUMENTS, np.array([0, len(TEXTS)])), True)
        self.bits = random_bits((seed,), N_SWEEPS, len(WORDS))
        start = np.random.default_rng(seed).integers(len(TOPIC_WORDS), size=len(WORDS), dtype=TOPIC)
        self.states: list[Ints] = [start]
        for bits in self.bits:
            self.states.append(self.swept(self.states[-1], bits))

    def swept(self, topics: Ints, bits: Ints) -> Ints:
        """The topics after one sweep, with these random bits for the tokens."""
        topics, scratch = topics.copy(), make_scratch(self._shard, len(TOPIC_WORDS))
        sweep_shard(self._shard, CCTM.structure, self._priors, *scratch, topics, bits[None])
        return topics

    def step(self, number: int) -> Step:
        previous = max(number - 1, 0)
        before, token = self._after(previous), int(ORDER[previous % len(WORDS)])
        factors = token_factors(
            self._shard, CCTM.structure, self._priors, len(TOPIC_WORDS), before, token
        )
        return Step(number, self._after(number), token, factors, int(before[token]))

    def _after(self, n_draws: int) -> Ints:
        sweep, drawn = divmod(n_draws, len(WORDS))
        topics = self.states[sweep].copy()
        if drawn:
            topics[ORDER[:drawn]] = self.states[sweep + 1][ORDER[:drawn]]
        return topics
