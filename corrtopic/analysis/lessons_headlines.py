"""Lesson 4: how LDA and the biterm models cope as headlines lose their words."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corrtopic.analysis.clusters_baselines import lda_clusters
from corrtopic.analysis.clusters_scores import agreement, labels_of
from corrtopic.analysis.result import HeadlineResult
from corrtopic.corpus import Documents
from corrtopic.models.dbtm import BTM, DBTM
from corrtopic.progress import OnProgress, Progress, silent

LENGTHS = (2, 3, 4, 6, 9)
MOST_HEADLINES = 3
MOST_CHARACTERS = 400


def typed_headlines(text: str) -> list[str]:
    """The first few lines that are not blank."""
    return list(filter(None, map(str.strip, text[:MOST_CHARACTERS].splitlines())))[:MOST_HEADLINES]


def first_words(documents: Documents, length: int) -> Documents:
    places = np.arange(len(documents.words)) - documents.offsets[documents.document_of_token]
    return documents.keep(places < length)


def scores_by_length(result: HeadlineResult, progress: OnProgress = silent) -> pd.DataFrame:
    """length, model and nmi. Of the labels, a fit is told only how many there are."""
    labels, names = labels_of(result)
    rows = []
    for done, length in enumerate(LENGTHS):
        progress(Progress(f"Headlines of {length} key words", done, len(LENGTHS)))
        corpus = replace(result.corpus, tokens=first_words(result.corpus.tokens, length))
        clusters = {
            "lda": lda_clusters(corpus.tokens, len(names)),
            "btm": BTM(len(names), n_chains=1, n_jobs=1, random_state=0).fit_predict(corpus),
            "dbtm": DBTM(len(names), n_jobs=1, random_state=0).fit_predict(corpus),
        }
        rows += [(length, name, agreement(own, labels)["nmi"]) for name, own in clusters.items()]
    return pd.DataFrame(rows, columns=["length", "model", "nmi"])
