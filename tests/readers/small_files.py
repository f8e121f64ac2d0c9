"""Small files for the readers' tests, written in memory."""

import csv
import io
import json

from corrtopic.readers import Upload, read

ARTICLES = [
    ["article_id", "title", "text", "published"],
    [
        "007",
        "Brücke öffnet",
        "Die Brücke öffnet im März.\n\nSie kostet 5 €, sagt „Müller“.",
        "2024-01-31",
    ],
    ["8", "Größere Schule", 'Die Schule wächst; "endlich", heißt es.', "2024-02-01"],
]
COMMENTS = [
    ["comment_id", "article_id", "text", "parent_id", "is_spam"],
    ["01", "007", "NA", "", "0"],
    ["02", "007", "Schön, aber zu spät für Fußgänger.", "01", "0"],
    ["03", "8", "Günstige Uhren für alle!", "", "1"],
]


def table(name, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return Upload(name, text.getvalue().encode(encoding))


def text(name, content):
    return Upload(name, content.encode())


def as_json(name, value):
    return text(name, json.dumps(value))


def as_lines(name, values):
    return text(name, "\n".join(map(json.dumps, values)))


def load(*sources, **options):
    """Read without language work, and check what must hold of every corpus."""
    corpus = read(*sources, pretokenized=True, **options)
    files = corpus.receipt.files
    assert (files["kept"] + files["skipped"] == files["rows"]).all()
    assert files["skipped"].sum() == len(corpus.receipt.skipped)
    kept = files.groupby("what")["kept"].sum()
    if hasattr(corpus, "headlines"):
        assert kept["headline"] == len(corpus.headlines)
        assert corpus.headlines["id"].is_unique
    else:
        assert kept.get("comment", 0) == len(corpus.comments)
        assert kept.get("article", 0) <= len(corpus.articles)
        assert corpus.comments["comment_id"].is_unique
        assert corpus.articles["article_id"].is_unique
        assert (corpus.thread_of_comment >= 0).all()
    return corpus


def rows(frame, *columns):
    return frame[list(columns)].to_numpy().tolist()


def contents(corpus):
    return corpus.articles.astype(str).to_dict("list"), corpus.comments.astype(str).to_dict("list")


def skipped(corpus):
    return rows(corpus.receipt.skipped, "id", "reason")


def noted(corpus, words):
    return any(words in note for note in corpus.receipt.notes)


def everything_in(corpus):
    """All the text that a corpus holds, receipt included."""
    parts = [*vars(corpus).values(), *vars(corpus.receipt).values()]
    return " ".join(part.to_csv() if hasattr(part, "to_csv") else str(part) for part in parts)
