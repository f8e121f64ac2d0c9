"""SCTM's moves inside an article: each word's topic vector and topic, a sentence at a time."""

import math
from typing import Any

import numpy as np

from corrtopic.arrays import Floats, Ints
from corrtopic.models.compiled import inlined
from corrtopic.models.draw import add_weights, draw
from corrtopic.models.lanes import LANES, load, spread, store
from corrtopic.models.sctm_state import Counts, State, Story, Text, Weights, Words

UNKNOWN = -1.0


@inlined
def uniform(bits: Any) -> float:
    return float(np.float64(bits) * 2.0**-32)


@inlined
def redraw(
    story: Story, words: Words, weights: Weights, word: int, old: int, old_factor: Any, bits: Any
) -> Any:
    """A token's next topic, in proportion to `weights.factors` × the chance of its word.

    The word counts still hold the token, and follow it if it moves.
    """
    step = np.int32(story.learns_words)
    prior, counts = words.prior[0 if step else word], words.counts[word if step else 0]
    sums = spread(0)
    for start in range(0, len(prior), LANES):
        totals = load(words.prior_totals, start) + load(words.totals, start)
        chances = (load(prior, start) + load(counts, start)) / totals
        weighed = chances * load(weights.factors, start)
        sums = add_weights(weights.running, start, sums, weighed, old)
    old_total = words.prior_totals[old] + np.float32(words.totals[old] - step)
    stay_weight = (prior[old] + np.float32(counts[old] - step)) / old_total * old_factor
    new = np.uint16(draw(weights.running, sums, stay_weight, old, bits))
    if new != old:
        counts[old] -= step
        counts[new] += step
        words.totals[old] -= step
        words.totals[new] += step
    return new


@inlined
def _log_pull(counts: Counts, logs: Floats, n_selectors: int, topic: int, n: int) -> float:
    """How much likelier the comments' words become if the sentence has n + 1 words on a topic."""
    total = 0.0
    for comment in counts.selectors[:n_selectors]:
        n_words = counts.comment_topic[comment, topic]
        if n_words > 0:
            sources = np.uint32(counts.selected_topic[comment, topic] + n)
            total += n_words * (logs[sources + 1] - logs[sources])
    return total


@inlined
def _scale_pulls(story: Story, weights: Weights) -> float:
    """Hold pulls relative to the greatest, since a large thread's would overflow."""
    unit = 0.0
    for topic in range(story.n_topics):
        unit = max(unit, weights.log_pulls[topic])
    no_pull = math.exp(np.float32(-unit))
    for topic in range(story.n_topics):
        logarithm = weights.log_pulls[topic]
        weights.pulls[topic] = math.exp(np.float32(logarithm - unit)) if logarithm else no_pull
        weights.holds[topic] = UNKNOWN
    weights.pulls[story.background] = 0
    return unit


@inlined
def _weigh_vectors(story: Story, counts: Counts, shares: Floats, n_words: int) -> None:
    """The chance that one more word takes each vector, over that vector's total."""
    stop, go_on = np.float32(story.stop), np.float32(story.go_on)
    prior_total = np.float32(story.alpha * (story.n_topics - 1))
    stick, beyond = np.float32(1), np.float32(n_words)
    for vector in range(story.n_vectors - 1):
        here = np.float32(counts.sentence_vector[vector])
        per_word = np.float32(1) / (stop + go_on + beyond)
        beyond -= here
        total = prior_total + np.float32(counts.vector_totals[vector])
        shares[vector] = stick * ((stop + here) * per_word / total)
        stick *= (go_on + beyond) * per_word
    last = story.n_vectors - 1
    shares[last] = stick / (prior_total + np.float32(counts.vector_totals[last]))


@inlined
def _count_word(counts: Counts, vector: int, topic: int, step: int) -> None:
    counts.vector_topic[vector, topic] += step
    counts.vector_totals[vector] += step
    counts.sentence_vector[vector] += step


@inlined
def _draw_vector(story: Story, counts: Counts, shares: Floats, topic: int, bits: Any) -> Any:
    total = np.float32(0)
    for vector in range(story.n_vectors):
        n = np.float32(counts.vector_topic[vector, topic])
        total += shares[vector] * (np.float32(story.alpha) + n)
        shares[vector] = total
    target, chosen = uniform(bits) * total, 0
    for vector in range(story.n_vectors - 1):
        chosen += shares[vector] <= target
    return np.uint8(chosen)


