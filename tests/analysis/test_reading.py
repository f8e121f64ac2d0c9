import re
from html import unescape

import numpy as np
import pytest
from small_threads import PLEA, fitted, with_comments

from corrtopic.analysis.reading import Explainer, Word, find_threads, ranked_comments
from corrtopic.analysis.reading_view import PAGE_SIZE, Request, open_view
from corrtopic.figures.reader import Columns, finding
from corrtopic.figures.reader_words import Painter


@pytest.fixture(scope="module")
def result():
    crowd = [(f"n{n}", "library", f"Remark number {n}") for n in range(50)]
    return fitted(with_comments(crowd + [(f"plea{n}", "ferry", PLEA) for n in range(3)]))


def ids(result, rows):
    return result.corpus.comments["comment_id"].iloc[rows].tolist()


def drawn(result, **request):
    columns = Columns(result, open_view(result, Request(**request)), lambda **changes: "./here")
    return columns.article(), columns.comments()


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_each_method_lists_what_it_should(result):
    def listed(method, everything=False):
        return ids(result, ranked_comments(result, 1, method, everything)["comment"])

    everyone = {"fares", "thanks", "engines", "quote", "spam", "emoji", "plea0"}
    assert listed("default") == ["quote", "fares"] == listed("default", True)[:2]
    assert listed("keywords") == ["fares", "quote"]
    assert sorted(listed("paper")) == sorted(listed("default", True)) == sorted(everyone)


def test_the_view_opens_on_the_most_answered_sentence(result):
    for request in (Request(), Request("no such thread", 99, "no such comment", page=-3)):
        view = open_view(result, request)
        assert (view.thread, view.sentence, view.comment, view.page) == (0, 1, None, 1)


def test_a_comment_id_alone_finds_its_thread_page_and_first_copy(result):
    view = open_view(result, Request(comment="n45"))
    assert (view.thread, view.sentence, view.page) == (1, None, 46 // PAGE_SIZE + 1)
    assert view.comment in view.on_page["comment"].tolist()
    assert ids(result, [open_view(result, Request(comment="plea2")).comment]) == ["plea0"]
    assert open_view(result, Request("ferry", comment="n45")).comment is None


def test_a_comment_that_does_not_answer_the_sentence_is_shown_among_all(result):
    view = open_view(result, Request("ferry", 1, "engines"))
    assert view.sentence is None and view.answered_by(view.comment).tolist() == [3]


@pytest.mark.parametrize(
    ("query", "threads"),
    [("FERRY fa", [0]), ("quiet", [4]), ("kestrel", [2]), ("handbag", [0]), ("(.*", [])],
)
def test_threads_are_found_by_title_id_or_text(result, query, threads):
    assert find_threads(result, query).tolist() == threads


def test_shared_words_and_quotes_explain_a_match(result):
    def marked(comment_id, sentence):
        row = result.corpus.comment_index.get_loc(comment_id)
        text = result.corpus.comments["text"].iloc[row]
        words = Explainer(result, 0, []).in_comment(row, np.array([sentence]))
        return [text[word.start : word.end] for word in words]

    assert marked("engines", 3) == ["batteries", "diesel", "engines"]
    assert marked("quote", 1) == ["will cost ninety pounds more"]


def test_words_take_their_likeliest_topic(result):
    row = result.corpus.comment_index.get_loc("engines")
    words = result.model.word_ids(result.corpus)[result.corpus.comment_tokens[row]]
    shares = result.model.posterior_.comment_shares[row]
    expected = (result.model.thread_topic_words(0, words).T * shares).argmax(axis=1) + 1
    coloured = Explainer(result, 0, [1, 2]).in_comment(row, np.zeros(0, dtype=int))
    assert [word.topic for word in coloured] == expected.tolist()


@pytest.mark.parametrize("thread", ["ferry", "library", "brief", "untitled", "quiet"])
@pytest.mark.parametrize("method", ["default", "paper", "keywords"])
def test_every_kind_of_thread_is_drawn_with_all_its_text(result, thread, method):
    article, _ = drawn(result, thread=thread, sentence=0, method=method, weak=True, colour=True)
    text = result.corpus.articles.set_index("article_id")["text"][thread]
    assert text_of(article[article.index('<div class="rd-text"') :]) == text.replace("\n", "")
    assert finding(result, open_view(result, Request(thread))).endswith(".")


def test_cards_say_what_is_pasted_and_what_replies_to_what(result):
    cards = text_of(drawn(result, thread="ferry", all_comments=True)[1])
    assert cards.count(PLEA) == 1 and "Pasted ×3" in cards
    assert "Reply to “Commuters on season" in cards and "not in the data" in cards


def test_an_excerpt_of_a_long_comment_holds_its_marked_words():
    text = "Padding goes here. " * 80 + "The <ferry> is late. " + "More padding. " * 80
    start = text.index("<ferry>")
    html = Painter({}).excerpt(text, [Word(start, start + 7, True, 0)])
    assert html.startswith("…The <mark>&lt;ferry&gt;</mark>") and len(html) < 600


def test_topics_of_one_colour_are_told_apart():
    painter = Painter({1: "a", 2: "b", 13: "c"})
    assert painter.style_of(1) == painter.style_of(2) != painter.style_of(13)
