import pytest
from invented import fitted, tables

from corrtopic.analysis.findings import findings
from corrtopic.analysis.topics import topic_names
from corrtopic.figures.findings import corpus_figures, headline
from corrtopic.figures.thread_report import response_sections


@pytest.fixture(scope="module", params=["a title", "nothing"])
def one_thread(request):
    articles, comments = tables(12)
    articles = articles.head(1).assign(text="")
    if request.param == "nothing":
        articles = articles.assign(title="")
    return fitted(articles, comments.assign(article_id=articles["article_id"].iloc[0]), 3, 8)


def test_one_thread_gets_its_subject_and_no_comparison(one_thread):
    sentence = headline(one_thread, findings(one_thread))
    assert any(f"“{name}”" in sentence for name in topic_names(one_thread).values())
    section = next(response_sections(one_thread))
    assert all(isinstance(part, str) for part in section.parts)
    assert corpus_figures(one_thread)["article"] == "1"
