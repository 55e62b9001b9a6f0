"""Reduce one file to a tally for each map. This is all that a worker does."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pyproj import CRS

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.paths import legible
from homerange.core.threads import threaded
from homerange.geometry.grid import Grid
from homerange.reading.formats.files import blamed_on
from homerange.run.grouping import Group, check_count, subdivided, text_labels
from homerange.run.weights import weighted
from homerange.sport import selection
from homerange.sport.cropping import Ground, ground_covered
from homerange.sport.datasets import is_dataset, read_dataset
from homerange.sport.direction import directed
from homerange.sport.edges import on_the_pitch
from homerange.sport.lineup import Appearance, appearances
from homerange.sport.match import Match
from homerange.sport.names import Names, Offered
from homerange.sport.outcomes import with_successes
from homerange.sport.phases import set_piece_note
from homerange.sport.pitch import Pitch
from homerange.sport.playing import in_play
from homerange.sport.providers import Delivery
from homerange.sport.sampling import sampled
from homerange.sport.setup import OWN_KEYS, Setup
from homerange.sport.stints import (
    KEYS,
    Stint,
    durations,
    with_time_seen,
)
from homerange.sport.tables import read_tables
from homerange.sport.tally import Tally
from homerange.sport.where import Judge
from homerange.tracks.track import Track

Labels = tuple[tuple[str, str], ...]
"""What a map is of: the values of `by`, and then a player's team."""


@dataclass(frozen=True, kw_only=True)
class Reduction:
    tallies: dict[Labels, Tally]
    fixes: Fixes
    """The rows that were left out; all the rows, if they came from memory."""
    rows_read: int
    moved: int
    pitch: Pitch
    crs: CRS
    tracking: bool
    events: bool
    """Whether a column says that the rows are events."""
    periods: set[str]
    offered: Offered
    ground: Ground | None
    appearances: list[Appearance]
    types: set[str]
    """Those of the events that were mapped."""


def reduce_source(source: Any, setup: Setup, *, light: bool) -> list[Reduction]:
    """One reduction for each table. A `light` one keeps only a sample of its points."""
    read = partial(read_dataset, pitch=setup.pitch, keep=setup.columns, benches=setup.benches)
    if isinstance(source, Delivery):
        listed = source.positions()
        matches = [read(source.load(), file=legible(source.data[0].name), positions=listed)]
    elif is_dataset(source):
        matches = [read(source)]
    else:
        matches = read_tables(source, setup.playing, setup.pitch, setup.columns)
    reductions = []
    for match in matches:
        with blamed_on(match.fixes.file.categories[0]):
            found = _reduce(match, setup)
        if isinstance(source, Delivery | Path):
            found = replace(found, fixes=found.fixes.take(np.flatnonzero(~found.fixes.usable)))
        if light:
            found = replace(found, tallies={k: t.lightened() for k, t in found.tallies.items()})
        reductions.append(found)
    return reductions


def _reduce(match: Match, setup: Setup) -> Reduction:
    offered = selection.offered(match)
    names = setup.names or Names(offered)
    match, stints, tracking = in_play(match, setup, names)
    match, moved = on_the_pitch(match)
    if tracking and match.clock is not None:
        stints = with_time_seen(stints, match.clock.ticks, _usable(match))
    way = directed(match, stints, setup.attacking, tracking=tracking)
    ground = ground_covered(way.match, way.stints) if tracking else None
    match, stints = _chosen(Judge(way.match, way.stints, tracking), setup, names)
    match = match if tracking else with_successes(match, setup)
    fixes, weights = weighted(match.fixes, setup.weight_column)
    match, maps = _maps(replace(match, fixes=fixes), stints, setup)
    grid = setup.grid(match.pitch)
    tallies = threaded(partial(_tally, match, weights, grid), maps.values(), len(fixes))
    return Reduction(
        tallies=dict(zip(maps, tallies, strict=True)),
        fixes=match.fixes,
        rows_read=len(fixes),
        moved=int(np.count_nonzero(match.fixes.excluded.codes[moved] < 0)),
        pitch=replace(match.pitch, directed=way.known),
        crs=match.crs,
        tracking=tracking,
        events="event" in match.labels,
        periods={stint.labels["period"] for stint in stints},
        offered=offered,
        ground=ground,
        appearances=appearances(way.match, match, way.stints, setup.selecting, tracking=tracking),
        types=_types(match),
    )


def _types(match: Match) -> set[str]:
    events = match.labels.get("event")
    return set() if events is None else set(map(str, events[match.fixes.usable].unique()))


