"""Whether the recommended number of topics is the planted one.

python benchmarks/topic_number.py
"""

import numpy as np

from corrtopic.analysis.topic_number import choose_topics
from corrtopic.models.generate import generate_threads, planted_topics

PLANTED = (4, 8, 13)
SEED = 11


def overlapping_topics(n_topics):
    return np.random.default_rng(SEED).dirichlet(np.full(800, 0.05), n_topics) + 1e-6


def recommended(topics):
    return choose_topics(
        generate_threads(150 * topics, n_threads=150, seed=SEED).corpus
    ).recommended


if __name__ == "__main__":
    print("| Planted | Found, topics with their own words | Found, overlapping topics |")
    print("| --- | --- | --- |")
    for n in PLANTED:
        found = [recommended(make(n)) for make in (planted_topics, overlapping_topics)]
        print(f"| {n} | {found[0]} | {found[1]} |", flush=True)
