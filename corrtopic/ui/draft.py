"""The visitor's upload, as the Data and Train pages see it."""

from corrtopic.analysis.contents import row_counts
from corrtopic.corpus import Corpus
from corrtopic.figures.markup import counted, months_covered
from corrtopic.runs.draft import Draft
from corrtopic.ui.visitor import workspace

TABLE_NAMES = {"articles", "comments", "sentences", "links", "headlines"}


def draft() -> Draft:
    return Draft(workspace())


def draft_corpus() -> Corpus | None:
    """The corpus that is waiting to be trained on, if there is one."""
    return draft().corpus


def draft_name(corpus: Corpus) -> str:
    """The files' names, or what they hold if the names would fit any corpus."""
    name = draft().name
    if not set(name.lower().split(", ")) <= TABLE_NAMES:
        return name
    what, count = next(iter(row_counts(corpus).items()))
    return ", ".join(filter(None, [counted(count, what), months_covered(corpus)]))
