from copy import copy

import numpy as np
import pytest

from corrtopic.analysis import topic_number
from corrtopic.analysis.result import Result
from corrtopic.analysis.topic_number import choose_topics
from corrtopic.analysis.topic_quality import (
    aligned_topics,
    aligned_with_refit,
    coherence,
    distinctness,
    stability,
    with_names,
)
from corrtopic.analysis.training import Settings, train
from corrtopic.corpus import Documents
from corrtopic.corpus.subset import select_threads
from corrtopic.figures.aligned_topics import alignment_finding, paired_topics
from corrtopic.figures.topic_number import choice_finding
from corrtopic.models.generate import generate_threads, planted_topics
from corrtopic.models.thread_models import CCTM


def planted(n_topics, n_threads, seed=0):
    beta = 200 * planted_topics(n_topics)
    return generate_threads(beta, n_threads=n_threads, n_comments=3, seed=seed).corpus


def test_the_recommendation_finds_a_planted_number_that_is_not_on_the_ladder(monkeypatch):
    monkeypatch.setattr(topic_number, "LADDER", (2, 4, 9, 14))
    choice = choose_topics(planted(7, 80))
    assert choice.recommended == 7
    ladder = choice.ladder.set_index("topics")
    assert 7 not in ladder.index
    assert ladder.loc[2, "coherence"] < ladder.loc[9, "coherence"]
    assert ladder.loc[14, "distinctness"] < ladder.loc[4, "distinctness"] - 0.15
    assert choice_finding(choice, 12).startswith("7 topics is the fewest")


def test_auto_trains_with_the_planted_number(monkeypatch):
    monkeypatch.setattr(topic_number, "LADDER", (2, 4, 6))
    reports = []
    result = train(planted(3, 30), Settings("lda", "auto", sweeps=20), reports.append)
    assert len(result.model.components_) == 3
    shares = [report.done / report.total for report in reports]
    assert np.diff(shares).min() > -1e-9


def test_a_tiny_corpus_falls_back_on_its_size():
    corpus = select_threads(planted(3, 8), range(3))
    assert "too little text" in choice_finding(choose_topics(corpus), 3)
    assert len(train(corpus, Settings(topics="auto", sweeps=5)).model.components_) == 3


def test_coherence_by_hand():
    topic = np.array([[0.6, 0.4]])
    assert coherence(topic, Documents.from_lists([[0, 1], [1, 0, 0], []])) == 1
    assert coherence(topic, Documents.from_lists([[0], [1]])) == -1
    mixed = Documents.from_lists([[0, 1], [0], [1], [1]])
    expected = np.log(0.25 / (0.5 * 0.75)) / -np.log(0.25)
    assert coherence(topic, mixed) == pytest.approx(expected)


def test_distinctness_and_stability():
    topics = np.array([[1.0, 0, 0], [1.0, 0, 0], [0, 0.5, 0.5]])
    assert distinctness(topics) == pytest.approx([0, 0, 1])
    assert stability(topics, topics[::-1]) == pytest.approx([1, 1, 1])
    # Two topics cannot share a partner.
    assert sorted(stability(topics, np.eye(3))) == pytest.approx([0, 0.5**0.5, 1])


@pytest.fixture(scope="module")
def run():
    corpus = planted(4, 40)
    return Result(corpus, CCTM(4, n_sweeps=80).fit(corpus))


def test_runs_on_different_corpora_are_paired_by_their_words(run):
    corpus = planted(5, 60, seed=1)
    pairs = aligned_topics(run, Result(corpus, CCTM(6, n_sweeps=80).fit(corpus)))
    assert sorted(pairs["right_topic"]) == [1, 2, 3, 4, 5, 6]
    assert pairs["left_topic"].isna().tolist() == [False] * 4 + [True] * 2

    def block(words):
        return words[:4].str.extract(r"w(\d+)")[0].astype(int) // 30

    assert block(pairs["left_words"]).tolist() == block(pairs["right_words"]).tolist()
    assert alignment_finding(pairs) == "Every topic of this run has a close match in the other."
    assert paired_topics(pairs, ("a", "b"), lambda *_: "").count("No partner") == 2


def test_runs_with_no_word_in_common_do_not_match(run):
    model = copy(run.model)
    model.vocabulary_ = model.vocabulary_.assign(term="x" + model.vocabulary_["term"])
    pairs = aligned_topics(run, Result(run.corpus, model))
    assert pairs["similarity"].tolist() == [0] * 4
    assert alignment_finding(pairs).startswith("None")


def test_a_refit_shows_todays_names_as_text(run):
    pairs = with_names(aligned_with_refit(run), run.edited({"topic_name": {"2": "<i>Buses"}}))
    assert pairs.set_index("left_topic").loc[2, "left_name"] == "<i>Buses"
    assert 0.7 < pairs["similarity"].max() < 1
    assert "<i>" not in paired_topics(pairs, ("<i>", "b"), lambda *_: "")
