import numpy as np
import pytest
from naive_threads import as_text, log_joint
from posteriors import enumerate_posterior, total_variation
from scipy.special import softmax

from corrtopic.models.draw import random_bits
from corrtopic.models.thread_chain import run_round
from corrtopic.models.thread_models import CCTM, DCMLDA, LDA, CCTMMinus, CorrLDA, CorrLDAPlus
from corrtopic.models.thread_sampler import sweep_shard
from corrtopic.models.thread_state import TOPIC, make_priors, make_scratch, make_shard

MODELS = [CCTM, CCTMMinus, CorrLDA, CorrLDAPlus, LDA, DCMLDA]
KNOWN_THREADS = [[[0, 1, 0], [0, 2], [2, 2]]]
KNOWN_PRIORS = (
    np.array([[0.9, 0.2], [0.3, 0.5], [0.1, 0.8]]),
    np.array([0.6, 0.3]),
    np.array([0.05, 0.2]),
)


def kernel_priors(structure, beta, alpha_article, alpha_comment):
    return make_priors(beta, beta.sum(axis=0), alpha_article, alpha_comment * structure.own_mixture)


def chain_samples(threads, structure, priors, n_samples, start=None):
    shard = make_shard(as_text(threads), structure.thread_words)
    n_topics, n_tokens = len(priors[1]), len(shard.count_rows)
    arguments = (
        shard,
        structure,
        kernel_priors(structure, *priors),
        *make_scratch(shard, n_topics),
    )
    topics = np.zeros(n_tokens, TOPIC) if start is None else start.astype(TOPIC)
    samples = []
    for bits in random_bits((7,), n_samples * 4, n_tokens).reshape(n_samples, 4, n_tokens):
        sweep_shard(*arguments, topics, bits)
        samples.append(topics.copy())
    return np.array(samples)


def posterior(threads, structure, priors):
    n_tokens = sum(len(document) for thread in threads for document in thread)
    return enumerate_posterior(
        lambda topics: log_joint(threads, topics, structure, *priors), len(priors[1]), n_tokens
    )


def random_priors(rng, structure, n_words, n_topics):
    beta = rng.uniform(0.1, 1, (n_words if structure.thread_words else 1, n_topics))
    return np.broadcast_to(beta, (n_words, n_topics)), *rng.uniform(0.1, 0.8, (2, n_topics))


def test_the_known_case_has_its_known_posterior():
    states, probabilities, evidence = posterior(KNOWN_THREADS, CCTM.structure, KNOWN_PRIORS)
    first_topic = [0.8313, 0.4923, 0.8313, 0.7943, 0.2241, 0.1487, 0.1487]
    assert evidence == pytest.approx(-8.781998, abs=1e-6)
    assert probabilities @ (states == 0) == pytest.approx(first_topic, abs=1e-4)

    samples = chain_samples(KNOWN_THREADS, CCTM.structure, KNOWN_PRIORS, 40_000)
    assert (samples == 0).mean(axis=0) == pytest.approx(first_topic, abs=0.01)
    assert total_variation(samples, probabilities, 2) < 0.025


def test_the_known_case_exposes_a_chain_without_the_comments_pull():
    """The exact chain that draws the article's words as if it had no comments is far off."""
    states, probabilities, _ = posterior(KNOWN_THREADS, CCTM.structure, KNOWN_PRIORS)
    _, without_pull, _ = posterior(KNOWN_THREADS, DCMLDA.structure, KNOWN_PRIORS)
    transition = np.eye(len(states))
    for token in range(states.shape[1]):
        others = np.delete(states, token, axis=1)
        reachable = (others[:, None] == others[None]).all(axis=2)
        weights = reachable * (without_pull if token < 3 else probabilities)
        transition = transition @ (weights / weights.sum(axis=1, keepdims=True))
    stationary = np.linalg.matrix_power(transition, 500)[0]
    assert np.abs(stationary - probabilities).sum() / 2 > 4 * 0.025


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("lengths", "n_topics"),
    [
        ([[3, 2, 1]], 2),
        ([[2, 2]], 3),
        ([[2, 1], [2, 0, 1]], 2),
        ([[0, 2], [1, 2], [1]], 2),
    ],
)
def test_chain_frequencies_match_the_enumerated_posterior(model, lengths, n_topics):
    rng = np.random.default_rng(len(lengths) + n_topics)
    threads = [[rng.integers(3, size=n).tolist() for n in thread] for thread in lengths]
    priors = random_priors(rng, model.structure, 3, n_topics)
    _, probabilities, _ = posterior(threads, model.structure, priors)
    samples = chain_samples(threads, model.structure, priors, 20_000)
    assert total_variation(samples, probabilities, n_topics) < 0.04


def test_topics_beyond_one_vector_are_drawn_exactly():
    priors = random_priors(np.random.default_rng(0), CCTM.structure, 2, 19)
    _, probabilities, _ = posterior([[[0], [0]]], CCTM.structure, priors)
    samples = chain_samples([[[0], [0]]], CCTM.structure, priors, 60_000)
    assert total_variation(samples, probabilities, 19) < 0.04


@pytest.mark.parametrize(("n_comments", "comment_length"), [(3, 40), (3000, 3)])
def test_the_pull_is_exact_for_long_comments_and_for_thousands(n_comments, comment_length):
    """Comments are pinned to two topics by their words, which leaves the article to enumerate."""
    comments = [[1 + number % 2] * comment_length for number in range(n_comments)]
    threads = [[[0] * 5, *comments]]
    pinned = [word - 1 for comment in comments for word in comment]
    beta = np.array([[1e4, 1e4, 1e4], [1e6, 1e-9, 1e-9], [1e-9, 1e6, 1e-9], [1, 1, 1e6]])
    priors = (beta, np.array([0.5, 0.4, 0.3]), np.array([0.05, 0.05, 0.1]))
    counts = [(a, b) for a in range(6) for b in range(6 - a)]
    articles = [[0] * a + [1] * b + [2] * (5 - a - b) for a, b in counts]
    orders = [
        120 / np.prod([np.prod(range(1, z.count(k) + 1)) for k in range(3)]) for z in articles
    ]
    logs = [log_joint(threads, z + pinned, CCTM.structure, *priors) for z in articles]
    expected = softmax(np.log(orders) + logs) @ np.array(counts)

    start = np.array([2] * 5 + pinned)
    samples = chain_samples(threads, CCTM.structure, priors, 600_000 // len(pinned) * 8, start)
    found = [(samples[:, :5] == topic).sum(axis=1).mean() for topic in (0, 1)]
    assert found == pytest.approx(expected, abs=0.08)


@pytest.mark.parametrize("model", MODELS)
def test_the_reported_likelihood_is_the_joint_probability(model):
    rng = np.random.default_rng(1)
    threads = [[rng.integers(9, size=n).tolist() for n in (300, 12, 0, 40)] for _ in range(3)]
    priors = random_priors(rng, model.structure, 9, 4)
    shard = make_shard(as_text(threads), model.structure.thread_words)
    start = rng.integers(4, size=len(shard.count_rows))
    topics, statistics = run_round(
        shard, start, kernel_priors(model.structure, *priors), model.structure, 4, 2, (0,)
    )
    expected = log_joint(threads, topics, model.structure, *priors)
    assert statistics.sums.log_likelihood[0] == pytest.approx(expected, rel=1e-5)
