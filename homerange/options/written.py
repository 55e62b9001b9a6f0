"""Options written down: as the values of run.json, and as the command that repeats a run."""

import math
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import Field
from datetime import timedelta
from typing import Any

from homerange.options.fields import flag
from homerange.options.plan import Plan

IN_MEMORY = "FILE"
"""Stands for a table or a polygon that came from Python."""


def settings(plan: Plan) -> dict[str, Any]:
    return {item.name: plain(value) for item, value in plan.settings()}


def changed(plan: Plan) -> Iterator[tuple[Field[Any], Any]]:
    """The options that a repeat of the run must be given."""
    for item, value in plan.settings():
        if plain(value) != plain(item.default) and item.name not in (
            "overwrite",
            "jobs",
            "scheduler",
        ):
            yield item, value


def command_line(command: str, paths: Iterable[str | None], plan: Plan, output: str) -> str:
    """Quoted for a POSIX shell."""
    files = (IN_MEMORY if path is None else "./" * path.startswith("-") + path for path in paths)
    words = ["homerange", command, *files]
    for item, value in changed(plan):
        if isinstance(value, bool):
            words.append(flag(item.name if value else f"no_{item.name}"))
        elif item.metadata["metavar"] == "COLUMN" and not isinstance(value, str):
            words += [flag(item.name), "COLUMN"]
        else:
            text = typed(item.name, plain(value))
            words += [f"{flag(item.name)}={text}"] if text[:1] == "-" else [flag(item.name), text]
    return shlex.join([*words, "-o", output])


def typed(name: str, value: Any) -> str:
    """A plain value as a user would type it."""
    if isinstance(value, dict):
        value, name = [[key, typed("", part)] for key, part in value.items()], "seasons"
    if not isinstance(value, list):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    return ",".join("=".join(part) if name == "seasons" else typed(name, part) for part in value)


def plain(value: Any) -> Any:
    """As strict JSON, which has no infinity."""
    if hasattr(value, "geom_type") or hasattr(value, "columns"):
        return IN_MEMORY
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}s"
    if hasattr(value, "srs"):
        return value.srs
    return str(value).removeprefix("UTC") or "UTC" if hasattr(value, "utcoffset") else str(value)
