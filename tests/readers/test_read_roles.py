"""Telling tables and columns apart, and overruling that."""

import pytest
from small_files import ARTICLES, COMMENTS, everything_in, load, noted, rows, skipped, table

from corrtopic.errors import InputError
from corrtopic.readers import survey

HEAD = ["article_id", "text"]
BARE_ARTICLES = [HEAD, ["1", "The bridge opens. It is long."], ["2", "The school closes."]]
BARE_COMMENTS = [HEAD, ["1", "Good"], ["1", "Bad"], ["2", "Sad"]]
ONE_COMMENT_EACH = [HEAD, ["1", "Good"], ["2", "Sad"]]
SENTENCES = [["1", 0, "The bridge opens."], ["1", 1, "It is long."], ["2", 0, "The school closes."]]


@pytest.mark.parametrize(
    "names", [("a.csv", "b.csv"), ("b.csv", "a.csv"), ("comments.csv", "articles.csv")]
)
def test_repeating_ids_outweigh_names(names):
    corpus = load(table(names[0], BARE_ARTICLES), table(names[1], BARE_COMMENTS))
    assert corpus.comments["text"].tolist() == ["Good", "Bad", "Sad"]


@pytest.mark.parametrize("names", [("articles.csv", "a.csv"), ("z.csv", "Post comments.csv")])
def test_one_name_decides_when_no_id_repeats(names):
    corpus = load(table(names[0], BARE_ARTICLES), table(names[1], ONE_COMMENT_EACH))
    assert corpus.comments["text"].tolist() == ["Good", "Sad"]


def test_doubt_is_told_shown_and_settled():
    files = table("a.csv", BARE_ARTICLES), table("b.csv", ONE_COMMENT_EACH)
    with pytest.raises(InputError, match=r"a\.csv could hold articles or comments"):
        load(*files)
    assert [(info.role, bool(info.problem)) for info in survey(*files)] == [(None, True)] * 2
    assert load(*files, roles={"b.csv": "comments"}).comments["text"].tolist() == ["Good", "Sad"]


def test_an_article_given_twice_does_not_make_its_table_comments():
    articles = [*BARE_ARTICLES, ["2", "The school closes in May."]]
    corpus = load(table("articles.csv", articles), table("b.csv", BARE_COMMENTS))
    assert len(corpus.comments) == 3
    assert skipped(corpus) == [["2", "repeated id"]]
    with pytest.raises(InputError, match="articles or comments"):
        load(table("a.csv", articles), table("b.csv", BARE_COMMENTS))


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("comments 2.csv", [["article_id", "sentence_index", "text"], *SENTENCES]),
        ("x.csv", [["Post ID", "Sentence No", "Sentence"], *SENTENCES]),
        ("x.csv", [["article_id", "sentence"], *(row[::2] for row in SENTENCES)]),
        ("x.csv", [["article_id", "n", "text"], *SENTENCES]),
        (
            "x.csv",
            [["article_id", "sentence_index", "text"], *([a, n + 1, t] for a, n, t in SENTENCES)],
        ),
    ],
)
def test_sentences_are_never_taken_for_comments(name, grid):
    corpus = load(table("a.csv", BARE_ARTICLES), table("b.csv", BARE_COMMENTS), table(name, grid))
    assert len(corpus.comments) == 3
    assert rows(corpus.sentences, "article_id", "sentence_index", "text") == SENTENCES


def test_links_with_a_text_column_are_still_links():
    links = [["article_id", "sentence_index", "comment_id", "text"], ["007", 0, "02", "quoted"]]
    corpus = load(table("a.csv", ARTICLES), table("b.csv", COMMENTS), table("c.csv", links))
    assert len(corpus.comments) == 3
    assert rows(corpus.links, *links[0][:3]) == [["007", 0, "02"]]


