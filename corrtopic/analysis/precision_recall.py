"""Precision against recall for any score, with its uncertainty."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from corrtopic.arrays import Floats, Ints

FEWEST_POSITIVES = 20
"""No claim is made from fewer."""
DRAWN_POINTS = 200


class Outcome(NamedTuple):
    """What one threshold flags."""

    caught: int
    wrongly_flagged: int


@dataclass(frozen=True, eq=False)
class Curve:
    """Entry i counts the items that score `thresholds[i]` or more. Ties are flagged together."""

    thresholds: Floats
    """The distinct scores, highest first."""
    caught: Ints
    flagged: Ints

    @classmethod
    def of(cls, scores: ArrayLike, is_positive: ArrayLike) -> "Curve":
        """The curve of scores in which higher means more likely positive."""
        negated, group = np.unique(-np.asarray(scores, dtype=np.float64), return_inverse=True)
        caught = np.bincount(group[np.asarray(is_positive, dtype=bool)], minlength=len(negated))
        return cls(-negated, np.cumsum(caught), np.cumsum(np.bincount(group)))

    @property
    def size(self) -> int:
        return int(self.flagged[-1:].sum())

    @property
    def positives(self) -> int:
        return int(self.caught[-1:].sum())

    @property
    def base_rate(self) -> float:
        """The precision of flagging at random."""
        return self.positives / max(self.size, 1)

    @property
    def supports_a_claim(self) -> bool:
        return FEWEST_POSITIVES <= self.positives < self.size

    @property
    def average_precision(self) -> float:
        gains = np.diff(self.caught, prepend=0)
        return float(gains @ (self.caught / self.flagged) / max(self.positives, 1))

    def at(self, threshold: float) -> Outcome:
        last = np.count_nonzero(self.thresholds >= threshold) - 1
        if last < 0:
            return Outcome(0, 0)
        return Outcome(int(self.caught[last]), int(self.flagged[last] - self.caught[last]))

    def points(self) -> pd.DataFrame:
        """Enough of the curve to draw: threshold, recall, precision, and low and high.

        Those two bound the precision at that threshold, as a 95% Jeffreys interval. Where recall
        stands still, both ends of the drop are kept. The first point is repeated at recall 0.
        """
        levels = np.linspace(1, self.positives, DRAWN_POINTS if self.positives else 0).round()
        firsts = np.searchsorted(self.caught, levels)
        lasts = np.searchsorted(self.caught, self.caught[firsts], side="right") - 1
        rows = np.concatenate([firsts[:1], np.union1d(firsts, lasts)])
        caught, flagged = self.caught[rows], self.flagged[rows]
        low, high = special.betaincinv(caught + 0.5, flagged - caught + 0.5, [[0.025], [0.975]])
        return pd.DataFrame(
            {
                "threshold": self.thresholds[rows],
                "recall": (np.arange(len(rows)) > 0) * caught / self.positives,
                "precision": caught / flagged,
                "low": low,
                "high": np.where(caught == flagged, 1, high),
            }
        )
