"""The manual's examples and the notebooks run, and its links and its reference hold."""

import re
import shlex
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import nbclient
import nbformat
import pytest

import homerange as hr
from homerange.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    plt.close("all")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(text(p))], ids=lambda p: p.name
)
def test_examples_run(page, run, scratch):
    names = {}
    for language, code in EXAMPLE.findall(text(page)):
        if language == "python":
            exec(code, names)
        elif not code.startswith("python3 -m venv"):  # those install the package
            for program, *words in map(shlex.split, code.splitlines()):
                assert program == "homerange"
                assert run(*words).stdout


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.stem)
def test_notebooks_run_and_show_pictures(path, scratch):
    def pictures(notebook):
        outputs = [out for cell in notebook.cells for out in cell.get("outputs", [])]
        return sum("image/png" in out.get("data", {}) for out in outputs)

    (scratch / "notebooks").mkdir()
    notebook = nbformat.read(path, 4)
    stored = pictures(notebook)
    nbclient.execute(notebook, cwd=str(scratch / "notebooks"), timeout=200)
    assert pictures(notebook) == stored > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_reference_names_every_call_command_and_option():
    reference = text(ROOT / "docs" / "reference.md")
    flags = {
        o for c in main.commands.values() for p in c.params for o in p.secondary_opts or p.opts
    }
    names = [*hr.__all__, *main.commands, *(flag for flag in flags if flag.startswith("--"))]
    assert [name for name in names if not re.search(rf"[` .]{name}[`( .]", reference)] == []


def test_the_manual_explains_every_status():
    source = "".join(map(text, (ROOT / "homerange").rglob("*.py")))
    statuses = set(re.findall(r'NoEstimate\(\s*"(\w+)"', source))
    assert len(statuses) > 5
    assert [s for s in statuses if f"`{s}`" not in text(ROOT / "docs" / "methods.md")] == []
