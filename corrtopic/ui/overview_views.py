"""The parts of the Overview page."""

from datetime import date

import streamlit as st
from markupsafe import Markup

from corrtopic.analysis import periods
from corrtopic.analysis.attention import gaps
from corrtopic.analysis.chatter import CHATTER_EDIT, chatter_topics, subject_topics
from corrtopic.analysis.findings import Finding
from corrtopic.analysis.matching import most_answered
from corrtopic.analysis.result import ThreadResult
from corrtopic.analysis.search import search
from corrtopic.analysis.topics import topic_names, topic_table, typical_comments
from corrtopic.figures import findings as wording
from corrtopic.figures import responses, topic_charts
from corrtopic.figures.markup import Text, counted, joined, link, percent, topic_label
from corrtopic.figures.theme import shorten
from corrtopic.ui import layout, location
from corrtopic.ui.current import save_edit

VIEWS = {
    "Topic tree": ("topics", ""),
    "Word clouds": ("topics", "#word-clouds"),
    "Comments for a sentence": ("reader", ""),
    "Spam precision-recall curves": ("off_topic", ""),
    "Burstiness test": ("burstiness", ""),
    "Headline clusters": ("headlines", ""),
    "Search": ("overview", "#search"),
}
SEARCH_RESULTS = 8
QUOTE_LENGTH = 200
PARTS = ["comments", "articles"]


def topic_href(topic: int) -> str:
    return location.href("topics", topic=topic)


def links_to_views() -> None:
    links = (link(name, location.href(page) + anchor) for name, (page, anchor) in VIEWS.items())
    layout.html('<div class="ct-views">{}</div>', joined(links))


def findings_and_gaps(result: ThreadResult, found: list[Finding]) -> None:
    if not found and not wording.can_compare(result):
        _topics_alone(result)
        return
    table, names = gaps(result), topic_names(result)
    if not table.empty:
        left, right = st.columns(2, gap="medium")
        with left, st.container(gap="xxsmall"):
            layout.kicker("Findings")
            layout.show(wording.findings_list(result, found, location.href))
            if not found:
                layout.caption("No difference is large and steady enough to report.")
        with right, st.container(gap="xxsmall"):
            layout.kicker("What we wrote, and what readers talked about")
            first = wording.featured_topics(found)
            figure = topic_charts.gap_chart(table, names, first)
            layout.chart(figure, "articles-and-comments", link=topic_href)
        layout.caption(wording.basis(result))
    with st.expander("Every topic’s shares, and which count as chatter"):
        _chatter_editor(result)
        shown = table.reset_index().assign(name=table.index.map(names))
        share = st.column_config.NumberColumn
        layout.table(
            shown[["topic", "name", "articles", "comments", "more", "less"]],
            "articles-and-comments",
            column_config={
                "topic": "Topic",
                "name": "Name",
                "articles": share("Share of articles", format="percent"),
                "comments": share("Share of comments", format="percent"),
                "more": "Threads that take it up",
                "less": "Threads that pass over it",
            },
        )


def _topics_alone(result: ThreadResult) -> None:
    """With nothing to compare, each topic beside the comment most typical of it."""
    layout.kicker("The largest topics")
    entries = []
    for topic in topic_table(result).head(wording.SHOWN).itertuples():
        typical = typical_comments(result, topic.topic)["text"].head(1)
        entries.append(
            Text(
                shorten("".join(typical), QUOTE_LENGTH),
                topic_label(topic.topic, topic.name),
                f"{percent(topic.share)} of all words",
                topic_href(topic.topic),
            )
        )
    layout.texts(entries)


def _chatter_editor(result: ThreadResult) -> None:
    names, current = topic_names(result), chatter_topics(result)

    def save() -> None:
        for topic in set(current) ^ set(st.session_state["chatter"]):
            save_edit(result, CHATTER_EDIT, topic, topic not in current)

    st.session_state["chatter"] = current
    st.multiselect(
        "Chatter: ways of talking, kept out of the findings",
        names,
        format_func=lambda topic: f"{topic}. {names[topic]}",
        key="chatter",
        on_change=save,
        placeholder="None",
    )


def raised(result: ThreadResult) -> None:
    cards = responses.raised_cards(result, location.href)
    if not cards and not wording.can_compare(result):
        return
    layout.section("What readers raised that the article did not")
    if cards:
        layout.show(responses.card_row(cards))
    else:
        layout.caption("Nothing recurs in the comments that their articles leave out.")


