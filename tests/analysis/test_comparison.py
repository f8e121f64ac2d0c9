import json
import threading
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import t as student

from corrtopic.analysis import comparison_labels
from corrtopic.analysis.comparison import COMPARED_MODELS, compare_models
from corrtopic.analysis.held_out import (
    assign_folds,
    hide_words,
    hold_out,
    perplexity,
    sample_threads,
)
from corrtopic.analysis.trials import run_trials
from corrtopic.cli import main
from corrtopic.corpus import Documents
from corrtopic.corpus.build import build_threads
from corrtopic.corpus.subset import select_threads
from corrtopic.errors import InputError
from corrtopic.figures import comparison as figures
from corrtopic.figures import comparison_findings as findings
from corrtopic.models import checkpoint
from corrtopic.models.generate import generate_threads, planted_topics
from corrtopic.models.thread_models import DCMLDA, ThreadModel
from corrtopic.progress import Progress
from corrtopic.runs.runfile import load_value, save_value

QUICK = {"topics": [3], "folds": 2, "sweeps": 10}


@pytest.fixture(scope="module", autouse=True)
def short_inference():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corrtopic.models.thread_models.INFERENCE_SWEEPS", 5)
        yield


@pytest.fixture(scope="module")
def bursty():
    return generate_threads(8 * planted_topics(3), n_threads=24).corpus


@pytest.fixture(scope="module")
def labelled(newsroom):
    return compare_models(select_threads(newsroom, range(12)), observed=[0.5, 0.2], **QUICK)


def with_folds(corpus, folds):
    return replace(corpus, articles=corpus.articles.assign(fold=pd.array(folds, dtype="str")))


def threads(articles, comments):
    tables = (pd.DataFrame(rows, columns=["article_id", "text"]) for rows in (articles, comments))
    return build_threads(*tables, pretokenized=True)


def test_a_corpus_keeps_its_own_folds(bursty):
    corpus = with_folds(bursty, ["b", "a", "", "d", "c", "a"] * 4)
    assert assign_folds(corpus, None, 0)[:6].tolist() == [1, 0, -1, 3, 2, 0]
    assert assign_folds(corpus, 2, 0)[:6].tolist() == [1, 0, -1, 1, 0, 0]
    assert np.bincount(assign_folds(corpus, 6, 0)).tolist() == [4] * 6
    assert assign_folds(bursty, None, 0).max() == 9


def test_hiding_splits_every_text_in_proportion(newsroom):
    little, much = hide_words(newsroom, 0.3, seed=1), hide_words(newsroom, 0.8, seed=1)
    for part in ("article_tokens", "comment_tokens"):
        whole, seen, hidden, more = (
            getattr(corpus, part).counts(len(newsroom.vocabulary))
            for corpus in (newsroom, *little, much.seen)
        )
        assert (seen + hidden != whole).nnz == 0
        assert np.abs(seen.sum(axis=1) - 0.3 * whole.sum(axis=1)).max() < 1.001
        assert seen.sum() / whole.sum() == pytest.approx(0.3, abs=0.01)
        assert (more - seen).min() == 0


def test_hidden_words_never_reach_inference(monkeypatch):
    """Each held-out word is a different word, so it can be traced to wherever it goes."""
    texts = np.arange(240).astype(str).reshape(8, 3, 10)
    known = " ".join(texts.ravel())
    corpus = threads(
        [(f"a{n}", " ".join(text[0])) for n, text in enumerate(texts)] + [("known", known)],
        [(f"a{n}", " ".join(words)) for n, text in enumerate(texts) for words in text[1:]],
    )
    corpus = with_folds(corpus, ["x", "y"] * 4 + [""])
    inferred_from, leaks = {}, []
    real_infer = ThreadModel.infer

    def words(corpus):
        return {*corpus.article_tokens.words, *corpus.comment_tokens.words}

    def infer(model, corpus, *progress):
        posterior = real_infer(model, corpus, *progress)
        inferred_from[posterior] = words(corpus)
        return posterior

    def score(model, posterior, corpus):
        leaks.append((len(words(corpus)), len(words(corpus) & inferred_from[posterior])))
        return perplexity(model, posterior, corpus)

    monkeypatch.setattr(ThreadModel, "infer", infer)
    monkeypatch.setattr("corrtopic.analysis.held_out.perplexity", score)
    compare_models(corpus, topics=[2], sweeps=2, jobs=1)
    assert leaks == [(60, 0)] * 2 * len(COMPARED_MODELS)


