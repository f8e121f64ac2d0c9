"""The arrays that SCTM's kernels work on."""

from typing import NamedTuple

import numpy as np

from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.corpus.documents import Documents, offsets_of
from corrtopic.models.draw import aligned_zeros, padded
from corrtopic.models.thread_state import ThreadText

MOST_VECTORS = 255


class Story(NamedTuple):
    """The fixed parts of the generative story. The defaults are those of its authors' program."""

    n_topics: int
    background: int
    """The topic that only comments use."""
    n_vectors: int
    alpha: float
    """The Dirichlet from which an article draws each of its topic vectors."""
    learns_words: bool
    """False holds the topics as they are, so that each new thread is sampled by itself."""
    stop: float = 0.01
    go_on: float = 0.1
    """Each break of a sentence's stick is Beta(stop, go_on)."""
    selection_odds: float = 0.25
    on_article: float = 10.0
    on_background: float = 1.0
    """A comment's share of words from its sentences is Beta(on_article, on_background)."""


class Text(NamedTuple):
    """Threads, each an article's sentences followed by its comments. Either is a passage."""

    words: Ints
    passage_offsets: Ints
    """Where each passage's tokens start."""
    thread_offsets: Ints
    """Where each thread's passages start."""
    n_sentences: Ints
    pair_offsets: Ints
    """Where each thread's comments × sentences start in `State.selected`."""


class State(NamedTuple):
    topics: Ints
    vectors: Ints
    """For each token of an article, the topic vector that it came through."""
    selected: Bools


class Words(NamedTuple):
    """The topics. One row of `prior` stands for every word while they are being learnt."""

    prior: Floats
    prior_totals: Floats
    counts: Ints
    totals: Ints


class Counts(NamedTuple):
    """Scratch space for one thread."""

    vector_topic: Ints
    vector_totals: Ints
    sentence_topic: Ints
    sentence_vector: Ints
    """For the sentence being sampled."""
    selected_topic: Ints
    """Comments × topics: the words of the sentences that the comment selects."""
    comment_topic: Ints
    selectors: Ints
    """The comments that select the sentence being sampled."""
    used_topics: Ints
    """The topics of the comment being sampled."""


class Weights(NamedTuple):
    """Scratch space for one draw."""

    factors: Floats
    running: Floats
    vectors: Floats
    log_pulls: Floats
    """For each topic, the comments' pull on a word that would join it."""
    pulls: Floats
    holds: Floats
    """For each topic, their pull on a word that is on it; negative until it is needed."""
    logs: Floats
    """log n, for n up to the longest article's length."""


def lay_out(text: ThreadText, sentences: Documents) -> Text:
    """Cut the articles up. `sentences[thread]` is the lengths of that article's sentences."""
    sentences = sentences.keep(sentences.words > 0)
    n_threads = len(sentences)
    documents = Documents(text.documents.lengths, text.thread_offsets)
    is_comment = np.ones(len(documents.words), dtype=bool)
    is_comment[text.thread_offsets[:-1]] = False
    comments = documents.keep(is_comment)
    passages = Documents.stack(sentences, comments).joined(
        np.tile(np.arange(n_threads), 2), n_threads
    )
    return Text(
        text.documents.words.astype(np.uint32),
        offsets_of(passages.words),
        passages.offsets.astype(np.int64),
        sentences.lengths.astype(np.int64),
        offsets_of(sentences.lengths * comments.lengths),
    )


def first_state(text: Text, story: Story, rng: np.random.Generator) -> State:
    """A random state that the model allows: comments select all and copy the article's topics."""
    topics = rng.integers(story.n_topics - 1, size=len(text.words))
    topics += topics >= story.background
    firsts = text.passage_offsets[text.thread_offsets]
    lengths = text.passage_offsets[text.thread_offsets[:-1] + text.n_sentences] - firsts[:-1]
    first, length = (np.repeat(values, np.diff(firsts)) for values in (firsts[:-1], lengths))
    copied = topics[first + rng.integers(np.maximum(length, 1))]
    in_article = np.arange(len(topics)) < first + length
    topics = np.where(in_article, topics, np.where(length > 0, copied, story.background))
    vectors = rng.integers(story.n_vectors, size=len(text.passage_offsets) - 1, dtype=np.uint8)
    return State(
        topics.astype(np.uint16),
        np.repeat(vectors, np.diff(text.passage_offsets)),
        np.ones(text.pair_offsets[-1], dtype=bool),
    )


def make_scratch(text: Text, story: Story) -> tuple[Counts, Weights]:
    width = padded(story.n_topics)
    n_comments = int((np.diff(text.thread_offsets) - text.n_sentences).max())
    longest_thread = int(np.diff(text.passage_offsets[text.thread_offsets]).max())
    counts = Counts(
        aligned_zeros((story.n_vectors, width), np.int32),
        np.zeros(story.n_vectors, np.int32),
        aligned_zeros((int(text.n_sentences.max()), width), np.int32),
        np.zeros(story.n_vectors, np.int32),
        aligned_zeros((n_comments, width), np.int32),
        aligned_zeros((n_comments, width), np.int32),
        np.zeros(n_comments, np.uint32),
        np.zeros(width, np.uint32),
    )
    with np.errstate(divide="ignore"):
        logs = np.log(np.arange(longest_thread + 2))
    weights = Weights(
        aligned_zeros(width, np.float32),
        aligned_zeros(width, np.float32),
        np.zeros(story.n_vectors, np.float32),
        np.zeros(width),
        aligned_zeros(width, np.float32),
        np.zeros(width, np.float32),
        logs,
    )
    return counts, weights
