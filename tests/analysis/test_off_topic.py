from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from corrtopic import CCTM
from corrtopic.analysis import off_topic_evidence as truth
from corrtopic.analysis import off_topic_signals
from corrtopic.analysis.keywords import keywords
from corrtopic.analysis.off_topic import (
    DEFAULT_THRESHOLD,
    comment_facts,
    default_score,
    off_topic_precision,
    off_topic_scores,
)
from corrtopic.analysis.off_topic_queue import queue_rows, review_export, review_table, short_rows
from corrtopic.analysis.result import Result
from corrtopic.corpus.build import build_threads
from corrtopic.figures.off_topic import off_topic_section, trade_off

PLEA = "Sign our petition against quarry lorries thundering through Upper Wendle every night"
ASIDE = (
    "Sourdough needs rye starter, wholemeal flour, patience, slow proving, "
    "banneton baskets, scoring blades, steam trays plus scorching ovens"
)
ECHO = "Rye starter, wholemeal flour, banneton baskets, scoring blades: sourdough rewards patience"
EXTRA = [
    ("thanks", 0, "Thanks for this!", ""),
    ("emoji", 0, "🙂🙂", ""),
    ("url", 0, "https://example.org/a", ""),
    ("tip", 0, "Timetable explained here: https://example.org/b", ""),
    ("advert", 1, "Discount sunglasses, wristwatches, handbags https://example.org/shop", ""),
    ("aside", 2, ASIDE, ""),
    ("reply", 2, ECHO, "aside"),
    ("stranger", 3, ECHO, "aside"),
    *[(f"plea{i}", 4 + i % 5, PLEA, "") for i in range(62)],
]


def fitted(corpus):
    return Result(corpus, CCTM(3, n_sweeps=8).fit(corpus))


def scored(corpus):
    return default_score(comment_facts(corpus, keywords(Result(corpus, None))))


def with_comments(corpus, comments):
    return build_threads(corpus.articles, comments.drop(columns="copy_of"))


@pytest.fixture(scope="module")
def crowded(newsroom):
    """The sample without its labels, and with one of each kind of awkward comment."""
    extra = pd.DataFrame(EXTRA, columns=["comment_id", "article_id", "text", "parent_id"])
    extra["article_id"] = newsroom.articles["article_id"].array[extra["article_id"]]
    comments = pd.concat([newsroom.comments.drop(columns="is_spam"), extra], ignore_index=True)
    return fitted(with_comments(newsroom, comments))


@pytest.fixture(scope="module")
def queue(crowded):
    return review_export(crowded, queue_rows(crowded, DEFAULT_THRESHOLD)).set_index("comment_id")


def score_of(result, comment_id):
    return off_topic_scores(result)["off_topic_score"][
        result.corpus.comment_index.get_loc(comment_id)
    ]


def test_the_default_beats_both_baselines_on_the_sample(newsroom_result):
    precision = off_topic_precision(newsroom_result)
    assert precision["default"] > max(precision["paper"], precision["keywords"])


def test_the_default_threshold_flags_few_ordinary_readers(newsroom_result):
    is_spam = newsroom_result.corpus.comments["is_spam"]
    flagged = is_spam[queue_rows(newsroom_result, DEFAULT_THRESHOLD)]
    assert flagged.sum() >= 20
    assert (~flagged).sum() <= 0.005 * (~is_spam).sum()


def test_paper_similarity_is_the_cosine_of_the_topic_shares(crowded):
    posterior, row = crowded.model.posterior_, 700
    comment = posterior.comment_shares[row]
    article = posterior.article_shares[crowded.corpus.thread_of_comment[row]]
    expected = comment @ article / np.linalg.norm(comment) / np.linalg.norm(article)
    assert off_topic_scores(crowded)["paper_similarity"][row] == pytest.approx(expected, rel=1e-5)


def test_labels_do_not_affect_scores(newsroom):
    flipped = newsroom.comments.assign(is_spam=~newsroom.comments["is_spam"])
    other = replace(newsroom, comments=flipped, links=newsroom.links.head(0))
    assert np.array_equal(scored(other), scored(newsroom))


def test_the_order_of_comments_does_not_affect_scores(crowded):
    shuffled = crowded.corpus.comments.sample(frac=1, random_state=0)
    expected = off_topic_scores(crowded)["off_topic_score"][shuffled.index].to_numpy()
    assert scored(with_comments(crowded.corpus, shuffled)) == pytest.approx(expected, abs=1e-4)


def test_batches_do_not_affect_scores(newsroom, monkeypatch):
    whole = scored(newsroom)
    monkeypatch.setattr(off_topic_signals, "BATCH_TOKENS", 20)
    assert scored(newsroom) == pytest.approx(whole, abs=1e-5)


def test_short_comments_are_scored_but_never_queued(crowded):
    rows = crowded.corpus.comment_index.get_indexer(["thanks", "emoji", "url", "tip"])
    assert np.isin(rows, short_rows(crowded)).all()
    assert not np.isin(rows, queue_rows(crowded, 0)).any()
    scores = off_topic_scores(crowded)["off_topic_score"]
    assert scores.between(0, 1).all()
    assert scores[short_rows(crowded)].max() < DEFAULT_THRESHOLD


