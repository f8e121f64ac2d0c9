"""The visitor's upload, as the Data and Train pages see it."""

from corrtopic.corpus import Corpus
from corrtopic.runs.draft import Draft
from corrtopic.ui.visitor import workspace


def draft() -> Draft:
    return Draft(workspace())


def draft_corpus() -> Corpus | None:
    """The corpus that is waiting to be trained on, if there is one."""
    return draft().corpus


def draft_name() -> str:
    return draft().name
