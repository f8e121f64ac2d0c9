from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import corrtopic
from corrtopic.analysis.training import Settings, train

SAMPLES = Path(__file__).parent.parent / "sample_data"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def newsroom():
    return corrtopic.read(SAMPLES / "newsroom")


@pytest.fixture(scope="session")
def newsroom_result(newsroom):
    return train(newsroom, Settings())


@pytest.fixture(scope="session")
def sample_headlines():
    return corrtopic.read(SAMPLES / "headlines.csv")
