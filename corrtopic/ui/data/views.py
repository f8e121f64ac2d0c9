"""The Data page's views of a corpus, and which is on show."""

from typing import NoReturn

import streamlit as st

from corrtopic.analysis.result import Result
from corrtopic.corpus import Corpus, Threads
from corrtopic.figures import markup
from corrtopic.runs.draft import Choices
from corrtopic.runs.workspace import Kind, kind_of
from corrtopic.ui import current, layout, location
from corrtopic.ui.data import receipt, upload
from corrtopic.ui.data.article_text import show_article_text
from corrtopic.ui.data.columns import show_columns
from corrtopic.ui.data.words import show_words
from corrtopic.ui.draft import draft

METHOD = """
**Reading.** Files are recognised by what is in them. Every row is either kept or listed as
skipped, with the reason. Names and addresses of authors in platform exports are not read.

**Words.** The models see words, not prose. Common words such as *the*, numbers, links, handles and
e-mail addresses are left out, and the forms of a word (*vote*, *votes*, *voted*) count as one.
Words too rare to say anything about a topic are dropped at training. The text that you read on
other pages is never changed.

**Your files** stay on the computer that runs corrtopic, and are deleted once their run is trained
or you start again. A run keeps the rows that were read from them.
"""


def shown_run() -> Result[Corpus] | None:
    """The open run of the kind in the URL. Otherwise, one of the user's own comes first."""
    has_only_headlines = location.read("headlines") and not location.read("run")
    wanted = location.read("kind") or ("headlines" if has_only_headlines else "threads")
    kinds: list[Kind] = ["threads", "headlines"]
    kind = next((k for k in sorted(kinds, key=wanted.__ne__) if current.open_info(k)), None)
    return current.open_result(kind) if kind else None


def other_run_link(result: Result[Corpus]) -> None:
    kind: Kind = "headlines" if kind_of(result.corpus) == "threads" else "threads"
    if other := current.open_info(kind):
        link = markup.link(other.name, location.href("data", kind=kind))
        layout.html('<p class="ct-caption">Also open: {}</p>', link)


def show_problem(choices: Choices) -> NoReturn:
    """Why the files gave no corpus, and all that could put it right."""
    problem = draft().problem
    state = "could not be read" if problem else "have not been read yet"
    layout.header("Data", f"These files {state}.")
    layout.warning(receipt.for_the_app(problem or draft().mishap))
    with upload.beside_file_box(choices), st.container(horizontal=True):
        if problem is None and st.button("Read them again", type="primary"):
            draft().apply(choices)
            st.rerun()
        upload.start_again()
    upload.file_list(choices)
    show_columns(choices)
    st.stop()


def show_views(corpus: Corpus, choices: Choices) -> None:
    views = {"read": "What was read", "words": "Words and language"}
    if choices.files:
        views["columns"] = "Files and columns"
    if isinstance(corpus, Threads) and corpus.lacks_text.any():
        views["text"] = f"Missing text ({corpus.lacks_text.sum():,})"
    view = st.segmented_control(
        "View",
        list(views),
        format_func=views.__getitem__,
        required=True,
        label_visibility="collapsed",
        **location.bound("view", "read", views),
    )
    if view == "words":
        show_words(corpus, choices)
    elif view == "columns":
        upload.file_list(choices)
        show_columns(choices)
    elif view == "text" and isinstance(corpus, Threads):
        show_article_text(corpus, choices)
    else:
        receipt.show_receipt(corpus)
        receipt.show_preview(corpus)
    layout.how_it_works(METHOD)
