import numpy as np
import pytest
from invented import DESKS, fitted, planted, tables, topic_of

from corrtopic.analysis import topic_tree, topics
from corrtopic.analysis.exports import export_table


@pytest.fixture(scope="module")
def result():
    return planted(*tables(own_subject=False))


def test_the_largest_topic_is_number_one_everywhere():
    result = fitted(*tables(desks=[*DESKS[:2], *[DESKS[2]] * 8], own_subject=False), topics=4)
    table = topics.topic_table(result)
    assert table["share"].is_monotonic_decreasing
    assert topic_of(result, DESKS[2]) == 1
    assert result.model.vocabulary_["word"][result.model.components_[0].argmax()].startswith("fim")
    assert topics.topic_words(result, 1).index.str.startswith("fim").all()
    comments = export_table(result, "comments")
    assert comments["topic_1"].groupby(comments["text"].str[:3]).mean().idxmax() == "fim"
    assert export_table(result, "topics").set_index("topic")["words"][1].startswith("fim")


def test_a_name_changes_one_topic_and_not_the_shared_fit(result):
    before = topics.topic_names(result)
    renamed = result.edited({topics.NAME_EDIT: {"2": "Buses"}})
    assert topics.topic_names(renamed) == before | {2: "Buses"}
    assert topics.topic_names(result) == before


def test_the_slider_runs_from_probability_to_lift(result):
    probabilities = result.model.topic_words_[0]
    spellings = result.model.vocabulary_["word"]
    lifts = probabilities / topics.word_probabilities(result)
    assert topics.topic_words(result, 1, 0).index[0] == spellings[probabilities.argmax()]
    assert topics.topic_words(result, 1, 1).index[0] == spellings[lifts.argmax()]


@pytest.mark.parametrize("model", ["cctm", "lda"])
def test_leaves_are_the_topics_threads_in_their_own_words(model, monkeypatch):
    articles, comments = tables(own_subject=False)
    articles.loc[0, "text"] += " Quirk quirk quirk quirk quirk quirk balabk quirk quirk quirk." * 2
    articles.loc[[4, 8, 12], "text"] += " Balabk quirk baladk."
    result = planted(articles, comments, model)
    monkeypatch.setattr(topic_tree, "SHARED_WORDS", 15)
    topic = topic_of(result, "bal")
    assert set(topic_tree.threads_using(result, topic)[:12]) == set(range(0, 48, 4))
    leaves = topic_tree.branches(result, topic, np.array([0, 16]), 0)
    assert leaves["article_id"].tolist() == ["a0", "a16"]
    assert "quirk" in leaves["words"][0]
    assert "quirk" not in leaves["words"][1]
    assert "balabk" in set(leaves["words"][0]) - set(leaves["own_words"][0])
    if model == "cctm":
        assert "quirk" in leaves["own_words"][0]
    assert topic_tree.has_phi(result) == (model == "cctm")


def test_typical_texts_are_on_their_topic_and_from_different_threads(result):
    topic = topic_of(result, "dor")
    comments = topics.typical_comments(result, topic)
    assert comments["text"].str.startswith("dor").all()
    assert comments["article_id"].nunique() == 4
    assert topics.typical_articles(result, topic)["title"].str.startswith("dor").sum() == 4


def test_a_threads_shares_keep_article_and_comments_apart(result):
    shares = topic_tree.thread_shares(result, 0, comment=0)
    assert shares.sum().tolist() == pytest.approx([1, 1, 1], abs=1e-4)
    chatter = shares.loc[topic_of(result, "zaz")]
    assert chatter["article"] < 0.15
    assert chatter["comments"] == pytest.approx(5 / 12, abs=0.05)


def test_topics_sit_nearer_their_closest_topic_than_the_rest(newsroom_result):
    table = topics.topic_map(newsroom_result)
    places = table[["x", "y"]].to_numpy()
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    assert (table["nearest"] != table["topic"]).all()
    assert distances[table.index, table["nearest"] - 1].mean() < 0.7 * distances.mean()
