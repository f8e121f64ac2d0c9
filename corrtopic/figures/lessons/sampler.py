"""Lesson 2: the thread with its topics, and the factors behind one draw."""

from itertools import count

from markupsafe import Markup

from corrtopic.analysis.lessons_sampler import KEY_WORD, N_SWEEPS, TEXTS, TOPIC_WORDS, WORDS, Step
from corrtopic.arrays import Floats
from corrtopic.figures.lessons import parts
from corrtopic.figures.markup import counted, joined, percent
from corrtopic.figures.theme import topic_colour

NAMES = list(TOPIC_WORDS)


def position(step: Step) -> str:
    if not step.number:
        return "Not started"
    sweep, word = divmod(step.number - 1, len(WORDS))
    return f"Sweep {sweep + 1} of {N_SWEEPS}, word {word + 1} of {len(WORDS)}"


def step_finding(step: Step) -> str:
    word, old, chances = WORDS[step.token], NAMES[step.old_topic], step.factors.probabilities
    if step.new_topic is None:
        return f"Every word starts on a random topic. First up is “{word}”, now on {old}."
    new, best = NAMES[step.new_topic], NAMES[chances.argmax()]
    move = f"stays on {old}" if new == old else f"moves from {old} to {new}"
    luck = "" if new == best else f" {best} was likelier, but the topic is drawn, not chosen."
    return f"“{word}” {move}, which had a chance of {percent(chances[step.new_topic])}.{luck}"


def thread_html(step: Step) -> Markup:
    tokens, texts = count(), []
    for text in TEXTS:
        pieces = KEY_WORD.split(text)
        pieces[1::2] = [
            parts.token(word, int(step.topics[token]), stands_out=token == step.token)
            for word, token in zip(pieces[1::2], tokens, strict=False)
        ]
        texts.append(joined(pieces))
    return parts.thread(texts)


def factors_html(step: Step) -> Markup:
    """A row a topic: each factor with the counts behind it, then their product as a chance."""
    factors, word = step.factors, WORDS[step.token]
    uses = zip(factors.word_uses, factors.thread_words, strict=True)
    others = [counted(int(number), "other word") for number in factors.document_words]
    columns = {
        _heading(f"Does it use “{word}”?", "β, and this thread’s uses"): _bars(
            factors.word, [f"{own:.0f} of its {total:.0f} words" for own, total in uses]
        )
    }
    if step.document:
        heading = _heading("× Is it in this comment?", "Its other words, and the article’s share")
        columns[heading] = _bars(factors.document, others)
    else:
        columns[_heading("× Is it in the article?", "Its other words")] = _bars(
            factors.document, others
        )
        columns[_heading("× Do comments use it?", "Their pull on the article")] = _bars(
            factors.pull, [""] * len(NAMES)
        )
    columns[_heading("= Chance", "Eq. 4" if step.document else "Eq. 3")] = [
        parts.bar(chance, topic_colour(n + 1), f"{chance:.1%}", "◀ drawn" * (n == step.new_topic))
        for n, chance in enumerate(factors.probabilities.tolist())
    ]
    rows = zip(parts.topic_labels(NAMES), *columns.values(), strict=True)
    return parts.table(["Topic", *columns], rows)


def _heading(question: str, source: str) -> Markup:
    return Markup("{} <small>{}</small>").format(question, source)


def _bars(values: Floats, notes: list[str]) -> list[Markup]:
    return [
        parts.bar(value / values.sum(), topic_colour(topic + 1), f"{value:.3g}", note)
        for topic, (value, note) in enumerate(zip(values, notes, strict=True))
    ]
