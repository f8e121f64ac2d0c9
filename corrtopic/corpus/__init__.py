"""Threads and Headlines tables, and the preparation of their text."""

from corrtopic.corpus.documents import Documents
from corrtopic.corpus.tables import Corpus, Headlines, Preparation, Receipt, Threads

__all__ = ["Corpus", "Documents", "Headlines", "Preparation", "Receipt", "Threads"]