def answered(result: ThreadResult) -> None:
    layout.section("The most-answered sentences", "At most one from each article.")
    answers = most_answered(result, 4)
    if result.corpus.lacks_text.all():
        layout.caption("Without the articles’ text there are no sentences to answer.")
    elif answers.empty:
        layout.caption("No comment clearly answers a particular sentence.")
    else:
        layout.show(responses.answered_sentences(answers, location.href))
        layout.download_csv(lambda: most_answered(result, 100), "most-answered-sentences")


@st.fragment
def over_time(result: ThreadResult) -> None:
    span, subjects = periods.dated_span(result), subject_topics(result).tolist()
    if span is None or not subjects:
        return
    layout.section(
        "Topics over time",
        f"Each subject’s share, by the {periods.time_unit(result)} in which a thread began.",
    )
    size = topic_charts.PANELS
    pages = {subjects[at]: subjects[at : at + size] for at in range(0, len(subjects), size)}
    first = subjects[0]
    if len(pages) > 1:
        first = st.selectbox(
            "Topics shown over time",
            pages,
            format_func=lambda start: "Topics " + ", ".join(map(str, pages[start])),
            width=300,
            label_visibility="collapsed",
            **location.bound("panels", first, pages),
        )
    shares = periods.shares_over_time(result)
    shown = shares[shares["topic"].isin(pages[first])]
    figure = topic_charts.over_time_chart(shown, topic_names(result))
    layout.chart(figure, "topics-over-time", link=topic_href)
    layout.download_csv(shares, "topics-over-time")
    _two_periods(result, span)


@st.fragment
def _two_periods(result: ThreadResult, span: periods.Period) -> None:
    layout.section("Compare two periods", anchor="periods")
    controls, picture = st.columns([1, 2], gap="large")
    with controls:
        defaults = periods.default_periods(result, span)
        first = _period_picker(result, "first", defaults[0], span)
        second = _period_picker(result, "second", defaults[1], span)
        part = st.radio("Share of", PARTS, horizontal=True, **location.bound("of", PARTS[0], PARTS))
    change = periods.compare_periods(result, first, second, part)
    with picture:
        if change.empty:
            layout.notice(f"One of the periods has no {part}. Try a longer one.")
            return
        layout.plain(wording.change_finding(result, change, part))
        names = topic_names(result)
        layout.chart(topic_charts.change_chart(change, names), "two-periods", link=topic_href)
        layout.download_csv(
            change.assign(name=change.index.map(names)).reset_index(), "two-periods"
        )


def _period_picker(
    result: ThreadResult, name: str, default: periods.Period, span: periods.Period
) -> periods.Period:
    """Two days, kept in the URL as "2025-01-31_2025-03-01"."""
    try:
        start, end = sorted(map(date.fromisoformat, (location.read(name) or "").split("_")))
        period = (min(max(start, span[0]), span[1]), max(min(end, span[1]), span[0]))
    except ValueError:
        period = default
    key = f"{name} period {period}"

    def save() -> None:
        if len(days := st.session_state[key]) == 2:  # The first click of a range gives one day.
            location.write(**{name: "_".join(map(str, days))})

    threads = counted(int(periods.threads_in(result, period).sum()), "thread")
    label = f"{name.capitalize()} period: {threads}"
    st.date_input(label, period, *span, key=key, on_change=save, format="DD/MM/YYYY")
    return period


@st.fragment
def search_box(result: ThreadResult) -> None:
    layout.section("Search all threads", anchor="search")
    query = st.text_input(
        "Search articles and comments",
        placeholder="Words to find in articles and comments",
        label_visibility="collapsed",
        width=480,
        **location.bound("search", "", clears=["results"]),
    )
    if not query.strip():
        return
    hits = search(result.corpus, query)
    layout.plain(responses.search_finding(hits))
    n = location.read_as("results", SEARCH_RESULTS, range(1, 201))
    entries = responses.search_entries(
        hits.threads.head(n), hits.terms, result.corpus.preparation, location.href
    )
    layout.texts(entries)
    if n < min(len(hits.threads), 200):
        layout.link_button("Show more", location.here(results=min(3 * n, 200)))
    if entries:
        layout.download_csv(hits.threads, "search-results")


def fit_warning(result: ThreadResult) -> None:
    if warning := wording.poor_fit_warning(result):
        layout.warning(Markup("{} {}").format(warning, link("Train again", location.href("train"))))
