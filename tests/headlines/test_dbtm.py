from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score

from corrtopic import BTM, DBTM
from corrtopic.corpus.build import build_headlines
from corrtopic.errors import InputError
from corrtopic.models import checkpoint, dbtm
from corrtopic.models.biterm_terms import CLASS_NAMES, TERM_RULES
from corrtopic.models.biterms import WINDOW

STORM = ["storm floods harbour", "harbour storm damage", "floods damage harbour", "storm floods"]
VOTE = ["council budget vote", "budget vote delayed", "council vote delayed", "council budget"]


def quick(*args, **options):
    return DBTM(*args, **{"n_sweeps": 30, "random_state": 0, "n_jobs": 1, **options})


def corpus_of(texts, **columns):
    return build_headlines(pd.DataFrame({"headline": texts, **columns}), pretokenized=True)


def classes_of(model):
    names = [CLASS_NAMES[number] for number in model.terms_["term_class"]]
    return dict(zip(model.terms_["term"], names, strict=True))


@pytest.mark.parametrize("n_topics", [4, "auto"])
def test_recovers_planted_stories_largest_first(planted, n_topics):
    model = quick(n_topics).fit(planted)
    labels = planted.headlines["label"]
    for cluster, story in enumerate(["story3", "story2", "story1", "story0"]):
        assert set(model.labels_[labels == story]) == {cluster}
        assert model.vocabulary_["term"][model.components_[cluster].argmax()][1] == story[-1]
    assert model.components_.shape == (4, len(model.vocabulary_))


def test_sample_stories_are_found_without_being_counted(sample_headlines):
    model = DBTM(random_state=0).fit(sample_headlines)
    assert 25 <= len(model.components_) <= 45
    assert adjusted_rand_score(sample_headlines.headlines["label"], model.labels_) > 0.5


@pytest.mark.parametrize("n_chains", [1, 3])
def test_transform_predict_and_labels_agree(planted, n_chains):
    model = quick(4, n_chains=n_chains).fit(planted)
    shares = model.transform(planted)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(shares.argmax(axis=1), model.labels_)
    assert np.array_equal(model.predict(planted.headlines["headline"]), model.labels_)
    assert model.transform(planted.headlines["headline"][:3]) == pytest.approx(shares[:3])
    assert model.transform([]).shape == (0, 4)


def test_one_chains_clusters_are_its_topics():
    model = BTM(2, 30, 1, random_state=0).fit(corpus_of(STORM + VOTE))
    topic_words = model.chain_counts_.toarray().T[model.order_]
    assert model.components_ == pytest.approx(topic_words + 0.1)
    assert topic_words.sum() == pytest.approx(2 * 20)


def test_large_corpora_are_clustered_on_a_part_and_placed_in_blocks(planted, monkeypatch):
    monkeypatch.setattr(dbtm, "CLUSTERED_HEADLINES", 70)
    monkeypatch.setattr(dbtm, "BLOCK", 16)
    labelled = planted.headlines["label"] != ""
    found = quick(4).fit_predict(planted)
    assert adjusted_rand_score(planted.headlines["label"][labelled], found[labelled]) == 1


def test_default_never_reads_labels(planted):
    hidden = replace(planted, headlines=planted.headlines.drop(columns="label"))
    assert np.array_equal(quick().fit_predict(hidden), quick().fit_predict(planted))


def test_general_terms_are_those_spread_over_stories(planted):
    classes = classes_of(quick(4).fit(planted))
    assert [term for term, name in classes.items() if name == "general"] == ["says"]
    assert classes["s3w0"] == "topical"
    assert classes["only0x0"] == "document-specific"


def test_papers_threshold_is_the_largest_labels_share():
    texts = ["a b c", "a b c", "a b d", "a d e", "d e f", "e g"]
    model = quick(2, terms="no-gd-labels").fit(corpus_of(texts, label=list("xxxyyz")))
    assert [term for term, name in classes_of(model).items() if name == "general"] == ["a"]
    assert set(model.vocabulary_["term"]) == set("bcde")
    with pytest.raises(InputError, match="needs labels"):
        quick(2, terms="no-gd-labels").fit(corpus_of(texts))


