"""The vocabulary, and the rules that make it."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from corrtopic.analysis.vocabulary import unmodelled_texts, vocabulary_table, word_examples
from corrtopic.corpus import Corpus, Threads
from corrtopic.corpus.languages import LANGUAGES
from corrtopic.figures.clouds import cloud_html
from corrtopic.figures.markup import Text, counted
from corrtopic.figures.quotes import excerpt
from corrtopic.figures.theme import BLUE, shorten
from corrtopic.runs.draft import Choices
from corrtopic.ui import layout, location
from corrtopic.ui.draft import draft

WORDS_LISTED = 1000
EXAMPLES = 4


def show_words(corpus: Corpus, choices: Choices) -> None:
    words = vocabulary_table(corpus).head(WORDS_LISTED)
    cloud, rules = st.columns([3, 2], gap="large")
    with cloud:
        layout.picture(
            cloud_html(dict(zip(words["word"], words["count"], strict=True)), BLUE, 540, 320),
            "commonest words",
        )
    with rules:
        _rules(corpus, choices, words["word"].tolist())
    _vocabulary(corpus, choices)
    if isinstance(corpus, Threads):
        _unmodelled(corpus)


def _rules(corpus: Corpus, choices: Choices, common: list[str]) -> None:
    detected = "" if choices.language else f" ({LANGUAGES[corpus.preparation.language].name})"
    names = {"": ("As in the run" if choices.run else "Detected") + detected}
    names |= {code: known.name for code, known in sorted(LANGUAGES.items(), key=lambda x: x[1])}
    excluded = list(corpus.preparation.extra_stop_words)
    # The key follows the choices, so that the form shows those made elsewhere on the page.
    with st.form(f"rules_{hash((choices.language, corpus.preparation))}", border=False):
        excluded = st.multiselect(
            "Words to exclude",
            list(dict.fromkeys([*excluded, *common])),
            excluded,
            accept_new_options=True,
            placeholder="Choose or type words",
            help="Every form of a word goes with it. Common words such as “the” are already out.",
        )
        language = st.selectbox(
            "Language",
            list(names),
            list(names).index(choices.language or ""),
            format_func=names.__getitem__,
        )
        pretokenized = st.checkbox(
            "My text is already split into words",
            choices.pretokenized,
            help="Split at spaces and do nothing else: keep every word, exactly as it is written.",
        )
        if st.form_submit_button("Apply"):
            choices = replace(choices, language=language or None, pretokenized=pretokenized)
            draft().apply(replace(choices, extra_stop_words=excluded))
            st.rerun()


def _vocabulary(corpus: Corpus, choices: Choices) -> None:
    total = counted(int(corpus.vocabulary["count"].sum()), "use")
    layout.section(
        "Vocabulary",
        f"{counted(len(vocabulary_table(corpus)), 'word')} with {total}. The forms of a word count "
        "together, under the commonest. Click one to see it in use.",
    )
    listing, uses = st.columns([2, 3], gap="large")
    with listing:
        search = st.text_input("Find a word", **location.bound("find", "", clears=["word"]))
        words = vocabulary_table(corpus, search)
        columns = {
            "word": "Word",
            "count": st.column_config.NumberColumn("Uses", format="localized"),
        }
        shown = words[["word", "count"]]
        clicked = layout.table(
            shown.head(WORDS_LISTED),
            "vocabulary",
            clickable=True,
            download=shown,
            column_config=columns,
        )
    if clicked is not None:
        location.write(word=words["word"].iloc[clicked])
    with uses:
        if words.empty:
            layout.notice("No word matches. Common and excluded words are not listed.")
        else:
            chosen = words[words["word"] == location.read("word")]
            _uses(corpus, choices, chosen if len(chosen) else words)


def _uses(corpus: Corpus, choices: Choices, words: pd.DataFrame) -> None:
    """The first of the words, in its texts."""
    term, word, count = words[["term", "word", "count"]].iloc[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        layout.html("<b><bdi>{}</bdi></b> is used {}.", shorten(word, 40), counted(count, "time"))
        if st.button("Exclude this word"):
            draft().apply(replace(choices, extra_stop_words=[*choices.extra_stop_words, word]))
            st.rerun()
    layout.texts(
        Text(excerpt(example.text, {term}, corpus.preparation), note=example.kind)
        for example in word_examples(corpus, words.index[0], EXAMPLES).itertuples()
    )


def _unmodelled(corpus: Threads) -> None:
    texts = unmodelled_texts(corpus)
    if len(texts):
        layout.section(
            "Shown, but not modelled",
            "A comment pasted many times counts once. Lines that many articles share, and the "
            "signatures of embedded posts, do not count at all. The Reader shows them all.",
        )
        columns = {
            "kind": st.column_config.Column("Kind", width=130),
            "times": st.column_config.Column("Times", width=60),
            "text": st.column_config.Column("Text", width=740),
        }
        layout.table(
            texts.head(WORDS_LISTED), "not-modelled", download=texts, column_config=columns
        )
