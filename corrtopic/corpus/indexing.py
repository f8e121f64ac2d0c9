"""Standard tables and a settled preparation to sentences, tokens and a vocabulary."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from corrtopic.corpus.documents import Documents, offsets_of
from corrtopic.corpus.repeats import Boilerplate, pasted_copies
from corrtopic.corpus.sentences import Span, place_sentences, split_sentences
from corrtopic.corpus.tables import Headlines, Preparation, Receipt, Threads
from corrtopic.corpus.words import Indexer
from corrtopic.progress import OnProgress, Progress

BATCH_CHARACTERS = 2_000_000
MISSING_TEXT = "The article text is missing"


class _Batches:
    """Hands out texts a few million characters at a time, and reports on the way."""

    def __init__(self, progress: OnProgress, *all_texts: pd.Series) -> None:
        self._progress = progress
        self._done = 0
        self._total = max(1, sum(int(texts.str.len().sum()) for texts in all_texts))

    def of(self, texts: pd.Series, stage: str) -> Iterator[pd.Series]:
        """At least one batch, though it may be empty."""
        offsets = offsets_of(texts.str.len().to_numpy())
        starts = np.unique(offsets[:-1] // BATCH_CHARACTERS, return_index=True)[1][1:]
        for start, stop in zip([0, *starts], [*starts, len(texts)], strict=True):
            self._progress(Progress(stage, min(self._done, self._total), self._total))
            yield texts.iloc[start:stop]
            self._done += int(offsets[stop] - offsets[start])

    def spellings(self, texts: pd.Series, indexer: Indexer) -> Documents:
        return Documents.stack(*map(indexer.spellings, self.of(texts, "Finding words")))

    def finish(self) -> None:
        self._progress(Progress("Finding words", self._total, self._total))


def index_headlines(
    headlines: pd.DataFrame, preparation: Preparation, receipt: Receipt, progress: OnProgress
) -> Headlines:
    indexer = Indexer(preparation)
    batches = _Batches(progress, headlines["headline"])
    vocabulary, [tokens] = indexer.vocabulary(batches.spellings(headlines["headline"], indexer))
    batches.finish()
    return Headlines(headlines, vocabulary, tokens, preparation, receipt)


def index_threads(
    articles: pd.DataFrame,
    comments: pd.DataFrame,
    given_sentences: pd.DataFrame,
    links: pd.DataFrame,
    preparation: Preparation,
    receipt: Receipt,
    progress: OnProgress,
) -> Threads:
    # An article's text is gone through twice: for its sentences, and for their words.
    batches = _Batches(
        progress, articles["title"], articles["text"], articles["text"], comments["text"]
    )
    sentences, texts = _sentence_table(articles, given_sentences, preparation, batches)
    modelled = sentences["text"].mask(sentences["is_boilerplate"], "")
    indexer = Indexer(preparation)
    vocabulary, [title_tokens, sentence_tokens, comment_tokens] = indexer.vocabulary(
        *(batches.spellings(t, indexer) for t in (articles["title"], modelled, comments["text"]))
    )
    copy_of = -1 if preparation.pretokenized else pasted_copies(comments["text"], comment_tokens)
    usable_links = _usable_links(links, sentences, comments)
    notes = {
        "Articles whose text was replaced by their rows in the sentences table, which differ": (
            (texts != articles["text"]) & (articles["text"] != "")
        ).sum(),
        "Links left out for naming a sentence or comment that is not there": (
            len(links) - len(usable_links)
        ),
    }
    batches.finish()
    return Threads(
        articles.assign(text=texts),
        comments.assign(copy_of=copy_of),
        sentences,
        usable_links,
        vocabulary,
        title_tokens,
        sentence_tokens,
        comment_tokens,
        preparation,
        _noting_missing_text(with_notes(receipt, notes), articles["title"], texts),
    )


def with_notes(receipt: Receipt, counts: dict[str, int]) -> Receipt:
    """The receipt with a note for each count that is not zero."""
    notes = [f"{what}: {count:,}." for what, count in counts.items() if count]
    return replace(receipt, notes=(*receipt.notes, *notes))


def _noting_missing_text(receipt: Receipt, titles: pd.Series, texts: pd.Series) -> Receipt:
    """Any earlier note on missing text is out of date."""
    notes = [note for note in receipt.notes if not note.startswith(MISSING_TEXT)]
    if (lacking := texts.str.strip() == "").any():
        stand_in = "Titles stand in" if any(titles[lacking]) else "There are no titles either"
        notes.append(
            f"{MISSING_TEXT} for {lacking.sum():,} of {len(texts):,} threads. {stand_in}. "
            "Add a file or feed with the articles, or paste them in."
        )
    return replace(receipt, notes=tuple(notes))


def _sentence_table(
    articles: pd.DataFrame, given: pd.DataFrame, preparation: Preparation, batches: _Batches
) -> tuple[pd.DataFrame, pd.Series]:
    """The sentences, and the articles' texts that their offsets refer to."""
    given = given.drop_duplicates(["article_id", "sentence_index"]).sort_values("sentence_index")
    threads = pd.Index(articles["article_id"]).get_indexer(given["article_id"])
    given = given[threads >= 0]
    given_rows = Documents.grouping(threads[threads >= 0], len(articles))
    given_texts, given_indices = given["text"].to_numpy(), given["sentence_index"].to_numpy()
    boilerplate = None if preparation.pretokenized else Boilerplate(articles["text"])
    tables, texts = [], []
    for batch in batches.of(articles["text"], "Finding sentences"):
        found = _Sentences()
        for thread, text in zip(batch.index, batch.tolist(), strict=True):
            if len(rows := given_rows[thread]):
                text, spans = place_sentences(text, given_texts[rows].tolist())
                found.add(thread, text, spans, given_indices[rows].tolist(), boilerplate)
            else:
                spans = split_sentences(text, preparation)
                found.add(thread, text, spans, range(len(spans)), boilerplate)
        tables.append(found.table(articles["article_id"]))
        texts.append(pd.Series(found.article_texts, dtype="str") if len(given) else batch)
    return pd.concat(tables, ignore_index=True), pd.concat(texts, ignore_index=True)


