"""The page's words for options. A message that names a flag becomes a question for its control."""

import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from homerange.app.lists import words_for
from homerange.core.errors import OPTION, InputError, NothingLeft
from homerange.options.commands import COMMANDS
from homerange.options.sport import Selecting

NAMES = {item.name for sets in COMMANDS.values() for each in sets for item in fields(each)}
LABELS = {
    "x": "Column of x",
    "y": "Column of y",
    "time": "Column of times",
    "id": "Column of names",
    "crs": "Coordinate system",
    "to_crs": "Coordinate system of the polygons",
    "timezone": "Time zone",
    "layer": "Sheet or layer",
    "screen": "Screening",
    "max_dop": "Highest DOP",
    "max_speed": "Highest speed",
    "max_gap": "Longest gap",
    "min_trip": "Shortest trip",
    "method": "Question",
    "by": "Split by",
    "stays": "Stays and trips",
    "limits": "Confidence limits",
    "level": "Level to compare",
    "between": "Compare between",
    "meta": "Match or line-up files",
    "attacking": "Direction of attack",
    "corners": "Corners of the pitch",
    "where": "Condition",
    "colour_max": "Top of the colour scale",
    "format": "Format of the polygons",
    "jobs": "Cores",
}
"""Those that the option's own name would not do for."""
QUESTIONS = {
    "x": "Which columns hold the positions?",
    "y": "Which columns hold the positions?",
    "time": "Which column holds the times?",
    "id": "Which column tells them apart?",
    "crs": "Which coordinate system are the positions in?",
    "timezone": "Which time zone are the times in?",
    "time_format": "How are the times written?",
    "layer": "Which sheet or layer holds the positions?",
    "edits": "Do the edits still apply?",
    "zones": "Which file holds the zones?",
    "provider": "Which provider is the file from?",
    "meta": "Which file describes the match?",
    "corners": "Where is the pitch?",
    "coordinates": "Which coordinates are the positions in?",
    "attacking": "Which way do they attack?",
}


class Question(Exception):
    """One about the files that only the page has reason to ask. It has a title and a text."""


def label(name: str) -> str:
    return LABELS.get(name) or name.replace("_", " ").capitalize()


def reworded(text: str, beside: str | None = None) -> str:
    """With each flag as its control's label. The control that it stands `beside` needs none.

    >>> reworded("Give `--crs local`, `--no-screen` or --max-dop.", beside="crs")
    'Give “local”, “Screening: off” or “Highest DOP”.'
    """

    def spell(flag: re.Match[str]) -> str:
        name, off = _named(flag)
        if name not in NAMES:
            return flag[0]
        if value := flag["value"]:
            value = words_for(name, value.strip("'"))
            return f"“{value}”" if name == beside else f"“{label(name)}: {value}”"
        return f"“{label(name)}{': off' if off else ': on' if flag['set'] else ''}”"

    return OPTION.sub(spell, text).replace("`", "")


def question(error: InputError | Question, values: Mapping[str, Any]) -> dict[str, Any]:
    """A refusal, for the first option that could answer it. If none, it is about the files."""
    if isinstance(error, Question):
        return dict(zip(("title", "text"), error.args, strict=True))
    if isinstance(error, NothingLeft):
        return _nothing_left(error.text, values)
    if not (names := answering(error.text, values)):
        of_file = re.match(r"[^:.]+\.\w+(: |\.| can't)", error.text)
        title = "Is this the right file?" if of_file else "Are the files and choices as you meant?"
        return {"control": None, "title": title, "text": reworded(error.text)}
    name, *others = names
    title = QUESTIONS.get(name, f"What should “{label(name)}” be?")
    return {"control": name, "title": title, "text": reworded(error.text, name), "also": others}


def _nothing_left(text: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """It counts the rows by the reasons' names in excluded.csv, which the page spells out."""
    text = re.sub(r"\(.*?\)", lambda counts: counts[0].replace("_", " "), text, count=1)
    chosen = [item.name for item in fields(Selecting) if item.name in values.keys() - {"by"}]
    return {
        "control": chosen[0] if chosen else None,
        "title": "Do the choices leave anything to map?",
        "text": reworded(text),
        "also": chosen[1:],
    }


def answering(text: str, values: Mapping[str, Any]) -> list[str]:
    """The options that a message names, or else those whose values it quotes.

    One that it gives as it already stands, or as needing something, only sets the scene.
    """
    flags = [flag for flag in OPTION.finditer(text) if _named(flag)[0] in NAMES]
    flags.sort(
        key=lambda flag: (
            values.get(_named(flag)[0], "") == flag["value"]
            or text.startswith((" needs", " is for"), flag.end())
            or ("Leave them out" in text and _named(flag)[0] not in values)
        )
    )
    quoted = sorted(
        (text.index(words), name)
        for name, value in values.items()
        for part in [str(value), *str(value).split(",")]
        if (words := repr(part.strip())) in text
    )
    names = [_named(flag)[0] for flag in flags] or [name for _, name in quoted]
    return list(dict.fromkeys(names))


def _named(flag: re.Match[str]) -> tuple[str, bool]:
    """The option, and whether the flag turns it off."""
    name = (flag["set"] or flag["named"]).replace("-", "_")
    return name.removeprefix("no_"), name.startswith("no_")
