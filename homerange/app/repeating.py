"""The Python that repeats a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from homerange.analysis.base import Analysis
from homerange.options.analysing import ANALYSES, Pooling
from homerange.options.plan import Plan
from homerange.options.saving import Saving
from homerange.options.written import changed, plain
from homerange.results.inputs import FIXES
from homerange.results.record import Run

WIDTH = 88


def python_for(run: Run, analyses: Sequence[Analysis]) -> str:
    paths = [each.path for each in run.inputs if each.role == FIXES]
    made = "ranges" if run.command == Run.command else "maps"
    given = _keywords(run.plan)
    saving = {item.name: given.pop(item.name) for item in fields(Saving) if item.name in given}
    plans = {each.name: Plan(tuple(each.options)) for each in analyses}
    if carry := [name for plan in plans.values() for name in plan[Pooling].columns]:
        given["carry"] = carry
    steps = dict(_analyses(made, plans))
    listed = [f"analyses=[{', '.join(steps)}]"] if steps else []
    lines = [
        "import homerange as hr\n",
        _call(f"{made} = hr.{run.command}", [repr(paths if paths[1:] else paths[0])], given),
        *steps.values(),
        _call(f"{made}.save", ["'results'", *listed], saving),
    ]
    return "\n".join(lines)


def _analyses(made: str, plans: Mapping[str, Plan]) -> Iterator[tuple[str, str]]:
    """Each one's variable, and the line that makes it."""
    for name, plan in plans.items():
        given = _keywords(plan)
        if name in ANALYSES:
            yield name, _call(f"{name} = hr.analyse", [made, repr(name)], given)
        else:  # a heat map's method has the name of the option that asks for it
            method = next(iter(given))
            subject = given.pop(method)
            names = subject if isinstance(subject, list) else [subject]
            yield name, _call(f"{name} = {made}.{method}", list(map(repr, names)), given)


def _keywords(plan: Plan) -> dict[str, Any]:
    return {item.name: plain(value) for item, value in changed(plan)}


def _call(function: str, arguments: list[str], keywords: Mapping[str, Any]) -> str:
    parts = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    line = f"{function}({', '.join(parts)})"
    return (
        line
        if len(line) <= WIDTH
        else "\n    ".join([f"{function}(", *(f"{p}," for p in parts)]) + "\n)"
    )
