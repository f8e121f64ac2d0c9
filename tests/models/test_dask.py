"""Real worker processes, on loopback."""

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from corrtopic import CCTM, DBTM
from corrtopic.analysis.comparison import compare_models
from corrtopic.models.generate import generate_threads, planted_topics


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_headline_chains_give_the_same_clusters_on_dask(client, sample_headlines):
    model = DBTM(10, n_sweeps=20, n_chains=3, random_state=0)
    expected = model.fit_predict(sample_headlines)
    assert np.array_equal(model.fit_predict(sample_headlines, client=client), expected)


def test_folds_give_the_same_comparison_on_dask(client):
    corpus = generate_threads(40 * planted_topics(3), n_threads=20).corpus
    settings = {"models": ["cctm"], "topics": [3], "folds": 2, "sweeps": 20}
    expected = compare_models(corpus, **settings).means
    assert compare_models(corpus, **settings, client=client).means.equals(expected)


def test_a_fit_outlives_a_killed_worker_and_gives_the_same_result(client):
    corpus = generate_threads(40 * planted_topics(5), n_threads=600).corpus
    expected, killed = CCTM(5, n_sweeps=40).fit(corpus), []

    def kill_a_worker(progress):
        if progress.done > 0.8 * progress.total and not killed:
            held = client.has_what()
            killed.append(max(held, key=lambda worker: len(held[worker])))
            pids = client.run(lambda: psutil.Process().pid)
            psutil.Process(pids[killed[0]]).kill()

    found = CCTM(5, n_sweeps=40).fit(corpus, client=client, progress=kill_a_worker)
    assert killed[0] not in client.nthreads()
    assert np.array_equal(found.components_, expected.components_)
    assert np.array_equal(found.posterior_.comment_shares, expected.posterior_.comment_shares)
