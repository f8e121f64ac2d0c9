import re

import pytest

from corrtopic.figures.clouds import MOST_WORDS, cloud_html


def sizes(cloud):
    found = re.findall(r"font-size:([\d.]+)cqw[^>]*>([^<]*)<", cloud)
    return {word: float(size) for size, word in found}


def test_heavier_words_are_never_smaller():
    drawn = sizes(cloud_html({f"word{rank}": 1 / rank for rank in range(200, 0, -1)}))
    assert list(drawn) == [f"word{rank}" for rank in range(1, MOST_WORDS + 1)]
    assert list(drawn.values()) == sorted(drawn.values(), reverse=True)
    assert drawn["word1"] > 2 * drawn["word20"]


@pytest.mark.parametrize("weights", [{}, {"unused": 0.0, "unknown": float("nan")}])
def test_no_words_give_a_sentence(weights):
    assert "No words to show" in cloud_html(weights)


def test_one_very_long_word_is_cut_and_drawn():
    assert list(sizes(cloud_html({"w" * 60: 1}, width=200, height=100))) == ["w" * 23 + "…"]


def test_words_stay_text():
    cloud = cloud_html({'"><img src=x>': 1})
    assert "<img" not in cloud
    assert list(sizes(cloud)) == ["&quot;&gt;&lt;img src=x&gt;"]
