"""What suggests that a comment answers a sentence."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corrtopic.analysis.keywords import keywords, with_values
from corrtopic.analysis.matching_articles import NEIGHBOURS, TINY, Articles, tfidf_norms
from corrtopic.analysis.result import ThreadResult
from corrtopic.analysis.topics import n_topics
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents
from corrtopic.corpus.documents import offsets_of

BATCH_CELLS = 3_000_000
"""About how many numbers the largest array of a batch holds."""
FOCUS_SHARPNESS = 11
FOCUS_FLOOR = 0.03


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


def pairs_of(result: ThreadResult, threads: Ints, comments: Documents) -> Iterator["Pairs"]:
    """The pairs of some threads, in batches that bound the memory.

    Threads are in ascending order, and `comments[thread]` is the rows to pair.
    """
    corpus = result.corpus
    sentences = corpus.thread_sentences
    threads = threads[(sentences.lengths[threads] > 0) & (comments.lengths[threads] > 0)]
    sizes = np.diff(corpus.sentence_tokens.offsets[sentences.offsets]) + sentences.lengths
    costs = sizes[threads] * (comments.lengths[threads] + n_topics(result))
    for batch in _in_batches(threads, costs):
        articles = Articles(result, batch)
        rows = comments.take(batch).words
        row_costs = sizes[corpus.thread_of_comment[rows]] + n_topics(result)
        yield from (Pairs(articles, block) for block in _in_batches(rows, row_costs))


def _in_batches(items: Ints, costs: Ints) -> list[Ints]:
    starts = np.flatnonzero(np.diff(offsets_of(costs)[:-1] // BATCH_CELLS)) + 1
    return np.split(items, starts) if len(items) else []


class Pairs:
    """Each of some comments with every sentence of its article.

    Scores are flat arrays: the first comment with each sentence in turn, then the second.
    """

    def __init__(self, articles: Articles, comments: Ints) -> None:
        self.articles = articles
        self.comments = comments
        corpus, weights = articles.result.corpus, keywords(articles.result)
        self._article = np.searchsorted(articles.threads, corpus.thread_of_comment[comments])
        places = Documents(np.arange(len(articles.sentences.words)), articles.sentences.offsets)
        self._layout = places.take(self._article)
        self.comment, self.sentence = self._layout.document_of_token, self._layout.words
        """Each pair's place among `comments`, and among the articles' sentences."""

        tokens = corpus.comment_tokens.take(comments)
        self._norms = tfidf_norms(tokens, weights.idf)
        self.tokens = articles.entries_of(tokens, self._article)
        self._counts = articles.counts_of(self.tokens)
        lengths = np.repeat(tokens.lengths, np.diff(self._counts.indptr))
        self._saturated = weights.saturated(self._counts.data, lengths)

    @property
    def comment_rows(self) -> Ints:
        return self.comments[self.comment]

    @property
    def sentence_rows(self) -> Ints:
        return self.articles.sentences.words[self.sentence]

    def flat(self, matrix: sparse.csr_array) -> Floats:
        """A value for each pair, from a matrix of comments × the articles' sentences."""
        starts = self._layout.offsets[:-1] - self.articles.sentences.offsets[self._article]
        values = np.zeros(len(self.comment), dtype=np.float32)
        values[np.repeat(starts, np.diff(matrix.indptr)) + matrix.indices] = matrix.data
        return values

    def best(self, values: Floats) -> Floats:
        """For each pair, the largest of its comment's values."""
        return np.asarray(np.maximum.reduceat(values, self._layout.offsets[:-1])[self.comment])

    def keyword_scores(self) -> Floats:
        """BM25, with each sentence's distinct words as the query."""
        return self.flat(
            self._weighted(self._saturated, self.articles.idf) @ self.articles.presence
        )

    def paper_scores(self) -> Floats:
        """log p(sentence | comment) = Σ_w log Σ_k θ_k φ_kw, over the words the model knows."""
        articles, scores = self.articles, []
        for shares, first, end in self._by_thread():
            bounds = articles.tokens.offsets[first : end + 1]
            entries = articles.tokens.words[bounds[0] : bounds[-1]]
            logs = np.zeros((len(shares), len(entries) + 1))
            chances = shares @ articles.topic_words[entries].T
            logs[:, 1:] = np.log(chances + np.where(articles.is_modelled[entries], TINY, 1))
            scores.append(np.diff(logs.cumsum(axis=1)[:, bounds - bounds[0]]).ravel())
        return np.concatenate(scores)

    @cached_property
    def _cosines(self) -> sparse.csr_array:
        articles = self.articles
        products = (
            self._weighted(np.sqrt(self._counts.data), articles.idf**2) @ articles.counts.sqrt()
        )
        norms = np.repeat(self._norms, np.diff(products.indptr)) * articles.norms[products.indices]
        return with_values(products, products.data / norms)

    @cached_property
    def cosine(self) -> Floats:
        """TF-IDF cosine, with the square root of each count."""
        return self.flat(self._cosines)

    def shared_rarity(self) -> Floats:
        """The summed rarity of the shared words, each less if it is all over the article."""
        presence = self.articles.presence
        weights = self.articles.rarity / np.diff(presence.indptr).astype(np.float32) ** 0.25
        return self.flat(self._weighted(np.sign(self._counts.data), weights) @ presence)

    def shared_words(self) -> Floats:
        return self.flat(self._counts.sign() @ self.articles.presence)

    def signals(self) -> Signals:
        articles, starts = self.articles, self._layout.offsets[:-1]
        pointing = self._weighted(self._saturated, articles.word_weights) @ articles.pointing
        attention = np.exp(FOCUS_SHARPNESS * self.cosine)
        attention /= np.add.reduceat(attention, starts)[self.comment]
        topics = [
            (shares @ articles.topic_lift[first:end].T).ravel()
            for shares, first, end in self._by_thread()
        ]
        return Signals(
            words=np.log1p(self.flat(pointing)),
            focus=np.log(FOCUS_FLOOR + attention),
            neighbours=self.flat(self._cosines @ articles.band(NEIGHBOURS))
            / (self.best(self.cosine) + 0.1),
            topics=np.concatenate(topics),
            length=np.log1p(self.tokens.lengths)[self.comment],
        )

    def _weighted(self, values: Floats, entry_weights: Floats) -> sparse.csr_array:
        """Comments × entries, from a value for each word that a comment shares with its article."""
        return with_values(self._counts, values * entry_weights[self._counts.indices])

    def _by_thread(self) -> Iterator[tuple[Floats, int, int]]:
        """Each thread's θ of its comments, and where its sentences start and end."""
        shares = self.articles.result.model.posterior_.comment_shares[self.comments]
        articles, starts = np.unique(self._article, return_index=True)
        offsets = self.articles.sentences.offsets
        return zip(
            np.split(shares, starts[1:]), offsets[articles], offsets[articles + 1], strict=True
        )
