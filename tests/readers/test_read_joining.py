"""Ids, repeats, missing articles, the receipt, and next month's export."""

import json

import pytest
from small_files import ARTICLES, COMMENTS, load, noted, rows, skipped, table

from corrtopic.errors import InputError
from corrtopic.readers import describe, summary
from corrtopic.readers.urls import url_key

HEAD = ["comment_id", "article_id", "text", "parent_id"]
PAGES = [["article_id", "title", "text"], ["a", "Bridge", "One.\nTwo."], ["b", "School", "Three."]]


def threads(*comments, head=HEAD, **options):
    return load(table("articles.csv", PAGES), table("comments.csv", [head, *comments]), **options)


def late(existing, *comments, head=HEAD):
    return load(table("late.csv", [head, *comments]), existing=existing)


def test_every_row_is_accounted_for_and_no_skipped_text_is_shown():
    corpus = threads(
        [1, "a", "Good", ""],
        [2, "a", " ", ""],
        [3, "gone", "Private words", ""],
        [1, "a", "Good", ""],
        [4, "b", "[deleted]", ""],
        [5, "b", "😀", ""],
        [6, "b", "https://example.org/", ""],
    )
    assert rows(corpus.comments, "comment_id", "text") == [
        ["1", "Good"],
        ["5", "😀"],
        ["6", "https://example.org/"],
    ]
    assert rows(corpus.receipt.skipped, "position", "id", "reason") == [
        [3, "2", "no text"],
        [4, "3", "its article is missing"],
        [5, "1", "repeated id"],
        [6, "4", "deleted or removed"],
    ]
    report = json.loads(json.dumps(summary(corpus)))
    assert [report[name] for name in ("kind", "articles", "comments", "headlines")] == [
        "threads",
        2,
        3,
        0,
    ]
    assert {"what": "comment", "reason": "no text", "count": 1} in report["skipped"]
    assert "7 comments, 3 kept, 4 skipped" in describe(corpus)
    assert "its article is missing: at 4 (id 3)" in describe(corpus)
    assert "Private" not in describe(corpus) + str(report)


def test_an_empty_article_keeps_its_comments():
    articles = [["article_id", "title", "text"], ["a", "", ""], ["b", "", ""]]
    corpus = load(table("a.csv", articles), table("b.csv", [HEAD, [1, "a", "Good", ""]]))
    assert corpus.articles["article_id"].tolist() == ["a"]
    assert skipped(corpus) == [["b", "empty, with no comments"]]


def test_files_that_do_not_belong_together_are_refused():
    with pytest.raises(InputError, match=r"comments\.csv.*match none in articles\.csv"):
        threads([1, "x", "Good", ""])


def test_two_sets_of_articles_with_the_same_ids_are_refused():
    others = [PAGES[0], ["a", "Election", "Voters queue early."], ["b", "Flood", "Rivers rise."]]
    pages = [PAGES[0], ["a", "Bridge", "Builders finish late."], ["b", "School", "Pupils move."]]
    with pytest.raises(InputError, match="same ids for different articles"):
        load(
            table("1.csv", pages), table("2.csv", others), table("3.csv", [HEAD, [1, "a", "x", ""]])
        )


def test_comments_numbered_within_articles_keep_their_parents_and_links():
    comments = [HEAD, [1, "a", "A1", ""], [2, "a", "A2", 1], [1, "b", "B1", ""], [7, "b", "B7", 1]]
    links = [["article_id", "sentence_index", "comment_id"], ["b", 0, 1], ["a", 1, 2], ["a", 0, 7]]
    corpus = load(table("a.csv", PAGES), table("b.csv", comments), table("c.csv", links))
    assert rows(corpus.comments, "comment_id", "parent_id") == [
        ["a-1", ""],
        ["2", "a-1"],
        ["b-1", ""],
        ["7", "b-1"],
    ]
    assert rows(corpus.links, *links[0]) == [["b", 0, "b-1"], ["a", 1, "2"]]
    assert "Skipped 1 of the links: its comment is missing." in summary(corpus)["notes"]


