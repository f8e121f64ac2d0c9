"""SCTM's collapsed Gibbs sampler: the comments' moves, and the sweep over threads."""

import math

import numpy as np

from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.models.compiled import inlined, kernel
from corrtopic.models.lanes import LANES, load, spread, store
from corrtopic.models.sctm_articles import redraw, swap_vectors, sweep_sentence, uniform
from corrtopic.models.sctm_state import Counts, State, Story, Text, Weights, Words

SWEEPS_A_SWAP = 5


@inlined
def _add(total: Ints, part: Ints, step: int) -> None:
    for topic in range(len(total)):
        total[topic] += step * part[topic]


@inlined
def _tokens(text: Text, passage: int) -> tuple[int, int]:
    return text.passage_offsets[passage], text.passage_offsets[passage + 1]


@inlined
def _count_topics(row: Ints, topics: Ints, tokens: tuple[int, int]) -> None:
    for topic in range(len(row)):
        row[topic] = 0
    for token in range(tokens[0], tokens[1]):
        row[topics[token]] += 1


@inlined
def _count_thread(text: Text, state: State, counts: Counts, thread: int) -> None:
    first, n_sentences = text.thread_offsets[thread], text.n_sentences[thread]
    for vector in range(len(counts.vector_totals)):
        counts.vector_totals[vector] = 0
        _count_topics(counts.vector_topic[vector], state.topics, (0, 0))
    for token in range(text.passage_offsets[first], text.passage_offsets[first + n_sentences]):
        counts.vector_topic[state.vectors[token], state.topics[token]] += 1
        counts.vector_totals[state.vectors[token]] += 1
    for sentence in range(n_sentences):
        tokens = _tokens(text, first + sentence)
        _count_topics(counts.sentence_topic[sentence], state.topics, tokens)
    for comment in range(text.thread_offsets[thread + 1] - first - n_sentences):
        tokens = _tokens(text, first + n_sentences + comment)
        _count_topics(counts.comment_topic[comment], state.topics, tokens)
        _count_topics(counts.selected_topic[comment], state.topics, (0, 0))
        pair = text.pair_offsets[thread] + comment * n_sentences
        for sentence in range(n_sentences):
            if state.selected[pair + sentence]:
                _add(counts.selected_topic[comment], counts.sentence_topic[sentence], 1)


@inlined
def _total(row: Ints) -> int:
    total = 0
    for topic in range(len(row)):
        total += row[topic]
    return total


@inlined
def _weigh_topics(
    story: Story, factors: Floats, sources: Ints, n_sources: int, n_words: int, n_background: int
) -> None:
    """The odds of each topic for one more word of a comment."""
    per_source = (story.on_article + n_words - n_background) / max(n_sources, 1)
    for start in range(0, len(factors), LANES):
        store(factors, start, load(sources, start) * spread(per_source))
    factors[story.background] = story.on_background + n_background


@inlined
def _sweep_comment(
    story: Story,
    text: Text,
    state: State,
    words: Words,
    counts: Counts,
    weights: Weights,
    bits: Ints,
    tokens: tuple[int, int],
    comment: int,
) -> None:
    own, sources = counts.comment_topic[comment], counts.selected_topic[comment]
    n_sources, n_others, weighed_for = _total(sources), tokens[1] - tokens[0] - 1, -1
    for token in range(np.uint64(tokens[0]), np.uint64(tokens[1])):
        old = state.topics[token]
        own[old] -= 1
        if weighed_for != own[story.background]:
            weighed_for = own[story.background]
            _weigh_topics(story, weights.factors, sources, n_sources, n_others, weighed_for)
        word, old_factor = text.words[token], weights.factors[old]
        new = redraw(story, words, weights, word, old, old_factor, bits[token, 0])
        state.topics[token] = new
        own[new] += 1


