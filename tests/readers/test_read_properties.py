"""Seeded property-based tests: round trips, and damage that must never be a traceback."""

from xml.sax.saxutils import escape

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from small_exports import (
    DISCUSSION,
    POST,
    disqus,
    dsq_post,
    dsq_thread,
    redditor,
    rss,
    rss_item,
    wordpress,
    wp_comment,
    wp_item,
)
from small_files import ARTICLES, as_lines, load, rows, table

from corrtopic.errors import InputError
from corrtopic.readers import Upload
from corrtopic.readers.sources import File
from corrtopic.readers.tables.delimited import read_delimited
from corrtopic.readers.tables.regular import regular_cells

few = settings(max_examples=12)
PIECES = [
    "word",
    "NA",
    "007",
    " ",
    ",",
    ";",
    "\t",
    "|",
    '"',
    "'",
    "\n",
    "=1",
    "é",
    "中",
    "😀",
    "<",
    "&",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
ids = st.sampled_from(["1", "01", "2", "1-2", "a", "a-1", "NA", ""])


@few
@given(
    st.lists(st.tuples(texts, texts), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_survives_any_dialect(cells, separator, encoding):
    grid = [[f"r{n}", f"x{headline}", own] for n, (headline, own) in enumerate(cells)]
    upload = table("a.csv", [["id", "headline", "Desk"], *grid], encoding, delimiter=separator)
    found = rows(load(upload).headlines, "id", "headline", "Desk")
    assert [[cell.strip() for cell in row] for row in found] == [
        [cell.strip() for cell in row] for row in grid
    ]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["a", ",", ",", '"', '""', "\n", "\r\n", "\r", " ", "é"]), max_size=12)
)
def test_the_fast_way_through_a_csv_file_agrees_with_the_careful_way(pieces):
    file = File("a.csv", ("id,text\n" + "".join(pieces)).encode())
    fast = regular_cells(file, ",", ["id", "text"])
    if fast is not None:
        careful = read_delimited(File("a.csv", b"\n" + file.data)).cells
        assert (careful.index - 1).tolist() == fast.index.tolist()
        assert careful.map(str.strip).to_numpy().tolist() == fast.map(str.strip).to_numpy().tolist()


@settings(max_examples=6, phases=[Phase.generate])
@given(st.lists(st.tuples(ids, st.sampled_from(["007", "8", "gone"]), texts, ids), min_size=25))
def test_each_comment_is_kept_with_its_article_or_accounted_for(comments):
    comments = [("first", "8", "Good", ""), *comments]
    head = ["comment_id", "article_id", "text", "parent_id"]
    files = table("a.csv", ARTICLES), table("b.csv", [head, *comments])
    corpus = load(*files)
    left_out = set(corpus.receipt.skipped["position"])
    kept = [[a, t.strip()] for row, (_, a, t, _) in enumerate(comments, 2) if row not in left_out]
    assert rows(corpus.comments, "article_id", "text") == kept
    assert {(a, t.strip()) for _, a, t, _ in comments if a != "gone" and t.strip()} == {
        *map(tuple, kept)
    }
    article_of = dict(rows(corpus.comments, "comment_id", "article_id"))
    for parent, article in rows(corpus.comments, "parent_id", "article_id"):
        assert not parent or article_of[parent] == article
    again = load(*files, existing=corpus)
    assert again.comments["comment_id"].tolist() == corpus.comments["comment_id"].tolist()


@settings(max_examples=4)
@given(st.lists(texts.map(lambda body: " ".join(f"x{body}".split())), min_size=20, max_size=20))
def test_any_text_survives_each_platforms_escaping(bodies):
    marked = list(enumerate(map(escape, bodies), 2))
    replies = [{"id": n, "text": markup} for n, markup in marked]
    story = {"id": 1, "type": "story", "title": "T", "children": replies}
    for export in (
        disqus(dsq_thread(1, "x.org"), *(dsq_post(n, 1, markup) for n, markup in marked)),
        wordpress(wp_item(1, "Bridge", *(wp_comment(n, markup) for n, markup in marked))),
        as_lines("a.jsonl", [POST, *(redditor(n, markup) for n, markup in marked)]),
        as_lines("a.jsonl", [story]),
    ):
        assert load(export).comments["text"].tolist() == bodies


@pytest.mark.parametrize(
    "upload",
    [
        table(
            "a.csv",
            [
                ["id", "title", "date", "comment"],
                *([n, "Rain", "1/2/24", f'"{n}", ok'] for n in range(3)),
            ],
        ),
        as_lines("a.jsonl", [POST, redditor("a", "Yes"), redditor("b", "No", "t1_a")]),
        as_lines("a.json", [{"data": [{"title": "Rain", "comments": [{"text": "Yes"}]}]}]),
        DISCUSSION,
        rss(rss_item("https://x.org/1", "Rain")),
    ],
    ids=lambda upload: upload.name,
)
@few
@given(st.data())
def test_a_damaged_file_is_read_or_refused(upload, data):
    start = data.draw(st.integers(0, len(upload.data)))
    end = start + data.draw(st.integers(0, 30))
    patch = data.draw(st.one_of(st.binary(max_size=3), texts.map(str.encode)))
    try:
        load(Upload(upload.name, upload.data[:start] + patch + upload.data[end:]))
    except InputError as refusal:
        assert upload.name in str(refusal)
