"""A Markov chain over threads, advanced a round at a time.

A round's outcome depends only on its arguments. That is why workers are interchangeable, why a
dead worker costs nothing but time, and why saving those arguments is enough to resume.
"""

from operator import getitem
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents
from corrtopic.models.checkpoint import State
from corrtopic.models.draw import random_bits
from corrtopic.models.parallel import Handle, Workers, results
from corrtopic.models.thread_sampler import sweep_shard
from corrtopic.models.thread_state import (
    TOPIC,
    Priors,
    Shard,
    Structure,
    ThreadText,
    make_scratch,
    make_shard,
)
from corrtopic.models.thread_statistics import Statistics, shard_statistics

# Shards depend on the corpus alone, never on the number of workers.
SMALL_SHARD_TOKENS = 20_000
LARGE_SHARD_TOKENS = 500_000
USUAL_SHARDS = 16


class Averages(NamedTuple):
    """Counts averaged over the kept samples."""

    document_topic: Floats
    thread_words: Documents
    word_topic: sparse.csr_array
    guides: Floats | None = None
    """Documents × topics: in SCTM, what each comment has in place of its article's z̄."""


def run_round(
    shard: Shard,
    topics: Ints,
    priors: Priors,
    structure: Structure,
    n_topics: int,
    n_sweeps: int,
    seed: tuple[int, ...],
) -> tuple[Ints, Statistics]:
    """Sweep a shard, and return its new assignments and their statistics."""
    topics = topics.astype(TOPIC)
    counts, weights = make_scratch(shard, n_topics)
    bits = random_bits(seed, n_sweeps, len(topics))
    sweep_shard(shard, structure, priors, counts, weights, topics, bits)
    statistics = shard_statistics(shard, structure, priors, counts, weights, topics)
    return topics.astype(np.min_scalar_type(n_topics - 1)), statistics


def _random_topics(shard: Shard, n_topics: int, seed: tuple[int, ...]) -> Ints:
    return np.random.default_rng(seed).integers(n_topics, size=len(shard.count_rows), dtype=TOPIC)


def average(text: ThreadText, n_topics: int, *samples: Ints) -> Averages:
    """The mean counts of some samples of every token's topic."""
    n_tokens, n_samples = len(text.documents.words), len(samples)
    topics = np.stack(samples, axis=1, dtype=np.int32).ravel()
    weights = np.full(len(topics), 1 / n_samples, dtype=np.float32)
    by_document = (weights, topics, text.documents.offsets.astype(np.int32) * n_samples)
    by_token = (weights, topics, np.arange(n_tokens + 1, dtype=np.int32) * n_samples)
    thread_words, places = text.distinct_words()
    ones, tokens = np.ones(n_tokens, np.float32), np.arange(n_tokens, dtype=np.int32)
    word_tokens = sparse.csr_array(
        (ones, (places.astype(np.int32), tokens)), shape=(len(thread_words.words), n_tokens)
    )
    return Averages(
        sparse.csr_array(by_document, shape=(len(text.documents), n_topics)).toarray(),
        thread_words,
        word_tokens @ sparse.csr_array(by_token, shape=(n_tokens, n_topics)),
    )


def split_threads(text: ThreadText) -> list[ThreadText]:
    """Cut into runs of consecutive threads with about the same number of tokens."""
    ends = np.cumsum(text.thread_lengths)
    n_shards = 2 ** int(np.log2(np.clip(ends[-1] // SMALL_SHARD_TOKENS, 1, USUAL_SHARDS)))
    n_shards = max(n_shards, ends[-1] // LARGE_SHARD_TOKENS)
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, n_shards) / n_shards)
    parts = np.split(np.arange(len(ends)), cuts)
    return [text.take(threads) for threads in parts if len(threads)]


class Chain:
    """Shards and their assignments, held wherever the workers are."""

    def __init__(
        self,
        text: ThreadText,
        thread_words: bool,
        n_topics: int,
        seed: tuple[int, ...],
        on: Workers,
    ) -> None:
        # Threads that share their word counts cannot be sampled side by side exactly.
        self._texts = [on.place(part) for part in (split_threads(text) if thread_words else [text])]
        self._shards = [on.submit(make_shard, part, thread_words) for part in self._texts]
        self._topics = [
            on.submit(_random_topics, shard, n_topics, (*seed, number, 0))
            for number, shard in enumerate(self._shards)
        ]
        self._kept: list[list[Handle]] = []
        self._n_topics, self._seed, self._on = n_topics, seed, on
        self._n_rounds = 0

    def advance(self, priors: Priors, structure: Structure, n_sweeps: int) -> list[Statistics]:
        """Run one round on every shard."""
        self._n_rounds += 1
        on, placed = self._on, self._on.place(priors)
        settings = (structure, self._n_topics, n_sweeps)
        rounds = [
            on.submit(run_round, shard, topics, placed, *settings, (*self._seed, n, self._n_rounds))
            for n, (shard, topics) in enumerate(zip(self._shards, self._topics, strict=True))
        ]
        self._topics = [on.submit(getitem, outcome, 0) for outcome in rounds]
        return results([on.submit(getitem, outcome, 1) for outcome in rounds])

    def keep(self) -> None:
        """Count the current assignments in the averages."""
        self._kept.append(self._topics)

    def assignments(self) -> Ints:
        """The current topic of every token."""
        return np.concatenate(results(self._topics))

    def finish(self) -> Averages:
        """Average the kept samples. The chain lets go of them, and cannot be advanced again."""
        self._shards.clear()
        handles = [
            self._on.submit(average, text, self._n_topics, *samples)
            for text, *samples in zip(self._texts, *self._kept, strict=True)
        ]
        self._kept.clear()
        self._texts.clear()
        parts = results(handles)
        return Averages(
            np.concatenate([part.document_topic for part in parts]),
            Documents.stack(*(part.thread_words for part in parts)),
            sparse.vstack([part.word_topic for part in parts], format="csr"),
        )

    def state(self) -> State:
        """For each shard, its kept samples and then its current assignments."""
        histories = zip(*self._kept, self._topics, strict=True)
        shards = {f"shard_{n}": np.stack(results(history)) for n, history in enumerate(histories)}
        return {**shards, "n_rounds": np.array(self._n_rounds)}

    def restore(self, state: State) -> None:
        histories = [state[f"shard_{n}"] for n in range(len(self._shards))]
        placed = [[self._on.place(topics) for topics in history] for history in histories]
        *self._kept, self._topics = map(list, zip(*placed, strict=True))
        self._n_rounds = int(state["n_rounds"])
