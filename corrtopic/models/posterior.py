"""What a thread model infers about one corpus."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents


@dataclass(frozen=True, eq=False)
class ThreadPosterior:
    """Averages over the kept samples. Rows follow the corpus; words are the model's."""

    article_shares: Floats
    """θ of Eq. 5, articles × topics."""
    comment_shares: Floats
    """θ of Eq. 6, comments × topics."""
    article_topic_counts: Floats
    """Words on each topic, articles × topics."""
    comment_topic_counts: Floats
    """Words on each topic, comments × topics. Zero for a repeat of a pasted comment."""
    thread_words: Documents
    """Each thread's distinct words, ascending."""
    word_topic_counts: sparse.csr_array
    """A of Eq. 7: a row for each entry of `thread_words.words`, a column a topic."""
    comment_guides: Floats | None = None
    """In SCTM, each topic's chance for one more word of a comment, as comments × topics."""

    def thread_counts(self, thread: int, words: Ints) -> Floats:
        """How often the thread puts each of the words on each topic, as words × topics."""
        # Matching calls this for every thread, and SciPy's own indexing takes four times as long.
        matrix, own_words = self.word_topic_counts, self.thread_words[thread]
        places = np.searchsorted(own_words, words)
        used = np.flatnonzero(np.append(own_words, -1)[places] == words)
        rows = self.thread_words.offsets[thread] + places[used]
        topics = Documents(matrix.indices, matrix.indptr).take(rows)
        values = Documents(matrix.data, matrix.indptr).take(rows).words
        counts = np.zeros((len(words), matrix.shape[1]), dtype=np.float32)
        counts[used[topics.document_of_token], topics.words] = values
        return counts

    def thread_totals(self, thread: int) -> Floats:
        """How many of the thread's words are on each topic."""
        matrix = self.word_topic_counts
        first, end = matrix.indptr[self.thread_words.offsets[thread : thread + 2]]
        totals = np.bincount(matrix.indices[first:end], matrix.data[first:end], matrix.shape[1])
        return totals.astype(np.float64)
