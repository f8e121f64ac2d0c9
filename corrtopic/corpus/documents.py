"""Many lists of word ids in two flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from corrtopic.arrays import Bools, Ints


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    """Where each of several consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _index_type(size: int) -> type[np.int32] | type[np.int64]:
    """Positions of tokens are a large corpus's biggest arrays, so they are kept narrow."""
    return np.int32 if size < 2**31 else np.int64


@dataclass(frozen=True, eq=False)
class Documents:
    """Document d is `words[offsets[d]:offsets[d + 1]]`. An empty document keeps its place."""

    words: Ints
    offsets: Ints

    @classmethod
    def from_lists(cls, documents: Iterable[Sequence[int]]) -> "Documents":
        lists = list(documents)
        words = np.fromiter(chain.from_iterable(lists), dtype=np.int32)
        return cls(words, offsets_of([len(document) for document in lists]))

    @classmethod
    def stack(cls, *parts: "Documents") -> "Documents":
        """The documents of each part, one part after another."""
        words = np.concatenate([part.words for part in parts])
        return cls(words, offsets_of(np.concatenate([part.lengths for part in parts])))

    @classmethod
    def grouping(cls, groups: Ints, n_groups: int) -> "Documents":
        """Document g is the positions at which `groups` holds g."""
        sizes = np.bincount(groups, minlength=n_groups)
        return cls(np.argsort(groups, kind="stable"), offsets_of(sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.words[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def document_of_token(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def take(self, rows: Ints) -> "Documents":
        """The given documents, in the given order."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = offsets_of(lengths)
        index = _index_type(max(offsets[-1], len(self.words)))
        positions = np.repeat((starts - offsets[:-1]).astype(index), lengths)
        positions += np.arange(offsets[-1], dtype=index)
        return Documents(self.words[positions], offsets)

    def keep(self, token_mask: Bools) -> "Documents":
        """The same documents with only the marked tokens."""
        dropped = np.flatnonzero(~token_mask)
        words = self.words[token_mask] if len(dropped) else self.words
        return Documents(words, self.offsets - np.searchsorted(dropped, self.offsets))

    def renumber(self, new_ids: Ints) -> "Documents":
        """Replace word w with `new_ids[w]`, dropping it where that is -1."""
        words = new_ids.astype(np.int32, copy=False)[self.words]
        return Documents(words, self.offsets).keep(words >= 0)

    def joined(self, groups: Ints, n_groups: int) -> "Documents":
        """Document g of the result is all documents of group g, in their order."""
        members = Documents.grouping(groups, n_groups)
        ordered = self.take(members.words)
        return Documents(ordered.words, ordered.offsets[members.offsets])

    def counts(self, n_words: int) -> sparse.csr_array:
        """How often each word occurs in each document, as documents × words."""
        ones = np.ones(len(self.words), dtype=np.float32)
        index = _index_type(max(len(self.words), n_words))
        parts = (ones, self.words.astype(index), self.offsets.astype(index))
        matrix = sparse.csr_array(parts, shape=(len(self), n_words))
        matrix.sum_duplicates()
        return matrix
