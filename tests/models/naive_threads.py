"""The thread models' joint probability, written straight from the generative story."""

import numpy as np
from scipy.special import gammaln

from corrtopic.corpus import Documents
from corrtopic.corpus.documents import offsets_of
from corrtopic.models.thread_state import ThreadText


def as_text(threads):
    """Threads are lists of documents, the article first; documents are lists of word ids."""
    documents = Documents.from_lists(document for thread in threads for document in thread)
    return ThreadText(documents, offsets_of([len(thread) for thread in threads]))


def log_polya(counts, prior):
    """The probability of a sequence with these counts, a Dirichlet draw integrated out."""
    per_item = (gammaln(prior + counts) - gammaln(prior)).sum()
    return per_item + gammaln(prior.sum()) - gammaln(prior.sum() + counts.sum())


def log_joint(threads, topics, structure, beta, alpha_article, alpha_comment):
    """log p(w, z). `beta` is words × topics, and `topics` runs over all tokens in order."""
    n_topics = beta.shape[1]
    topics, total = iter(topics), 0.0
    tables = np.zeros((len(threads), *beta.shape))
    for number, thread in enumerate(threads):
        counts = np.zeros((len(thread), n_topics))
        for row, document in enumerate(thread):
            for word, topic in zip(document, topics, strict=False):
                counts[row, topic] += 1
                tables[number if structure.thread_words else 0, word, topic] += 1
        total += log_polya(counts[0], alpha_article)
        z_bar = counts[0] / max(len(thread[0]), 1)
        for comment in counts[1:]:
            if structure.own_mixture:
                total += log_polya(comment, alpha_comment + structure.follows_article * z_bar)
            else:
                shares = z_bar if len(thread[0]) > 1 else np.full(n_topics, 1 / n_topics)
                with np.errstate(divide="ignore"):
                    total += np.log(np.prod(shares**comment))
    return total + sum(
        log_polya(table[:, k], beta[:, k]) for table in tables for k in range(n_topics)
    )