class _Sentences:
    """The columns of the sentence table, as they are gathered."""

    def __init__(self) -> None:
        self.article_texts: list[str] = []
        self._texts: list[str] = []
        self._threads, self._indices, self._offsets = array("q"), array("q"), array("q")
        self._flags = bytearray()

    def add(
        self,
        thread: int,
        text: str,
        spans: list[Span],
        indices: Iterable[int],
        boilerplate: Boilerplate | None,
    ) -> None:
        self.article_texts.append(text)
        self._texts += [text[start:end] for start, end in spans]
        self._threads.extend([thread] * len(spans))
        self._indices.extend(indices)
        self._offsets.extend(chain.from_iterable(spans))
        self._flags.extend(boilerplate.among(text, spans) if boilerplate else bytes(len(spans)))

    def table(self, article_ids: pd.Series) -> pd.DataFrame:
        columns = {
            "article_id": article_ids.array.take(np.array(self._threads)),
            "sentence_index": np.array(self._indices),
            "text": pd.array(self._texts, dtype="str"),
            "start": np.array(self._offsets[::2]),
            "end": np.array(self._offsets[1::2]),
            "is_boilerplate": np.array(self._flags, dtype=bool),
        }
        return pd.DataFrame(columns)


def _usable_links(
    links: pd.DataFrame, sentences: pd.DataFrame, comments: pd.DataFrame
) -> pd.DataFrame:
    if links.empty:
        return links
    return links.merge(sentences[["article_id", "sentence_index"]]).merge(
        comments[["article_id", "comment_id"]]
    )