def test_a_repeated_id_with_other_text_is_kept_and_reported():
    corpus = threads([1, "a", "Good", ""], [1, "a", "Bad", ""], ["1-2", "a", "Odd", ""])
    assert corpus.comments["text"].tolist() == ["Good", "Bad", "Odd"]
    assert corpus.comments["comment_id"].tolist()[::2] == ["1", "1-2"]
    assert noted(corpus, "repeated id")


def test_overlapping_files_merge_by_id_and_the_later_text_stands():
    first = table("page2.csv", [HEAD, [1, "a", "Good", ""], [2, "a", "Tpyo", ""]])
    second = table("page10.csv", [HEAD, [1, "a", "Good", ""], [2, "a", "Typo", ""]])
    corpus = load(second, table("a.csv", PAGES), first, table("again.csv", PAGES))
    assert corpus.comments["text"].tolist() == ["Good", "Typo"]
    assert len(corpus.articles) == 2 and len(skipped(corpus)) == 4


def test_ids_that_a_spreadsheet_respelled_still_match():
    articles = [["article_id", "title"], ["12", "Bridge"], ["AB", "School"], ["007", "Spy"]]
    comments = [
        HEAD,
        [1, "12.0", "x", ""],
        [2, "12", "y", "1.0"],
        [3, "ab", "z", ""],
        [4, "7", "w", ""],
    ]
    corpus = load(table("a.csv", articles), table("b.csv", comments))
    assert rows(corpus.comments, "article_id", "parent_id") == [["12", ""], ["12", "1"], ["AB", ""]]
    assert skipped(corpus) == [["4", "its article is missing"]]


def test_replies_find_their_article_through_their_parents():
    corpus = threads(
        [3, "", "z", 2], [2, "", "y", 1], [1, "b", "x", ""], [8, "", "p", 9], [9, "", "q", 8]
    )
    assert corpus.comments["article_id"].tolist() == ["b", "b", "b"]
    assert len(skipped(corpus)) == 2


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("http://www.Example.org/a/?utm_source=x#c1", "https://example.org/a", True),
        ("example.org/caf%C3%A9/index.html", "https://example.org/café/", True),
        ("https://youtu.be/Ab_1?t=3", "https://m.youtube.com/watch?v=Ab_1&list=x", True),
        ("https://www.google.com/url?sa=t&url=https://example.org/a", "example.org/a", True),
        ("https://example.org/?p=1", "https://example.org/?p=2", False),
        ("https://example.org/#/1", "https://example.org/#/2", False),
        ("https://youtu.be/Ab", "https://youtu.be/ab", False),
    ],
)
def test_addresses_of_one_page_are_equal(one, other, same):
    assert (url_key(one) == url_key(other)) is same


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("url", ["http://www.x.org/a/", "x.org/a?utm_x=1"]),
        ("article_id", ["http://x.org/a"] * 2),
        ("title", ["Bridge"] * 2),
    ],
)
def test_comments_find_their_article_by_address_or_title(column, values):
    articles = [["id", "title", "text", "url"], ["a", "Bridge", "One.", "https://x.org/a"]]
    comments = [[column, "comment"], [values[0], "Good"], [values[1], "Bad"]]
    corpus = load(table("a.csv", articles), table("b.csv", comments))
    assert rows(corpus.articles, "article_id", "text") == [["a", "One."]]
    assert corpus.comments["article_id"].tolist() == ["a", "a"]


def test_missing_text_is_noted_and_can_be_pasted():
    upload = table("comments.csv", COMMENTS)
    assert noted(load(upload), "missing for 2 of 2 threads")
    corpus = load(upload, article_texts={"8": "Pasted.\r\n"})
    assert rows(corpus.articles, "article_id", "text") == [["007", ""], ["8", "Pasted."]]
    with pytest.raises(InputError, match="“9”"):
        load(upload, article_texts={"9": "Pasted."})


