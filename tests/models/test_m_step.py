import numpy as np
import pytest
from naive_threads import as_text, log_joint
from scipy.optimize import minimize

from corrtopic.models.m_step import BETA_TOTAL_RANGE, SMOOTHING, m_step
from corrtopic.models.thread_models import CCTM
from corrtopic.models.thread_state import TOPIC, make_priors, make_scratch, make_shard
from corrtopic.models.thread_statistics import shard_statistics


def repeated_m_step(threads, topics, n_words, n_topics, n_steps):
    shard = make_shard(as_text(threads), thread_words=True)
    ones = np.ones(n_topics)
    priors = make_priors(np.ones((n_words, n_topics)), ones * n_words, ones, ones)
    scratch, topics = make_scratch(shard, n_topics), np.array(topics, TOPIC)
    for _ in range(n_steps):
        statistics = shard_statistics(shard, CCTM.structure, priors, *scratch, topics)
        priors = m_step(priors, [statistics], CCTM.structure, n_topics)
    return [part[..., :n_topics] for part in (priors.words, priors.article, priors.comment)]


def test_the_m_step_reaches_the_maximum_that_a_general_optimiser_finds():
    rng = np.random.default_rng(3)
    threads, topics = [], []
    for _ in range(8):
        phi = np.c_[rng.dirichlet([2, 1, 0.5], 2), np.zeros(2)]  # The last word is never seen.
        article = rng.choice(2, 12, p=rng.dirichlet([1, 0.6]))
        prior = np.bincount(article, minlength=2) / 12 + 0.4
        thread = [article] + [rng.choice(2, 8, p=theta) for theta in rng.dirichlet(prior, 3)]
        threads.append([[rng.choice(4, p=phi[k]) for k in document] for document in thread])
        topics += np.concatenate(thread).tolist()

    def unpack(logs):
        return np.exp(logs[:8]).reshape(4, 2), np.exp(logs[8:10]), np.exp(logs[10:])

    def loss(logs):
        beta, *alphas = unpack(logs)
        smoothing = SMOOTHING * np.log(beta / beta.sum(axis=0)).sum()
        return -log_joint(threads, topics, CCTM.structure, beta, *alphas) - smoothing

    best = unpack(minimize(loss, np.zeros(12), method="L-BFGS-B", tol=1e-13).x)
    for found, expected in zip(repeated_m_step(threads, topics, 4, 2, 600), best, strict=True):
        assert found == pytest.approx(expected, rel=0.01)


def test_an_unused_topic_and_text_without_burstiness_keep_beta_in_bounds():
    threads = [[[0, 1, 2], [3]]] * 5
    beta, article, comment = repeated_m_step(threads, [0] * 20, 4, 2, 3000)
    assert (beta > 0).all()
    assert beta.sum(axis=0)[0] > 1000
    assert beta.sum(axis=0).max() <= BETA_TOTAL_RANGE[1] * 1.001
    assert np.isfinite([article, comment]).all()
    assert min(*article, *comment) > 0
