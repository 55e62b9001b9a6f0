import json
from pathlib import Path

import matplotlib
import pytest

matplotlib.use("Agg")


def pytest_addoption(parser):
    parser.addoption("--shared", help="the folder that holds the real data/ and reference/")


@pytest.fixture(scope="session")
def shared(request):
    folder = request.config.getoption("--shared")
    if folder is None:
        pytest.skip("needs the real files: pass --shared=FOLDER")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def animals(shared):
    return shared / "data" / "animals"


@pytest.fixture(scope="session")
def reference(shared):
    return lambda name: json.loads((shared / "reference" / f"{name}.json").read_text())
