"""Each command's controls, made from its options."""

from collections.abc import Iterator
from dataclasses import Field, fields
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from homerange.app.wording import label, reworded
from homerange.options.commands import COMMANDS, UNUSED, section_of
from homerange.options.estimating import RULES
from homerange.options.fields import OneOf, Options
from homerange.options.reading import Reading
from homerange.options.speeds import NAMED
from homerange.options.sport import COORDINATES, PROVIDERS, SPORTS, Playing, Selecting
from homerange.options.written import plain, typed

NOT_OFFERED = ("scheduler", "overwrite", "pictures")
"""The app reaches no other machine, keeps every run, and shows each one's report."""
PREVIEWED = (Reading, Playing, Selecting)
ANALYSIS_LABELS = {
    "estimate": "None",
    "overlap": "How much do the ranges overlap?",
    "population": "What is the population's mean range?",
    "use": "Which habitats or zones are used?",
    "enough": "Are there enough fixes?",
    "compare": "Which method predicts best?",
}
ANIMALS_FIRST = {
    "columns": ["layer", "x", "y", "time", "id", "crs", "time_format", "timezone"],
    "choices": ["method", "levels", "by", "seasons", "boundary", "barrier"],
}
PLAYERS_FIRST = {
    "columns": ["layer", "x", "y", "time", "id", "provider", "coordinates", "pitch", "attacking"],
    "choices": ["players", "teams", "events", "periods", "by"],
}
"""The controls that are in view, by their part of the page. The rest are under More."""

LEVELS = {"50,95": "50% core and 95% range", "95": "95% alone", "50,75,95": "50%, 75% and 95%"}
SEASONS = "{}=12-01,{}=03-01,{}=06-01,{}=09-01"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
}
SHARED: dict[str, Any] = {
    "levels": LEVELS,
    "encoding": ENCODINGS,
    "id": {"none": "None: each file is one"},
    "time": {"none": "None: ignore times"},
    "picture_formats": {"svg": "SVG", "pdf": "PDF", "svg,pdf": "SVG and PDF"},
}
ANIMAL_LISTS: dict[str, Any] = SHARED | {
    "method": {
        "kde": "Where does it live? (kernel density)",
        "bridge": "Where did it travel? (Brownian bridge)",
        "mcp": "How far does it reach? (convex polygon)",
        "locoh": "Where are its edges? (local hulls)",
    },
    "by": {
        "": "Nothing",
        "stay": "Stay: each range that it settles in",
        "trip": "Trip from a colony or den",
        "year": "Year",
        "month": "Month",
        "calendar_month": "Month, with the years together",
        "week": "Week",
        "daynight": "Day and night",
    },
    "seasons": {
        "": "Don't split by season",
        SEASONS.format("winter", "spring", "summer", "autumn"): "Four northern: winter from 1 Dec",
        SEASONS.format("summer", "autumn", "winter", "spring"): "Four southern: summer from 1 Dec",
    },
    "time_format": {
        "dmy": "Day first, as 31/01/2024",
        "mdy": "Month first, as 01/31/2024",
        "ymd": "Year first, as 24/01/31",
        "unix": "Seconds since 1970",
        "unix_ms": "Milliseconds since 1970",
        "excel": "Excel's count of days",
    },
    "bandwidth": RULES,
    "weights": ("auto", "equal"),
    "location_error": ("none",),
    "barrier": {"land": "All land, for animals at sea"},
}
PLAYER_LISTS: dict[str, Any] = SHARED | {
    "by": {
        "player": "Player",
        "team": "Team",
        "player,period": "Player and period",
        "player,possession": "Player, in and out of possession",
        "player,match": "Player and match",
        "player,speed": "Player and speed",
        "position": "Position",
        "event": "Type of event",
    },
    "attacking": {
        "auto": "Work it out",
        "right,left": "Right in the first half, then left",
        "left,right": "Left in the first half, then right",
        "right": "Always to the right",
        "left": "Always to the left",
        "none": "Map the positions as they are",
    },
    "pitch": SPORTS,
    "coordinates": COORDINATES,
    "provider": PROVIDERS,
    "speed": tuple(NAMED),
    "where": ("open play", "set pieces", "touches", "in possession", "out of possession"),
    "substitutions": {"none": "None: count time on the bench too"},
}
"""What each list offers. The user can also type anything that the option takes."""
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
    hidden = (*NOT_OFFERED, *UNUSED.get(command, ()))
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
