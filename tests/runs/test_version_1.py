"""Run files that were written when the format was new must go on working."""

import numpy as np
import pytest
from make_version_1 import FOLDER, MODELS
from small_runs import SUBJECTS, parts_of, small_result

from corrtopic.analysis.clusters import cluster_table, headline_table
from corrtopic.analysis.precompute import precompute
from corrtopic.analysis.topics import topic_table
from corrtopic.progress import silent
from corrtopic.runs import runfile


@pytest.fixture
def old_run(monkeypatch):
    """Opens a file as a later release would, without its saved tables."""
    monkeypatch.setattr(runfile, "RELEASE", "999")
    return lambda kind: runfile.load_run(FOLDER / f"{kind}.corrtopic")


@pytest.mark.parametrize("kind", MODELS)
def test_an_old_run_has_all_that_a_new_one_has(old_run, kind):
    old, new = old_run(kind), small_result(MODELS[kind])
    assert [name for name in parts_of(new.model) if not hasattr(old.model, name)] == []
    for name, part in parts_of(new.corpus).items():
        if hasattr(part, "columns"):
            assert set(part.columns) <= set(getattr(old.corpus, name).columns)
    precompute(old, silent)
    assert old.tables.keys() >= new.tables.keys()
    table = topic_table(old) if kind == "threads" else cluster_table(old)
    assert table["name"].iloc[0] == "Buses"


def test_old_threads_keep_their_ids_and_score_new_text(old_run):
    old = old_run("threads")
    comments = old.corpus.comments.set_index("comment_id")
    assert (len(comments), comments.loc["unlabelled", "text"]) == (20, "NA")
    assert comments.loc["spam", "article_id"] == "000"
    shares = old.model.transform(old.corpus).articles
    np.testing.assert_array_equal(shares.argmax(1), old.model.posterior_.article_shares.argmax(1))


def test_old_headlines_place_new_text(old_run):
    old = old_run("headlines")
    assert len(headline_table(old)) == 24
    assert old.model.predict(list(SUBJECTS.values())).tolist() == old.model.labels_[:3].tolist()
