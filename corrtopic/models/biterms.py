"""Biterms: the pairs of nearby words in a headline."""

from typing import NamedTuple

import numpy as np

from corrtopic.arrays import Bools, Ints
from corrtopic.corpus.documents import Documents
from corrtopic.models.compiled import kernel

WINDOW = 15
"""Words pair with the next 14, so that a long text costs in proportion to its length."""


class Biterms(NamedTuple):
    """Headline d's biterms are those from `offsets[d]` to `offsets[d + 1]`."""

    first: Ints
    second: Ints
    offsets: Ints


def pair_words(documents: Documents, classes: Ints, kept_pairs: Bools) -> Biterms:
    """The biterms (v, w) for which `kept_pairs[classes[v], classes[w]]` holds."""
    lengths = documents.lengths
    reach = np.minimum(lengths, WINDOW - 1)
    most = int((reach * lengths - reach * (reach + 1) // 2).sum())
    found = Biterms(
        np.empty(most, np.int32), np.empty(most, np.int32), np.zeros(len(documents) + 1, np.int64)
    )
    _pair(documents.words, documents.offsets, classes, kept_pairs, found)
    count = found.offsets[-1]
    return Biterms(found.first[:count], found.second[:count], found.offsets)


@kernel
def _pair(words: Ints, offsets: Ints, classes: Ints, kept_pairs: Bools, found: Biterms) -> None:
    count = 0
    for headline in range(len(offsets) - 1):
        end = offsets[headline + 1]
        for left in range(offsets[headline], end):
            for right in range(left + 1, min(end, left + WINDOW)):
                found.first[count] = words[left]
                found.second[count] = words[right]
                count += kept_pairs[classes[words[left]], classes[words[right]]]
        found.offsets[headline + 1] = count