def test_noise_is_no_easier_to_predict_for_any_model():
    """A leak would let a model beat chance on words that are independent and equally likely."""
    noise = generate_threads(np.full((1, 200), 1e6), n_threads=30).corpus
    means = compare_models(noise, **QUICK).means.set_index("model")
    assert means["partial_perplexity"].min() > 198
    assert means.loc["cctm", "perplexity"] < means.loc["cctm", "partial_perplexity"]


def test_a_pasted_comment_is_not_both_learnt_and_tested():
    corpus = threads(
        [("a", "tram"), ("b", "bus")], [("a", "save the lido"), ("b", "save the lido")]
    )
    corpus = replace(corpus, comments=corpus.comments.assign(copy_of=[-1, 0]))
    for is_held_out in ([True, False], [False, True]):
        parts = hold_out(corpus, np.array(is_held_out))
        assert sorted(len(part.comment_tokens.words) > 0 for part in parts) == [False, True]


def test_perplexity_by_hand():
    model = DCMLDA(1, n_sweeps=5).fit(threads([("1", "a a b"), ("2", "b c")], [("1", "a c")]))
    seen, hidden = threads([("3", "a")], [("3", "a b")]), threads([("3", "c new")], [("3", "a")])
    beta = dict(zip(model.vocabulary_["word"], model.components_[0], strict=True))
    chances = np.array([beta["c"], beta["a"] + 2]) / (sum(beta.values()) + 3)
    assert perplexity(model, model.infer(seen), hidden) == pytest.approx(
        chances.prod() ** -0.5, 1e-4
    )


def test_cctm_predicts_its_own_kind_of_text_best(bursty):
    comparison = compare_models(bursty, ["lda", "cctm", "one-topic"], [3], folds=3, sweeps=60)
    means = comparison.means.set_index("model")["partial_perplexity"]
    assert means["cctm"] < means["one-topic"] < means["lda"]
    assert comparison.label_scores.empty
    finding = findings.prediction_finding(comparison, 3, 0.5)
    assert "CCTM predicts the rest best" in finding
    assert f"{1 - means['cctm'] / means['lda']:.0%} less unsure than LDA" in finding
    assert "already beats LDA" in findings.baseline_finding(comparison, 3, 0.5)


def test_the_result_is_the_same_on_any_workers(bursty):
    from distributed import Client

    options = {"models": ["cctm", "sctm"], **QUICK}
    alone = compare_models(bursty, jobs=1, **options).folds
    assert compare_models(bursty, jobs=3, **options).folds.equals(alone)
    with Client(
        processes=False, n_workers=2, threads_per_worker=1, dashboard_address=None
    ) as client:
        assert compare_models(bursty, client=client, **options).folds.equals(alone)
    assert not compare_models(bursty, seed=1, **options).folds.equals(alone)


def test_cancelling_stops_fits_that_are_under_way(bursty):
    def cancel(step):
        if step.done > 0:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        compare_models(bursty, topics=[500], sweeps=100_000, jobs=2, progress=cancel)
    assert threading.active_count() <= before


@dataclass(frozen=True)
class Doubling:
    number: int

    def __call__(self, corpus, progress):
        CALLS.append(self.number)
        progress(Progress("", 1, 2))
        return {"twice as much": np.array(2 * self.number)}


CALLS = []


