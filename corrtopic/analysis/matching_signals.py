"""What suggests that a comment answers a sentence. Every matrix here is comments × sentences."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import correlate1d

from corrtopic.analysis.keywords import keywords
from corrtopic.analysis.result import ThreadResult, remembered
from corrtopic.analysis.topics import as_shares, thread_counts, word_probabilities
from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.corpus import Documents

BLOCK_CELLS = 2_000_000
"""A long thread is scored a block of comments at a time, in matrices of about this size."""
NEARBY = np.array([0.03, 0.05, 0.08, 0.12, 0.2, 1, 0.2, 0.12, 0.08, 0.05, 0.03], dtype=np.float32)
"""How much a word counts for the sentences around its own."""
NEIGHBOURS = np.array([0.09, 0.3, 1, 0, 1, 0.3, 0.09], dtype=np.float32)
POINTING_ODDS = 0.4
"""Prior odds that a comment took a word from the sentence it answers, not the whole article."""
CROWD = 40
"""A longer thread's counts are scaled to this many comments, so that one threshold suits all."""
FOCUS_SHARPNESS = 11
FOCUS_FLOOR = 0.03
TINY = 1e-30


class Signals(NamedTuple):
    """The terms of the default blend."""

    words: Floats
    """The comment's telling words that point to this sentence more than to others."""
    focus: Floats
    """How far this sentence stands out among all that the comment resembles."""
    neighbours: Floats
    """The comment's resemblance to the sentences on either side."""
    topics: Floats
    """Whether the comment's topics gather at this sentence. It needs no shared word."""
    length: Floats


@remembered
def model_word_ids(result: ThreadResult) -> Ints:
    """For each word of the corpus, the model's number for it, or -1."""
    return np.asarray(result.model.word_ids(result.corpus))


@remembered
def first_in_thread(result: ThreadResult) -> Ints:
    """For each comment, the row of the first copy of its text in its thread. Mostly its own."""
    corpus = result.corpus
    first = np.arange(len(corpus.comments))
    copy_of = corpus.comments["copy_of"].to_numpy()
    pasted = np.union1d(np.flatnonzero(copy_of >= 0), copy_of[copy_of >= 0])
    texts = np.where(copy_of[pasted] < 0, pasted, copy_of[pasted]).astype(np.int64)
    keys = texts * len(corpus.articles) + corpus.thread_of_comment[pasted]
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    first[pasted] = pasted[firsts][groups]
    return first


def distinct_comments(result: ThreadResult, thread: int) -> Ints:
    """The rows of a thread's comments, with each pasted text once."""
    rows = result.corpus.thread_comments[thread]
    return np.asarray(rows[first_in_thread(result)[rows] == rows])


