"""What d-BTM makes of one headline: its terms by class, its biterms, and where it lands."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corrtopic.analysis.clusters import LEAST_FIT, fits
from corrtopic.analysis.result import HeadlineResult, remembered
from corrtopic.analysis.topics import largest
from corrtopic.arrays import Bools, Ints
from corrtopic.corpus import Documents
from corrtopic.corpus.words import word_spans
from corrtopic.models.biterm_terms import (
    CLASS_LETTERS,
    CLASS_NAMES,
    SPECIFIC,
    TERM_RULES,
)
from corrtopic.models.biterms import pair_words
from corrtopic.models.dbtm import DBTM

CANDIDATES = 3
LEAST_CANDIDATE_SHARE = 0.05


class Explanation(NamedTuple):
    terms: pd.DataFrame
    """word, start, end, term_class (a name) and how many fitted headlines use it. In order."""
    biterms: pd.DataFrame
    """first and second (words), their classes as a `pair` such as "T–G", and `kept`."""


def explain_terms(model: DBTM, text: str) -> Explanation:
    """Any text's terms and biterms under a fitted model. A new word is document-specific."""
    spans = pd.DataFrame(word_spans(text, model.preparation_), columns=["start", "end", "term"])
    known = model.terms_[model.terms_["term"].isin(spans["term"].tolist())].set_index("term")
    known = known.reindex(spans["term"])
    classes = known["term_class"].fillna(SPECIFIC).to_numpy(np.int8)
    uses = known["headlines"].fillna(0).to_numpy(int)
    words = np.array([text[start:end] for start, end in spans[["start", "end"]].to_numpy()], object)

    rule = TERM_RULES[model.rule_]
    modelled = np.flatnonzero(rule.kept_classes[classes] & (uses > 0))
    kept = _pairs(modelled, classes, rule.kept_pairs)
    every = _pairs(np.arange(len(spans)), classes, TERM_RULES["all"].kept_pairs)
    pairs = np.union1d(kept, every)
    first, second = np.divmod(pairs, max(len(spans), 1))
    letters = np.array(list(CLASS_LETTERS), object)[np.sort([classes[first], classes[second]], 0)]
    return Explanation(
        spans[["start", "end"]].assign(
            word=words, term_class=np.array(CLASS_NAMES)[classes], headlines=uses
        ),
        pd.DataFrame(
            {
                "first": words[first],
                "second": words[second],
                "pair": letters[0] + "–" + letters[1],
                "kept": np.isin(pairs, kept),
            }
        ),
    )


def _pairs(positions: Ints, classes: Ints, kept_pairs: Bools) -> Ints:
    """The biterms among some of a text's positions, each as one number."""
    text = Documents(positions.astype(np.int32), np.array([0, len(positions)]))
    biterms = pair_words(text, classes, kept_pairs)
    return biterms.first.astype(np.int64) * len(classes) + biterms.second


@remembered
def class_summary(result: HeadlineResult) -> pd.DataFrame:
    """For each term class: how many terms it has, and its commonest words."""
    terms = result.model.terms_
    rows = []
    for number, name in enumerate(CLASS_NAMES):
        own = terms[terms["term_class"] == number]
        examples = own["word"].iloc[largest(own["headlines"].to_numpy(), 8)]
        rows.append({"term_class": name, "terms": len(own), "examples": ", ".join(examples)})
    return pd.DataFrame(rows)


def place_headline(result: HeadlineResult, text: str) -> pd.DataFrame:
    """The likeliest clusters for a new headline: cluster, share, fit and in_no_story.

    Empty if the model knows none of its words.
    """
    shares = result.model.transform([text])[0]
    best = largest(shares, CANDIDATES if result.model.predict([text])[0] >= 0 else 0)
    best = best[(shares[best] >= LEAST_CANDIDATE_SHARE) | (np.arange(len(best)) == 0)]

    terms = {term for _, _, term in word_spans(text, result.corpus.preparation)}
    vocabulary = result.corpus.vocabulary["term"]
    known = np.flatnonzero(vocabulary.isin(list(terms))).tolist()
    new = range(len(vocabulary), len(vocabulary) + len(terms) - len(known))
    fit = fits(result, Documents.from_lists([[*known, *new]] * len(best)), best, are_members=False)
    return pd.DataFrame(
        {"cluster": best + 1, "share": shares[best], "fit": fit, "in_no_story": fit < LEAST_FIT}
    )
