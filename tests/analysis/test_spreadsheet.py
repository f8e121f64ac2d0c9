import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrtopic.analysis.spreadsheet import to_csv


def cells(frame):
    return list(csv.reader(io.StringIO(to_csv(frame), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@cmd x", "  =1", "\tx", "＝1+1"])
def test_text_that_could_pass_for_a_formula_gets_an_apostrophe(text):
    assert cells(pd.DataFrame({text: [text]})) == [["'" + text], ["'" + text]]


@pytest.mark.parametrize("text", ["007", "-abc_1", "-1.5", "+3", "NA", "a=b", "$5 and $6"])
def test_numbers_plain_ids_and_other_text_stay_as_they_are(text):
    assert cells(pd.DataFrame({"text": [text], "score": [-0.5]}))[1] == [text, "-0.5"]


def test_missing_values_are_empty():
    frame = pd.DataFrame({"cluster": pd.array([None], "Int64"), "published": [pd.NaT]})
    assert cells(frame)[1] == ["", ""]


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=1))
def test_any_text_comes_back_in_its_own_row(texts):
    rows = cells(pd.DataFrame({"row": range(len(texts)), "text": texts}))[1:]
    assert [int(row) for row, _ in rows] == list(range(len(texts)))
    assert all(cell in (text, "'" + text) for (_, cell), text in zip(rows, texts, strict=True))
    assert not any(cell.startswith(("=", "@")) for _, cell in rows)
