"""Threads in an invented language, so that no word list can help, with known subjects."""

import numpy as np
import pandas as pd

from corrtopic.analysis.result import Result
from corrtopic.analysis.topics import topic_table
from corrtopic.analysis.training import Settings, train
from corrtopic.corpus.build import build_threads

DESKS = ["bal", "dor", "fim", "gup"]
CHATTER, READERS_OWN = "zaz", "kov"
HOSTILE = (
    "![x](http://outside.invalid/x.png) <script>window.hacked=1</script> $5 and $6 <b>%{x}</b>"
)


def words(random, subject, n):
    """Words of a subject all start with its name, and some are much commoner than others."""
    vocabulary = [f"{subject}{first}{second}k" for first in "aiou" for second in "bdmnp"]
    weights = 1 / np.arange(2, len(vocabulary) + 2)
    return " ".join(random.choice(vocabulary, n, p=weights / weights.sum()))


def tables(n_threads=48, desks=DESKS, seed=0, own_subject=True, busy_desk=None, prefix="a"):
    """A thread a week. Comments mix the article's subject with chatter; one may stray."""
    random = np.random.default_rng(seed)
    articles, comments = [], []
    for number in range(n_threads):
        desk, article_id = desks[number % len(desks)], f"{prefix}{number}"
        local = f"{prefix}local{'abcdefgh'[number % 8]}{'abcdefgh'[number // 8 % 8]}k"
        text = " ".join(f"{words(random, desk, 9).capitalize()} {local}." for _ in range(5))
        day = pd.Timestamp("2024-01-01") + pd.Timedelta(weeks=number)
        articles.append((article_id, words(random, desk, 4), text, day))
        for _ in range(18 if desk == busy_desk else 6):
            comments.append((article_id, f"{words(random, desk, 7)} {words(random, CHATTER, 5)}"))
        if own_subject and number % 3:
            comments.append((article_id, words(random, READERS_OWN, 14)))
    articles = pd.DataFrame(articles, columns=["article_id", "title", "text", "published"])
    comments = pd.DataFrame(comments, columns=["article_id", "text"])
    return articles, comments.assign(comment_id=[f"{prefix}c{n}" for n in comments.index])


def fitted(articles, comments, topics=6, sweeps=60, **settings):
    corpus = build_threads(articles, comments, language="en")
    return train(corpus, Settings(topics=topics, sweeps=sweeps, jobs=1, **settings))


def planted(articles, comments, model="cctm"):
    """A result whose topics are the true subjects, so that a test does not hang on a lucky fit."""
    subjects = sorted(set(comments["text"].str.findall(r"\b(\w{3})[aiou][bdmnp]k").explode()))
    result = fitted(articles, comments, len(subjects), sweeps=8, model=model)
    fit, spellings = result.model, result.model.vocabulary_["word"]
    beta = [np.where(spellings.str.startswith(name), 5, 0.01) for name in subjects]
    fit.components_ = np.array(beta, dtype=fit.components_.dtype)
    fit.__dict__.pop("_topic_totals", None)
    fit.alpha_article_ = fit.alpha_comment_ = np.full(len(subjects), 0.1)
    return Result(result.corpus, fit.extended(result.corpus))


def topic_of(result, subject):
    """The largest topic whose top word belongs to the subject."""
    table = topic_table(result)
    return int(table["topic"][table["words"].str.startswith(subject)].iloc[0])


def hostile_result():
    """Every title, text and name holds markup, and some start like a spreadsheet formula."""
    articles, comments = tables(24)
    articles["title"] = "=1+1 " + HOSTILE + " " + articles["title"]
    articles["text"] = HOSTILE + " " + articles["text"]
    comments["text"] = "=1+1 " + comments["text"] + " " + HOSTILE.replace("http://", "//")
    names = {
        str(topic): f"=1+1 <img src=//outside.invalid/{topic}> $5 and $6" for topic in range(1, 7)
    }
    return fitted(articles, comments).edited({"topic_name": names}, HOSTILE)