@pytest.mark.parametrize(
    "header",
    [
        ["article_id", "title", "article_text", "comment_text"],
        ["post id", "Title", "body", "Comment"],
        ["url", "headline", "fulltext", "text"],
        ["unknown", "Article title", "Article", "commentBody"],
    ],
)
def test_a_flat_table_gives_each_article_once(header):
    bridge, school = ["x.org/1", "Bridge", "It opens soon."], ["x.org/2", "School", "It closes."]
    corpus = load(table("x.csv", [header, [*bridge, "Good"], [*school, "Sad"], [*bridge, "Bad"]]))
    assert rows(corpus.articles, "title", "text") == [bridge[1:], school[1:]]
    assert corpus.comments["text"].tolist() == ["Good", "Sad", "Bad"]
    assert corpus.thread_of_comment.tolist() == [0, 1, 0]


def test_a_flat_table_survives_an_edited_title_and_a_shared_one():
    edited = [[1, "It's on", "One.", "a"], [1, "It’s on", "One.", "b"], [1, "It’s on", "One.", "c"]]
    corpus = load(table("x.csv", [["article_id", "title", "text", "comment"], *edited]))
    assert rows(corpus.articles, "title", "text") == [["It's on", "One."]]
    daily = [["Daily", "Monday.", "a"], ["Daily", "", "b"], ["Daily", "Tuesday.", "c"]]
    corpus = load(table("x.csv", [["title", "article_text", "comment"], *daily]))
    assert corpus.thread_of_comment.tolist() == [0, 0, 1]


def test_an_articles_text_is_not_taken_for_its_comments():
    head = ["comment_id", "article_id", "text", "Opinion"]
    flat = table(
        "x.csv", [head, [1, 1, "It opens.", "A good idea"], [2, 1, "It opens.", "A bad idea"]]
    )
    with pytest.raises(InputError, match="does not seem to hold the comments"):
        load(flat)
    assert load(flat, columns={"text": "Opinion"}).articles["text"].tolist() == ["It opens."]


def test_a_flat_table_keeps_an_article_that_has_no_comments():
    grid = [["article_id", "article_text", "comment"], [1, "One.", "Good"], [2, "Two.", ""]]
    assert load(table("x.csv", grid)).articles["text"].tolist() == ["One.", "Two."]


def test_a_name_that_mentions_both_roles_decides_nothing():
    corpus = load(table("articles_for_comments.csv", ARTICLES), table("b.csv", COMMENTS))
    assert len(corpus.comments) == 3


def test_a_comments_own_title_and_address_are_not_its_articles():
    head = ["article_id", "title", "url", "text"]
    comments = [head, ["1", "Hm", "x.org/c1", "Good"], ["1", "No", "x.org/c2", "Bad"]]
    corpus = load(table("a.csv", BARE_ARTICLES), table("b.csv", comments))
    assert rows(corpus.articles, "title", "url") == [["", ""], ["", ""]]
    assert len(corpus.comments) == 2


@pytest.mark.parametrize(
    "grid",
    [
        [["title", "text", "comments"], ["Rain", "It rains.", "12"], ["Snow", "It snows.", "3"]],
        [["headline", "Comment"], ["Rain", "check this one"], ["Snow", "fine"]],
        [["headline", "story_id", "text"], ["Rain", "1", "It rains."], ["Snow", "1", "It snows."]],
        [["id", "text", "label"], ["a", "Rain", "x"], ["b", "Snow", "x"]],
        [["articleID", "headline", "snippet"], ["a", "Rain", "Wet."], ["b", "Snow", "Cold."]],
    ],
)
def test_lists_of_headlines_are_not_taken_for_threads(grid):
    assert load(table("x.csv", grid)).headlines["headline"].tolist() == ["Rain", "Snow"]


def test_articles_alone_ask_for_comments_unless_headlines_are_wanted():
    with pytest.raises(InputError, match=r"no comments in a\.csv"):
        load(table("a.csv", ARTICLES))
    corpus = load(table("a.csv", ARTICLES), table("b.csv", COMMENTS), kind="headlines")
    assert rows(corpus.headlines, "id", "headline", "fulltext") == [r[:3] for r in ARTICLES[1:]]
    assert {reason for _, reason in skipped(corpus)} == {"only headlines were asked for"}


def test_comments_that_name_no_article_are_refused():
    with pytest.raises(InputError, match=r"comments\.csv holds comments but .* article id"):
        load(table("comments.csv", [["Thread ref", "text"], ["1", "Good"], ["1", "Bad"]]))


