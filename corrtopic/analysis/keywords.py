"""Word overlap: the TF-IDF and BM25 weights that matching and off-topic scores build on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from corrtopic.analysis.result import ThreadResult, remembered
from corrtopic.arrays import Floats
from corrtopic.corpus import Documents, Threads

BM25_SATURATION = 1.2
BM25_LENGTH_DISCOUNT = 0.75


def rarity(frequency: Floats, n_documents: float | Floats) -> Floats:
    """BM25's inverse document frequency, in the form that is never negative."""
    return np.log1p((n_documents - frequency + 0.5) / (frequency + 0.5)).astype(np.float32)


def with_values(matrix: sparse.csr_array, values: Floats) -> sparse.csr_array:
    """A matrix with the same non-zero places and other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


@dataclass(frozen=True, eq=False)
class Keywords:
    """Weighs any documents by how rare their words are in one corpus. No word is pruned."""

    corpus: Threads

    @cached_property
    def idf(self) -> Floats:
        """Each word's rarity among the sentences and comments. A pasted text counts once."""
        documents = Documents.stack(
            self.corpus.sentence_tokens, self.corpus.modelled_comment_tokens
        )
        frequency = np.bincount(self.counts(documents).indices, minlength=self.n_words)
        return rarity(frequency.astype(np.float32), np.count_nonzero(documents.lengths))

    @cached_property
    def mean_comment_length(self) -> float:
        lengths = self.corpus.modelled_comment_tokens.lengths
        return float(lengths[lengths > 0].mean()) if lengths.any() else 1.0

    @property
    def n_words(self) -> int:
        return len(self.corpus.vocabulary)

    def counts(self, documents: Documents) -> sparse.csr_array:
        """Documents × words."""
        return documents.counts(self.n_words)

    def tfidf(self, counts: sparse.csr_array) -> sparse.csr_array:
        """(1 + log count) × idf in rows of length 1, so that dot products are cosines."""
        weights = with_values(counts, (1 + np.log(counts.data)) * self.idf[counts.indices])
        return normalize(weights, copy=False) if weights.nnz else weights

    def bm25(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Each comment's weight for each of its words. A query scores the sum over its words."""
        lengths = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) / self.mean_comment_length
        discount = 1 - BM25_LENGTH_DISCOUNT + BM25_LENGTH_DISCOUNT * lengths
        saturated = counts.data * (BM25_SATURATION + 1) / (counts.data + BM25_SATURATION * discount)
        return with_values(counts, saturated * self.idf[counts.indices])


@remembered
def keywords(result: ThreadResult) -> Keywords:
    """The keyword weights of a run's corpus."""
    return Keywords(result.corpus)
