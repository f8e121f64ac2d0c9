from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from corrtopic.analysis.burstiness import (
    BurstinessTest,
    Echoes,
    at_least,
    burstiness_table,
    burstiness_test,
)
from corrtopic.analysis.burstiness_examples import burstiest_words, twins
from corrtopic.analysis.result import Result
from corrtopic.corpus import Documents
from corrtopic.corpus.build import build_threads
from corrtopic.figures.burstiness import burstiness_finding, burstiness_section, twin_entries
from corrtopic.figures.quotes import nowhere

WORDS = np.array([f"zq{a}{b}k" for a in "bcdfghjklmnpqrtvwxz" for b in "bcdfghjklmnpqrtvwxz"])
ZIPF = 1 / np.arange(1, len(WORDS) + 1) / np.sum(1 / np.arange(1, len(WORDS) + 1))


def run_of(articles, comments, pretokenized=True):
    """`comments` are (thread, text)."""
    corpus = build_threads(
        pd.DataFrame({"article_id": [str(i) for i in range(len(articles))], "text": articles}),
        pd.DataFrame([(str(i), text) for i, text in comments], columns=["article_id", "text"]),
        pretokenized=pretokenized,
        language="en",
    )
    return Result(corpus, None)


def unigram_text(random, length):
    return " ".join(random.choice(WORDS, length, p=ZIPF))


def unigram_threads(seed=0, n_threads=40):
    random = np.random.default_rng(seed)
    articles = [unigram_text(random, 40) for _ in range(n_threads)]
    return articles, [(i % n_threads, unigram_text(random, 15)) for i in range(6 * n_threads)]


def test_genuine_probabilities_are_those_of_a_plain_count(newsroom):
    echoes = Echoes(newsroom)
    expected = Counter()
    for thread in range(len(newsroom.articles)):
        used = Counter(echoes.comments.take(newsroom.thread_comments[thread]).words)
        expected.update(used[word] for word in set(newsroom.article_tokens[thread]))
    table = burstiness_table(Result(newsroom, None))
    assert table["n"].tolist() == list(range(len(table)))
    assert table["genuine"].tolist() == [expected[n] / expected.total() for n in table["n"]]
    assert table["synthetic_mean"].sum() == pytest.approx(1)


def test_synthetic_counts_are_binomial_in_the_thread_length():
    result = run_of(["a"] * 400, [(i, text) for i in range(400) for text in ("a b b", "b")])
    table = burstiness_table(result)
    expected = stats.binom.pmf(table["n"], 4, 0.25)
    assert table["synthetic_mean"].to_numpy() == pytest.approx(expected, abs=0.025)
    assert table["synthetic_sd"][0] == pytest.approx(np.sqrt(0.316 * 0.684 / 400), rel=0.6)
    assert table["genuine"][1] == 1


def test_the_sample_is_bursty(newsroom_result):
    genuine, synthetic = at_least(burstiness_table(newsroom_result), 2)
    assert genuine > 2 * synthetic
    assert burstiness_finding(newsroom_result).startswith("Readers echo the article")


def test_unigram_comments_are_reported_as_not_bursty():
    assert burstiness_finding(run_of(*unigram_threads())).startswith("No burstiness")


def test_false_positives_on_unigram_comments_are_no_commoner_than_the_level():
    articles, comments = unigram_threads()
    corpus = run_of(articles, comments + comments[:6] * 40).corpus
    random, tokens = np.random.default_rng(1), corpus.comment_tokens
    p_values = []
    for _ in range(400):
        echoes = Echoes(corpus)
        drawn = Documents(random.choice(tokens.words, len(tokens.words)), tokens.offsets)
        vars(echoes)["comments"] = drawn
        p_values.append(BurstinessTest.of(echoes).p_value)
    assert np.mean(np.less(p_values, 0.01)) <= 0.02
    assert np.mean(np.less(p_values, 0.05)) <= 0.07
    assert 0.4 < np.median(p_values) < 0.6


def test_one_echoed_word_in_each_comment_is_found():
    articles, comments = unigram_threads()
    random = np.random.default_rng(2)
    echoed = [(i, f"{text} {random.choice(articles[i].split())}") for i, text in comments]
    assert burstiness_test(run_of(articles, echoed)).is_bursty


def test_a_giant_thread_that_echoes_its_article_does_not_speak_for_the_corpus():
    articles, comments = unigram_threads()
    giant = [(len(articles), f"ferry harbour tide n{i}") for i in range(5_000)]
    assert not burstiness_test(
        run_of([*articles, "ferry harbour tide"], comments + giant)
    ).is_bursty


def test_readers_who_repeat_themselves_are_not_echoing_the_article():
    articles, comments = unigram_threads()
    doubled = [(i, f"{text} {text} {text}") for i, text in comments]
    assert not burstiness_test(run_of(articles, doubled)).is_bursty


@pytest.mark.parametrize("length", [2, 12])
def test_pasted_campaigns_count_once(length):
    articles, comments = unigram_threads()
    pleas = [(i, " ".join(article.split()[:length])) for i, article in enumerate(articles)]
    once, often = (run_of(articles, comments + pleas * n, pretokenized=False) for n in (1, 30))
    assert at_least(burstiness_table(often), 2)[0] == at_least(burstiness_table(once), 2)[0]
    assert burstiness_test(often).p_value == pytest.approx(burstiness_test(once).p_value)


def test_the_burstiest_word_is_shared_by_readers_and_leads_to_one_of_them():
    articles, comments = unigram_threads()
    articles[3] += " ferry rant"
    extra = [(3, f"ferry {word}") for word in WORDS[:5]] + [(3, "rant " * 200)]
    result = run_of(articles, comments + extra)
    words = burstiest_words(result)
    assert words.loc[0, ["word", "article_id", "comments"]].tolist() == ["ferry", "3", 5]
    assert "rant" not in set(words["word"])
    assert "ferry" in result.corpus.comments.set_index("comment_id")["text"][words["comment_id"][0]]


def test_a_twin_has_its_comments_length_and_both_stay_text():
    result = run_of(["<script> tide"], [(0, "<script> $5 and $6")])
    [(row, twin)] = twins(result)
    assert len(twin) == 4
    genuine, synthetic = twin_entries(result.corpus, row, twin, nowhere)
    assert genuine.body == "<mark>&lt;script&gt;</mark> $5 and $6"
    assert "<script>" not in synthetic.body


@pytest.mark.parametrize(
    ("articles", "comments"),
    [
        (["ferry tide"], []),
        (["ferry tide"], [(0, "🙂")]),
        (["", "ferry"], [(0, "tide tide")]),
        (["ferry tide"], [(0, "ferry ferry"), (0, "ferry tide")]),
    ],
)
def test_tiny_corpora_give_finite_tables_and_no_claim(articles, comments):
    result = run_of(articles, comments, pretokenized=False)
    assert np.isfinite(burstiness_table(result).to_numpy()).all()
    assert len(twins(result)) <= len(comments)
    assert "too few threads" in burstiness_section(result).finding
