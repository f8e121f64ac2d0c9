"""Two runs' topics in pairs."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from markupsafe import Markup

from corrtopic.analysis.topic_quality import SAME_TOPIC
from corrtopic.figures.markup import counted, joined, link, percent, topic_label

SIDES = ("left", "right")


def alignment_finding(pairs: pd.DataFrame) -> str:
    own = pairs.dropna(subset="left_topic")
    matched = own["similarity"] >= SAME_TOPIC
    if matched.all():
        return "Every topic of this run has a close match in the other."
    if not matched.any():
        return "None of this run’s topics has a close match in the other."
    return (
        f"{matched.sum()} of this run’s {counted(len(own), 'topic')}, with "
        f"{percent(own.loc[matched, 'left_share'].sum())} of its words, "
        f"{'has' if matched.sum() == 1 else 'have'} a close match in the other."
    )


def paired_topics(
    pairs: pd.DataFrame, names: tuple[str, str], href: Callable[[str, int], str]
) -> Markup:
    """A row for each pair, with the words that both list marked. `href` takes a side and topic."""
    head = Markup('<tr><th dir="auto">{}</th><th>Match</th><th dir="auto">{}</th></tr>')
    rows = joined(_row(pair, href) for pair in pairs.to_dict("records"))
    return Markup('<table class="ct-pairs">{}{}</table>').format(head.format(*names), rows)


def _row(pair: dict[str, Any], href: Callable[[str, int], str]) -> Markup:
    words = {
        side: pair[f"{side}_words"].split(", ") for side in SIDES if pd.notna(pair[f"{side}_topic"])
    }
    shared = set(words.get("left", ())) & set(words.get("right", ()))

    def cell(side: str) -> Markup:
        if side not in words:
            return Markup('<span class="ct-note">No partner</span>')
        topic = int(pair[f"{side}_topic"])
        listed = (
            Markup("<mark>{}</mark>" if word in shared else "<span>{}</span>").format(word)
            for word in words[side]
        )
        return Markup('{} <small>{}</small><span class="ct-words" dir="auto">{}</span>').format(
            link(topic_label(topic, pair[f"{side}_name"]), href(side, topic)),
            percent(pair[f"{side}_share"]),
            joined(listed, " "),
        )

    similarity, meter = pair["similarity"], Markup()
    if pd.notna(similarity):
        verdict = "close" if similarity >= SAME_TOPIC else "loose"
        template = Markup(
            '<span class="ct-likeness" style="--length:{0}">{0} <small>{1}</small></span>'
        )
        meter = template.format(f"{int(100 * similarity + 1e-3)}%", verdict)
    return Markup("<tr><td>{}</td><td>{}</td><td>{}</td></tr>").format(
        cell("left"), meter, cell("right")
    )
