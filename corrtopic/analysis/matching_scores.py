"""How well each method ranks a thread's comments for a sentence, by the corpus's own links."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from corrtopic.analysis.matching import METHODS, method_scores
from corrtopic.analysis.ranking_metrics import METRICS, query_metrics
from corrtopic.analysis.result import ThreadResult
from corrtopic.arrays import Bools, Ints
from corrtopic.corpus import Threads

QUERY_COLUMNS = ["method", "article_id", "sentence_index"]


def labelled_threads(corpus: Threads) -> Iterator[tuple[int, Ints, Bools]]:
    """Each thread with links, the places of its linked sentences, and those × its comments."""
    keys = ["article_id", "sentence_index"]
    links = corpus.links.merge(corpus.sentences[keys].reset_index(names="sentence"), on=keys)
    links["comment"] = corpus.comment_index.get_indexer(links["comment_id"])
    for thread, own in links.groupby(corpus.thread_of_sentence[links["sentence"]]):
        queries, query = np.unique(own["sentence"], return_inverse=True)
        comments = corpus.thread_comments[thread]
        relevant = np.zeros((len(queries), len(comments)), dtype=bool)
        relevant[query, np.searchsorted(comments, own["comment"])] = True
        yield thread, queries - corpus.thread_sentences[thread][0], relevant


def ranking_queries(result: ThreadResult, methods: Sequence[str] = METHODS) -> pd.DataFrame:
    """method, article_id, sentence_index, map, ndcg and p_at_3, for each sentence with a link.

    The sentences come in the same order for any model of one corpus, ready for a paired test.
    """
    corpus, rows = result.corpus, []
    for thread, queries, relevant in labelled_threads(corpus):
        article_id = corpus.articles["article_id"].iloc[thread]
        indexes = corpus.sentences["sentence_index"].array[corpus.thread_sentences[thread][queries]]
        for method in methods:
            blocks = method_scores(result, thread, corpus.thread_comments[thread], method)
            scores = np.concatenate([block[:, queries] for block in blocks]).T
            rows += [
                (method, article_id, index, *query_metrics(*query))
                for index, *query in zip(indexes, scores, relevant, strict=True)
            ]
    return pd.DataFrame(rows, columns=[*QUERY_COLUMNS, *METRICS])


def ranking_scores(
    result: ThreadResult, methods: Sequence[str] = METHODS
) -> dict[str, dict[str, float]]:
    """Method → map, ndcg and p_at_3. Empty if the corpus has no links."""
    means = ranking_queries(result, methods).groupby("method", sort=False)[list(METRICS)].mean()
    return dict(means.to_dict("index"))
