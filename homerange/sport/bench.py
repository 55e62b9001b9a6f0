"""Time on the bench, from a table of substitutions or from the track itself."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError, MissingColumn
from homerange.options.sport import MOMENT
from homerange.reading.columns.names import Vocabulary
from homerange.reading.columns.vocabulary import words
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_table
from homerange.sport.match import Match, key
from homerange.sport.names import Names, among
from homerange.sport.selection import match_time
from homerange.sport.stints import Stint
from homerange.sport.vocabulary import ROLES

SHORTEST_REST = 60.0
"""Seconds outside the lines. Fetching the ball or taking a corner is quicker."""
LONGEST_BREAK = 10.0
"""Seconds for which position error may put a seated player inside the lines."""
SEAT = 3.0
"""Metres. A quarter of a rest is spent this near to one place; warming up takes the remainder."""
FURTHEST_SEAT = 20.0
"""Metres from the lines. Someone who stands further off shows that the coordinates are wrong."""
_COLUMNS = Vocabulary(
    {name: ROLES[name] for name in ("player", "team", "match")}
    | {
        "on": words("on time_on on_time minute_on sub_on in start start_time"),
        "off": words("off time_off off_time minute_off sub_off out end end_time"),
    },
    needs=("player",),
    numeric=(),
    temporal=(),
)
_ADVICE = (
    "Give columns called player, on and off, with minutes of play (60) or times on the file's "
    "clock (15:30). Leave on empty for a starter, and off for a player who finished."
)


@dataclass(frozen=True)
class Spell:
    """A player's time on the pitch. What the table doesn't give is empty."""

    player: str
    team: str
    match: str
    on: str
    off: str


def read_spells(source: Any) -> tuple[Spell, ...]:
    with blamed_on("--substitutions"):
        try:
            table = load_table(source, _COLUMNS)
        except MissingColumn:
            raise InputError(f"No column of players was found. {_ADVICE}") from None
        if not {"on", "off"} & set(table.roles):
            raise InputError(f"No column of times was found. {_ADVICE}")
        columns = [
            table.labels(name).add_categories([""]).fillna("").tolist()
            if (name := table.first(role))
            else [""] * len(table)
            for role in ("player", "team", "match", "on", "off")
        ]
        spells = [Spell(*row) for row in zip(*columns, strict=True)]
        for row, spell in zip(table.rows, spells, strict=True):
            for time in filter(None, (spell.on, spell.off)):
                if not re.fullmatch(MOMENT, time):
                    raise InputError(f"Row {row} has the time {time!r}. {_ADVICE}")
    return tuple(spell for spell in spells if spell.player)


def without_listed_rests(
    match: Match, spells: tuple[Spell, ...], names: Names
) -> tuple[Match, Mask]:
    """Exclude the listed players outside their spells: the match, and those players' rows."""
    listed, playing = np.zeros((2, len(match.fixes)), dtype=bool)
    clock = match_time(match, "--substitutions")
    for spell in spells:
        own = match.having("player", *names.meant("substitutions", spell.player))
        if spell.team and "team" in match.labels:
            own &= match.having("team", *among(spell.team, match.labels["team"].categories))
        if spell.match and "match" in match.labels:
            own &= match.having("match", spell.match)
        elif spell.match and key(spell.match) != key(match.name):
            continue
        listed |= own
        if spell.on:
            own = own & ~clock.before(spell.on)
        playing |= own & clock.before(spell.off) if spell.off else own
    return match.exclude(listed & ~playing, "on_bench"), listed


def without_rests(match: Match, stints: list[Stint], listed: Mask | None) -> Match:
    """Exclude long stays beside the pitch, except for the players in the `listed` rows."""
    if match.clock is None or match.clock.frames or match.pitch.polygon is not None:
        return match
    x, y, (west, south, east, north) = match.fixes.x, match.fixes.y, match.pitch.bounds
    outside = ((x < west) | (x > east) | (y < south) | (y > north)) & match.fixes.usable
    if listed is not None:
        outside &= ~listed
    ticks, rests = match.clock.ticks, []
    for stint in stints if outside.any() else ():
        rows = stint.among(outside)
        for start, end in _rests(rows[np.argsort(ticks[rows])], match, ticks, stint.interval):
            own = ticks[stint.rows]
            rests.append(stint.rows[(own >= start) & (own <= end)])
    return match.exclude(np.concatenate(rests), "on_bench") if rests else match


def _rests(rows: Ints, match: Match, ticks: Floats, interval: float) -> list[tuple[float, float]]:
    """When each began and ended, from one player's rows outside the lines, in time order."""
    found = []
    breaks = np.flatnonzero(~(np.diff(ticks[rows]) <= LONGEST_BREAK + interval)) + 1
    for run in np.split(rows, breaks):
        if len(run) * interval >= SHORTEST_REST:
            sample = run[:: max(1, len(run) // 200)]
            places = match.fixes.x[sample] + 1j * match.fixes.y[sample]
            beside = match.pitch.beyond(places.real, places.imag) <= FURTHEST_SEAT
            if np.any(beside & ((np.abs(places - places[:, None]) < SEAT).mean(axis=1) >= 0.25)):
                found.append((ticks[run[0]], ticks[run[-1]]))
    return found


def with_rests_counted(match: Match, stints: list[Stint]) -> tuple[Match, list[Stint]]:
    """Tell each stint its time on the bench, and the user whose that was."""
    if "on_bench" not in match.fixes.excluded.categories:
        return match, stints
    benched = np.asarray(match.fixes.excluded == "on_bench")
    stints = [replace(s, rested=np.count_nonzero(benched[s.rows]) * s.interval) for s in stints]
    minutes: dict[str, float] = {}
    for stint in (stint for stint in stints if stint.rested > 0):
        name = stint.labels["player"]
        minutes[name] = minutes.get(name, 0) + stint.rested / 60
    shown = ", ".join(f"{name} {time:.3g} min" for name, time in list(minutes.items())[:12])
    note = (
        f"Time on the bench was left out: {shown}{', ...' * (len(minutes) > 12)}. To set the "
        "times yourself, give --substitutions a table, or none to keep it all."
    )
    return match.noting(note) if minutes else match, stints
