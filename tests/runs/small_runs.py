"""Small corpora and fits, and a way to tell that two values are the same."""

import time
from dataclasses import fields, is_dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

from corrtopic.analysis.training import THREAD_MODELS, Settings, train
from corrtopic.corpus.build import build_headlines, build_threads

SUBJECTS = {
    "transport": "bus route fare driver timetable depot passenger",
    "schools": "school pupil teacher lesson exam classroom homework",
    "river": "river flood bank rain bridge water barrier",
}
QUICK = Settings(topics=3, sweeps=20, jobs=1)


def small_threads():
    random = np.random.default_rng(0)
    articles, comments = [], []
    for number, subject in enumerate(list(SUBJECTS) * 2):
        article_id = f"00{number}"
        text = " ".join(f"{phrase(random, subject, 6).capitalize()}." for _ in range(3))
        articles.append((article_id, f"Café {subject} {number}", text, f"2024-03-0{number + 1}"))
        for reply in range(3):
            comments.append((f"c{number}-{reply}", article_id, phrase(random, subject, 5), False))
    comments.append(("spam", "000", "Cheap watches, $5 and $6 =1+1", True))
    comments.append(("unlabelled", "001", "NA", None))
    articles = pd.DataFrame(articles, columns=["article_id", "title", "text", "published"])
    comments = pd.DataFrame(comments, columns=["comment_id", "article_id", "text", "is_spam"])
    links = pd.DataFrame({"article_id": ["000"], "sentence_index": [1], "comment_id": ["c0-0"]})
    return build_threads(
        articles.assign(published=pd.to_datetime(articles["published"])),
        comments.astype({"is_spam": "boolean"}),
        links=links,
        language="en",
        extra_stop_words=["depot"],
    )


def small_headlines():
    random = np.random.default_rng(0)
    labels = list(SUBJECTS) * 8
    headlines = [phrase(random, label, 4).capitalize() for label in labels]
    return build_headlines(pd.DataFrame({"headline": headlines, "label": labels}), language="en")


def phrase(random, subject, n_words):
    return " ".join(random.choice(SUBJECTS[subject].split(), n_words, replace=False))


@cache
def small_result(model="cctm"):
    corpus = small_threads() if model in THREAD_MODELS else small_headlines()
    result = train(corpus, Settings(model, topics=3, sweeps=20, jobs=1))
    return result.edited({"topic_name": {"1": "Buses"}}, "Small")


def assert_same(left, right):
    if isinstance(left, pd.DataFrame):
        pd.testing.assert_frame_equal(left, right, check_exact=True)
    elif isinstance(left, np.ndarray):
        np.testing.assert_array_equal(left, right, strict=True)
    elif sparse.issparse(left):
        assert_same(left.toarray(), right.toarray())
    elif is_dataclass(left) or isinstance(left, BaseEstimator):
        assert type(left) is type(right)
        assert_same(parts_of(left), parts_of(right))
    elif isinstance(left, dict):
        assert left.keys() == right.keys()
        for key in left:
            assert_same(left[key], right[key])
    else:
        assert left == right


def parts_of(value):
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return {name: part for name, part in vars(value).items() if not name.startswith("_")}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.01)
    return value