class Article:
    """One thread's article, ready to be compared with comments. Its words are numbered from 0."""

    def __init__(self, result: ThreadResult, thread: int) -> None:
        self.result = result
        self.thread = thread
        corpus = result.corpus
        self.rows = corpus.thread_sentences[thread]
        sentences = corpus.sentence_tokens.take(self.rows)
        self.words, numbers = np.unique(sentences.words, return_inverse=True)
        self.sentences = Documents(numbers, sentences.offsets)
        self.idf = keywords(result).idf[self.words]
        self.norms = _norms(sentences, keywords(result).idf)
        self.counts = self.sentences.counts(len(self.words))

    def blocks(self, comments: Ints) -> Iterator["Pairs"]:
        """The given comments' pairs with every sentence, in blocks that bound the memory."""
        size = max(1, BLOCK_CELLS // max(len(self.sentences), len(self.words), 1))
        for start in range(0, len(comments) if len(self.sentences) else 0, size):
            yield Pairs(self, comments[start : start + size])

    def in_own_words(self, documents: Documents) -> Documents:
        """Corpus documents cut down to the article's words, and numbered as it numbers them."""
        places = np.searchsorted(self.words, documents.words)
        is_shared = np.append(self.words, -1)[places] == documents.words
        return Documents(places, documents.offsets).keep(is_shared)

    @cached_property
    def word_weights(self) -> Floats:
        """A word tells if it is rare, bursts in this thread, and few of the comments use it."""
        rows = distinct_comments(self.result, self.thread)
        comments = self.in_own_words(self.result.corpus.comment_tokens.take(rows))
        n_words = max(len(self.words), 1)
        uses = np.unique(comments.document_of_token * np.int64(n_words) + comments.words)
        users = np.bincount(uses % n_words, minlength=len(self.words))
        crowding = 1 + np.maximum(users - 1, 0) * CROWD / max(len(rows), CROWD)
        return np.sqrt(self.idf * self.burstiness / crowding, dtype=np.float32) / 4

    @cached_property
    def is_modelled(self) -> Bools:
        return model_word_ids(self.result)[self.words] >= 0

    @cached_property
    def topic_words(self) -> Floats:
        """The thread's φ as topics × the article's words. Zero for words that the model lacks."""
        ids = np.maximum(model_word_ids(self.result)[self.words], 0)
        phi = self.result.model.thread_topic_words(self.thread, ids) * self.is_modelled
        return np.asarray(phi, dtype=np.float32)

    @cached_property
    def _joint(self) -> Floats:
        """p(word, topic) in this thread, as words × topics."""
        mixture = as_shares(thread_counts(self.result)[self.thread] + 0.1)
        return np.asarray(self.topic_words.T * mixture, dtype=np.float32)

    @cached_property
    def burstiness(self) -> Floats:
        """log(1 + p(word | thread) / p(word)). A word new to the model counts as the burstiest."""
        overall = word_probabilities(self.result)[model_word_ids(self.result)[self.words]]
        lift = np.log1p(self._joint.sum(axis=1) / (overall + TINY), dtype=np.float32)
        return np.where(self.is_modelled, lift, lift.max(initial=1))

    @cached_property
    def topic_lift(self) -> Floats:
        """How much more than its article each sentence dwells on each topic, in logs."""
        topics = self.counts @ (as_shares(self._joint) * self.idf[:, None])
        topics = _along_article(topics, NEARBY, axis=0)
        shares = topics / (topics.sum(axis=1, keepdims=True) + 1) + 1e-3
        return np.asarray(np.log((1 + shares / shares.mean(axis=0)) / 2))


class Pairs:
    """Some of a thread's comments against all of its sentences."""

    def __init__(self, article: Article, comments: Ints) -> None:
        self.article = article
        self.comments = comments
        weights = keywords(article.result)
        tokens = article.result.corpus.comment_tokens.take(comments)
        self._lengths = tokens.lengths[:, None]
        self._norms = _norms(tokens, weights.idf)
        shared = article.in_own_words(tokens)
        self._shared = np.flatnonzero(np.bincount(shared.words))
        self._comment_counts = _dense_counts(shared, self._shared, len(article.words))
        self._sentence_counts = _dense_counts(article.sentences, self._shared, len(article.words)).T
        self._in_sentence = np.sign(self._sentence_counts)
        self._idf = article.idf[self._shared]
        self._saturated = weights.saturated(self._comment_counts, self._lengths)

    def keyword_scores(self) -> Floats:
        """BM25, with each sentence's distinct words as the query."""
        return (self._saturated * self._idf) @ self._in_sentence

    def paper_scores(self) -> Floats:
        """log p(sentence | comment) = Σ_w log Σ_k θ_k φ_kw, over the words the model knows."""
        article = self.article
        chances = (self._shares @ article.topic_words).T.astype(np.float64)
        logs = np.log(chances + TINY) * article.is_modelled[:, None]
        return np.asarray(article.counts @ logs).T

    @cached_property
    def cosine(self) -> Floats:
        """TF-IDF cosine, with the square root of each count."""
        products = (np.sqrt(self._comment_counts) * self._idf**2) @ np.sqrt(self._sentence_counts)
        return np.asarray(products / (self._norms[:, None] * self.article.norms + TINY))

    def shared_rarity(self) -> Floats:
        """The summed idf of the shared words, each less if it is all over the article."""
        spread = self._in_sentence.sum(axis=1) ** 0.25
        return np.asarray((np.sign(self._comment_counts) * self._idf / spread) @ self._in_sentence)

    def shared_words(self) -> Floats:
        return np.sign(self._comment_counts) @ self._in_sentence

    def signals(self) -> Signals:
        article, cosine = self.article, self.cosine
        nearness = np.minimum(_along_article(self._in_sentence, NEARBY), 1)
        pointing = np.log1p(POINTING_ODDS * nearness / nearness.mean(axis=1, keepdims=True))
        attention = as_shares(np.exp(FOCUS_SHARPNESS * cosine))
        telling = self._saturated * article.word_weights[self._shared]
        return Signals(
            words=np.log1p(telling @ pointing),
            focus=np.log(FOCUS_FLOOR + attention),
            neighbours=_along_article(cosine, NEIGHBOURS) / (cosine.max(1, keepdims=True) + 0.1),
            topics=self._shares @ article.topic_lift.T,
            length=np.broadcast_to(np.log1p(self._lengths, dtype=np.float32), cosine.shape),
        )

    @property
    def _shares(self) -> Floats:
        return np.asarray(self.article.result.model.posterior_.comment_shares[self.comments])


def _norms(documents: Documents, idf: Floats) -> Floats:
    squares = np.bincount(documents.document_of_token, idf[documents.words] ** 2, len(documents))
    return np.sqrt(squares, dtype=np.float32)


def _dense_counts(documents: Documents, words: Ints, n_words: int) -> Floats:
    """Documents × the given words. Most threads are too small to repay SciPy's overhead."""
    column = np.full(n_words, len(words))
    column[words] = np.arange(len(words))
    width = len(words) + 1
    cells = documents.document_of_token * np.int64(width) + column[documents.words]
    counts = np.bincount(cells, minlength=len(documents) * width).reshape(-1, width)
    return counts[:, :-1].astype(np.float32)


def _along_article(values: Floats, weights: Floats, axis: int = 1) -> Floats:
    return np.asarray(correlate1d(values, weights, axis=axis, mode="constant"))
