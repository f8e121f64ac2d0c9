"""CCTM's story, told forwards: threads made from known topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents, Threads
from corrtopic.corpus.build import build_threads
from corrtopic.corpus.documents import offsets_of

SENTENCE_LENGTH = 10


class Generated(NamedTuple):
    corpus: Threads
    article_topics: Documents
    """The topic of each word of each article."""
    comment_topics: Documents


def planted_topics(n_topics: int, words_a_topic: int = 30, leak: float = 0.02) -> Floats:
    """Topics × words, each row summing to 1: a block of words for each, falling off by rank."""
    by_rank = 1 / np.sqrt(np.arange(1, words_a_topic + 1))
    blocks = np.kron(np.eye(n_topics), by_rank / by_rank.sum())
    topics: Floats = (1 - leak) * blocks + leak / blocks.shape[1]
    return topics


def generate_threads(
    beta: Floats,
    *,
    words: Sequence[str] | None = None,
    alpha_article: float = 0.1,
    alpha_comment: float = 0.05,
    n_threads: int = 100,
    article_length: int = 60,
    n_comments: int = 6,
    comment_length: int = 15,
    seed: int = 0,
) -> Generated:
    """Draw a pretokenized corpus. `beta` is topics × words; words default to w0, w1 and so on."""
    rng = np.random.default_rng(seed)
    n_topics, n_words = beta.shape
    spellings = np.array([f"w{word}" for word in range(n_words)] if words is None else words)
    lengths = [article_length] + [comment_length] * n_comments
    articles, comments, article_topics, comment_topics = [], [], [], []
    for thread in range(n_threads):
        theta = rng.dirichlet(np.full(n_topics, alpha_article))
        topics = [rng.choice(n_topics, article_length, p=theta)]
        z_bar = np.bincount(topics[0], minlength=n_topics) / article_length
        for theta in rng.dirichlet(alpha_comment + z_bar, n_comments):  # Eq. 1
            topics.append(rng.choice(n_topics, comment_length, p=theta))
        tokens = spellings[_draw_words(beta, np.concatenate(topics), rng)]
        article, *replies = np.split(tokens, offsets_of(lengths)[1:-1])
        sentences = np.split(article, range(SENTENCE_LENGTH, article_length, SENTENCE_LENGTH))
        articles.append((str(thread + 1), "\n".join(" ".join(part) for part in sentences)))
        comments += [(str(thread + 1), " ".join(reply)) for reply in replies]
        article_topics.append(topics[0].tolist())
        comment_topics += [part.tolist() for part in topics[1:]]
    tables = (pd.DataFrame(rows, columns=["article_id", "text"]) for rows in (articles, comments))
    return Generated(
        build_threads(*tables, pretokenized=True),
        Documents.from_lists(article_topics),
        Documents.from_lists(comment_topics),
    )


def _draw_words(beta: Floats, topics: Ints, rng: np.random.Generator) -> Ints:
    """One thread's words, from its own φ for each topic that it uses."""
    words = np.empty(len(topics), dtype=np.int64)
    for topic in np.unique(topics):
        phi = rng.dirichlet(beta[topic])
        words[topics == topic] = rng.choice(len(phi), np.count_nonzero(topics == topic), p=phi)
    return words
