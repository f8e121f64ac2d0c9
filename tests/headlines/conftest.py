import numpy as np
import pandas as pd
import pytest

from corrtopic.analysis.training import Settings, train
from corrtopic.corpus.build import build_headlines

STORY_SIZES = (12, 20, 30, 45)
N_STRAYS = 10


@pytest.fixture(scope="session")
def planted():
    """Four stories with words of their own, the largest last, then strays that share one word."""
    rng = np.random.default_rng(0)
    rows = []
    for story, size in enumerate(STORY_SIZES):
        for number in range(size):
            words = [f"s{story}w{word}" for word in rng.choice(7, 4, replace=False)]
            words += [f"only{story}x{number}"] + ["says"] * (number % 4 == 0)
            day = pd.Timestamp("2026-03-01") + pd.Timedelta(days=3 * story + number % 3)
            rows.append((" ".join(words), f"story{story}", day))
    for number in range(N_STRAYS):
        rows.append(("says" + "".join(f" stray{number}{letter}" for letter in "abcde"), "", pd.NaT))
    table = pd.DataFrame(rows, columns=["headline", "label", "published"])
    table["id"] = [f"00{row}" for row in table.index]
    return build_headlines(table.assign(outlet="Klaxon"), pretokenized=True)


@pytest.fixture(scope="session")
def planted_result(planted):
    return train(planted, Settings(sweeps=30))