@inlined
def sweep_sentence(
    story: Story,
    text: Text,
    state: State,
    words: Words,
    counts: Counts,
    weights: Weights,
    bits: Ints,
    tokens: tuple[int, int],
    sentence_topic: Ints,
    n_selectors: int,
) -> None:
    """Draw each word's vector and topic together. `selected_topic` leaves this sentence out."""
    first, end = tokens
    alpha, logs = np.float32(story.alpha), weights.logs
    for vector in range(story.n_vectors):
        counts.sentence_vector[vector] = 0
    for token in range(first, end):
        counts.sentence_vector[state.vectors[token]] += 1
    for topic in range(story.n_topics):
        if topic != story.background:
            n = sentence_topic[topic]
            weights.log_pulls[topic] = _log_pull(counts, logs, n_selectors, topic, n)
    unit = _scale_pulls(story, weights)

    for token in range(np.uint64(first), np.uint64(end)):
        old = state.topics[token]
        _count_word(counts, state.vectors[token], old, -1)
        _weigh_vectors(story, counts, weights.vectors, end - first - 1)
        old_factor = np.float32(0)
        for vector in range(story.n_vectors):
            n_old = np.float32(counts.vector_topic[vector, old])
            old_factor += weights.vectors[vector] * (alpha + n_old)
        for start in range(0, len(weights.factors), LANES):
            mixture = spread(0)
            for vector in range(story.n_vectors):
                in_vector = load(counts.vector_topic[vector], start) + spread(alpha)
                mixture = mixture + in_vector * spread(weights.vectors[vector])
            store(weights.factors, start, mixture * load(weights.pulls, start))
        if weights.holds[old] == UNKNOWN:
            # It is infinite for the last word on a topic that a comment has taken from here.
            logarithm = _log_pull(counts, logs, n_selectors, old, sentence_topic[old] - 1)
            weights.holds[old] = math.exp(np.float32(logarithm - unit))
        old_factor *= weights.holds[old]

        new = redraw(story, words, weights, text.words[token], old, old_factor, bits[token, 0])
        state.vectors[token] = _draw_vector(story, counts, weights.vectors, new, bits[token, 1])
        _count_word(counts, state.vectors[token], new, 1)
        if new != old:
            state.topics[token] = new
            sentence_topic[old] -= 1
            sentence_topic[new] += 1
            if n_selectors:
                for moved in (old, new):
                    n = sentence_topic[moved]
                    weights.log_pulls[moved] = _log_pull(counts, logs, n_selectors, moved, n)
                unit = _scale_pulls(story, weights)


@inlined
def _take_out(state: State, counts: Counts, tokens: tuple[int, int]) -> None:
    for token in range(tokens[0], tokens[1]):
        _count_word(counts, state.vectors[token], state.topics[token], -1)


@inlined
def _put_back(
    story: Story, state: State, counts: Counts, shares: Floats, tokens: tuple[int, int]
) -> float:
    """Count a sentence's words in turn. Return the log chance of their vectors and topics."""
    logarithm = 0.0
    for token in range(tokens[0], tokens[1]):
        vector, topic = state.vectors[token], state.topics[token]
        _weigh_vectors(story, counts, shares, token - tokens[0])
        logarithm += math.log(shares[vector] * (story.alpha + counts.vector_topic[vector, topic]))
        _count_word(counts, vector, topic, 1)
    return logarithm


@inlined
def swap_vectors(
    story: Story, state: State, counts: Counts, shares: Floats, tokens: tuple[int, int], bits: Ints
) -> None:
    """Offer the sentence just swept another vector for all the words on one of its own.

    This is a Metropolis step. A word at a time, a sentence would keep its first vector for good.
    """
    first, end = tokens
    one = state.vectors[first]
    other = np.uint8((one + 1 + bits[0] % (story.n_vectors - 1)) % story.n_vectors)
    _take_out(state, counts, tokens)
    before = _put_back(story, state, counts, shares, tokens)
    for _ in range(2):  # A second swap undoes the first.
        _take_out(state, counts, tokens)
        for token in range(first, end):
            vector = state.vectors[token]
            state.vectors[token] = other if vector == one else one if vector == other else vector
        if uniform(bits[1]) < math.exp(_put_back(story, state, counts, shares, tokens) - before):
            break
