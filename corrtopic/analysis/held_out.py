"""Keeping text from a model, and asking it to predict that text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.corpus import Documents, Threads
from corrtopic.corpus.subset import select_threads
from corrtopic.errors import InputError
from corrtopic.models.posterior import ThreadPosterior
from corrtopic.models.thread_models import ThreadModel
from corrtopic.progress import OnProgress, silent

USUAL_FOLDS = 10
TOO_FEW_ARTICLES = "Comparing needs at least 2 articles: one to learn from and one to test."
BLOCK_CELLS = 2_000_000


class Split(NamedTuple):
    """The same threads twice, each with its own part of the words."""

    seen: Threads
    hidden: Threads


def own_folds(corpus: Threads) -> int:
    """How many folds the corpus's `fold` column names, or 0 if it has too few to use."""
    names = corpus.articles["fold"]
    count = int(names[names != ""].nunique())
    return count if count >= 2 else 0


def assign_folds(corpus: Threads, n_folds: int | None, seed: int) -> Ints:
    """Each thread's fold, from 0. One that the `fold` column leaves blank is -1: never held out.

    Asked for fewer folds than the column names, this deals the column's folds out in turn.
    """
    n_threads, n_own = len(corpus.articles), own_folds(corpus)
    if n_threads < 2:
        raise InputError(TOO_FEW_ARTICLES)
    if n_folds is None:
        n_folds = n_own or min(USUAL_FOLDS, n_threads)
    if not 2 <= n_folds <= n_threads:
        raise InputError(
            f"The number of folds must be from 2 to the number of articles, {n_threads:,}, "
            f"not {n_folds}."
        )
    if n_folds > n_own:
        return np.random.default_rng(seed).permutation(n_threads) % n_folds
    folds = pd.Categorical(corpus.articles["fold"].replace("", None)).codes.astype(np.int64)
    return np.where(folds < 0, -1, folds % n_folds)


def hold_out(corpus: Threads, is_held_out: Bools) -> tuple[Threads, Threads]:
    """The threads to learn from, and those to test on. A pasted comment is in only one of them."""
    corpus = replace(corpus, comment_tokens=corpus.modelled_comment_tokens)
    learning, testing = np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)
    return select_threads(corpus, learning), select_threads(corpus, testing)


def sample_threads(corpus: Threads, most_tokens: int, seed: int = 0) -> Threads:
    """Whole threads at random, up to about this many words but enough to cross-validate."""
    by_comment = corpus.modelled_comment_tokens.lengths
    lengths = corpus.article_tokens.lengths + np.bincount(
        corpus.thread_of_comment, by_comment, len(corpus.articles)
    )
    if lengths.sum() <= most_tokens:
        return corpus
    order = np.random.default_rng(seed).permutation(len(lengths))
    order = order[np.argsort(lengths[order] > most_tokens / USUAL_FOLDS, kind="stable")]
    n_threads = max(USUAL_FOLDS, np.searchsorted(np.cumsum(lengths[order]), most_tokens))
    return select_threads(corpus, np.sort(order[:n_threads]))


def hide_words(corpus: Threads, observed: float, seed: int) -> Split:
    """Show a share of each article's and comment's words, chosen by position alone.

    With one seed, what a smaller share shows is part of what a larger one shows.
    """
    n_threads = len(corpus.articles)
    parts = (corpus.title_tokens, corpus.sentence_tokens, corpus.comment_tokens)
    owners = (np.arange(n_threads), corpus.thread_of_sentence, n_threads + np.arange(len(parts[2])))
    documents = np.repeat(np.concatenate(owners), Documents.stack(*parts).lengths)
    lengths = np.bincount(documents, minlength=n_threads + len(parts[2]))
    rng = np.random.default_rng(seed)
    places = np.argsort(np.lexsort((rng.random(len(documents)), documents)))
    ranks = places - (np.cumsum(lengths) - lengths)[documents]
    # Rounding at random keeps the share right on average in comments of a few words.
    is_seen = ranks < np.floor(observed * lengths + rng.random(len(lengths)))[documents]

    def keeping(mask: Bools) -> Threads:
        masks = np.split(mask, np.cumsum([len(part.words) for part in parts[:-1]]))
        titles, sentences, comments = map(Documents.keep, parts, masks)
        return replace(
            corpus, title_tokens=titles, sentence_tokens=sentences, comment_tokens=comments
        )

    return Split(keeping(is_seen), keeping(~is_seen))


def partial_perplexity(model: ThreadModel, split: Split, progress: OnProgress = silent) -> float:
    """The perplexity of the hidden words, with topics inferred from the seen ones alone."""
    return perplexity(model, model.infer(split.seen, progress), split.hidden)


def perplexity(model: ThreadModel, posterior: ThreadPosterior, corpus: Threads) -> float:
    """exp(−mean log Σ_k θ_k φ_kw) over the words that the model knows. NaN if there are none."""
    ids = model.word_ids(corpus)
    documents = Documents.stack(corpus.article_tokens, corpus.modelled_comment_tokens).renumber(ids)
    if len(documents.words) == 0:
        return np.nan
    shares = np.concatenate([posterior.article_shares, _next_topics(model, posterior, corpus)])
    n_threads, block = len(corpus.articles), max(1, BLOCK_CELLS // shares.shape[1])
    log_likelihood = 0.0
    for thread in range(n_threads):
        rows = np.append(thread, n_threads + corpus.thread_comments[thread])
        own = documents.take(rows)
        words, places = np.unique(own.words, return_inverse=True)
        word_topics = model.thread_topic_words(thread, words, posterior).T
        owners = rows[own.document_of_token]
        for start in range(0, len(places), block):
            tokens = slice(start, start + block)
            chances = np.einsum("tk,tk->t", shares[owners[tokens]], word_topics[places[tokens]])
            log_likelihood += np.log(chances, dtype=np.float64).sum()
    return float(np.exp(-log_likelihood / len(documents.words)))


def _next_topics(model: ThreadModel, posterior: ThreadPosterior, corpus: Threads) -> Floats:
    """The chances of each comment's next topic. Under CorrLDA they are the article's shares."""
    if posterior.comment_guides is not None:
        return posterior.comment_guides
    if model.structure.own_mixture:
        return posterior.comment_shares
    return posterior.article_shares[corpus.thread_of_comment]