def test_finished_trials_are_not_run_again(bursty, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    trials, reports = [Doubling(number) for number in range(4)], []
    for _ in range(2):
        outcomes = run_trials(bursty, trials, "", 1, reports.append, checkpoint=tmp_path)
        assert [outcome["twice as much"] for outcome in outcomes] == [0, 2, 4, 6]
        assert reports[-1].done == reports[-1].total
    assert CALLS == [0, 1, 2, 3]


def test_labels_are_scored_once_each_beside_keywords_and_the_default(labelled, newsroom):
    corpus = select_threads(newsroom, range(12))
    scores = labelled.scores_at(3).set_index("method")
    assert list(scores.index) == [*COMPARED_MODELS[:-1], "default", "keywords"]
    assert set(scores["sentences"]) == {
        len(corpus.links.value_counts(["article_id", "sentence_index"]))
    }
    assert scores.loc["keywords", "map"] > scores.loc["lda", "map"] + 0.1
    assert scores.loc["keywords", "map_p"] < 0.001
    for method, curve in labelled.curves(3).items():
        assert curve.positives == corpus.comments["is_spam"].sum()
        assert curve.average_precision == scores.loc[method, "off_topic_ap"]
    assert "Plain keywords beat every model" in findings.ranking_finding(labelled.scores_at(3))


def test_the_best_model_is_tested_against_the_second_and_the_rest_against_it():
    rng = np.random.default_rng(0)
    shared = rng.random((40, 3))
    leads = {"lda": 0, "cctm": 0.3, "sctm": 0.1, "keywords": 0.5, "default": 0.6}
    ranks = {
        f"ranking {n}": shared + lead + rng.normal(0, 0.2, (40, 3)) for n, lead in leads.items()
    }
    scores = comparison_labels.score_table({5: ranks})

    def expected(one, other):
        gaps = (ranks[f"ranking {one}"] - ranks[f"ranking {other}"])[:, 0]
        return 2 * student.sf(abs(gaps.mean()) / gaps.std(ddof=1) * np.sqrt(40), 39)

    rivals = ["cctm", "sctm", "cctm", "cctm", "cctm"]
    assert scores["map_p"].tolist() == pytest.approx(list(map(expected, leads, rivals)))
    starred = figures.score_cells(scores).set_index("Method")["MAP"].str.contains("*", regex=False)
    assert starred[starred].index.tolist() == ["CCTM"]
    assert "clearly ahead of the next model, SCTM" in findings.ranking_finding(scores)


def test_a_comparison_is_saved_and_drawn(labelled, tmp_path):
    save_value(labelled, tmp_path / "saved")
    opened = load_value(tmp_path / "saved")
    assert opened.means.equals(labelled.means)
    assert len(opened.means) == 2 * len(COMPARED_MODELS)
    by_share = figures.perplexity_figure(figures.at_setting(opened.means, topics=3), "observed")
    assert [list(line.x) for line in by_share.data] == [[0.2, 0.5]] * len(COMPARED_MODELS)
    assert len(figures.off_topic_figure(opened, 3).data) == 8


def test_threads_with_no_words_in_common_give_a_sentence_not_a_number():
    corpus = threads([("1", "a b"), ("2", "c d")], [("1", "a")])
    comparison = compare_models(corpus, topics=[2], sweeps=2)
    assert comparison.means["partial_perplexity"].isna().all()
    assert findings.prediction_finding(comparison, 2, 0.5) == findings.NOTHING_TO_PREDICT


def test_a_sample_of_threads_is_bounded(newsroom):
    sample = sample_threads(newsroom, 5_000)
    size = len(Documents.stack(sample.article_tokens, sample.modelled_comment_tokens).words)
    assert 4_000 < size < 5_200
    assert sample_threads(newsroom, 10**6) is newsroom


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["btm"]}, "no model 'btm'"),
        ({"topics": [0]}, "number of topics"),
        ({"folds": 1}, "number of folds"),
        ({"folds": 25}, "number of folds"),
        ({"observed": [1.0]}, "between 0 and 1"),
        ({"observed": [float("nan")]}, "between 0 and 1"),
        ({"sweeps": 0}, "number of sweeps"),
        ({"seed": -1}, "seed"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_bad_settings_are_refused(bursty, options, message):
    with pytest.raises(InputError, match=message):
        compare_models(bursty, **options)


def test_headlines_and_a_single_thread_are_refused(bursty, sample_headlines):
    with pytest.raises(InputError, match="these are headlines"):
        compare_models(sample_headlines)
    with pytest.raises(InputError, match="at least 2 articles"):
        compare_models(select_threads(bursty, [0]))


def test_the_command_prints_a_row_for_each_setting(bursty, tmp_path):
    bursty.articles[["article_id", "text"]].to_csv(tmp_path / "articles.csv", index=False)
    bursty.comments[["article_id", "text"]].to_csv(tmp_path / "comments.csv", index=False)
    options = (
        "--pretokenized --models lda,cctm --topics 2,3 --observed 0.3,0.5 --folds 2 --sweeps 5"
    )
    command = ["compare", str(tmp_path), *options.split()]
    rows = json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout)["results"]
    assert [(row["model"], row["topics"], row["observed"]) for row in rows] == [
        (model, topics, share)
        for model in ("lda", "cctm")
        for topics in (2, 3)
        for share in (0.3, 0.5)
    ]
    assert f"{rows[0]['partial_perplexity']:,.1f} ±" in CliRunner().invoke(main, command).stdout
