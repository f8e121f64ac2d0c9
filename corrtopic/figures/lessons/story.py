"""Lesson 1: a generated thread, and planted topics beside recovered ones."""

from collections.abc import Container, Iterable

from markupsafe import Markup

from corrtopic.analysis.lessons_story import N_THREADS, TOPIC_WORDS, Recovery, Story, first_thread
from corrtopic.figures.lessons import parts
from corrtopic.figures.markup import joined, percent
from corrtopic.figures.theme import topic_colour

RECOVERED = 0.9
"""The least similarity at which a planted topic is said to have come back."""


def story_finding(story: Story) -> str:
    return (
        f"Over {N_THREADS} such threads, {percent(story.drift)} of the comments’ words drift to a "
        f"topic that the article lacks. Of the rest, {percent(story.echo)} echo a word of the "
        "article."
    )


def thread_html(story: Story) -> Markup:
    article, *comments = first_thread(story)

    def words(text: Iterable[tuple[str, int]], echoes: Container[str] = ()) -> Markup:
        tokens = (parts.token(word, topic, stands_out=word in echoes) for word, topic in text)
        return joined(tokens, " ")

    return parts.thread([words(article), *(words(text, dict(article)) for text in comments)])


def legend() -> Markup:
    labels = parts.topic_labels(TOPIC_WORDS)
    return joined([*labels, "Outlined words echo the article."], " &ensp;")


def recovery_finding(story: Story, recovery: Recovery) -> str:
    pairs = recovery.pairs
    return (
        f"{(pairs['similarity'] >= RECOVERED).sum()} of the {len(pairs)} planted topics came back "
        f"with a similarity of {RECOVERED} or more. The model puts the drift at "
        f"{recovery.alpha_comment:.2g} (you set {story.alpha_comment:g}) and the size of β at "
        f"{recovery.beta_size:,.0f} (you set {story.beta_size:,g})."
    )


def recovery_html(recovery: Recovery) -> Markup:
    rows = []
    for topic, label in enumerate(parts.topic_labels(recovery.pairs["name"])):
        planted, found, alike = recovery.pairs.loc[topic, ["planted", "found", "similarity"]]
        marked = (Markup("<b>{}</b>").format(word) if word in planted else word for word in found)
        likeness = parts.bar(alike, topic_colour(topic + 1), f"{alike:.2f}")
        rows.append([label, ", ".join(planted), joined(marked, ", "), likeness])
    return parts.table(["Topic", "Planted", "Found from the words alone", "Similarity"], rows)
