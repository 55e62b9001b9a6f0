import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def typed(tmp_path, read):
    """Read lines of text as a file."""

    def read_lines(*lines, **options):
        path = tmp_path / "typed.csv"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read(path, **options)

    return read_lines


@pytest.fixture
def sample():
    """Three animals whose ids a careless reader would merge or lose."""
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "animal": np.repeat(["007", "7", "NA"], 8),
            "timestamp": pd.date_range("2021-03-08 06:00", periods=24, freq="11h"),
            "lon": (-3.5 + random.normal(0, 0.01, 24)).round(6),
            "lat": (52 + random.normal(0, 0.01, 24)).round(6),
        }
    )


@pytest.fixture(scope="session")
def assert_same():
    def check(fixes, frame):
        assert list(fixes.id) == list(frame.animal)
        np.testing.assert_allclose(fixes.x, frame.lon, rtol=0, atol=1e-9)
        np.testing.assert_allclose(fixes.y, frame.lat, rtol=0, atol=1e-9)
        np.testing.assert_array_equal(fixes.time, frame.timestamp.to_numpy())
        assert fixes.time.dtype == "datetime64[us]"

    return check
