"""d-BTM's three classes of term, and the rules that keep or drop biterms by class."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from corrtopic.arrays import Bools, Floats, Ints
from corrtopic.corpus import Documents, Headlines
from corrtopic.errors import InputError

TOPICAL, GENERAL, SPECIFIC = range(3)
CLASS_NAMES = ("topical", "general", "document-specific")
CLASS_LETTERS = "TGD"

# A term is general if the headlines that use it are less than this many times as alike as chance.
LEAST_FOCUS = 1.5
LEAST_GENERAL_HEADLINES = 10
LEAST_GENERAL_SHARE = 0.003
# Comparing headlines costs the square of their length, so it is done on a bounded part of them.
FOCUS_HEADLINES = 50_000
FOCUS_WORDS = 40


@dataclass(frozen=True)
class TermRule:
    """Which biterms a variant of d-BTM keeps."""

    description: str
    pairs: str
    """The kept pairs of classes, such as "TT TG"."""
    uses_labels: bool = False
    """Whether general terms come from the paper's threshold, which reads the labels."""

    @property
    def kept_pairs(self) -> Bools:
        """Classes × classes."""
        pairs = self.pairs.split()
        return np.array(
            [[a + b in pairs or b + a in pairs for b in CLASS_LETTERS] for a in CLASS_LETTERS]
        )

    @property
    def kept_classes(self) -> Bools:
        return np.asarray(self.kept_pairs.any(axis=0))


_LABELS = ", with the paper's threshold (uses labels)"
_TOPICAL = "Pairs with a topical term"
_NO_G = "No general terms"
_NO_GD = "Only topical terms"
TERM_RULES = {
    "auto": TermRule("No document-specific terms, and no pairs of general terms", "TT TG"),
    "all": TermRule("Every pair, as in plain BTM", "TT TG TD GG GD DD"),
    "topical": TermRule(_TOPICAL, "TT TG TD"),
    "no-d": TermRule("No document-specific terms", "TT TG GG"),
    "no-g": TermRule(_NO_G, "TT TD DD"),
    "no-gd": TermRule(_NO_GD, "TT"),
    "topical-labels": TermRule(_TOPICAL + _LABELS, "TT TG TD", uses_labels=True),
    "no-g-labels": TermRule(_NO_G + _LABELS, "TT TD DD", uses_labels=True),
    "no-gd-labels": TermRule(_NO_GD + _LABELS, "TT", uses_labels=True),
}


def term_rule(name: str) -> TermRule:
    if name not in TERM_RULES:
        raise InputError(f"There is no term rule “{name}”. Choose from {', '.join(TERM_RULES)}.")
    return TERM_RULES[name]


def headline_frequency(documents: Documents, n_words: int) -> Ints:
    """How many headlines use each word."""
    return np.bincount(documents.counts(n_words).indices, minlength=n_words)


def word_rarity(frequency: Ints, n_headlines: int) -> Floats:
    """Inverse document frequency. A word that no headline uses counts as the rarest."""
    return np.log((n_headlines + 1) / np.maximum(frequency, 1)).astype(np.float32)


def keyword_vectors(documents: Documents, rarity: Floats) -> sparse.csr_array:
    """Each headline's distinct words weighted by rarity, in rows of length 1."""
    vectors = documents.counts(len(rarity))
    vectors.data = rarity[vectors.indices]
    return unit_rows(vectors)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale rows to length 1, in place. Unlike scikit-learn's, this accepts an empty matrix."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def term_table(corpus: Headlines, rule: TermRule) -> pd.DataFrame:
    """Each term with its word, how many headlines use it, and its class."""
    frequency = headline_frequency(corpus.tokens, len(corpus.vocabulary))
    if rule.uses_labels:
        is_general = general_by_labels(frequency, corpus.headlines["label"])
    else:
        is_general = general_by_context(corpus.tokens, frequency)
    classes = np.select([frequency <= 1, is_general], [SPECIFIC, GENERAL], TOPICAL)
    return corpus.vocabulary[["term", "word"]].assign(
        headlines=frequency, term_class=classes.astype(np.int8)
    )


def general_by_labels(frequency: Ints, labels: pd.Series) -> Bools:
    """Eq. 2: a term is general if more headlines use it than carry the commonest label."""
    sizes = labels[labels != ""].value_counts()
    if len(sizes) == 0:
        raise InputError("The paper's threshold needs labels, and these headlines have none.")
    return np.asarray(frequency * sizes.sum() > sizes.max() * len(labels))


def general_by_context(documents: Documents, frequency: Ints) -> Bools:
    """A common term is general if the headlines that use it have little else in common.

    A big story's own words are common too, but their headlines resemble each other.
    """
    n_headlines = len(documents)
    least = max(LEAST_GENERAL_HEADLINES, LEAST_GENERAL_SHARE * n_headlines)
    common = np.flatnonzero(frequency >= least)
    part = documents.take(np.arange(0, n_headlines, n_headlines // FOCUS_HEADLINES + 1))
    position = np.arange(len(part.words)) - part.offsets[part.document_of_token]
    part = part.keep((position < FOCUS_WORDS) & (frequency[part.words] > 1))
    vectors = keyword_vectors(part, word_rarity(frequency, n_headlines))

    own = vectors[:, common].T.tocsr()
    sums = own.sign() @ vectors
    uses, own_sums = np.diff(own.indptr), own.sum(axis=1)
    # Sums of cosines, leaving out the term itself and each headline's match with itself.
    with_self = uses - own.power(2).sum(axis=1)
    within = sums.power(2).sum(axis=1) - own_sums**2 - with_self
    with_all = sums @ vectors.sum(axis=0) - own_sums**2 - with_self

    is_general = np.zeros(len(frequency), dtype=bool)
    is_general[common] = within * (len(part) - 1) < LEAST_FOCUS * with_all * (uses - 1)
    # Where a term is in most headlines, chance is made of those same headlines and tells nothing.
    is_general &= frequency * LEAST_FOCUS**2 < n_headlines
    return is_general
