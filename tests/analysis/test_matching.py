import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive_matching import naive_thread
from sklearn.metrics import average_precision_score
from small_threads import FERRY, PLEA, fitted, with_comments

from corrtopic.analysis import matching, matching_signals
from corrtopic.analysis.matching import (
    match_table,
    matches,
    most_answered,
    sentence_responses,
    store_matches,
    thread_matches,
)
from corrtopic.analysis.matching_quotes import Wording, quoted_span
from corrtopic.analysis.matching_scores import ranking_queries, ranking_scores
from corrtopic.analysis.matching_signals import pairs_of
from corrtopic.analysis.result import Result
from corrtopic.analysis.spreadsheet import to_csv
from corrtopic.analysis.training import THREAD_MODELS
from corrtopic.corpus.build import build_threads
from corrtopic.corpus.subset import select_threads
from corrtopic.models.thread_models import CCTM, LDA


@pytest.fixture(scope="module")
def small():
    return fitted()


def answers(result, sentence, article="ferry"):
    table = match_table(result)
    own = (table["article_id"] == article) & (table["sentence_index"] == sentence)
    return table["comment_id"][own].tolist()


def assert_equals_twin(result):
    corpus = result.corpus
    threads = np.arange(len(corpus.articles))
    expected = pd.concat([naive_thread(result, thread) for thread in threads])
    found = [
        pd.DataFrame(
            {
                "comment": pairs.comment_rows,
                "sentence": pairs.sentence_rows,
                "keywords": pairs.keyword_scores(),
                "paper": pairs.paper_scores(),
                **pairs.signals()._asdict(),
            }
        )
        for pairs in pairs_of(result, threads, corpus.thread_comments)
    ]
    pd.testing.assert_frame_equal(
        pd.concat(found, ignore_index=True),
        expected.reset_index(drop=True),
        check_dtype=False,
        atol=1e-4,
    )


@pytest.mark.parametrize("cells", [1, 2_000, 10**7])
def test_scores_equal_the_slow_twin_however_they_are_batched(small, monkeypatch, cells):
    monkeypatch.setattr(matching_signals, "BATCH_CELLS", cells)
    assert_equals_twin(small)


@pytest.mark.parametrize("model", [CCTM, LDA])
def test_scores_equal_the_slow_twin_with_words_new_to_the_model(newsroom, model):
    old, new = select_threads(newsroom, np.arange(5)), select_threads(newsroom, np.array([5]))
    result = Result(new, model(3, n_sweeps=20).fit(old).extended(new))
    assert (result.model.word_ids(new)[new.sentence_tokens.words] < 0).any()
    assert_equals_twin(result)


def test_a_sentence_gets_its_answers_and_no_chatter(small):
    assert answers(small, 1) == ["quote", "fares"]
    assert answers(small, 3) == ["engines"]
    assert answers(small, 0) == []
    assert not {"thanks", "spam", "emoji"} & set(match_table(small)["comment_id"])


@pytest.mark.parametrize("name", THREAD_MODELS)
def test_any_thread_model_can_rank(small, name):
    model = THREAD_MODELS[name](2, n_sweeps=20).fit(small.corpus)
    assert answers(Result(small.corpus, model), 1) == ["quote", "fares"]


def test_a_quote_outranks_a_closer_paraphrase(small):
    pairs = match_table(small).set_index("comment_id")
    assert pairs.loc["quote", "quotes"] and not pairs.loc["fares", "quotes"]
    assert pairs.loc["quote", "score"] - matching.QUOTE_BONUS < pairs.loc["fares", "score"]


@pytest.mark.parametrize(
    ("comment", "quoted"),
    [
        ("So: SEASON TICKETS WILL COST  £90\nmore a year. Robbery.",
         "SEASON TICKETS WILL COST  £90\nmore a year"),
        ("They say “tickets will cost £90 more”, and why?", "tickets will cost £90 more"),
        ("> tickets will cost £90\nNot if I walk.", "tickets will cost £90"),
        ("İİİ 😀 'will cost £90 more' indeed", "will cost £90 more"),
        ("I doubt tickets will cost £90 for long.", None),
        ('The "season tickets" cost too much.', None),
    ],
)  # fmt: skip
def test_what_counts_as_a_quote(comment, quoted):
    span = quoted_span(Wording("Season tickets will cost £90 more a year."), Wording(comment))
    assert (span and comment[slice(*span)]) == quoted


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["This is not who we are.", "The harbour wall needs mending."]),
        ("zh", ["市议会决定明年春天关闭港口的图书馆。", "居民可以乘坐公共汽车去邻近的城市。"]),
        ("hi", ["नगर परिषद अगले साल पुस्तकालय बंद करेगी।", "लोग बस से दूसरे शहर जा सकते हैं।"]),
        ("ar", ["قرر المجلس إغلاق المكتبة في الربيع.", "يمكن للسكان ركوب الحافلة إلى المدينة."]),
    ],
)
def test_quotes_are_found_in_any_script_and_without_content_words(language, sentences):
    corpus = build_threads(
        pd.DataFrame({"article_id": ["a"], "text": ["\n".join(sentences)]}),
        pd.DataFrame({"article_id": "a", "text": [sentences[0] + " ?!", sentences[1][:6]]}),
        language=language,
    )
    table = match_table(Result(corpus, CCTM(2, n_sweeps=10).fit(corpus)))
    assert table[table["quotes"]][["sentence_index", "comment_text"]].to_numpy().tolist() == [
        [0, sentences[0] + " ?!"]
    ]