@inlined
def _select_sentences(
    story: Story,
    offsets: Ints,
    counts: Counts,
    logs: Floats,
    selected: Bools,
    bits: Ints,
    comment: int,
) -> None:
    """Draw again whether the comment selects each sentence. `offsets` bounds the sentences."""
    own, sources = counts.comment_topic[comment], counts.selected_topic[comment]
    n_used, n_sources = 0, _total(sources)
    for topic in range(story.n_topics):
        counts.used_topics[n_used] = topic
        n_used += own[topic] > 0 and topic != story.background
    n_words = _total(own) - own[story.background]
    for sentence in range(len(selected)):
        offered, was_selected = counts.sentence_topic[sentence], 1 if selected[sentence] else 0
        length = offsets[sentence + 1] - offsets[sentence]
        gain = 0.0  # It is infinite if no other sentence has one of the comment's topics.
        for used in counts.used_topics[:n_used]:
            others = np.uint32(sources[used] - was_selected * offered[used])
            gain += own[used] * (logs[others + np.uint32(offered[used])] - logs[others])
        n_others = n_sources - was_selected * length
        if n_others > 0:
            gain -= n_words * (logs[n_others + length] - logs[n_others])
        chance = uniform(bits[sentence])
        is_selected = chance * math.exp(np.float32(-gain)) < (1 - chance) * story.selection_odds
        if is_selected != selected[sentence]:
            step = 1 if is_selected else -1
            selected[sentence] = is_selected
            n_sources += step * length
            _add(sources, offered, step)


@kernel
def sweep_threads(
    story: Story,
    text: Text,
    state: State,
    words: Words,
    counts: Counts,
    weights: Weights,
    token_bits: Ints,
    pair_bits: Ints,
    passage_bits: Ints,
    sweep: int,
) -> None:
    """Make one sweep in place. Tokens and passages need two random numbers each, pairs one."""
    for thread in range(len(text.n_sentences)):
        first, n_sentences = text.thread_offsets[thread], text.n_sentences[thread]
        n_comments = text.thread_offsets[thread + 1] - first - n_sentences
        first_pair = text.pair_offsets[thread]
        _count_thread(text, state, counts, thread)
        for comment in range(n_comments):
            tokens = _tokens(text, first + n_sentences + comment)
            _sweep_comment(story, text, state, words, counts, weights, token_bits, tokens, comment)
            start = first_pair + comment * n_sentences
            _select_sentences(
                story, text.passage_offsets[first:], counts, weights.logs,
                state.selected[start : start + n_sentences], pair_bits[start:], comment,
            )  # fmt: skip
        for sentence in range(n_sentences):
            own, tokens = counts.sentence_topic[sentence], _tokens(text, first + sentence)
            n_selectors = 0
            for comment in range(n_comments):
                if state.selected[first_pair + comment * n_sentences + sentence]:
                    counts.selectors[n_selectors] = comment
                    n_selectors += 1
                    _add(counts.selected_topic[comment], own, -1)
            sweep_sentence(
                story, text, state, words, counts, weights, token_bits, tokens, own, n_selectors
            )
            for selector in counts.selectors[:n_selectors]:
                _add(counts.selected_topic[selector], own, 1)
            if story.n_vectors > 1 and (sweep + sentence) % SWEEPS_A_SWAP == 0:
                bits = passage_bits[first + sentence]
                swap_vectors(story, state, counts, weights.vectors, tokens, bits)


@kernel
def add_guides(
    story: Story, text: Text, state: State, counts: Counts, factors: Floats, guides: Floats
) -> None:
    """To each comment's row, add the chance of each topic for one more word.

    The rows are those of a `ThreadText`: each thread's article, then its comments.
    """
    row = 0
    for thread in range(len(text.n_sentences)):
        _count_thread(text, state, counts, thread)
        first, end = text.thread_offsets[thread], text.thread_offsets[thread + 1]
        for comment in range(end - first - text.n_sentences[thread]):
            own, sources = counts.comment_topic[comment], counts.selected_topic[comment]
            n_words, n_sources = _total(own), _total(sources)
            _weigh_topics(story, factors, sources, n_sources, n_words, own[story.background])
            total = n_words + story.on_article + story.on_background
            row += 1
            for topic in range(story.n_topics):
                guides[row, topic] += factors[topic] / total
            if n_sources == 0:
                guides[row, story.background] += story.on_article / total
        row += 1