def _usable(match: Match) -> Mask | None:
    """None if every row is."""
    return match.fixes.usable if len(match.fixes.excluded.categories) else None


def _chosen(judge: Judge, setup: Setup, names: Names) -> tuple[Match, list[Stint]]:
    """Apply the user's choices. Stints that they empty get no row in the summary."""
    match, stints, wanted = judge.match, judge.stints, None
    for rows, reason in selection.unwanted(judge, setup.selecting, names):
        match, wanted = match.exclude(rows, reason), ~rows if wanted is None else wanted & ~rows
    match = match.noting(*judge.notes, *([] if judge.tracking else set_piece_note(match)))
    if setup.selecting.periods:
        wanted = match.fixes.usable
    return match, [stint for stint in stints if wanted is None or wanted[stint.rows].any()]


Part = tuple[Stint, Ints]
"""A stint, and those of its rows that are in one map."""


def _maps(
    match: Match, stints: list[Stint], setup: Setup
) -> tuple[Match, dict[Labels, list[Part]]]:
    for name in setup.by:
        if name in ("team", "period", "event", "position") and name not in match.labels:
            raise InputError(
                f"`--by {name}` needs to know each row's {name}. Add a column called {name}."
            )
    keys = {
        name: match.labels[name] if name in OWN_KEYS else text_labels(match.fixes.columns[name])
        for name in setup.by
        if name not in KEYS or name == "number"
    }
    for values in [*keys.values(), *([match.labels["team"]] if "team" in setup.by else [])]:
        match = match.exclude(values.codes < 0, "no_group")
    names = list(dict.fromkeys([*setup.by, *(["team"] if "player" in setup.by else [])]))
    usable, maps = _usable(match), defaultdict(list)
    for stint in stints:
        rows = stint.among(usable)
        if len(rows) or setup.by == ("player",):
            for group in subdivided([Group("", stint.labels, rows)], keys):
                maps[tuple((name, group.labels[name]) for name in names)].append(
                    (stint, group.rows)
                )
        check_count(len(maps))
    return match, dict(maps)


def _tally(match: Match, weights: Floats | None, grid: Grid, parts: list[Part]) -> Tally:
    pitch, clock = match.pitch, match.clock
    x, y = _gathered(match.fixes.x, parts), _gathered(match.fixes.y, parts)
    spells: list[Any] = []
    start = 0
    for stint, rows in parts:
        place, start = slice(start, start + len(rows)), start + len(rows)
        if stint.turned:
            np.subtract(pitch.length, x[place], out=x[place])
            np.subtract(pitch.width, y[place], out=y[place])
        uneven = clock is not None and stint.interval > 0 and not stint.even
        spells.append(durations(stint, clock.ticks, rows) if clock and uneven else stint.interval)
    own, unit = _weights(parts, spells, None if weights is None else _gathered(weights, parts))
    times = [
        float(np.sum(s) if np.ndim(s) else s * len(p[1]))
        for s, p in zip(spells, parts, strict=True)
    ]
    return replace(
        Tally.of(Track(x, y, weights=own), grid, pitch, unit=unit),
        seconds=math.nan if clock is None or clock.frames else sum(times),
        seen=sum(times),
        metres=sum(stint.distance(rows) for stint, rows in parts),
        samples=(sampled(match, parts, Track(x, y, weights=own), unit),),
        present=sum(time / p[0].seen for time, p in zip(times, parts, strict=True) if time),
    )


def _gathered(values: Floats, parts: list[Part]) -> Floats:
    """A copy of the parts' values, end to end. Rows with no holes are a slice, which is quicker."""
    return np.concatenate(
        [
            values[rows[0] : rows[-1] + 1]
            if len(rows) and rows[-1] - rows[0] == len(rows) - 1
            else values.take(rows)
            for _, rows in parts
        ]
    )


def _weights(
    parts: list[Part], spells: list[Any], own: Floats | None
) -> tuple[Floats | None, float]:
    """Each point's weight, None if they are all alike, and a factor that they share.

    `spells` has the time that each part's points stand for: NaN for events. `own` has the
    user's weights. Those are amounts, such as metres run, which already allow for a row's time.
    """
    if own is not None:
        return own, 1.0
    if not any(np.ndim(spell) for spell in spells):
        if math.isnan(spells[0]):
            return None, 1.0
        if all(math.isclose(spell, spells[0], rel_tol=1e-6) for spell in spells):
            return None, spells[0]
    times = [np.broadcast_to(s, len(rows)) for s, (_, rows) in zip(spells, parts, strict=True)]
    return np.concatenate(times), 1.0
