"""Recognise a table's source by its columns, since numbers alone fit many coordinate systems."""

from dataclasses import dataclass, replace

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.reading.table import Table
from homerange.sport.coordinates import TOLERANCE, System
from homerange.sport.pitch import Pitch
from homerange.sport.sports import SPORTS


@dataclass(frozen=True)
class Source:
    columns: tuple[str, ...]
    """It has one column from each of these lists of names."""
    x: tuple[float, float]
    y: tuple[float, float]
    """The range of its numbers. A table that has been rescaled is no longer the source's."""
    least: float = 0
    """A size that some of its numbers reach."""


SOURCES = {
    "nba": Source(
        ("loc_x x_legacy", "shot_made_flag shot_attempted_flag shot_zone_basic shot_result"),
        (-260, 260),
        (-60, 900),
    ),
    "nhl": Source(
        ("x_coord x_cord", "type_desc_key zone_code situation_code shooter_player_id"),
        (-101, 101),
        (-44, 44),
    ),
    "nfl": Source(("nfl_id", "play_id", "play_direction"), (-10, 130), (-10, 64)),
    "understat": Source(("xg", "h_a", "situation shot_type"), (0, 1), (0, 1)),
    "statsbomb": Source(("location", "play_pattern play_pattern_name"), (0, 121), (0, 81), 1.2),
    "opta": Source(("expanded_minute satisfied_events_types is_touch",), (-2, 102), (-2, 102), 1.2),
    "wyscout": Source(("event_sec", "sub_event_name sub_event_id"), (-1, 101), (-1, 101), 1.2),
    "metrica": Source(("start_frame", "from", "subtype"), (-0.2, 1.2), (-0.2, 1.2)),
}
_SAME_GAME = {"nba": "basketball"}


def recognised(table: Table, x: Floats, y: Floats) -> str | None:
    """The name of the coordinates that the table's columns show, if its numbers agree."""
    for name, source in SOURCES.items():
        if all(table.has_any(names.split()) for names in source.columns):
            known = np.isfinite(x) & np.isfinite(y)
            inside = (x == x.clip(*source.x)) & (y == y.clip(*source.y))
            if inside.sum() > 0.995 * known.sum() and np.abs(x[known]).max() >= source.least:
                return name
    return None


def hints_at_percent(table: Table, pitch: Pitch) -> bool:
    """A few points, or one flank's, can't show 0 to 100 themselves. Other columns may."""
    name = table.first("period")
    periods = table.labels(name).categories if name and table.cells[name].dtype.kind != "i" else ()
    opta = table.has_any(["type_id", "outcome_type"]) and table.has_any(["qualifiers", "period_id"])
    if opta or {"FirstHalf", "SecondHalf"} & set(periods):
        return table.has_any(["player_id"])
    ends = table.numbers(name) if (name := table.first("end_y")) else np.zeros(1)
    return bool(np.mean((ends > pitch.width + TOLERANCE) & (ends <= 100)) > 0.02)


def own_pitch(pitch: Pitch, system: System, name: str, *, chosen: bool) -> Pitch:
    """The pitch that a system brings. One that the user has `chosen` must be for the same game."""
    if system.sport is None:
        return pitch
    sport, game = SPORTS[system.sport], _SAME_GAME.get(system.sport, system.sport)
    usual = (pitch.length, pitch.width) == (pitch.sport.length, pitch.sport.width)
    same_game = pitch.sport in (sport, SPORTS[game])
    if chosen and not (same_game and (usual or system.unit is None)):
        raise InputError(
            f"The positions are in {name} coordinates, which bring their own pitch. Leave out "
            "--pitch, or name other coordinates with --coordinates."
        )
    if not usual:
        return pitch
    return replace(pitch, sport=sport, length=sport.length, width=sport.width)
