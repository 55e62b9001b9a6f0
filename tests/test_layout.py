"""Imports run one way, as docs/contributing.md says."""

import ast
import graphlib
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "homerange"
ROWS = [
    "core",
    "geometry",
    "options",
    "tracks",
    "movement kde",
    "estimators results",
    "reading",
    "run",
    "animals sport",
    "plot",
    "analysis",
    "report",
    "store",
    "api",
    "app",
    "cli __init__ __main__",
]


def imports():
    """The package's modules that each module imports, wherever in its code."""
    names = {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    found = {name: set() for name in names}
    for name, path in names.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("homerange."):
                module = node.module.removeprefix("homerange.")
                inner = [f"{module}.{each.name}" for each in node.names]
                found[name] |= {each if each in names else module for each in inner}
    return found


def row(module):
    return next((at for at, names in enumerate(ROWS) if module.split(".")[0] in names.split()), -1)


def test_no_part_imports_from_above():
    assert [(a, b) for a, used in imports().items() for b in used if row(b) > row(a)] == []


def test_there_is_no_cycle():
    graph = imports()
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)