@pytest.mark.parametrize("scope", ["", "comments:", "b.csv:"])
def test_columns_can_be_assigned(scope):
    files = table("a.csv", BARE_ARTICLES), table("b.csv", [["Nr", "Meinung"], *BARE_COMMENTS[1:]])
    with pytest.raises(InputError, match="Its columns are: Nr, Meinung"):
        load(*files)
    assert survey(*files)[1].columns == ["Nr", "Meinung"]
    columns = {f"{scope}text": "meinung", f"{scope}article_id": "Nr"}
    assert load(*files, columns=columns).comments["text"].tolist() == ["Good", "Bad", "Sad"]
    info = survey(*files, columns=columns)[1]
    assert (info.role, info.assigned) == ("comments", {"text": "Meinung", "article_id": "Nr"})


def test_a_recognised_column_can_be_overruled_or_unassigned():
    upload = table("a.csv", [["headline", "kicker", "label"], ["Rain", "Weather", "x"]])
    corpus = load(upload, columns={"headline": "kicker", "label": ""})
    assert rows(corpus.headlines, "headline", "label", "headline (file)") == [
        ["Weather", "", "Rain"]
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"text": "Opinion"}}, "no column “Opinion”"),
        ({"columns": {"txet": "text"}}, "“txet” is not a field"),
        ({"columns": {"c.csv:text": "text"}}, "No table is called “c.csv”"),
        ({"roles": {"a.csv": "posts"}}, "“posts” is not a role"),
        ({"kind": "tweets"}, "threads or headlines"),
        ({"date_order": "dmy"}, "day-first or month-first"),
    ],
)
def test_a_choice_that_applies_to_nothing_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        load(table("a.csv", ARTICLES), table("b.csv", COMMENTS), **options)


def test_long_text_in_an_unknown_column_is_pointed_out():
    articles = [["article_id", "title", "Copy"], ["1", "Bridge", "word " * 40]]
    assert noted(load(table("a.csv", articles), table("b.csv", BARE_COMMENTS)), "“Copy” holds long")


def test_headlines_keep_their_own_columns_but_not_peoples():
    grid = [
        ["Title", "Desk", "byline", "authorEmail", "IP"],
        ["Rain", "007", "Ann", "a@x.org", "192.0.2.1"],
    ]
    corpus = load(table("a.csv", grid))
    assert rows(corpus.headlines, "id", "headline", "Desk") == [["0", "Rain", "007"]]
    assert not any(detail in everything_in(corpus) for detail in grid[1][2:])
    assert list(survey(table("a.csv", grid))[0].preview) == ["Title", "Desk"]


def test_a_platforms_database_saved_as_tables_withholds_the_same_rows():
    posts = [
        ["ID", "post_title", "post_content", "post_status"],
        [1, "Open", "Text.", "publish"],
        [2, "Secret", "Text.", "draft"],
    ]
    head = ["comment_ID", "comment_post_ID", "comment_content", "comment_approved", "comment_type"]
    comments = [
        head,
        [1, 1, "Good", "1", ""],
        [2, 1, "Secret", "trash", ""],
        [3, 1, "Secret", "1", "pingback"],
        [4, 2, "Secret", "1", ""],
        [5, 1, "Cheap", "spam", ""],
    ]
    corpus = load(table("a.csv", posts), table("b.csv", comments))
    assert rows(corpus.comments, "text", "is_spam") == [["Good", False], ["Cheap", True]]
    assert "Secret" not in everything_in(corpus)


@pytest.mark.parametrize(("column", "public"), [("post_status", "Published"), ("Status", "open")])
def test_other_spellings_of_status_and_approval_are_understood(column, public):
    posts = [["post_id", "body", column], [1, "Text.", public], [2, "Secret", "draft"]]
    comments = [
        ["post_id", "comment", "comment_approved"],
        [1, "Good", "TRUE"],
        [1, "Secret", "FALSE"],
        [2, "Secret", "TRUE"],
    ]
    corpus = load(table("posts.csv", posts), table("comments.csv", comments))
    assert corpus.comments["text"].tolist() == ["Good"]
    assert "Secret" not in everything_in(corpus)
