"""Imports run one way, as docs/contributing.md says."""

import ast
import graphlib
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "homerange"
ROWS = [
    "movement kde",
    "estimators results",
    "reading",
    "study",
    "analysis sport",
    "output report pictures",
    "api",
    "cli __init__ __main__",
]


def imports():
    found = {}
    for path in PACKAGE.rglob("*.py"):
        name = ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        found[name] = {m.removeprefix("homerange.") for m in modules if m.startswith("homerange.")}
    return found


def row(module):
    return next((at for at, names in enumerate(ROWS) if module.split(".")[0] in names.split()), -1)


def test_no_part_imports_from_above():
    assert [(a, b) for a, used in imports().items() for b in used if row(b) > row(a)] == []


def test_there_is_no_cycle():
    # A package's face imports its modules, which may take their siblings through its name.
    graph = {a: {b for b in used if not a.startswith(f"{b}.")} for a, used in imports().items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)
