"""A batch of articles, ready to be compared with their comments.

Each article's distinct words get numbers of their own, called entries. One sparse product over
entries then pairs every comment with the sentences of its own article, for many threads at once.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from corrtopic.analysis.keywords import keywords, with_values
from corrtopic.analysis.result import ThreadResult, remembered
from corrtopic.analysis.topics import as_shares, thread_counts, word_probabilities
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents
from corrtopic.corpus.repeats import earlier_equal

NEARBY = (1, 0.2, 0.12, 0.08, 0.05, 0.03)
"""How much a word counts for its own sentence, and for those 1, 2, ... places away."""
NEIGHBOURS = (0, 1, 0.3, 0.09)
POINTING_ODDS = 0.4
"""Prior odds that a comment took a word from the sentence it answers, not the whole article."""
CROWD = 40
"""A longer thread's counts are scaled to this many comments, so that one threshold suits all."""
TINY = 1e-30


@remembered
def model_word_ids(result: ThreadResult) -> Ints:
    """For each word of the corpus, the model's number for it, or -1."""
    return np.asarray(result.model.word_ids(result.corpus))


@remembered
def first_in_thread(result: ThreadResult) -> Ints:
    """For each comment, the row of the first copy of its text in its thread. Mostly its own."""
    corpus = result.corpus
    earlier = earlier_equal(corpus.first_copies * len(corpus.articles) + corpus.thread_of_comment)
    return np.where(earlier < 0, np.arange(len(earlier)), earlier)


@remembered
def distinct_comments(result: ThreadResult) -> Documents:
    """The rows of each thread's comments, with each pasted text once."""
    rows = result.corpus.thread_comments
    return rows.keep(first_in_thread(result)[rows.words] == rows.words)


def tfidf_norms(documents: Documents, idf: Floats) -> Floats:
    """The length of each document's vector of √count × idf."""
    squares = np.bincount(documents.document_of_token, idf[documents.words] ** 2, len(documents))
    return np.sqrt(squares, dtype=np.float32) + np.float32(TINY)


class Articles:
    """The articles of some threads, given in ascending order. Each must have a sentence."""

    def __init__(self, result: ThreadResult, threads: Ints) -> None:
        self.result = result
        self.threads = threads
        self.sentences = result.corpus.thread_sentences.take(threads)
        """The rows of each article's sentences."""
        tokens = result.corpus.sentence_tokens.take(self.sentences.words)
        keys = self._keys_of(tokens, self.sentences.document_of_token)
        self._keys, entries = np.unique(keys, return_inverse=True)
        self.tokens = Documents(entries, tokens.offsets)
        """Each sentence as entries."""
        self.counts = self.tokens.counts(len(self._keys)).T.tocsr()
        """Entries × sentences."""
        self.presence = self.counts.sign()

        self._article, self._words = np.divmod(self._keys, max(len(result.corpus.vocabulary), 1))
        self.idf = keywords(result).idf[self._words]
        self.rarity = self.idf / keywords(result).idf.max(initial=TINY)
        """From 0 to 1 in a corpus of any size."""
        self.norms = tfidf_norms(self.tokens, self.idf)
        self._model_ids = model_word_ids(result)[self._words]
        self.is_modelled = self._model_ids >= 0

    def entries_of(self, comments: Documents, articles: Ints) -> Documents:
        """The comments' words as entries of their articles, or -1 where those lack the word."""
        keys = self._keys_of(comments, articles)
        places = np.searchsorted(self._keys, keys)
        is_shared = np.append(self._keys, -1)[places] == keys
        return Documents(np.where(is_shared, places, -1), comments.offsets)

    def counts_of(self, entries: Documents) -> sparse.csr_array:
        return entries.keep(entries.words >= 0).counts(len(self._keys))

    def band(self, weights: tuple[float, ...]) -> sparse.csr_array:
        """Sentences × sentences: a weight by distance, within each article."""
        article = self.sentences.document_of_token
        shifts = [
            shift for shift in range(1 - len(weights), len(weights)) if abs(shift) < len(article)
        ]
        diagonals = [
            weights[gap] * (article[gap:] == article[: len(article) - gap])
            for gap in map(abs, shifts)
        ]
        return sparse.diags_array(diagonals, offsets=shifts, format="csr", dtype=np.float32)

    @cached_property
    def pointing(self) -> sparse.csr_array:
        """Entries × sentences: the log odds by which a word singles out each sentence."""
        nearness = self.presence @ self.band(NEARBY)
        np.minimum(nearness.data, 1, out=nearness.data)
        means = nearness.sum(axis=1) / self.sentences.lengths[self._article].astype(np.float32)
        lifts = nearness.data / np.repeat(means, np.diff(nearness.indptr))
        return with_values(nearness, np.log1p(POINTING_ODDS * lifts))

    @cached_property
    def word_weights(self) -> Floats:
        """A word tells if it is rare, bursts in its thread, and few of the comments use it."""
        rows = distinct_comments(self.result).take(self.threads)
        tokens = self.result.corpus.comment_tokens.take(rows.words)
        counts = self.counts_of(self.entries_of(tokens, rows.document_of_token))
        others = np.maximum(np.bincount(counts.indices, minlength=len(self._keys)) - 1, 0)
        crowding = 1 + others * CROWD / np.maximum(rows.lengths, CROWD)[self._article]
        return np.asarray(0.8 * np.sqrt(self.rarity * self.burstiness / crowding), np.float32)

    @cached_property
    def topic_words(self) -> Floats:
        """Each thread's φ, as entries × topics. Zero for words that the model lacks."""
        starts = np.searchsorted(self._article, np.arange(1, len(self.threads)))
        words = np.split(np.maximum(self._model_ids, 0), starts)
        phi = map(self.result.model.thread_topic_words, self.threads.tolist(), words)
        stacked = np.concatenate([own.T for own in phi], dtype=np.float32)
        stacked[~self.is_modelled] = 0
        return stacked

    @cached_property
    def _joint(self) -> Floats:
        """p(word, topic) in the thread, as entries × topics."""
        mixtures = as_shares(thread_counts(self.result)[self.threads] + 0.1).astype(np.float32)
        return np.asarray(self.topic_words * mixtures[self._article])

    @cached_property
    def burstiness(self) -> Floats:
        """log(1 + p(word | thread) / p(word)). A word new to the model has a stand-in."""
        overall = word_probabilities(self.result)[self._model_ids]
        lift = np.log1p(self._joint.sum(axis=1) / (overall + TINY), dtype=np.float32)
        return np.where(self.is_modelled, lift, self.typical_burstiness)

    @property
    def typical_burstiness(self) -> Floats:
        """What can be guessed without the model: rare words burst more."""
        return np.asarray(5 * self.rarity)

    @cached_property
    def topic_lift(self) -> Floats:
        """Sentences × topics: how much more than its article a sentence dwells on a topic."""
        weights = self.idf / (self._joint.sum(axis=1) + np.float32(TINY))
        topics = self.band(NEARBY) @ (self.counts.T @ (self._joint * weights[:, None]))
        shares = topics / (topics.sum(axis=1, keepdims=True) + 1) + 1e-3
        totals = np.add.reduceat(shares, self.sentences.offsets[:-1])
        means = totals / self.sentences.lengths[:, None].astype(np.float32)
        return np.asarray(np.log((1 + shares / means[self.sentences.document_of_token]) / 2))

    def _keys_of(self, documents: Documents, articles: Ints) -> Ints:
        first_keys = articles.astype(np.int64) * len(self.result.corpus.vocabulary)
        return np.repeat(first_keys, documents.lengths) + documents.words
