"""What is chosen on the page, as a command with its files and options."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from homerange.app.form import offered
from homerange.app.uploads import Uploads
from homerange.app.wording import Question
from homerange.core.errors import InputError
from homerange.core.units import some
from homerange.options.fields import flag
from homerange.reading.columns.vocabulary import words

Json = dict[str, Any]
POSITIONS = "positions"
MADE_HERE = {"edits": "edits.csv", "stays": "own_stays.csv"}
"""The tables that the page writes for the user, by their options."""
COMPANIONS = words(".shx .prj .cpg .qix .sbn .sbx .qmd .qml .qpj .shp.xml .aux.xml .ovr .tfw .mid")
"""Files that are read with another of the same name, or not at all."""


@dataclass(frozen=True)
class Choices:
    """The paths are relative to a task's folder of files, as they are in the command shown."""

    command: str
    inputs: list[str]
    given: dict[str, Any]
    companions: list[str]

    @classmethod
    def of(cls, folder: Path, request: Json) -> Self:
        """Link the request's files into the task's folder, and give each to its option."""
        options = {item.name: item for _, item in offered(request["command"])}
        given = {name: value for name, value in request["values"].items() if name in options}
        uploads, paths = Uploads(folder.parent), defaultdict(list)
        names = [file["name"] for file in request["files"]]
        companions = [name for name in names if _accompanies(name, names)]
        for file in sorted(request["files"], key=lambda file: _in_order(file["name"])):
            if file["role"] not in (POSITIONS, *options) and file["name"] not in companions:
                continue
            if file["id"] is None:
                raise _still_to_add(request["files"])
            if (name := uploads.link(file["id"], folder / "files")) not in companions:
                paths[file["role"]].append("./" * name.startswith("~") + name)
        if not (inputs := paths.pop(POSITIONS, [])):
            raise InputError("No file holds positions yet. Add one, or say which does.")
        for name, own in paths.items():
            several = isinstance(options[name].default, tuple)
            if own[1:] and not several:
                raise InputError(f"{flag(name)} takes one file, and has {len(own)}. Remove one.")
            given[name] = tuple(own) if several else own[0]
        return cls(request["command"], inputs, given, companions)


def _in_order(name: str) -> str:
    """Matches are paired with their match files by order, so 2 must precede 10 in both."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def _still_to_add(files: list[Json]) -> Question:
    names = some([file["name"] for file in files if file["id"] is None])
    text = f"The results don't hold their input. To run again, add {names}."
    return Question("Do you want to run it again?", text)


def _accompanies(name: str, names: list[str]) -> bool:
    """A table in dBase format that comes alone is data. Any other such file never is."""
    lower = name.lower()
    if lower.endswith(".dbf"):
        owners = {lower.removesuffix(".dbf") + ".shp", lower.removesuffix(".vat.dbf")}
        return any(other != name and other.lower() in owners for other in names)
    return lower.endswith(COMPANIONS) and len(names) > 1