@pytest.mark.parametrize("rule", TERM_RULES)
def test_every_rule_separates_two_vocabularies(rule):
    corpus = corpus_of(STORM + VOTE, label=["storm"] * 4 + ["vote"] * 4)
    assert adjusted_rand_score([0] * 4 + [1] * 4, quick(2, terms=rule).fit_predict(corpus)) == 1


def test_awkward_headlines_are_placed_or_unassigned():
    awkward = ["This is it", "", "Storm", "zebra quokka", "https://example.org/a", None]
    repeated = ["Storm vote shocks harbour council"] * 5
    model = quick().fit(STORM * 2 + VOTE * 2 + awkward + repeated)
    assert (model.labels_[16:22] >= 0).tolist() == [text == "Storm" for text in awkward]
    assert len(set(model.labels_[22:])) == 1
    assert model.transform(awkward).sum(axis=1) == pytest.approx(1)


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from("abcdef"), max_size=4).map(" ".join), max_size=6),
    st.sampled_from([1, 3, 12, "auto"]),
    st.sampled_from([1, 2]),
)
def test_any_small_corpus_gives_finite_shares_or_a_message(texts, n_topics, n_chains):
    corpus, model = corpus_of(texts), quick(n_topics, n_sweeps=2, n_chains=n_chains)
    if all(" " not in text for text in texts):
        with pytest.raises(InputError, match="too few or too short"):
            model.fit(corpus)
        return
    assert model.fit_transform(corpus).sum(axis=1) == pytest.approx(np.ones(len(texts)))
    assert model.labels_.max() >= 0
    assert n_topics in ("auto", len(model.components_))


def test_a_long_text_costs_in_proportion_to_its_length():
    body = " ".join(f"w{number % 2500}" for number in range(5000))
    model = BTM(3, 2, 1, random_state=0).fit(corpus_of([body, *STORM]))
    assert model.chain_counts_.sum() < 2 * WINDOW * 5000


@pytest.mark.parametrize(
    "options",
    [{"n_topics": 0}, {"n_topics": "many"}, {"n_chains": 0}, {"terms": "x"}, {"beta": 0}],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError):
        quick(**options).fit(STORM)


def test_follows_scikit_learn_conventions():
    assert clone(BTM(7, n_chains=2)).get_params() == BTM(7, n_chains=2).get_params()
    assert clone(DBTM(terms="no-g")).terms == "no-g"
    with pytest.raises(NotFittedError):
        DBTM().predict(STORM)


def test_result_depends_on_the_seed_alone(planted):
    alone = quick(6).fit(planted)
    watched = quick(6, n_jobs=3).fit(planted, progress=lambda _: None)
    other = quick(6, random_state=1).fit(planted)
    assert np.array_equal(alone.transform(planted), watched.transform(planted))
    assert not np.array_equal(alone.transform(planted), other.transform(planted))


def test_dask_gives_the_same_result(planted):
    from distributed import Client

    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        remote = quick(6, n_chains=2).fit(planted, client=client)
    local = quick(6, n_chains=2).fit(planted)
    assert np.array_equal(remote.transform(planted), local.transform(planted))


def test_a_cancelled_fit_resumes_from_its_checkpoint(planted, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)

    def cancel(step):
        if step.done > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick(6).fit(planted, progress=cancel, checkpoint=tmp_path)
    steps = []
    resumed = quick(6).fit(planted, progress=steps.append, checkpoint=tmp_path)
    done = [step.done for step in steps]
    assert done == sorted(done)
    assert (done[0], done[1] > 0.5, done[-1]) == (0, True, 1)
    assert np.array_equal(resumed.transform(planted), quick(6).fit_transform(planted))


def test_extending_keeps_the_cluster_numbers(planted):
    model = quick(4).fit(planted)
    added = ["s0w1 s0w2 novel"] * 100
    extended = model.extended(corpus_of([*planted.headlines["headline"], *added]))
    assert extended.labels_.tolist() == [*model.labels_, *[3] * 100]


def test_titles_of_threads_can_be_clustered(newsroom):
    assert len(quick(5).fit_predict(newsroom)) == len(newsroom.articles)
