import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrtopic.corpus import Preparation, indexing
from corrtopic.corpus.build import build_headlines, build_threads
from corrtopic.corpus.sentences import split_sentences
from corrtopic.corpus.subset import select_threads, titles_as_headlines

PLEA = "Sign our petition against dog mess in every park, square and playground"
SUBJECTS = ["Trams", "Schools", "Floods", "Rents", "Parks", "Clinics"]


def build(articles, comments=(), titles="", **options):
    """Articles get the ids a0, a1…; comments are (article number, text)."""
    ids = [f"a{row}" for row in range(len(articles))]
    return build_threads(
        pd.DataFrame({"article_id": ids, "title": titles, "text": articles}),
        pd.DataFrame([(ids[row], text) for row, text in comments], columns=["article_id", "text"]),
        **{"language": "en", **options},
    )


def spelled(corpus, tokens):
    return [" ".join(corpus.vocabulary["word"].iloc[tokens[row]]) for row in range(len(tokens))]


@pytest.mark.parametrize(
    ("language", "sentences", "between"),
    [
        ("en", ["Dr. Lee paid $3.50 😀.", "Why?", "Nobody knows"], " "),
        ("en", ["A heading", "- one point", "- another"], "\r\n"),
        ("en", ["The council met on Tuesday night to argue about the future of\nthe bridge."], ""),
        ("es", ["¿Lo sabe el Sr. Pérez?", "Sí."], " "),
        ("zh", ["桥关闭了。", "为什么？", "没人知道。"], ""),
        ("hi", ["पुल बंद है।", "कोई नहीं जानता।"], " "),
        ("ar", ["لماذا أغلق الجسر؟", "لا أحد يعرف."], " "),
    ],
)
def test_sentences(language, sentences, between):
    text = between.join(sentences)
    corpus = build([f"\n {text}\n"], language=language)
    assert corpus.sentences["text"].tolist() == sentences
    assert corpus.sentences["sentence_index"].tolist() == list(range(len(sentences)))


@settings(max_examples=100)
@given(st.text('Ab .?"“”\n\r\t。😀é\u2028\x1c', max_size=40), st.sampled_from(["en", "zh", "th"]))
def test_sentences_hold_all_the_text_in_order(text, language):
    sentences = [text[start:end] for start, end in split_sentences(text, Preparation(language))]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


def test_a_pretokenized_line_is_a_sentence_and_nothing_is_folded():
    texts = [f"{subject}. Yes\nshared line" for subject in SUBJECTS]
    corpus = build(texts, [(0, PLEA)] * 5, pretokenized=True)
    assert spelled(corpus, corpus.sentence_tokens)[:2] == ["Trams. Yes", "shared line"]
    assert spelled(corpus, corpus.modelled_comment_tokens) == [PLEA] * 5


def test_given_sentences_replace_the_splitter_and_keep_their_indices():
    sentences = pd.DataFrame(
        [("a0", 7, "Buses run."), ("a0", 2, "Trams stop. Cars  go."), ("a1", 0, "Other words")],
        columns=["article_id", "sentence_index", "text"],
    )
    links = pd.DataFrame({"article_id": "a0", "sentence_index": [7, 3], "comment_id": "0"})
    texts = ["Trams stop.\nCars go. Buses run.", "Lost words", "One. Two."]
    corpus = build(texts, [(0, "Buses!")], sentences=sentences, links=links)
    assert corpus.sentences["sentence_index"].tolist() == [2, 7, 0, 0, 1]
    assert corpus.articles["text"].tolist() == [texts[0], "Other words", texts[2]]
    for sentence, thread in zip(
        corpus.sentences.itertuples(), corpus.thread_of_sentence, strict=True
    ):
        assert corpus.articles["text"][thread][sentence.start : sentence.end] == sentence.text
    assert corpus.links["sentence_index"].tolist() == [7]
    assert [note[:5] for note in corpus.receipt.notes] == ["Artic", "Links"]


def test_empty_documents_keep_their_place_and_id():
    comments = [(0, "Trams"), (1, ""), (1, "😀"), (1, "https://example.org"), (0, "Rents")]
    corpus = build(["Trams run.", "", "Floods"], comments, titles=["", "Rents rise", ""])
    assert corpus.comments["comment_id"].tolist() == ["0", "1", "2", "3", "4"]
    assert spelled(corpus, corpus.comment_tokens) == ["trams", "", "", "", "rents"]
    assert spelled(corpus, corpus.article_tokens) == ["trams run", "rents rise", "floods"]
    assert corpus.lacks_text.tolist() == [False, True, False]


