from pathlib import Path

import pandas as pd
import pytest

import homerange as hr

MATCH = Path(__file__).parents[2] / "data" / "simulated_match.csv"


@pytest.fixture(scope="session")
def match_file():
    return MATCH


@pytest.fixture
def match():
    return pd.read_csv(MATCH)


@pytest.fixture(scope="session")
def maps():
    return hr.heatmap(MATCH)


@pytest.fixture(scope="session")
def means():
    return lambda maps: {id: (m.extras["mean_x"], m.extras["mean_y"]) for id, m in maps.items()}


@pytest.fixture(scope="session")
def reasons():
    return lambda maps: maps.excluded()["reason"].value_counts().to_dict()


@pytest.fixture(scope="session")
def same():
    def check(first, second):
        assert list(first) == list(second)
        for id, one in first.items():
            assert one.n == second[id].n
            assert one.surface.values == pytest.approx(second[id].surface.values, abs=1e-12)

    return check
