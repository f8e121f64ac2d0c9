"""Compare a Markov chain with a posterior small enough to enumerate."""

from itertools import product

import numpy as np
from scipy.special import logsumexp


def enumerate_posterior(log_joint, n_topics, n_tokens):
    """Every assignment, its posterior probability, and the log evidence."""
    states = np.array(list(product(range(n_topics), repeat=n_tokens)))
    log_joints = np.array([log_joint(state) for state in states])
    evidence = logsumexp(log_joints)
    return states, np.exp(log_joints - evidence), evidence


def total_variation(samples, probabilities, n_topics):
    """The distance between the samples' frequencies and the enumerated probabilities."""
    samples = np.asarray(samples)
    states = np.ravel_multi_index(tuple(samples.T), (n_topics,) * samples.shape[1])
    frequencies = np.bincount(states, minlength=len(probabilities)) / len(samples)
    return np.abs(frequencies - probabilities).sum() / 2