@pytest.mark.parametrize("articles", [[], [""], ["the"]])
def test_a_corpus_may_have_no_words_or_comments(articles):
    corpus = build(articles, language=None)
    assert (len(corpus.article_tokens), len(corpus.vocabulary)) == (len(articles), 0)


def test_blank_ids_are_filled_without_taking_real_ones():
    table = pd.DataFrame({"id": ["1", "", "", "4"], "headline": "Trams", "desk": "City"})
    corpus = build_headlines(table.set_axis([9, 8, 7, 6]), language="en")
    assert corpus.headlines["id"].tolist() == ["1", "5", "2", "4"]
    assert corpus.headlines["desk"].tolist() == ["City"] * 4


def test_shared_lines_and_signatures_are_shown_but_not_modelled():
    texts = [f"{subject} matter.\nSubscribe today. Support journalism." for subject in SUBJECTS]
    corpus = build([*texts, "Trams rock!\n— Ann Lee (@annlee) May 4, 2021"])
    assert "Subscribe today." in corpus.sentences["text"].tolist()
    assert spelled(corpus, corpus.article_tokens)[-2:] == ["clinics matter", "trams rock"]


def test_copies_of_a_whole_article_are_not_boilerplate():
    corpus = build(["Trams run.\nBuses stop."] * 6 + ["Rents rise."])
    assert not corpus.sentences["is_boilerplate"].any()


def test_only_the_first_copy_of_a_pasted_comment_is_modelled():
    twice = "Cycle lanes, wider pavements and slower traffic would help"
    texts = [PLEA, f"{PLEA.upper()}! https://example.org/1", PLEA, twice, twice, *["Well said"] * 4]
    texts += ["That is what I have been saying all along"] * 3
    corpus = build(["Parks", "Dogs"], [(row % 2, text) for row, text in enumerate(texts)])
    assert corpus.comments["copy_of"].tolist() == [-1, 0, 0, *[-1] * 7, 9, 9]
    assert corpus.modelled_comment_tokens.lengths[:3].tolist() == [7, 0, 0]
    assert corpus.comment_tokens.lengths[:3].tolist() == [7, 7, 7]


def test_small_batches_change_nothing_and_report_progress(monkeypatch):
    arguments = [f"{subject} grow. People notice." for subject in SUBJECTS], [(1, PLEA), (4, "Yes")]
    whole = build(*arguments)
    monkeypatch.setattr(indexing, "BATCH_CHARACTERS", 40)
    reports = []
    batched = build(*arguments, progress=reports.append)
    pd.testing.assert_frame_equal(batched.sentences, whole.sentences)
    assert spelled(batched, batched.article_tokens) == spelled(whole, whole.article_tokens)
    shares = [report.done / report.total for report in reports]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(shares)) > 5


def test_the_hash_seed_changes_nothing():
    script = (
        "import pandas as pd; from corrtopic.corpus.build import build_headlines;"
        f"c = build_headlines(pd.DataFrame({{'headline': {[PLEA, 'parks signs', *SUBJECTS]}}}),"
        "language='en', extra_stop_words=['dog', 'mess']);"
        "print(c.vocabulary.to_csv(), c.tokens, c.preparation)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert b"petition" in first
    assert first == second


def test_selected_threads_keep_their_words_and_a_first_copy():
    comments = [(0, PLEA), (2, PLEA), (1, PLEA), (2, "Floods again")]
    corpus = build(["Trams.", "Schools. Pupils.", "Floods."], comments)
    part = select_threads(corpus, np.array([2, 1]))
    assert spelled(part, part.article_tokens) == ["floods", "schools pupils"]
    assert part.comments[["comment_id", "copy_of"]].to_numpy().tolist() == [
        ["1", -1],
        ["2", 0],
        ["3", -1],
    ]
    assert part.thread_of_comment.tolist() == [0, 1, 0]
    assert part.vocabulary is corpus.vocabulary


def test_titles_or_else_first_sentences_become_headlines():
    corpus = build(["Rails.", "", "Floods return. Water."], titles=["Trams return", "", ""])
    titles = titles_as_headlines(corpus)
    assert titles.headlines["id"].tolist() == ["a0", "a2"]
    assert titles.headlines["headline"].tolist() == ["Trams return", "Floods return."]
    assert spelled(titles, titles.tokens) == ["trams return", "floods return"]
    assert sorted(titles.vocabulary["count"]) == [1, 1, 2]
