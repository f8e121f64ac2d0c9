"""One article for each page, however many files mention it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from corrtopic.errors import InputError
from corrtopic.readers.batch import REPEATED, Batch, content_ids, kept, numbered, skip, stack
from corrtopic.readers.urls import url_key

IN_RUN = -1
"""The batch number of an existing run's articles."""
FILLED = ("title", "url", "published", "fold", "alias")
MAX_SHARERS = 100
"""An address that more articles share is a front page."""
MERGED = "the same article is in another file"


@dataclass(eq=False)
class Article:
    id: str
    title: str
    text: str
    url: str
    published: Any
    fold: str
    alias: str
    batch: int
    row: int | None
    """The row of a file that this article is counted as. None if it is only implied."""
    in_run: bool = False
    merged: bool = False
    gained_text: bool = False


def article_rows(batches: Sequence[Batch]) -> pd.DataFrame:
    """Every file's articles, each with an id and the best text that its file has."""
    rows = stack(batches, "article")
    rows["text"] = rows["text"].mask(rows["text"] == "", rows["summary"])
    blank = rows[rows["id"] == ""]
    if len(blank):
        address = blank["url"].map(url_key).astype("str")
        content = address.mask(address == "", blank["title"])
        content = content.mask(content == "", blank["text"])
        skip(rows, rows.index.isin(blank.index[content == ""]), "empty")
        # Two rows that differ are two articles, even if they share a title or an address.
        distinct = blank.assign(id=content_ids("a", content))
        for _, group in distinct.groupby("batch"):
            firsts = group.drop_duplicates(["id", "title", "text"])
            rows.loc[group.index, "id"] = group["id"]
            rows.loc[firsts.index, "id"] = numbered(firsts["id"])
    return rows


class Catalogue:
    """Merges articles by id, then by web address. Marks in `rows` those that were merged away."""

    def __init__(
        self, rows: pd.DataFrame, batches: Sequence[Batch], run: pd.DataFrame, discussed: set[str]
    ) -> None:
        self.by_id: dict[str, Article] = {}
        self.renamed: dict[str, str] = {}
        """The id under which each merged article now goes."""
        self._batches = batches
        self._discussed = discussed
        self._skipped: dict[int, str] = {}
        self._merge_by_id([*_articles(kept(rows), batches), *_articles(run, batches)])
        if len({article.batch for article in self.by_id.values()}) > 1:
            self._merge_by_address()
        rows.loc[list(self._skipped), "skip"] = list(self._skipped.values())

    def _merge_by_id(self, articles: list[Article]) -> None:
        unlike: dict[tuple[int, int], list[bool]] = defaultdict(list)
        for article in sorted(articles, key=lambda article: article.row is None):
            first = self.by_id.setdefault(article.id, article)
            if first is article:
                continue
            if first.batch == article.batch:
                self._absorb(first, article, REPEATED, fill=not first.text)
                continue
            verdicts = unlike[first.batch, article.batch]
            if len(verdicts) < 50:
                verdicts.append(_are_unlike(first, article))
            self._absorb(first, article, MERGED)
        for (one, other), verdicts in unlike.items():
            if sum(verdicts) * 2 > len(verdicts):
                raise InputError(
                    f"{self._name(one)} and {self._name(other)} use the same ids for different "
                    "articles, so their comments could be mixed up. Make the ids differ."
                )

    def _merge_by_address(self) -> None:
        """Give each article without text that of the same page in another file."""
        index: dict[str, list[Article]] = defaultdict(list)
        for article in self.by_id.values():
            for key in {url_key(article.url), article.id, article.title} - {""}:
                index[key].append(article)
        for taker in sorted(self.by_id.values(), key=lambda article: not article.in_run):
            if taker.merged or (taker.text and not taker.in_run):
                continue
            for key in (url_key(taker.url), taker.alias):
                sharers = index.get(key, [])
                if len(sharers) > MAX_SHARERS:
                    continue
                givers = [giver for giver in sharers if self._gives(giver, taker)]
                if givers and not _are_ambiguous(givers):
                    for giver in givers:
                        self._join(taker, giver)
                    break
        self.by_id = {id: article for id, article in self.by_id.items() if not article.merged}

    def _gives(self, giver: Article, taker: Article) -> bool:
        if giver.batch == taker.batch or (giver.in_run and taker.in_run):
            return False
        if giver.id not in self._discussed:
            return True
        # Two discussions of one link stay apart. A site's own comments join its Disqus thread.
        if taker.text and giver.text:
            return giver.title == taker.title
        return bool(giver.text or taker.text or giver.alias)

    def _join(self, taker: Article, giver: Article) -> None:
        # An id that the user knows is better than one made from an address or a title.
        is_made_up = taker.row is None and bool(taker.alias) and not taker.in_run
        if taker.merged or (giver.merged and not is_made_up):
            _fill(taker, giver)
            return
        giver = self.by_id[self.renamed.get(giver.id, giver.id)]
        stays, goes = (giver, taker) if giver.in_run or is_made_up else (taker, giver)
        if stays is not goes:
            self._absorb(stays, goes, MERGED)
            goes.merged = True
            self.renamed[goes.id] = stays.id

    def _absorb(self, stays: Article, goes: Article, reason: str, fill: bool = True) -> None:
        if fill:
            _fill(stays, goes)
        stays.in_run |= goes.in_run
        if stays.row is None:
            stays.row = goes.row
        elif goes.row is not None:
            self._skipped[goes.row] = reason

    def _name(self, batch: int) -> str:
        return "the existing run" if batch == IN_RUN else self._batches[batch].file


def _articles(rows: pd.DataFrame, batches: Sequence[Batch]) -> Iterator[Article]:
    columns = ["id", "title", "text", "url", "published", "fold", "alias", "batch"]
    for row, *values in zip(rows.index, *(rows[name].tolist() for name in columns), strict=True):
        in_run = values[-1] == IN_RUN
        counted = not in_run and not batches[values[-1]].implied
        yield Article(*values, row if counted else None, in_run)  # type: ignore[call-arg]


def _fill(article: Article, other: Article) -> None:
    article.gained_text |= not article.text and bool(other.text)
    article.text = max(article.text, other.text, key=len)
    for name in FILLED:
        if getattr(article, name) is pd.NaT or getattr(article, name) == "":
            setattr(article, name, getattr(other, name))


def _are_ambiguous(givers: list[Article]) -> bool:
    texts = {(giver.batch, giver.text) for giver in givers if giver.text}
    return len(texts) > len({batch for batch, _ in texts})


def _are_unlike(one: Article, other: Article) -> bool:
    """Whether two rows with one id are plainly different articles, not one that was edited."""
    if one.title and one.title == other.title:
        return False
    if one.url and other.url and url_key(one.url) == url_key(other.url):
        return False
    if one.text and other.text:
        words, others = (set(re.findall(r"\w{4}", a.text[:5000].lower())) for a in (one, other))
        return len(words & others) < 0.4 * min(len(words), len(others))
    return bool(one.url and other.url and one.title and other.title)
