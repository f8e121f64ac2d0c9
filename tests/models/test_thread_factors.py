"""Lesson 2's bars, against the kernel's own draws and against the joint probability."""

import re
from itertools import pairwise

import numpy as np
import pytest
from naive_threads import log_joint
from scipy.special import softmax

from corrtopic.analysis import lessons_sampler as lesson
from corrtopic.analysis.lessons_sampler import DOCUMENTS, LAST_STEP, ORDER, WORDS, Replay
from corrtopic.figures.lessons.sampler import factors_html, step_finding
from corrtopic.models.thread_models import CCTM

N_TOPICS = len(lesson.TOPIC_WORDS)
GRID = 1000


@pytest.mark.parametrize("number", range(1, len(WORDS) + 1))
def test_the_bars_are_the_probabilities_with_which_the_kernel_draws(number):
    """Hold the earlier tokens' random bits, and run this token's through an even grid."""
    replay = Replay(1)
    step, bits, drawn = replay.step(number), replay.bits[0].copy(), []
    for value in (np.arange(GRID) + 0.5) / GRID * 2**32:
        bits[step.token] = value
        drawn.append(replay.swept(replay.states[0], bits)[step.token])
    shares = np.bincount(drawn, minlength=N_TOPICS) / GRID
    assert step.factors.probabilities == pytest.approx(shares, abs=1.1 / GRID)

    lengths = re.findall(r"--length:([\d.]+)%", factors_html(step))
    chances = np.array(lengths, float).reshape(N_TOPICS, -1)[:, -1] / 100
    assert chances == pytest.approx(shares, abs=2 / GRID)


@pytest.mark.parametrize("seed", range(3))
def test_the_bars_are_the_conditional_of_the_joint_probability(seed):
    replay, thread = Replay(seed), [DOCUMENTS[row].tolist() for row in range(len(DOCUMENTS))]
    for step in map(replay.step, range(2 * len(WORDS) + 1)):
        topics, logs = step.topics.copy(), []
        for topic in range(N_TOPICS):
            topics[step.token] = topic
            logs.append(log_joint([thread], topics, CCTM.structure, *lesson.lesson_priors()))
        assert step.factors.probabilities == pytest.approx(softmax(logs), abs=1e-5)


def test_the_counts_leave_the_word_out_and_only_the_article_is_pulled():
    for step in map(Replay(0).step, range(1, len(WORDS) + 1)):
        factors = step.factors
        assert factors.word_uses.sum() == WORDS.count(WORDS[step.token]) - 1
        assert factors.thread_words.sum() == len(WORDS) - 1
        assert factors.document_words.sum() == len(DOCUMENTS[step.document]) - 1
        assert (factors.pull > 1).any() == (step.document == 0)


def test_a_step_changes_one_word_at_most_and_says_so():
    steps = list(map(Replay(2).step, range(LAST_STEP + 1)))
    moves = 0
    for before, after in pairwise(steps):
        changed = np.flatnonzero(before.topics != after.topics).tolist()
        assert changed == [after.token] * (after.new_topic != after.old_topic)
        assert ("moves from" in step_finding(after)) == bool(changed)
        moves += len(changed)
    assert moves > 0
    assert [step.token for step in steps[1 : len(WORDS) + 1]] == ORDER.tolist()


def test_sweep_goes_to_the_end_of_the_sweep_under_way():
    n = len(WORDS)
    assert [lesson.end_of_sweep(step) for step in (0, 3, n, LAST_STEP)] == [n, n, 2 * n, LAST_STEP]
