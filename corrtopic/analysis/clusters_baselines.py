"""Other ways to cluster headlines: the d-BTM paper's workflow, LDA, and plain word overlap."""

import warnings
from contextlib import suppress

import numpy as np
from scipy import sparse

from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.corpus import Documents, Headlines
from corrtopic.errors import InputError
from corrtopic.models.biterm_terms import headline_frequency, keyword_vectors, word_rarity
from corrtopic.models.dbtm import DBTM
from corrtopic.models.parallel import workers
from corrtopic.models.thread_state import ThreadText
from corrtopic.models.thread_training import LDA_STRUCTURE, Plan, fit_threads, total_work
from corrtopic.progress import OnProgress, Progress, silent

PAPER_ALPHA = 0.1
PAPER_BETA = 0.01
SWEEPS = 200


def paper_clusters(
    corpus: Headlines, count: int, terms: str, seed: int = 0, progress: OnProgress = silent
) -> Ints:
    """One chain with the paper's priors, then bisecting k-means on the topic shares."""
    model = DBTM(count, SWEEPS, 1, terms, PAPER_ALPHA, PAPER_BETA, random_state=seed)
    with suppress(InputError):  # A variant may leave no biterm, and so place no headline.
        model.fit(corpus, progress=progress)
        return _bisect(model.transform(corpus), model.labels_ >= 0, seed)
    return np.full(len(corpus.tokens), -1)


def lda_clusters(
    documents: Documents, count: int, seed: int = 0, progress: OnProgress = silent
) -> Ints:
    """The same workflow on LDA's topic shares."""
    if len(documents.words) == 0:
        return np.full(len(documents), -1)
    text = ThreadText(documents, np.arange(len(documents) + 1))
    n_words = int(documents.words.max()) + 1
    plan = Plan(
        LDA_STRUCTURE, n_words, count, SWEEPS, seed, PAPER_ALPHA, PAPER_BETA, learn_priors=False
    )
    work: list[int] = []

    def report(token_sweeps: int) -> None:
        work.append(token_sweeps)
        progress(Progress("Sampling topics", sum(work), total_work(text, plan)))

    with workers(1) as pool:
        fit = fit_threads(text, plan, pool, lambda done: report(done.token_sweeps))
    shares = fit.averages.document_topic[:, :count] + PAPER_ALPHA
    return _bisect(shares, documents.lengths > 0, seed)


def keyword_clusters(corpus: Headlines, count: int, seed: int = 0) -> Ints:
    """k-means on TF-IDF vectors, with no topic model."""
    from sklearn.cluster import KMeans

    tokens = corpus.tokens
    frequency = headline_frequency(tokens, len(corpus.vocabulary))
    vectors = keyword_vectors(tokens, word_rarity(frequency, len(tokens)))
    vectors.indices, vectors.indptr = sparse.safely_cast_index_arrays(vectors)
    return _k_means(KMeans, vectors, tokens.lengths > 0, count, seed)


def _bisect(shares: Floats, is_placed: Bools, seed: int) -> Ints:
    """On vectors of length 1, k-means's distance orders pairs as their cosine does."""
    from sklearn.cluster import BisectingKMeans

    vectors = shares.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return _k_means(BisectingKMeans, vectors, is_placed, shares.shape[1], seed)


def _k_means(kind: type, vectors: Floats, is_placed: Bools, count: int, seed: int) -> Ints:
    from sklearn.exceptions import ConvergenceWarning

    clusters, rows = np.full(len(is_placed), -1), np.flatnonzero(is_placed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        method = kind(min(count, len(rows)), init="k-means++", random_state=seed)
        clusters[rows] = method.fit_predict(vectors[rows])
    return clusters
