"""Works out what the Reader is looking at from the ids in its address."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corrtopic.analysis.matching import matches_in, sentence_responses
from corrtopic.analysis.matching_articles import distinct_comments, first_in_thread
from corrtopic.analysis.reading import main_topics, ranked_comments, threads_by_response
from corrtopic.analysis.result import ThreadResult
from corrtopic.analysis.topics import n_topics
from corrtopic.arrays import Ints

PAGE_SIZE = 20


@dataclass(frozen=True)
class Request:
    """What was asked for. Ids that the run does not have are passed over."""

    thread: str | None = None
    sentence: int | None = None
    comment: str | None = None
    method: str = "default"
    weak: bool = False
    """Whether to list the comments that are not plausible answers too."""
    all_comments: bool = False
    page: int = 1
    colour: bool = False
    topic: int | None = None


@dataclass(frozen=True, eq=False)
class View:
    """What to show. Threads, sentences and comments are rows of the corpus."""

    request: Request
    thread: int
    sentence: int | None
    """The sentence whose comments are listed. None lists them all."""
    comment: int | None
    listed: pd.DataFrame
    """As from `ranked_comments`."""
    page: int
    responses: Ints
    """How many comments answer each of the article's sentences."""
    matches: pd.DataFrame
    topics: list[int]
    """Those whose words are coloured."""

    @property
    def on_page(self) -> pd.DataFrame:
        return self.listed.iloc[(self.page - 1) * PAGE_SIZE : self.page * PAGE_SIZE]

    def answered_by(self, comment: int | None) -> Ints:
        """The sentences that a comment answers, best first."""
        own = self.matches[self.matches["comment"] == comment]
        return np.asarray(own["sentence"].iloc[np.argsort(-own["score"].to_numpy())])


def open_view(result: ThreadResult, request: Request) -> View:
    """With nothing chosen, the view opens on the sentence that drew most comments."""
    corpus = result.corpus
    thread, comment = _thread_and_comment(result, request)
    sentences = corpus.thread_sentences[thread]
    responses = sentence_responses(result)["comments"].to_numpy()[sentences]

    named = sentences[corpus.sentences["sentence_index"].to_numpy()[sentences] == request.sentence]
    if not len(named) and comment is None and responses.any():
        named = sentences[[responses.argmax()]]
    sentence = int(named[0]) if len(named) and not request.all_comments else None
    if sentence is not None:
        listed = ranked_comments(result, sentence, request.method, request.weak)
    if sentence is None or (comment is not None and comment not in listed["comment"].to_numpy()):
        sentence, rows = None, distinct_comments(result)[thread]
        listed = pd.DataFrame({"comment": rows, "plausible": True, "quotes": False})

    position = (request.page - 1) * PAGE_SIZE
    if comment is not None:
        position = int(np.argmax(listed["comment"].to_numpy() == comment))
    page = max(min(position, len(listed) - 1), 0) // PAGE_SIZE + 1
    topics = main_topics(result, thread) if request.colour else []
    if request.colour and request.topic is not None and 1 <= request.topic <= n_topics(result):
        topics = [request.topic]
    matches = matches_in(result, thread)
    return View(request, thread, sentence, comment, listed, page, responses, matches, topics)


def _thread_and_comment(result: ThreadResult, request: Request) -> tuple[int, int | None]:
    corpus = result.corpus
    thread = int(corpus.article_index.get_indexer([request.thread or ""])[0])
    if request.comment is not None and request.comment in corpus.comment_index:
        comment = corpus.comment_index.get_loc(request.comment)
        if thread in (-1, own_thread := int(corpus.thread_of_comment[comment])):
            return own_thread, int(first_in_thread(result)[comment])
    return thread if thread >= 0 else int(threads_by_response(result)[0]), None
