from dataclasses import replace
from threading import Event

import pytest

from corrtopic.readers import Upload, read
from corrtopic.runs.draft import Choices, Draft
from corrtopic.runs.workspace import Workspace

ARTICLES = Upload("articles.csv", b"article_id,text\na,The trams are back in the city.\n")
COMMENTS = Upload("comments.csv", b"article_id,text,email\na,I like the trams,ann@example.org\n")


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def finished(workspace):
    """The draft as a later visit finds it."""
    if task := Draft(workspace).task:
        assert task.finished.wait(60)
    return Draft(workspace)


def test_a_second_file_completes_the_first(workspace):
    Draft(workspace).add_files(Choices(), [ARTICLES])
    draft = finished(workspace)
    assert draft.corpus is None
    assert "articles.csv" in draft.problem
    draft.add_files(draft.choices, [COMMENTS])
    draft = finished(workspace)
    assert draft.problem is None
    assert draft.corpus.comments["text"].tolist() == ["I like the trams"]


def test_a_replaced_file_takes_its_column_choices_with_it(workspace):
    odd = Upload("comments.csv", b"article_id,opinion\na,It is all about the buses\n")
    draft = Draft(workspace)
    draft.add_files(Choices(), [ARTICLES, odd])
    draft.apply(replace(draft.choices, columns={"comments.csv:text": "opinion"}))
    assert "buses" in finished(workspace).corpus.comments["text"][0]
    draft.add_files(draft.choices, [COMMENTS])
    assert "trams" in finished(workspace).corpus.comments["text"][0]


def test_files_of_one_name_chosen_together_are_both_read(workspace):
    other = Upload("comments.csv", b"article_id,text\na,It is all about the buses\n")
    Draft(workspace).add_files(Choices(), [ARTICLES, COMMENTS, other])
    assert len(finished(workspace).corpus.comments) == 2


def test_clearing_in_the_middle_of_reading_leaves_nothing(workspace, monkeypatch):
    started, released = Event(), Event()

    def held_read(*uploads, **options):
        corpus = read(*uploads, **options)
        started.set()
        released.wait(60)
        return corpus

    monkeypatch.setattr("corrtopic.runs.draft.read", held_read)
    draft = Draft(workspace)
    draft.add_files(Choices(), [ARTICLES, COMMENTS])
    task = draft.task
    assert started.wait(60)
    draft.clear()
    released.set()
    assert task.finished.wait(60)
    assert (draft.choices, draft.corpus) == (None, None)
    assert not (workspace.folder / "draft").exists()


def test_words_can_be_excluded_from_a_run_without_its_files(workspace, newsroom_result):
    draft = Draft(workspace)
    word = newsroom_result.corpus.vocabulary["word"][0]
    choices = draft.begin_from(workspace.add(newsroom_result))
    draft.apply(replace(choices, extra_stop_words=[word]))
    words = finished(workspace).corpus.vocabulary["word"].tolist()
    assert words == newsroom_result.corpus.vocabulary["word"].tolist()[1:]
