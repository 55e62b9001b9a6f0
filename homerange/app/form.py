"""Each command's controls, made from its options."""

from collections.abc import Iterator
from dataclasses import Field, fields
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from homerange.app.lists import ANALYSIS_LABELS, ANIMAL_LISTS, PLAYER_LISTS
from homerange.app.wording import label, reworded
from homerange.options.commands import COMMANDS, UNUSED, section_of
from homerange.options.estimating import Placing
from homerange.options.fields import OneOf, Options
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.options.sport import Playing, Selecting
from homerange.options.written import plain, typed

NOT_OFFERED = ("scheduler", "overwrite", "pictures")
"""The app reaches no other machine, keeps every run, and shows each one's report."""
REFUSED = {"heatmap": ("underlay",)}
"""Flags that a command has, but whose every value it refuses."""
PREVIEWED = (Reading, Splitting, Placing, Playing, Selecting)
ANIMALS_FIRST = {
    "columns": ["layer", "x", "y", "time", "id", "crs", "time_format", "timezone"],
    "choices": ["method", "levels", "by", "seasons", "boundary", "barrier"],
}
PLAYERS_FIRST = {
    "columns": ["layer", "x", "y", "time", "id", "provider", "coordinates", "pitch", "attacking"],
    "choices": ["players", "teams", "events", "periods", "by"],
}
"""The controls that are in view, by their part of the page. The rest are under More."""

FROM_THE_DATA = {
    **dict.fromkeys(("x", "y", "time", "id", "by", "weights", "location_error"), "columns"),
    **dict.fromkeys(("between", "animal_weights"), "columns"),
    **dict.fromkeys(("scout", "similar", "success"), "players"),
    "layer": "layers",
}
TICKED = ("players", "teams", "events", "periods")


@cache
def forms() -> dict[str, Any]:
    zones = {"timezone": ("UTC", *sorted(z for z in available_timezones() if z.count("/")))}
    commands = {
        name: {
            "first": PLAYERS_FIRST if name == "heatmap" else ANIMALS_FIRST,
            "controls": list(
                _controls(name, PLAYER_LISTS if name == "heatmap" else ANIMAL_LISTS | zones)
            ),
        }
        for name in COMMANDS
    }
    return {"commands": commands, "analyses": ANALYSIS_LABELS}


def offered(command: str) -> Iterator[tuple[type[Options], Field[Any]]]:
    """The command's options that have a control, each with its set."""
    hidden = (*NOT_OFFERED, *UNUSED.get(command, ()), *REFUSED.get(command, ()))
    for options in COMMANDS[command]:
        shown = (item for item in fields(options) if item.metadata["help"])
        yield from ((options, item) for item in shown if item.name not in hidden)


def _controls(command: str, lists: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for options, item in offered(command):
        name, parse, default = item.name, item.metadata["parse"], item.default
        closed = isinstance(parse, OneOf)
        choices = lists.get(name, parse.choices if closed else ())
        if not isinstance(choices, dict):
            choices = {value: value.replace("_", " ") for value in choices}
        if not isinstance(default, bool):
            default = "" if default is None else typed(name, plain(default))
        yield {
            "name": name,
            "label": label(name),
            "help": reworded(item.metadata["help"]),
            "section": section_of(options),
            "kind": _kind(item, listed=bool(choices) or name in FROM_THE_DATA),
            "default": default,
            "choices": list(choices.items()),
            "closed": closed,
            "from": FROM_THE_DATA.get(name),
            "takesFile": item.metadata["metavar"] in ("FILE", "PITCH"),
            "several": isinstance(item.default, tuple),
            "previewed": options in PREVIEWED,
        }


def _kind(item: Field[Any], *, listed: bool) -> str:
    if isinstance(item.default, bool):
        return "switch"
    if item.metadata["metavar"] == "CRS":
        return "system"
    if item.name in TICKED:
        return "ticks"
    return "list" if listed or item.metadata["metavar"] == "FILE" else "text"
