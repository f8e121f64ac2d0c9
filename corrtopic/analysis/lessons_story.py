"""Lesson 1: threads generated from known topics, and a fit that has to find them again."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.analysis.topic_quality import align, similarities
from corrtopic.analysis.topics import largest
from corrtopic.arrays import Floats
from corrtopic.models.generate import Generated, generate_threads, planted_topics
from corrtopic.models.thread_models import CCTM

TOPIC_WORDS = {
    "Transport": "bus train road fare route driver station ticket bridge traffic timetable cycle "
    "lane tram parking junction commuter platform ferry taxi diversion tunnel depot railway "
    "motorway lorry signal pothole roundabout carriage",
    "Schools": "school teacher pupil exam class lesson homework term parent library maths reading "
    "uniform college grade essay tutor science nursery pencil playground textbook history "
    "spelling assembly governor classroom revision degree student",
    "Football": "match goal team striker league coach fans penalty keeper season stadium referee "
    "cup winger tackle corner transfer captain pitch derby offside header defender kickoff "
    "trophy midfield substitute fixture promotion whistle",
    "Weather": "rain storm wind flood snow forecast cloud frost sunshine gale thunder fog drought "
    "heatwave ice shower breeze hail lightning drizzle tide sleet umbrella puddle mist "
    "blizzard rainbow humid chilly downpour",
}
WORDS = np.array([word for words in TOPIC_WORDS.values() for word in words.split()])
PLANTED = planted_topics(len(TOPIC_WORDS), len(WORDS) // len(TOPIC_WORDS))
N_THREADS = 80
N_COMMENTS = 4
SWEEPS = 400
TOP_WORDS = 6


class Story(NamedTuple):
    """A generated corpus, the settings behind it and what they did to its comments."""

    alpha_comment: float
    beta_size: float
    generated: Generated
    drift: float
    """The share of comment words on a topic that their article does not use."""
    echo: float
    """Of the other comment words, the share that are words of their article."""


class Recovery(NamedTuple):
    pairs: pd.DataFrame
    """A row for each planted topic: name, planted and found (top words), and similarity."""
    alpha_comment: float
    beta_size: float


def tell_story(alpha_comment: float, beta_size: float, seed: int) -> Story:
    generated = generate_threads(
        PLANTED * beta_size,
        words=WORDS.tolist(),
        alpha_comment=alpha_comment,
        n_threads=N_THREADS,
        article_length=30,
        n_comments=N_COMMENTS,
        comment_length=7,
        seed=seed,
    )
    corpus = generated.corpus
    threads = corpus.thread_of_comment[corpus.comment_tokens.document_of_token]
    article_topics = generated.article_topics.counts(len(PLANTED)).toarray()
    article_words = corpus.article_tokens.counts(len(corpus.vocabulary)).toarray()
    stays = article_topics[threads, generated.comment_topics.words] > 0
    echoes = article_words[threads, corpus.comment_tokens.words] > 0
    return Story(alpha_comment, beta_size, generated, 1 - stays.mean(), echoes[stays].mean())


def first_thread(story: Story) -> list[list[tuple[str, int]]]:
    """The article and then its comments, as each word with the topic that it was drawn from."""
    corpus, article_topics, comment_topics = story.generated
    texts = [(corpus.article_tokens[0], article_topics[0])]
    texts += [(corpus.comment_tokens[n], comment_topics[n]) for n in range(N_COMMENTS)]
    spellings = corpus.vocabulary["word"].to_numpy()
    return [list(zip(spellings[words], topics.tolist(), strict=True)) for words, topics in texts]


def recover(story: Story) -> Recovery:
    """Fit CCTM to the words alone, and pair what it finds with what was planted."""
    model = CCTM(len(PLANTED), n_sweeps=SWEEPS, n_jobs=1).fit(story.generated.corpus)
    found = np.zeros_like(PLANTED)
    found[:, pd.Index(WORDS).get_indexer(model.vocabulary_["word"])] = model.topic_words_
    alike = similarities(PLANTED, found)
    planted, partners = align(alike)
    pairs = {
        "name": list(TOPIC_WORDS),
        "planted": _top_words(PLANTED),
        "found": _top_words(found[partners]),
        "similarity": alike[planted, partners],
    }
    size = np.median(model.components_.sum(axis=1))
    return Recovery(pd.DataFrame(pairs), float(np.median(model.alpha_comment_)), float(size))


def _top_words(topics: Floats) -> list[list[str]]:
    return [WORDS[largest(topic, TOP_WORDS)].tolist() for topic in topics]
