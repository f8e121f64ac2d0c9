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
        counts = np.zeros((len(words), self.word_topic_counts.shape[1]), dtype=np.float32)
        own_words = self.thread_words[thread]
        used = np.isin(words, own_words)
        rows = self.thread_words.offsets[thread] + np.searchsorted(own_words, words[used])
        counts[used] = self.word_topic_counts[rows].toarray()
        return counts

    def thread_totals(self, thread: int) -> Floats:
        """How many of the thread's words are on each topic."""
        first, end = self.thread_words.offsets[thread : thread + 2]
        totals: Floats = self.word_topic_counts[first:end].astype(np.float64).sum(axis=0)
        return totals
