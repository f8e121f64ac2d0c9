"""What a comment's words say about whether it belongs in its thread.

No signal reads labels, the order of comments or a list of words, so all work in any language.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from corrtopic.analysis.keywords import Keywords, rarity, with_values
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus import Documents, Threads

BATCH_TOKENS = 300_000

# Each source's share of a belonging comment's words, and the length at which it earns half of it.
ARTICLE_SHARE, ARTICLE_HALF = 0.2, 50
DISCUSSION_SHARE, DISCUSSION_HALF = 0.1, 100
PARENT_SHARE, PARENT_HALF = 0.1, 20
UNSEEN_WORDS = 10_000
"""The vocabulary assumed of text elsewhere, which matters when the corpus has little of it."""
USUAL_CLOSENESS = 0.3
"""The unit of company. It is fixed, so that where few readers echo an article few are suspect."""
STRAY_SHORTFALL = -0.3
"""Company this bad is worth naming in a reason."""
LINK_FADING, COMPANY_FADING = 10, 4
"""How fast a cosine with the article or the parent excuses a link, and bad company."""

LINK = r"(?i)https?://|\bwww\.|\w\.(?:com|net|org|info|biz|ly)\b"


def comment_signals(corpus: Threads, keywords: Keywords) -> pd.DataFrame:
    """A row for each comment.

    words           its distinct words
    shared_words    those that the article, or the comment it replies to, has too
    cosine          TF-IDF cosine with the article
    closeness       root of the cosine with the article or the parent, whichever is greater
    best_sentence   log BM25 against the best of the sentences, the title and the parent
    thread_fit      how much likelier its words are in this thread than elsewhere
    thread_level    the closeness of the thread's other comments
    shortfall       how far its own closeness is below that
    company         the closeness of other comments that use its words, against their threads'
    stray_company   the same, fading as the comment's own closeness grows
    stray_word      the word with the worst company, or -1 if none has bad company
    has_link        whether it has a web address
    stray_link      the same, fading likewise
    """
    counts = keywords.counts(corpus.comment_tokens)
    used = with_values(counts, np.ones_like(counts.data))
    weights = copy_weights(corpus)
    in_articles = np.bincount(corpus.article_tokens.words, minlength=keywords.n_words)
    everywhere = weights @ used + in_articles
    parents = parent_rows(corpus)
    signals = pd.concat(
        _Batch(corpus, keywords, counts, threads).signals(weights, parents, everywhere)
        for threads in _batches(corpus)
    ).sort_index()
    closeness = signals["closeness"].to_numpy()
    level = _thread_level(corpus.thread_of_comment, closeness, weights)
    company, stray_word = _company(used, (closeness - level) / USUAL_CLOSENESS, weights)
    has_link = corpus.comments["text"].str.contains(LINK).to_numpy(dtype=bool)
    return signals.reset_index(drop=True).assign(
        words=np.diff(counts.indptr),
        shortfall=level - closeness,
        thread_level=level,
        has_link=has_link,
        stray_link=has_link * np.exp(-LINK_FADING * closeness**2),
        company=company,
        stray_company=company * np.exp(-COMPANY_FADING * closeness**2),
        stray_word=stray_word,
    )


def copy_weights(corpus: Threads) -> Floats:
    """Weights under which the copies of a pasted text count once between them."""
    first = corpus.first_copies
    return np.asarray(1 / np.bincount(first)[first])


def parent_rows(corpus: Threads) -> Ints:
    """The row of the comment that each one replies to, or -1 if its thread has no such comment."""
    parents = corpus.comment_index.get_indexer(corpus.comments["parent_id"])
    threads = corpus.thread_of_comment
    is_reply = (threads[parents] == threads) & (parents != np.arange(len(parents)))
    return np.where(is_reply, parents, -1)


def _batches(corpus: Threads) -> Iterator[Ints]:
    """Runs of whole threads, small enough to keep memory flat."""
    n_threads = len(corpus.articles)
    sizes = np.bincount(corpus.thread_of_comment, corpus.comment_tokens.lengths, n_threads)
    batch = np.cumsum(sizes + corpus.article_tokens.lengths) // BATCH_TOKENS
    yield from np.split(np.arange(n_threads), np.flatnonzero(np.diff(batch)) + 1)


class _Batch:
    """Some threads, with a column for each (thread, word), so that products stay in a thread.

    An entry is one distinct word of one comment.
    """

    def __init__(
        self, corpus: Threads, keywords: Keywords, counts: sparse.csr_array, threads: Ints
    ) -> None:
        self.corpus, self.keywords, self.threads = corpus, keywords, threads
        members = corpus.thread_comments.take(threads)
        self.rows, self.thread_of_comment = members.words, members.document_of_token
        self.counts = counts[self.rows]
        self.articles = keywords.counts(corpus.article_tokens.take(threads))
        self.comment = np.repeat(np.arange(len(self.rows)), np.diff(self.counts.indptr))
        self.thread = self.thread_of_comment[self.comment]
        self.word = self.counts.indices
        self.keys, self.column = np.unique(self._key(self.thread, self.word), return_inverse=True)

    def signals(self, weights: Floats, parents: Ints, everywhere: Floats) -> pd.DataFrame:
        in_article = _at(self.articles, self.thread, self.word)
        article_weights = _at(self.keywords.tfidf(self.articles), self.thread, self.word)
        tfidf = self.keywords.tfidf(self.counts)
        cosine = self._total(tfidf.data * article_weights).clip(max=1)
        parent = pd.Index(self.rows).get_indexer(parents[self.rows])[self.comment]
        parent_weights = (parent >= 0) * _at(tfidf, parent, self.word)
        in_parent = parent_weights > 0
        parent_length = (parent >= 0) * np.diff(self.counts.indptr)[parent]
        bm25 = self.keywords.bm25(self.counts).data

        # Comments vouch for a word as far as they follow the article, so spam does not for spam.
        weight = weights[self.rows][self.comment]
        standing = weight * np.minimum(1, 0.1 + 4 * np.sqrt(cosine))[self.comment]
        in_discussion = np.bincount(self.column, standing)[self.column] - standing
        discussion_length = self._in_thread(standing) - self._total(standing)[self.comment]
        article_length = self.articles.sum(axis=1)[self.thread]
        elsewhere = (
            everywhere[self.word] - in_article - np.bincount(self.column, weight)[self.column]
        )
        length_elsewhere = everywhere.sum() - article_length - self._in_thread(weight)
        chance = (elsewhere + 0.5) / (length_elsewhere + UNSEEN_WORDS)
        likelier = (
            1
            + ARTICLE_SHARE * _excess(in_article, article_length, chance, ARTICLE_HALF)
            + DISCUSSION_SHARE * _excess(in_discussion, discussion_length, chance, DISCUSSION_HALF)
            + PARENT_SHARE * _excess(in_parent, parent_length, chance, PARENT_HALF)
        )
        best_match = np.maximum(self._best_sentence(bm25), self._total(bm25 * in_parent))
        columns = {
            "shared_words": self._total((in_article > 0) | in_parent).astype(np.int32),
            "cosine": cosine,
            "closeness": np.sqrt(np.maximum(cosine, self._total(tfidf.data * parent_weights))),
            "best_sentence": np.log1p(best_match),
            "thread_fit": np.arcsinh(self._total(np.log(likelier))),
        }
        return pd.DataFrame(columns, index=self.rows)

    def _best_sentence(self, bm25: Floats) -> Floats:
        """Each comment's highest BM25. A word counts for less the more sentences hold it."""
        if not len(self.keys):
            return np.zeros(len(self.rows))
        members = self.corpus.thread_sentences.take(self.threads)
        sentences = Documents.stack(
            self.corpus.sentence_tokens.take(members.words),
            self.corpus.title_tokens.take(self.threads),
        )
        threads = np.concatenate([members.document_of_token, np.arange(len(self.threads))])
        keys = self._key(threads[sentences.document_of_token], sentences.words)
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        shared = Documents(columns, sentences.offsets).keep(self.keys[columns] == keys)
        holders = shared.counts(len(self.keys)).T.tocsr()
        frequency = np.diff(holders.indptr)[self.column]
        n_sentences = np.bincount(threads, sentences.lengths > 0).clip(min=1)[self.thread]
        local = rarity(frequency, n_sentences) / rarity(np.ones(1), n_sentences)
        comments = sparse.csr_array(
            (bm25 * local, self.column, self.counts.indptr), shape=(len(self.rows), len(self.keys))
        )
        holders = holders.sign()
        # A giant thread under a long article has too many pairs to hold at once.
        step = max(1, 10 * BATCH_TOKENS // int(n_sentences.max()))
        parts = (comments[start : start + step] for start in range(0, len(self.rows), step))
        return np.concatenate([(part @ holders).max(axis=1).toarray() for part in parts])

    def _key(self, threads: Ints, words: Ints) -> Ints:
        return threads.astype(np.int64) * self.keywords.n_words + words

    def _total(self, entries: Floats) -> Floats:
        return np.bincount(self.comment, entries, len(self.rows)).astype(np.float64)

    def _in_thread(self, entries: Floats) -> Floats:
        return np.bincount(self.thread, entries).astype(np.float64)[self.thread]


def _at(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    return np.asarray(matrix[rows, columns]) if len(rows) else np.zeros(0)


def _excess(count: Floats, length: Floats, chance: Floats, half: int) -> Floats:
    """A source's rate of a word over the rate elsewhere, less 1. A short source says little."""
    return np.asarray((count / chance - length) / (length + half))


def _thread_level(threads: Ints, closeness: Floats, weights: Floats) -> Floats:
    """The mean closeness of the thread's other comments, and of two usual ones."""
    own = weights * closeness
    usual = own.sum() / max(weights.sum(), 1)
    others = np.bincount(threads, own)[threads] - own
    return np.asarray((others + 2 * usual) / (np.bincount(threads, weights)[threads] - weights + 2))


def _company(used: sparse.csr_array, excess: Floats, weights: Floats) -> tuple[Floats, Ints]:
    """Judge each comment's words by how much closer than usual their other users keep.

    This finds a corpus's own spam words: those whose users ignore whichever article they are under.
    """
    words = np.diff(used.indptr)
    excess, weights = (weights * excess).astype(np.float32), weights.astype(np.float32)
    others = (excess @ used)[used.indices] - np.repeat(excess, words)
    # Three usual users are added, so that a rare word says little.
    others /= (weights @ used + 3)[used.indices] - np.repeat(weights, words)
    stray_word = np.full(len(words), -1, dtype=np.int32)
    stray = np.flatnonzero(others < STRAY_SHORTFALL)
    worst_last = stray[np.argsort(-others[stray], kind="stable")]
    stray_word[np.searchsorted(used.indptr, worst_last, "right") - 1] = used.indices[worst_last]
    total = with_values(used, np.log1p(others.clip(min=-0.95))).sum(axis=1)
    return total / (words + 2), stray_word
