import pandas as pd

from corrtopic.analysis.vocabulary import unmodelled_texts, vocabulary_table, word_examples
from corrtopic.corpus.build import build_threads

PLEA = "Sign our petition against dog mess in every park and playground"
CORPUS = build_threads(
    pd.DataFrame({"article_id": ["a"], "title": "Policies", "text": "Rents rise. Policies fail."}),
    pd.DataFrame({"article_id": "a", "text": ["", "A bad policy", *[PLEA] * 3]}),
    language="en",
)


def test_a_word_is_found_by_any_form_or_by_a_part():
    for search in ("Policy", "olic"):
        assert vocabulary_table(CORPUS, search)["word"].tolist() == ["policies"]
    assert vocabulary_table(CORPUS, "(").empty


def test_examples_are_the_texts_that_use_the_word():
    examples = word_examples(CORPUS, vocabulary_table(CORPUS, "policy").index[0], 5)
    assert examples["text"].tolist() == ["Policies", "Policies fail.", "A bad policy"]


def test_pasted_comments_are_listed_with_all_their_copies():
    assert unmodelled_texts(CORPUS).to_numpy().tolist() == [["Pasted comment", 3, PLEA]]