def test_late_comments_find_their_threads_and_parents():
    run = threads([1, "a", "Good", ""])
    corpus = late(run, [2, "a", "Late", 1], [3, "gone", "Lost", ""])
    assert rows(corpus.articles, "article_id", "text") == [["a", "One.\nTwo."]]
    assert rows(corpus.comments, "comment_id", "parent_id") == [["2", "1"]]
    assert skipped(corpus) == [["3", "its article is missing"]]


def test_a_lone_table_of_ids_and_texts_is_judged_against_the_run():
    run = threads([1, "a", "Good", ""])
    assert len(late(run, ["a", "Late"], head=["article_id", "text"]).comments) == 1
    assert len(late(run, ["c", "New story"], head=["article_id", "text"]).comments) == 0


def test_made_up_ids_are_the_same_in_an_overlapping_export():
    head = ["title", "comment"]
    january = [["Bridge", "Thanks"], ["Bridge", "Thanks"], ["School", "Sad"]]
    run = load(table("january.csv", [head, *january]))
    corpus = late(run, ["Bridge", "New"], *january[::-1], head=head)
    assert set(corpus.articles["article_id"]) == set(run.articles["article_id"])
    is_old = corpus.comments["comment_id"].isin(run.comments["comment_id"])
    assert is_old.tolist() == [False, True, True, True]


def test_numbers_that_start_again_do_not_overwrite_earlier_comments():
    run = threads([1, "a", "A1", ""], [1, "b", "B1", ""], [2, "a", "A2", ""])
    corpus = late(run, [1, "b", "B1", ""], [2, "b", "B2", 1], [2, "a", "A2", ""])
    assert rows(corpus.comments, "comment_id", "parent_id") == [
        ["b-1", ""],
        ["b-2", "b-1"],
        ["2", ""],
    ]
    dated = ["comment_id", "article_id", "text", "date"]
    run = threads([1, "a", "January", "2024-01-05"], [2, "a", "Tpyo", "2024-01-06"], head=dated)
    corpus = late(
        run, [1, "a", "February", "2024-02-05"], [2, "a", "Typo", "2024-01-06"], head=dated
    )
    assert corpus.comments["comment_id"].isin(["1", "2"]).tolist() == [False, True]


def test_an_export_that_reuses_a_runs_article_ids_is_refused():
    run = load(table("a.csv", ARTICLES), table("b.csv", COMMENTS))
    with pytest.raises(InputError, match="existing run use the same ids"):
        late(run, ["8", "Election", "Voters queue early."], head=PAGES[0])


def test_five_headlines_with_the_second_empty_keep_their_row_numbers():
    texts = ["This is it", "", "Rain", "Rain", "word " * 5000]
    corpus = load(table("a.csv", [["headline"], *([text] for text in texts)]))
    assert rows(corpus.headlines, "id", "headline") == [
        [str(n), t.strip()] for n, t in enumerate(texts)
    ]
    assert noted(corpus, "1 of the rows have no headline") and noted(corpus, "headline column")


def test_headlines_without_ids_keep_their_numbers_next_month():
    run = load(table("a.csv", [["headline"], ["Rain"], ["Snow"], ["Snow"]]))
    corpus = late(run, ["Hail"], ["Snow"], ["Snow"], ["Snow"], head=["headline"])
    ids = corpus.headlines["id"].tolist()
    assert ids[1:3] == ["1", "2"] and not {ids[0], ids[3]} & {"0", "1", "2"}


def test_a_headline_under_an_old_id_is_a_new_row():
    run = load(table("a.csv", [["id", "headline"], [1, "Rain"], [2, "Snow"]]))
    ids = late(run, [1, "Hail"], [2, "Snow"], head=["id", "headline"]).headlines["id"].tolist()
    assert ids[0] not in ("1", "2") and ids[1] == "2"


def test_overlapping_pages_of_headlines_count_each_once():
    head, rain = ["title", "url"], ["Rain", "x.org/1"]
    corpus = load(table("1.csv", [head, rain]), table("2.csv", [head, rain, ["Rain", "y.org/1"]]))
    assert corpus.headlines["url"].tolist() == ["x.org/1", "y.org/1"]
