import pandas as pd
import pytest

from corrtopic.corpus.build import build_headlines
from corrtopic.corpus.languages import detect_languages, language_code
from corrtopic.errors import InputError

ENGLISH = "The council has said that it will not close the old bridge before the winter."
SPANISH = "El ayuntamiento ha dicho que no cerrará el puente viejo antes del invierno."
GERMAN = "Die Stadt will die alte Brücke nicht vor dem Winter schließen, sagte der Bürgermeister."


def build(texts, **options):
    return build_headlines(pd.DataFrame({"headline": texts}), **options)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([ENGLISH], ["en"]),
        (["", "😀", "https://example.org/a"], ["en"]),
        (["tennis match final piano opera violin concerto"] * 20, ["en"]),
        (["La luz de la calle en el barrio de los Austrias", SPANISH], ["es"]),
        ([SPANISH] * 30 + [ENGLISH], ["es"]),
        (["Городской совет решил не закрывать старый мост до зимы, пишет Reuters."], ["ru"]),
        ([ENGLISH] * 4 + ["市議会は冬まで古い橋を閉鎖しないと発表しました。"], ["en", "ja"]),
    ],
)
def test_detection(texts, expected):
    assert detect_languages(pd.Series(texts, dtype="str")) == expected


def test_each_text_of_a_mixed_corpus_loses_its_own_stop_words():
    corpus = build([ENGLISH] * 5 + [GERMAN] * 2 + ["Many die in the war that he began"])
    words = [" ".join(corpus.vocabulary["word"].iloc[corpus.tokens[row]]) for row in (0, 5, 7)]
    assert corpus.preparation.languages == ("en", "de")
    assert words == [
        "council close old bridge winter",
        "stadt alte brücke winter schließen bürgermeister",
        "die war began",
    ]


def test_a_given_language_overrides_detection():
    corpus = build([ENGLISH], language="Spanish")
    assert corpus.preparation.languages == ("es",)
    assert "before" in corpus.vocabulary["word"].tolist()


def test_languages_go_by_code_locale_or_name():
    assert [language_code(name) for name in ("pt-BR", "FRENCH", "nb_NO")] == ["pt", "fr", "no"]
    with pytest.raises(InputError, match="Elvish"):
        language_code("Elvish")


def test_a_language_with_no_stop_list_loses_its_commonest_short_words():
    texts = ["Mae y cyngor yn cau pont yn ystod gaeaf ac yn agor ysgol"] * 200
    words = set(build(texts, language="cy").vocabulary["word"])
    assert {"cyngor", "ysgol"} <= words
    assert not {"mae", "yn", "ac"} & words
