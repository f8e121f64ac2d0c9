"""SCTM's Markov chain, a round at a time. Its topics are global, so it cannot be split."""

from pathlib import Path

import numpy as np
from scipy.special import gammaln

from corrtopic.arrays import Floats, Ints
from corrtopic.models.checkpoint import Checkpoint
from corrtopic.models.draw import aligned_zeros, padded, random_bits
from corrtopic.models.parallel import Workers
from corrtopic.models.sctm_sampler import add_guides, sweep_threads
from corrtopic.models.sctm_state import State, Story, Text, Words, first_state, make_scratch
from corrtopic.models.thread_chain import Averages, average
from corrtopic.models.thread_state import Priors, ThreadText
from corrtopic.models.thread_training import (
    OnRound,
    Plan,
    Round,
    kept_rounds,
    round_lengths,
    word_topic_counts,
)


def count_words(story: Story, text: Text, topics: Ints, priors: Priors) -> Words:
    n_rows = int(text.words.max()) + 1 if story.learns_words else 1
    counts = aligned_zeros((n_rows, padded(story.n_topics)), np.int32)
    if story.learns_words:
        np.add.at(counts.ravel(), text.words * np.int64(counts.shape[1]) + topics, np.int32(1))
    return Words(priors.words, priors.word_totals, counts, counts.sum(axis=0, dtype=np.int32))


def run_round(
    story: Story, text: Text, state: State, priors: Priors, n_sweeps: int, seed: tuple[int, ...]
) -> tuple[State, float]:
    """The state after some sweeps, and log p(w | z) under the topics being learnt."""
    state = State(state.topics.copy(), state.vectors.copy(), state.selected.copy())
    words = count_words(story, text, state.topics, priors)
    counts, weights = make_scratch(text, story)
    ends = np.cumsum([2 * len(text.words), len(state.selected), 2 * len(text.passage_offsets)])
    for sweep in range(n_sweeps):
        tokens, pairs, passages = np.split(random_bits((*seed, sweep), 1, ends[-1])[0], ends[:-1])
        bits = (tokens.reshape(-1, 2), pairs, passages.reshape(-1, 2))
        sweep_threads(story, text, state, words, counts, weights, *bits, seed[-1] + sweep)
    beta, beta_total = float(words.prior[0, 0]), words.prior_totals.astype(np.float64)
    used = words.counts[words.counts > 0]
    gains = np.sum(gammaln(beta + used) - gammaln(beta))
    return state, float(gains - np.sum(gammaln(beta_total + words.totals) - gammaln(beta_total)))


def run_chain(
    story: Story,
    documents: ThreadText,
    text: Text,
    priors: Priors,
    plan: Plan,
    on: Workers,
    report: OnRound,
    checkpoint_folder: Path | None = None,
) -> tuple[Averages, Floats]:
    """The averages over the kept samples, and the log likelihood per token after each round."""
    checkpoint = Checkpoint(checkpoint_folder, (story, plan), *text)
    rounds, n_tokens = round_lengths(plan.n_sweeps), max(len(text.words), 1)
    state = first_state(text, story, np.random.default_rng(plan.seed))
    samples: list[Ints] = []
    guides = np.zeros((len(documents.documents), story.n_topics), dtype=np.float32)
    log_likelihoods: list[float] = []

    def everything() -> dict[str, np.ndarray]:
        history = {"samples": np.array(samples), "log_likelihoods": np.array(log_likelihoods)}
        return {**state._asdict(), **history, "guides": guides}

    def report_sweeps(n_sweeps: int) -> None:
        work, latest = n_tokens * n_sweeps, log_likelihoods[-1]
        report(Round(False, work, latest, lambda: word_topic_counts(documents, state.topics, plan)))

    if (saved := checkpoint.load()) is not None:
        state = State(*(saved[name] for name in State._fields))
        samples, guides = list(saved["samples"]), saved["guides"]
        log_likelihoods = saved["log_likelihoods"].tolist()
        report_sweeps(sum(rounds[: len(log_likelihoods)]))

    placed_text, placed_priors = on.place(text), on.place(priors)
    counts, weights = make_scratch(text, story)
    for number in range(len(log_likelihoods), len(rounds)):
        inputs = (placed_text, on.place(state), placed_priors, rounds[number], (plan.seed, number))
        state, log_likelihood = on.submit(run_round, story, *inputs).result()
        if number in kept_rounds(len(rounds), n_tokens):
            samples.append(state.topics)
            add_guides(story, text, state, counts, weights.factors, guides)
        log_likelihoods.append(log_likelihood / n_tokens)
        checkpoint.save_if_due(everything)
        report_sweeps(rounds[number])
    averages = average(documents, story.n_topics, *samples)
    return averages._replace(guides=guides / len(samples)), np.array(log_likelihoods)
