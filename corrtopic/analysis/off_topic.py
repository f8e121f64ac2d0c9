"""How likely each comment is to be spam or unrelated to its thread."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import normalize

from corrtopic.analysis.keywords import keywords
from corrtopic.analysis.result import ThreadResult, stored
from corrtopic.arrays import Floats
from corrtopic.corpus import Threads
from corrtopic.models.posterior import ThreadPosterior


def paper_similarity(corpus: Threads, posterior: ThreadPosterior) -> Floats:
    """The cosine between each comment's topic shares and its article's."""
    articles = normalize(posterior.article_shares)[corpus.thread_of_comment]
    comments = posterior.comment_shares
    cosines: Floats = np.einsum("ck,ck->c", articles, comments) / np.linalg.norm(comments, axis=1)
    return cosines


@stored
def off_topic_scores(result: ThreadResult) -> pd.DataFrame:
    """A row for each comment, in the corpus's order."""
    corpus, words = result.corpus, keywords(result)
    articles = words.tfidf(words.counts(corpus.article_tokens))[corpus.thread_of_comment]
    cosine = (articles * words.tfidf(words.counts(corpus.comment_tokens))).sum(axis=1)
    return pd.DataFrame(
        {
            "off_topic_score": 1 - cosine,
            "paper_similarity": paper_similarity(corpus, result.model.posterior_),
            "keyword_score": 1 - cosine,
        }
    )


def off_topic_precision(result: ThreadResult) -> dict[str, float]:
    """Each method's average precision against `is_spam`; empty without labels of both kinds."""
    labels = result.corpus.comments["is_spam"].dropna().astype(bool)
    if labels.nunique() < 2:
        return {}
    scores = off_topic_scores(result).loc[labels.index]
    methods = {
        "default": scores["off_topic_score"],
        "paper": 1 - scores["paper_similarity"],
        "keywords": scores["keyword_score"],
    }
    return {name: float(average_precision_score(labels, score)) for name, score in methods.items()}
