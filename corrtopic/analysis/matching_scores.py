"""How well each method ranks a thread's comments for a sentence, by the corpus's own links."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from corrtopic.analysis.matching import METHODS
from corrtopic.analysis.matching_signals import Pairs, pairs_of
from corrtopic.analysis.ranking_metrics import METRICS, query_metrics
from corrtopic.analysis.result import ThreadResult
from corrtopic.arrays import Floats

SENTENCE_KEY = ["article_id", "sentence_index"]


def labelled_pairs(
    result: ThreadResult, scorers: Mapping[str, Callable[[Pairs], Floats]]
) -> pd.DataFrame:
    """Each linked sentence with each of its thread's comments, as rows: `linked`, and scores."""
    corpus = result.corpus
    rows = corpus.sentences[SENTENCE_KEY].reset_index(names="sentence")
    links = corpus.links.merge(rows, on=SENTENCE_KEY)
    queries = links["sentence"].to_numpy()
    parts = []
    threads = np.unique(corpus.thread_of_sentence[queries])
    for pairs in pairs_of(result, threads, corpus.thread_comments):
        scores = {name: score(pairs) for name, score in scorers.items()}
        part = pd.DataFrame(
            {"sentence": pairs.sentence_rows, "comment": pairs.comment_rows, **scores}
        )
        parts.append(part[part["sentence"].isin(queries)])
    if not parts:
        return pd.DataFrame(columns=["sentence", "comment", *scorers, "linked"], dtype=int)
    table = pd.concat(parts).sort_values("sentence", kind="stable", ignore_index=True)
    linked = pd.MultiIndex.from_arrays(
        [queries, corpus.comment_index.get_indexer(links["comment_id"])]
    )
    return table.assign(
        linked=pd.MultiIndex.from_frame(table[["sentence", "comment"]]).isin(linked)
    )


def metrics_by_sentence(labelled: pd.DataFrame, scores: Floats) -> pd.DataFrame:
    """map, ndcg and p_at_3 of a score for each of the `labelled_pairs`, by sentence row."""
    sentences, starts = np.unique(labelled["sentence"], return_index=True)
    queries = (np.split(part, starts)[1:] for part in (scores, labelled["linked"].to_numpy()))
    metrics = list(map(query_metrics, *queries))
    return pd.DataFrame(metrics, index=sentences, columns=list(METRICS), dtype=float)


def ranking_queries(result: ThreadResult, methods: Iterable[str] = tuple(METHODS)) -> pd.DataFrame:
    """method, article_id, sentence_index, map, ndcg and p_at_3, for each sentence with a link.

    The sentences come in the same order for any model of one corpus, ready for a paired test.
    """
    scorers = {method: METHODS[method] for method in methods}
    labelled = labelled_pairs(result, scorers)
    table = pd.concat(
        metrics_by_sentence(labelled, labelled[method].to_numpy()).assign(method=method)
        for method in scorers
    )
    table = table.join(result.corpus.sentences[SENTENCE_KEY])
    return table[["method", *SENTENCE_KEY, *METRICS]].reset_index(drop=True)


def ranking_scores(
    result: ThreadResult, methods: Iterable[str] = tuple(METHODS)
) -> dict[str, dict[str, float]]:
    """Method → map, ndcg and p_at_3. Empty if the corpus has no links."""
    means = ranking_queries(result, methods).groupby("method", sort=False)[list(METRICS)].mean()
    return dict(means.to_dict("index"))
