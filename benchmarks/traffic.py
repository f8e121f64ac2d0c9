"""Count the bytes that a round of CCTM sends to a worker, and that its shards send back.

python benchmarks/traffic.py FILES [TOPICS]
"""

import pickle
import sys

import corrtopic
from corrtopic.models.parallel import workers
from corrtopic.models.thread_chain import Chain
from corrtopic.models.thread_layout import thread_text
from corrtopic.models.thread_state import make_priors


def main(files, n_topics=50):
    corpus, n_topics = corrtopic.read(files), int(n_topics)
    model = corrtopic.CCTM(n_topics, n_sweeps=40).fit(corpus)
    beta = model.components_.T
    priors = make_priors(beta, beta.sum(axis=0), model.alpha_article_, model.alpha_comment_)
    text = thread_text(corpus, model.word_ids(corpus))
    with workers(None) as on:
        statistics = Chain(text, True, n_topics, (0,), on).advance(priors, model.structure, 10)
    n_tokens, returned = len(text.documents.words), len(pickle.dumps(statistics))
    print(f"{n_tokens:,} tokens, {len(beta):,} words, {len(statistics)} shards")
    print(f"To each worker: {len(pickle.dumps(priors)) / 1e6:.1f} MB")
    print(f"Back from all shards: {returned / 1e6:.1f} MB, {returned / n_tokens:.1f} bytes a token")


if __name__ == "__main__":
    main(*sys.argv[1:])
