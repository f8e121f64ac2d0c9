"""Whether the parts of a loaded run belong together.

The zip's checksums find damaged bytes. These checks find a file that was put together wrongly,
before its numbers reach compiled code, which does not check its indices.
"""

import numpy as np
import pandas as pd

from corrtopic.analysis.result import Result
from corrtopic.corpus import Corpus, Documents, Headlines, Threads
from corrtopic.models.posterior import ThreadPosterior


def check_consistent(result: Result[Corpus]) -> None:
    """Raise `ValueError`, or fail on a missing part, unless the run holds together."""
    corpus, model = result.corpus, result.model
    _require(isinstance(result.name, str))
    _require(all(isinstance(values, dict) for values in result.edits.values()))
    _require(all(isinstance(table, pd.DataFrame) for table in result.tables.values()))
    n_topics, n_model_words = model.components_.shape
    _require(n_topics > 0 and n_model_words == len(model.vocabulary_))
    n_words = len(corpus.vocabulary)
    if isinstance(corpus, Headlines):
        _check_documents(corpus.tokens, len(corpus.headlines), n_words)
        _require(len(model.labels_) == len(corpus.headlines))
    else:
        _check_documents(corpus.title_tokens, len(corpus.articles), n_words)
        _check_documents(corpus.sentence_tokens, len(corpus.sentences), n_words)
        _check_documents(corpus.comment_tokens, len(corpus.comments), n_words)
        _check_posterior(model.posterior_, corpus, n_topics, n_model_words)


def _check_posterior(
    posterior: ThreadPosterior, corpus: Threads, n_topics: int, n_words: int
) -> None:
    articles, comments = (len(corpus.articles), n_topics), (len(corpus.comments), n_topics)
    _require(posterior.article_shares.shape == posterior.article_topic_counts.shape == articles)
    _require(posterior.comment_shares.shape == posterior.comment_topic_counts.shape == comments)
    _check_documents(posterior.thread_words, len(corpus.articles), n_words)
    _require(posterior.word_topic_counts.shape == (len(posterior.thread_words.words), n_topics))


def _check_documents(documents: Documents, n_documents: int, n_words: int) -> None:
    words, offsets = documents.words, documents.offsets
    _require(words.dtype.kind in "iu" and offsets.dtype.kind in "iu")
    _require(offsets.shape == (n_documents + 1,) and words.shape == (offsets[-1],))
    _require(offsets[0] == 0 and np.all(offsets[:-1] <= offsets[1:]))
    _require(len(words) == 0 or (words.min() >= 0 and words.max() < n_words))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the parts of the run do not agree")
