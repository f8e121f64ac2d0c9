"""The factors of Eq. 3 and 4 for one token, kept apart so that they can be shown."""

import math
from typing import NamedTuple

import numpy as np

from corrtopic.arrays import Floats, Ints
from corrtopic.models.compiled import kernel
from corrtopic.models.thread_sampler import (
    article_guides,
    count_documents,
    count_words,
    log_pull,
    set_comment_prior,
)
from corrtopic.models.thread_state import Counts, Priors, Shard, Structure, Weights, make_scratch


class Factors(NamedTuple):
    """An entry for each topic. Counts leave the token itself out."""

    word_uses: Floats
    """The thread's other uses of this word."""
    thread_words: Floats
    document_words: Floats
    word: Floats
    document: Floats
    pull: Floats
    """The comments' pull on an article word; 1 for a comment word."""

    @property
    def probabilities(self) -> Floats:
        weights = self.word * self.document * self.pull
        return np.asarray(weights / weights.sum())


def token_factors(
    shard: Shard, structure: Structure, priors: Priors, n_topics: int, topics: Ints, token: int
) -> Factors:
    """How the sampler weighs a token's topics, in a shard of one thread."""
    factors = Factors(*np.ones((len(Factors._fields), n_topics)))
    document = int(np.searchsorted(shard.document_offsets, token, side="right")) - 1
    scratch = make_scratch(shard, n_topics)
    _fill_factors(shard, structure, priors, *scratch, topics, document, token, factors)
    return factors


@kernel
def _fill_factors(
    shard: Shard,
    structure: Structure,
    priors: Priors,
    counts: Counts,
    weights: Weights,
    topics: Ints,
    document: int,
    token: int,
    factors: Factors,
) -> None:
    length, own_mixture = shard.document_offsets[1], int(structure.own_mixture)
    guided = article_guides(structure, length)
    count_words(shard, counts, topics, 0, 1)
    count_documents(shard, counts, topics, 0, own_mixture, guided)
    set_comment_prior(weights.comment_prior, priors, counts, structure, length)
    for topic in range(len(factors.word)):
        itself = int(topics[token] == topic)
        uses = counts.word_topic[shard.count_rows[token], topic] - itself
        total = counts.topic[topic] - itself
        n = counts.document_topic[document, topic] - itself
        factors.word_uses[topic], factors.thread_words[topic] = uses, total
        factors.document_words[topic] = n
        beta = priors.words[shard.prior_rows[token], topic]
        factors.word[topic] = (beta + uses) / (priors.word_totals[topic] + total)
        if document > 0:
            factors.document[topic] = weights.comment_prior[topic] + own_mixture * n
        else:
            factors.document[topic] = priors.article[topic] + n
            if guided:
                above, alpha = counts.comments_above[topic], priors.comment[topic]
                factors.pull[topic] = math.exp(log_pull(above, alpha, length, n))
