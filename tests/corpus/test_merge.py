from dataclasses import replace

import pandas as pd
import pytest

from corrtopic.corpus import Receipt
from corrtopic.corpus.build import build_headlines, build_threads
from corrtopic.corpus.merge import merge, revise
from corrtopic.errors import InputError


def threads(articles, comments, file, **options):
    return build_threads(
        pd.DataFrame(articles, columns=["article_id", "title", "text"]),
        pd.DataFrame(comments, columns=["comment_id", "article_id", "text", "is_spam"]),
        language="en",
        receipt=Receipt(files=pd.DataFrame({"file": [file]})),
        **options,
    )


def spelled(corpus, tokens):
    return [" ".join(corpus.vocabulary["word"].iloc[tokens[row]]) for row in range(len(tokens))]


@pytest.fixture(scope="module")
def may():
    articles = [("a", "Trams", "Trams return. Council votes."), ("b", "Rents", "")]
    comments = [("1", "a", "Lovely trams", True), ("2", "b", "Rents hurt", None)]
    return threads(articles, comments, "may.csv", extra_stop_words=["council"])


@pytest.fixture(scope="module")
def june():
    articles = [("c", "Floods", "Council floods."), ("b", "", "Rent soars."), ("a", "", "Changed.")]
    comments = [("3", "a", "Late tram, tram, tram", None), ("1", "a", "Edited", None)]
    return threads(articles, comments, "june.csv")


def test_rows_merge_by_id_and_keep_their_place(may, june):
    both = merge(may, june)
    assert both.articles["title"].tolist() == ["Trams", "Rents", "Floods"]
    assert both.comments["text"].tolist() == ["Edited", "Rents hurt", "Late tram, tram, tram"]
    assert both.comments["is_spam"].tolist() == [True, pd.NA, pd.NA]
    assert both.thread_comments[0].tolist() == [0, 2]
    assert both.receipt.files["file"].tolist() == ["may.csv", "june.csv"]


def test_missing_text_is_filled_and_settled_text_is_kept(may, june):
    both = merge(may, june)
    expected = ["Trams return.", "Council votes.", "Rent soars.", "Council floods."]
    assert both.sentences["text"].tolist() == expected
    assert "keep their earlier text" in both.receipt.notes[0]


def test_terms_keep_their_rows_and_spellings_and_excluded_words_stay_out(may, june):
    both = merge(may, june)
    earlier = both.vocabulary.head(len(may.vocabulary))
    assert earlier[["term", "word"]].equals(may.vocabulary[["term", "word"]])
    assert spelled(both, both.sentence_tokens) == ["trams return", "votes", "rents soars", "floods"]
    assert both.vocabulary.set_index("word")["count"][["trams", "lovely"]].tolist() == [5, 0]


def test_merging_the_outcome_again_changes_nothing(may, june):
    both = merge(may, june)
    again = merge(may, both)
    for table in ("articles", "comments", "sentences", "vocabulary"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(both, table))
    assert again.receipt.files.equals(both.receipt.files)


def test_headlines_merge_with_the_columns_of_both():
    old = pd.DataFrame({"id": ["x", "y"], "headline": ["Trams", "Rents"], "desk": "City"})
    new = pd.DataFrame({"id": ["z", "y"], "headline": ["Floods", "Rents soar"], "outlet": "Post"})
    both = merge(build_headlines(old, language="en"), build_headlines(new, language="en"))
    assert spelled(both, both.tokens) == ["trams", "rents soar", "floods"]
    assert both.headlines["desk"].tolist() == ["City", "City", ""]
    assert both.headlines["outlet"].tolist() == ["", "Post", "Post"]


def test_kinds_do_not_mix(may):
    with pytest.raises(InputError, match="new files hold headlines"):
        merge(may, build_headlines(pd.DataFrame({"headline": ["Trams"]}), language="en"))


def test_a_revision_changes_the_words_and_fills_only_missing_text(may):
    preparation = replace(may.preparation, extra_stop_words=("tram",))
    revised = revise(may, preparation, {"a": "Ignored.", "b": "Landlords cheer."})
    expected = ["return council votes", "rents landlords cheer"]
    assert spelled(revised, revised.article_tokens) == expected
