"""What the Reader shows of one thread: comments in order, and the words that explain a match."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.analysis.matching import METHODS, blend, leading_sentences, matches_in, tie_breaks
from corrtopic.analysis.matching_articles import distinct_comments, first_in_thread
from corrtopic.analysis.matching_quotes import Wording, quoted_span
from corrtopic.analysis.matching_signals import pairs_of
from corrtopic.analysis.result import ThreadResult, remembered
from corrtopic.analysis.search import search
from corrtopic.analysis.topics import as_shares, largest, thread_counts
from corrtopic.arrays import Floats, Ints
from corrtopic.corpus.words import word_spans

MOST_COLOURED_TOPICS = 6
LEAST_COLOURED_SHARE = 0.03
COMMON_TO_ANSWERS = 0.25
"""A sentence's word is marked if this share of the comments beside it use the word."""


class Word(NamedTuple):
    """A stretch of text to pick out."""

    start: int
    end: int
    explains: bool
    topic: int
    """Numbered from 1; 0 for no colour."""


def ranked_comments(
    result: ThreadResult, sentence: int, method: str, everything: bool
) -> pd.DataFrame:
    """comment (a row), plausible and quotes, best first, with each pasted text once.

    The default lists its plausible answers, and the rest only with `everything`. The paper's
    method ranks every comment, and BM25 those that share a word with the sentence.
    """
    corpus = result.corpus
    thread = int(corpus.thread_of_sentence[sentence])
    answers = matches_in(result, thread)
    answers = answers[answers["sentence"] == sentence]
    rows = answers["comment"].to_numpy()
    if method != "default" or everything:
        ranking = _ranking(result, thread, sentence, method)
        rows = pd.unique(np.concatenate([rows, ranking])) if method == "default" else ranking
    return pd.DataFrame(
        {
            "comment": rows,
            "plausible": np.isin(rows, answers["comment"]),
            "quotes": np.isin(rows, answers["comment"][answers["quotes"]]),
        }
    )


def _ranking(result: ThreadResult, thread: int, sentence: int, method: str) -> Ints:
    comments = distinct_comments(result)
    # Quotes are all among the plausible answers, so the default need not look for them again.
    score = blend if method == "default" else METHODS[method]
    columns = [
        score(pairs)[pairs.sentence_rows == sentence]
        for pairs in pairs_of(result, np.array([thread]), comments)
    ]
    rows, scores = comments[thread], np.concatenate([np.zeros(0), *columns])
    order = np.lexsort((tie_breaks(rows), -scores))
    return np.asarray(rows[order[scores[order] > 0] if method == "keywords" else order])


@remembered
def copies_in_thread(result: ThreadResult) -> Ints:
    """For the first copy of each comment in a thread, how often it appears there."""
    return np.bincount(first_in_thread(result), minlength=len(result.corpus.comments))


@remembered
def threads_by_response(result: ThreadResult) -> Ints:
    """Every thread, starting with the one whose best sentence drew most comments."""
    corpus = result.corpus
    answered = corpus.thread_of_sentence[leading_sentences(result)]
    by_size = np.argsort(-corpus.thread_comments.lengths, kind="stable")
    return np.asarray(pd.unique(np.concatenate([answered, by_size])))


def find_threads(result: ThreadResult, query: str) -> Ints:
    """Threads whose id is the query or whose title holds it, then those whose text does."""
    corpus, threads = result.corpus, threads_by_response(result)
    if not (query := query.strip()):
        return threads
    in_title = corpus.titles.str.lower().str.contains(query.lower(), regex=False).to_numpy()
    found = [
        np.flatnonzero(corpus.articles["article_id"] == query),
        threads[in_title[threads]],
        corpus.article_index.get_indexer(search(corpus, query).threads["article_id"]),
    ]
    return np.asarray(pd.unique(np.concatenate(found)))


def main_topics(result: ThreadResult, thread: int) -> list[int]:
    """The numbers of the few topics that make up most of a thread."""
    shares = as_shares(thread_counts(result)[thread])
    top = largest(shares, MOST_COLOURED_TOPICS)
    return [int(topic) + 1 for topic in top if shares[topic] >= LEAST_COLOURED_SHARE]


@remembered
def _model_terms(result: ThreadResult) -> pd.Index:
    return pd.Index(result.model.vocabulary_["term"])


class Explainer:
    """Picks out words in one thread: those that explain a match, and those on the given topics."""

    def __init__(self, result: ThreadResult, thread: int, topics: list[int]) -> None:
        self._result = result
        self._thread = thread
        self._topics = topics

    def in_sentences(self, sentences: Ints, explained: Ints, comments: Ints) -> list[list[Word]]:
        """Words of each sentence. In the `explained` ones, those that many comments use."""
        corpus = self._result.corpus
        counts = corpus.comment_tokens.take(comments).counts(len(corpus.vocabulary))
        words, users = np.unique(counts.indices, return_counts=True)
        terms = self._terms(words[users >= COMMON_TO_ANSWERS * len(comments)])
        is_explained = np.isin(sentences, explained)
        spans = [
            word_spans(text, corpus.preparation) if length and (wanted or self._topics) else []
            for text, length, wanted in zip(
                corpus.sentences["text"].array[sentences],
                corpus.sentence_tokens.lengths[sentences],
                is_explained,
                strict=True,
            )
        ]
        shares = self._result.model.posterior_.article_shares[self._thread]
        topics = self._topic_of({term for own in spans for _, _, term in own}, shares)
        return [
            _picked(own, terms if wanted else set(), topics)
            for own, wanted in zip(spans, is_explained, strict=True)
        ]

    def in_comment(self, comment: int, sentences: Ints) -> list[Word]:
        """A comment's words that it shares with the sentences, and whatever it quotes of them."""
        corpus = self._result.corpus
        text = corpus.comments["text"].iloc[comment]
        spans = word_spans(text, corpus.preparation) if len(sentences) or self._topics else []
        shares = self._result.model.posterior_.comment_shares[comment]
        topics = self._topic_of({term for _, _, term in spans}, shares)
        words = _picked(spans, self._terms(corpus.sentence_tokens.take(sentences).words), topics)
        wording = Wording(text)
        for sentence in corpus.sentences["text"].array[sentences]:
            if quote := quoted_span(Wording(sentence), wording):
                words = [word for word in words if word.end <= quote[0] or word.start >= quote[1]]
                words.append(Word(*quote, True, 0))
        return sorted(words)

    def _terms(self, words: Ints) -> set[str]:
        return set(self._result.corpus.vocabulary["term"].array[np.unique(words)])

    def _topic_of(self, terms: set[str], shares: Floats) -> dict[str, int]:
        """Each term's likeliest topic in a text with these shares, if that one is coloured."""
        if not (self._topics and terms):
            return {}
        ids = _model_terms(self._result).get_indexer(listed := list(terms))
        phi = self._result.model.thread_topic_words(self._thread, np.maximum(ids, 0))
        best = (phi * shares[:, None]).argmax(axis=0) + 1
        is_coloured = (ids >= 0) & np.isin(best, self._topics)
        return dict(zip(listed, (best * is_coloured).tolist(), strict=True))


def _picked(
    spans: list[tuple[int, int, str]], explaining: set[str], topics: dict[str, int]
) -> list[Word]:
    words = (Word(i, j, term in explaining, topics.get(term, 0)) for i, j, term in spans)
    return [word for word in words if word.explains or word.topic]
