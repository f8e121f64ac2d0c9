"""What one sample of a shard tells the M-step.

Minka's fixed point for a Dirichlet parameter a needs sums of ψ(a + n) − ψ(a). That is
Σ_{i<n} 1 / (a + i), so each token adds one term as it is counted, and no ψ is evaluated.
"""

import math
from typing import NamedTuple

import numpy as np

from corrtopic.arrays import Floats, Ints
from corrtopic.models.compiled import inlined, kernel
from corrtopic.models.thread_sampler import set_comment_prior
from corrtopic.models.thread_state import Counts, Priors, Shard, Structure, Weights

ARTICLE, COMMENT = 0, 1


class Sums(NamedTuple):
    """The dense part of the statistics. Shards' sums add up."""

    topic_tables: Floats
    """For each topic, Σ_threads B (ψ(B + n) − ψ(B)), with B = Σ_w β."""
    alpha_gains: Floats
    """For articles and for comments, and each topic: Σ_documents ψ(prior + n) − ψ(prior)."""
    alpha_losses: Floats
    """The same for the prior's total and the document's length."""
    log_likelihood: Floats
    """One number, log p(w, z)."""


class Statistics(NamedTuple):
    sums: Sums
    cells: Ints
    """Positions in the flattened, padded β, each at most once."""
    word_tables: Floats
    """For each cell, Σ_threads β (ψ(β + n) − ψ(β))."""


@inlined
def _count_document(
    shard: Shard,
    priors: Priors,
    counts: Counts,
    topics: Ints,
    sums: Sums,
    token_tables: Floats,
    document: int,
    kind: int,
    prior: Floats,
    own_mixture: int,
) -> None:
    row = counts.document_topic[min(kind, len(counts.document_topic) - 1)]
    total = 0.0
    for topic in range(len(row)):
        row[topic] = 0
        total += prior[topic]
    gains, loss, probability = sums.alpha_gains[kind], 0.0, 1.0
    first, end = shard.document_offsets[document], shard.document_offsets[document + 1]
    for token in range(np.uint64(first), np.uint64(end)):
        topic = topics[token]
        beta, beta_total = priors.words[shard.prior_rows[token], topic], priors.word_totals[topic]
        word_counts = counts.word_topic[shard.count_rows[token]]
        word = beta + np.float32(word_counts[topic])
        per_topic_word = 1 / (beta_total + np.float64(counts.topic[topic]))
        mixture = prior[topic] + np.float32(own_mixture * row[topic])
        token_tables[token] = beta / word
        sums.topic_tables[topic] += beta_total * per_topic_word
        gains[topic] += np.float32(1) / mixture
        loss += 1 / total
        probability *= word * per_topic_word * mixture * (1 / total)
        if probability < 1e-200:  # Logarithms are slow, so one serves many tokens.
            sums.log_likelihood[0] += math.log(probability)
            probability = 1.0
        word_counts[topic] += 1
        counts.topic[topic] += 1
        row[topic] += 1
        total += own_mixture
    sums.alpha_losses[kind] += loss
    sums.log_likelihood[0] += math.log(probability)


@kernel
def _count_shard(
    shard: Shard,
    structure: Structure,
    priors: Priors,
    counts: Counts,
    comment_prior: Floats,
    topics: Ints,
    sums: Sums,
    token_tables: Floats,
) -> None:
    offsets = shard.document_offsets
    for group in range(len(shard.group_offsets) - 1):
        first_thread, end_thread = shard.group_offsets[group], shard.group_offsets[group + 1]
        for thread in range(first_thread, end_thread):
            article = shard.thread_offsets[thread]
            for document in range(article, shard.thread_offsets[thread + 1]):
                is_article = document == article
                _count_document(
                    shard, priors, counts, topics, sums, token_tables, document,
                    ARTICLE if is_article else COMMENT,
                    priors.article if is_article else comment_prior,
                    1 if is_article else int(structure.own_mixture),
                )  # fmt: skip
                if is_article:
                    length = offsets[article + 1] - offsets[article]
                    set_comment_prior(comment_prior, priors, counts, structure, length)
        first, end = shard.thread_offsets[first_thread], shard.thread_offsets[end_thread]
        for token in range(np.uint64(offsets[first]), np.uint64(offsets[end])):
            counts.word_topic[shard.count_rows[token], topics[token]] = 0
            counts.topic[topics[token]] = 0


@kernel
def _sum_by_cell(
    shard: Shard, topics: Ints, token_tables: Floats, slots: Ints, cells: Ints, tables: Floats
) -> int:
    """Add up the tokens of each word and topic. Return the number of such cells."""
    n_cells = 0
    for token in shard.tokens_by_word:
        topic = topics[token]
        cell = np.int64(shard.prior_rows[token]) * len(slots) + topic
        is_new = cells[slots[topic]] != cell
        slot = np.uint32(n_cells if is_new else slots[topic])
        slots[topic], cells[slot] = slot, cell
        tables[slot] += token_tables[token]
        n_cells += is_new
    return n_cells


def shard_statistics(
    shard: Shard,
    structure: Structure,
    priors: Priors,
    counts: Counts,
    weights: Weights,
    topics: Ints,
) -> Statistics:
    width, n_tokens = len(priors.article), len(topics)
    sums = Sums(np.zeros(width), np.zeros((2, width)), np.zeros(2), np.zeros(1))
    token_tables = np.empty(n_tokens, np.float32)
    _count_shard(
        shard, structure, priors, counts, weights.comment_prior, topics, sums, token_tables
    )
    cells, tables = np.full(n_tokens, -1, np.int32), np.zeros(n_tokens, np.float32)
    n_cells = 0
    if structure.thread_words:
        slots = np.zeros(width, np.uint32)
        n_cells = _sum_by_cell(shard, topics, token_tables, slots, cells, tables)
    return Statistics(sums, cells[:n_cells], tables[:n_cells])