@given(st.text(max_size=30), st.text(max_size=30))
def test_a_quote_is_found_and_placed_whatever_surrounds_it(before, after):
    comment = f"{before} {FERRY[3]} {after}"
    start, end = quoted_span(Wording(FERRY[3]), Wording(comment))
    assert comment[start:end] == FERRY[3].rstrip(".")


def test_a_pasted_campaign_counts_once_in_each_thread():
    copies = [(f"{thread}{n}", thread, PLEA) for thread in ("library", "ferry") for n in range(30)]
    result = fitted(with_comments(copies))
    assert answers(result, 4) == ["ferry0"]
    assert sentence_responses(result)["comments"].iloc[4] == 1
    assert set(match_table(result, everything=True)["comment_id"]) >= {c[0] for c in copies}


def test_every_pair_is_exported_with_finite_scores(small):
    corpus, table = small.corpus, match_table(small, everything=True)
    assert len(table) == corpus.thread_sentences.lengths @ corpus.thread_comments.lengths
    assert not table.duplicated(["article_id", "sentence_index", "comment_id"]).any()
    assert np.isfinite(table[["score", "paper_score"]]).all(axis=None)
    shown = match_table(small)
    assert len(table.merge(shown)) == len(shown) > 0


def test_tables_for_one_thread_and_for_the_overview_agree_with_the_export(newsroom_result):
    table, top = match_table(newsroom_result), most_answered(newsroom_result, 4, answers=2)
    article_id = newsroom_result.corpus.articles["article_id"].iloc[7]
    own = table[table["article_id"] == article_id].reset_index(drop=True)
    assert len(own) and own.equals(thread_matches(newsroom_result, 7))

    counts = table.groupby(["article_id", "sentence_index"]).size()
    leaders = top.drop_duplicates("article_id")
    assert len(top) == 8 and len(top.merge(table)) == 8
    assert leaders["comments"].tolist() == counts.groupby("article_id").max().nlargest(4).tolist()


def test_a_one_sentence_article_does_not_head_the_most_answered():
    remarks = [
        (f"b{n}", "brief", f"Kestrels nesting in the belfry, {n * 'so '}lovely") for n in range(2)
    ]
    remarks += [("b2", "brief", "Kestrels in the belfry?"), ("b3", "brief", "Belfry kestrels rule")]
    result = fitted(with_comments(remarks))
    assert len(answers(result, 0, "brief")) > len(answers(result, 1))
    assert most_answered(result)["article_id"].iloc[0] == "ferry"


def test_labels_do_not_affect_scores(newsroom_result):
    corpus = newsroom_result.corpus
    comments = corpus.comments.assign(is_spam=pd.NA)
    bare = replace(corpus, links=corpus.links.iloc[:0], comments=comments)
    unlabelled = Result(bare, newsroom_result.model)
    assert matches(unlabelled).equals(matches(newsroom_result))
    assert ranking_scores(unlabelled) == {}


def test_ranking_scores_agree_with_the_exported_scores(newsroom_result):
    links = newsroom_result.corpus.links
    exported = pd.read_csv(
        io.StringIO(to_csv(match_table(newsroom_result, True))), dtype={0: str, 2: str}
    )
    pairs = exported.merge(links.assign(linked=True), how="left").fillna({"linked": False})
    queries = ranking_queries(newsroom_result, ["default"]).head(40)
    for query in queries.itertuples():
        own = pairs.query(
            "article_id == @query.article_id and sentence_index == @query.sentence_index"
        )
        assert query.map == pytest.approx(
            average_precision_score(own["linked"].astype(bool), own["score"])
        )
    scores = ranking_scores(newsroom_result)
    assert len(queries) == 40 and list(scores) == ["default", "paper", "keywords"]
    assert scores["default"]["map"] > scores["paper"]["map"]


def test_tied_comments_are_not_listed_in_file_order():
    copies = [(f"c{n:02}", "ferry", "Diesel engines?") for n in range(12)]
    result = fitted(with_comments(copies))
    result.model.posterior_.comment_shares[:] = 0.5
    table = match_table(result, everything=True).query("sentence_index == 3")
    tied = [name for name in table["comment_id"] if name.startswith("c")]
    assert len(tied) == 12 and tied not in (sorted(tied), sorted(tied, reverse=True))


@pytest.mark.parametrize(
    ("text", "comment"),
    [("", "Any ferry news?"), ("It is so.", "Ferry news"), ("Ferry news.", "😀")],
)
@pytest.mark.parametrize("n_topics", [1, 30])
def test_nothing_to_match_gives_empty_tables(text, comment, n_topics):
    corpus = build_threads(
        pd.DataFrame({"article_id": ["a"], "title": ["Ferry"], "text": [text]}),
        pd.DataFrame({"article_id": ["a"], "text": [comment]}),
    )
    result = Result(corpus, CCTM(n_topics, n_sweeps=8).fit(corpus))
    assert match_table(result).empty and most_answered(result).empty
    assert np.isfinite(match_table(result, everything=True)["score"]).sum() == bool(text)


def test_matching_reports_progress(small, monkeypatch):
    monkeypatch.setattr(matching_signals, "BATCH_CELLS", 1)
    fresh, reports = Result(small.corpus, small.model), []
    store_matches(fresh, reports.append)
    assert [report.done for report in reports] == list(range(len(reports))) != [0]
    pd.testing.assert_frame_equal(fresh.tables["matches"], matches(small), atol=1e-4)