def test_a_reply_is_judged_against_its_parent(crowded):
    assert score_of(crowded, "reply") < 0.5
    assert score_of(crowded, "stranger") > 0.7  # The same words, but its parent is elsewhere.


def test_a_campaign_is_queued_once_with_its_count_and_ids(queue):
    [campaign] = queue[queue["text"] == PLEA].itertuples()
    assert campaign.reason.startswith("Pasted ×62 in 5 threads.")
    assert campaign.copy_ids.split() == [f"plea{i}" for i in range(62)]


def test_an_accidental_triple_post_is_not_a_campaign(newsroom):
    opening = newsroom.sentences.iloc[0]
    repeats = pd.DataFrame({"article_id": opening["article_id"], "text": [opening["text"]] * 3})
    corpus = with_comments(newsroom, pd.concat([newsroom.comments, repeats], ignore_index=True))
    assert corpus.comments["copy_of"].iloc[-1] >= 0
    assert scored(corpus)[-3:].max() < 0.5


def test_every_reason_is_true(crowded, queue):
    corpus = crowded.corpus
    assert "Has a link." in queue.loc["advert", "reason"]
    rows = queue_rows(crowded, 0.5)
    for row, reason in zip(rows, review_table(crowded, rows)["reason"], strict=True):
        words = set(corpus.comment_tokens[row])
        context = set(corpus.article_tokens[corpus.thread_of_comment[row]])
        if "the comment it answers" in reason:
            parent = corpus.comment_index.get_loc(corpus.comments["parent_id"][row])
            context |= set(corpus.comment_tokens[parent])
        shared = len(words & context)
        claim = f" {shared} of its {len(words)} key words" if shared else "no key word"
        assert claim in reason or reason.startswith("Pasted")
        if "“" in reason:
            named = reason.split("“")[1].split("”")[0]
            assert named in set(corpus.vocabulary["word"][list(words)])


def test_articles_that_are_only_titles_do_not_turn_readers_into_spammers(newsroom):
    genuine = newsroom.comments[~newsroom.comments["is_spam"]].drop(columns="copy_of")
    scores = scored(build_threads(newsroom.articles.assign(text=""), genuine))
    assert np.mean(scores >= DEFAULT_THRESHOLD) < 0.02


def test_a_planted_test_moves_a_tenth_and_the_default_finds_them(crowded):
    corpus = crowded.corpus
    planted = truth.plant(corpus, off_topic_scores(crowded)["too_short"].to_numpy()).comments
    homes = corpus.comments.set_index("comment_id")["article_id"][planted["comment_id"]]
    assert np.array_equal(planted["is_spam"].fillna(False), planted["article_id"] != homes.array)
    assert planted["is_spam"].mean() == pytest.approx(0.1, abs=0.001)
    assert PLEA not in set(planted["text"])
    evidence = truth.best_evidence(crowded)
    assert evidence.source == "planted"
    assert evidence.default.average_precision > 2 * evidence.default.base_rate
    assert "planted test, not real spam" in off_topic_section(crowded).note


def test_marks_give_a_curve_from_twenty_positives_and_change_no_score(crowded):
    rows = truth.unmarked(crowded, 60)
    ids = crowded.corpus.comments["comment_id"][rows]

    def marked(positives):
        verdicts = {comment_id: i < positives for i, comment_id in enumerate(ids)}
        return crowded.edited({truth.MARK_EDIT: verdicts})

    assert truth.best_source(marked(19)) == "planted"
    evidence = truth.best_evidence(marked(20))
    assert (evidence.source, evidence.default.positives, evidence.default.size) == ("marks", 20, 60)
    assert "20 of the 20 off-topic" in trade_off(evidence, 0)
    assert "40 of the 40 ordinary" in trade_off(evidence, 0)
    assert not np.isin(truth.unmarked(marked(20), 10), rows).any()
    afresh = replace(marked(20), tables={}, memory={})
    pd.testing.assert_frame_equal(off_topic_scores(afresh), off_topic_scores(crowded))


def test_the_sample_to_mark_owes_nothing_to_scores_or_order(crowded):
    rows = truth.marking_sample(crowded)["row"]
    place = pd.Series(range(len(rows)))
    scores = off_topic_scores(crowded)["off_topic_score"][rows].reset_index(drop=True)
    assert abs(place.corr(scores)) < 0.1
    assert abs(place.corr(rows)) < 0.1


@pytest.mark.parametrize(
    "comments",
    [
        [],
        [("a", "")],
        [("a", "🙂"), ("b", "https://example.org")],
        [("b", "harbour ferries sail late every winter morning")],
    ],
)
def test_tiny_corpora_have_finite_scores_and_no_curve(comments):
    articles = pd.DataFrame({"article_id": ["a", "b"], "text": ["Ferry fares rise today.", ""]})
    result = fitted(build_threads(articles, pd.DataFrame(comments, columns=["article_id", "text"])))
    scores = off_topic_scores(result)
    assert len(scores) == len(comments)
    assert np.isfinite(scores.to_numpy(dtype=float)).all()
    assert off_topic_precision(result) == {}
    assert len(review_export(result, queue_rows(result, 0))) <= len(comments)
    section = off_topic_section(result)
    assert not section.parts
    assert "at least 20" in section.note
