"""Earlier formats of run.json, brought up to today's."""

import math
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from homerange.core.errors import InputError
from homerange.options.written import IN_MEMORY
from homerange.results.inputs import FIXES
from homerange.results.summary import COLUMNS
from homerange.sport.pitch import parse_pitch
from homerange.sport.sports import SPORTS
from homerange.store.groups import RASTER
from homerange.store.rasters import read_density
from homerange.store.record import FORMAT
from homerange.store.tables import read_table

Record = dict[str, Any]

# These describe format 1 as it was written, and so must not follow today's options.
_FILE_OPTIONS = ("zones", "deployments", "boundary", "barrier", "template", "corners")
_RULES_THEN = {"auto": "akde", "plugin": "plugin-ks"}
_TEXT_COLUMNS = ("id", "method", "status", "animal", "group", "player", "team", "period")


def migrated(record: Record, folder: Path) -> Record:
    if record["format"] > FORMAT:
        raise InputError(
            f"It was written by a later homerange, in format {record['format']}. This one "
            f"opens formats up to {FORMAT}. Upgrade homerange."
        )
    record = _from_format_1(record, folder) if record["format"] == 1 else record
    return _from_format_2(record) if record["format"] <= 2 else record


def _from_format_2(record: Record) -> Record:
    """Format 2 has no areas of whole tracks, limits of stays, centres or journeys."""
    is_travel = record["settings"].get("during") == "travel"
    for group in record["groups"].values():
        itinerary, shifted = group["itinerary"], group["status"] == "shifted"
        for stay in itinerary["stays"]:
            stay |= {"low_m2": None, "high_m2": None}
        journeys = list(_journeys(group)) if shifted or is_travel else []
        itinerary |= {"shifted": shifted, "journeys": journeys, "centre": None}
        group["whole_m2"] = []
    return record


def _journeys(group: Record) -> Iterator[Record]:
    """Their dates follow from those of the stays. Their distances were not kept."""
    ranges = [each for each in group["itinerary"]["stays"] if each["kind"] == "range"]
    if not ranges or not group["periods_s"]:
        return
    origins: list[Record] = [{"stay": None, "end": group["periods_s"][0][0]}, *ranges]
    destinations: list[Record] = [*ranges, {"stay": None, "start": group["periods_s"][-1][1]}]
    for left, reached in zip(origins, destinations, strict=True):
        if left["end"] < reached["start"]:
            stays = {"from_stay": left["stay"], "to_stay": reached["stay"]}
            dates = {"start": left["end"], "end": reached["start"]}
            yield stays | dates | {"distance_m": None, "length_m": None}


def _from_format_1(record: Record, folder: Path) -> Record:
    """Format 1 has the areas only in summary.csv, and no regions, pitch or roles of inputs."""
    table = read_table(folder / "summary.csv", _TEXT_COLUMNS)
    for id, rows in table.groupby("id", sort=False):
        first, last = rows.iloc[[0, -1]].to_dict("records")
        group = record["groups"][id]
        high = (group["limits"] or [None, None])[1]
        capped = high is not None and last["high_m2"] < last["area_m2"] * high
        group |= {
            "method": first["method"],
            "extras": {name: first[name] for name in table.columns[len(COLUMNS) :]},
            "areas_m2": list(rows["area_m2"]),
            "room_m2": last["high_m2"] if capped else None,
            "region": None,
            "periods_s": None,
            "itinerary": {"stays": [], "trips": [], "radius": None, "at_centre": None},
        }
    kind = "heatmap" if shlex.split(record["command"])[1] == "heatmap" else "estimate"
    pitch = {"pitch": _pitch(record, folder), **_pack(record)} if kind == "heatmap" else {}
    settings = record["settings"]
    if (
        kind == "estimate"
        and settings["method"] == "kde"
        and isinstance(settings["bandwidth"], str)
    ):
        settings["bandwidth"] = _RULES_THEN.get(settings["bandwidth"], settings["bandwidth"])
    if settings.get("limits") == "profile":  # the default then, and what akde's default gives
        settings["limits"] = "auto"
    return record | pitch | {"kind": kind, "inputs": _with_roles(record)}


def _pack(record: Record) -> Record:
    """There are no line-ups, and the totals of weights were not kept."""
    timed = any(not math.isnan(group["extras"]["minutes"]) for group in record["groups"].values())
    dense = timed or any("default for tracking" in note for note in record["notes"])
    weights = record["settings"]["weights"]
    weights = None if str(weights).lower() in ("none", "auto", "equal") else weights
    measure = {"rows": "positions" if dense else "events", "timed": timed, "weights": weights}
    return {"measure": measure, "cards": {}, "averages": []}


def _with_roles(record: Record) -> list[Record]:
    """The options' files come last, and a provider's --meta files are among the fixes'."""
    settings = record["settings"]
    named = [n for n in settings if n in _FILE_OPTIONS and isinstance(settings[n], str)]
    named = [name for name in named if settings[name] != IN_MEMORY]
    meta = [Path(path) for path in settings.get("meta", ())]
    count = len(record["inputs"]) - len(named)
    roles = [
        "meta" if each["path"] and Path(each["path"]).name in {m.name for m in meta} else FIXES
        for each in record["inputs"][:count]
    ]
    return [each | {"role": r} for each, r in zip(record["inputs"], roles + named, strict=True)]


def _pitch(record: Record, folder: Path) -> Record:
    """Its size is that of the rasters, and the notes say whether the direction was settled."""
    stems = (group["file_stem"] for group in record["groups"].values() if group["status"] == "ok")
    stem, given = next(stems, None), record["settings"]["pitch"]
    notes = [note for note in record["notes"] if note.startswith("Direction of play: ")]
    directed = bool(notes) and not any("not known" in note for note in notes)
    try:
        pitch = parse_pitch(given)
    except InputError:
        pitch = None
    sport = next((name for name in SPORTS if pitch and SPORTS[name] == pitch.sport), None)
    length, width = (pitch.length, pitch.width) if pitch else (math.nan, math.nan)
    if stem is not None and sport is not None:
        west, south, east, north = read_density(folder / RASTER.format(stem), None).grid.bounds
        along, across = SPORTS[sport].apron
        length, width = round(east - west - 2 * along, 9), round(north - south - 2 * across, 9)
    return {"sport": sport, "length": length, "width": width, "directed": directed}
