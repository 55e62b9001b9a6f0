import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

import homerange as hr
from homerange.animals.reading import read_fixes
from homerange.cli import main
from homerange.options.reading import Reading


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


@pytest.fixture(scope="session")
def deer_file():
    return Path(__file__).parents[1] / "data" / "simulated_deer.csv"


@pytest.fixture(scope="session")
def deer(deer_file):
    return hr.estimate(deer_file, carry=["sex"])


@pytest.fixture
def run():
    """Run the command in this process. A traceback fails the test."""

    def invoke(*words, status=0):
        result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture(scope="session")
def read():
    return lambda source, keep=None, **options: read_fixes(source, Reading(**options), keep=keep)


@pytest.fixture(scope="session")
def reasons():
    """The reason of each excluded row, by its place."""
    return lambda fixes: {int(at): fixes.excluded[at] for at in np.flatnonzero(~fixes.usable)}
