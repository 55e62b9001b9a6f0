"""Plain tables of positions: a row for each point, or a pair of columns for each player."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError, MissingColumn
from homerange.geometry.projection import on_map, transform
from homerange.options.sport import Playing
from homerange.reading.assembly import NO_ROWS, Subject, assemble
from homerange.reading.columns.ids import NO_ID
from homerange.reading.columns.names import Vocabulary, find_column, spellings
from homerange.reading.columns.positions import Positions, read_positions
from homerange.reading.columns.times import naming_times
from homerange.reading.columns.vocabulary import LONGITUDES
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_tables
from homerange.reading.parse.dates import Notation
from homerange.reading.parse.labels import from_codes, plainly_spaced
from homerange.reading.parse.numbers import number_pairs
from homerange.reading.table import Table
from homerange.sport import vocabulary
from homerange.sport.clock import match_clock
from homerange.sport.coordinates import system_of, to_metres
from homerange.sport.match import Match, key, screened
from homerange.sport.misfit import UNKNOWN, are_shares
from homerange.sport.pitch import Pitch
from homerange.sport.plays import with_defences_turned
from homerange.sport.possession import read_possession
from homerange.sport.sources import hints_at_percent, own_pitch, recognised
from homerange.sport.sports import SPORTS, YARD
from homerange.sport.where import OWN_NAMES
from homerange.sport.wide import load_wide, stacked

PLAYER = Subject(
    noun="player",
    role="player",
    trust_ids=True,
    notation=Notation(one_session=True),
    needs_times=False,
)
_PAIR = r"(?P<x>-?[\d.]+(?:e[+-]?\d+)?)[ ,]+(?P<y>-?[\d.]+(?:e[+-]?\d+)?)"
_FEEDS = {".json", ".jsonl", ".xml"}
_DEGREE_NAMES = {spellings(name)[0] for name in LONGITUDES}


def read_tables(source: Any, options: Playing, pitch: Pitch, keep: Collection[str]) -> list[Match]:
    """Each table in a file or a frame. `keep` names other columns to carry along."""
    words = vocabulary.ON_MAP if on_map(pitch.crs) else vocabulary.ON_PITCH
    words = naming_times(words.naming(x=options.x, y=options.y, player=options.id), options.time)
    if options.time is not None:
        words = words.naming(minute=(), second=(), frame=())
    if options.id is not None:
        words = words.naming(number=())
    try:
        tables = _long_or_wide(source, words, options, keep)
    except InputError as error:
        if is_feed(source):
            raise InputError(
                f"{source.name} can't be read as a table. If it comes from a data provider, "
                "name the provider, as in `--provider statsbomb`."
            ) from error
        raise
    matches = []
    for table in map(stacked, tables):
        with blamed_on(table.file):
            matches.append(_read_match(table, options, pitch, keep))
    return matches


def is_feed(source: Any) -> bool:
    """Whether it is a file of the kinds that providers deliver."""
    return isinstance(source, Path) and bool(_FEEDS & set(map(str.lower, source.suffixes[-2:])))


def _long_or_wide(
    source: Any, words: Vocabulary, options: Playing, keep: Collection[str]
) -> list[Table]:
    try:
        tables = load_tables(
            source, words, keep=keep, layer=options.layer, encoding=options.encoding
        )
    except MissingColumn:
        if not (tables := load_wide(source, words, options)):
            raise
    if not any(map(len, tables)):
        raise InputError(NO_ROWS).about(tables[0].file)
    return tables


def _read_match(table: Table, options: Playing, pitch: Pitch, keep: Collection[str]) -> Match:
    found, name, misfit = _located(table, options, pitch)
    system = system_of(name or "metres")
    pitch = own_pitch(pitch, system, str(name), chosen=options.pitch is not None)
    if mapped := on_map(pitch.crs):
        along, across = transform(found.x, found.y, found.crs, pitch.crs)
    else:
        along, across = to_metres(found.x, found.y, system, pitch)
    positions = replace(found, x=along, y=across, crs=pitch.crs)
    player = replace(PLAYER, trust_ids=options.id is not None, needs_times=bool(options.time))
    match = to_match(table, positions, pitch, player, keep)
    zeros = np.flatnonzero(found.x == 0)
    match = replace(
        match,
        fixes=replace(match.fixes, id=plainly_spaced(match.fixes.id)),
        labels={role: plainly_spaced(values) for role, values in match.labels.items()},
        crs=found.crs if mapped else pitch.crs,
        tracking=True if mapped and match.clock and "event" not in match.labels else None,
        leftward=_leftward(table),
        acting=system.acting,
        zeros=zeros[found.y[zeros] == 0],
        assumed_metres=name is None and not mapped,
        only_shots="event" not in match.labels and table.has_any(["xg"]),
        percent_like=name is None and hints_at_percent(table, pitch),
        misfit=misfit,
        device=_device_speeds(table),
    )
    if mapped:
        match = match.exclude(match.zeros, "zero_position")
    if pitch.sport == SPORTS["american_football"]:
        match = with_defences_turned(match, table)
    if kind := table.first("period_type"):
        match = match.exclude(np.asarray(table.labels(kind).isin(["SO", "SHOOTOUT"])), "shootout")
    return screened(match, system)


def _located(table: Table, options: Playing, pitch: Pitch) -> tuple[Positions, str | None, str]:
    """The positions as written, their system if it is known, and advice should they not fit."""
    by_name, name = bool(options.x or options.y), options.coordinates
    if on_map(pitch.crs):
        found = read_positions(table, crs=options.crs, by_name=by_name)
        advice = (
            "Check that the corners are this site's. If the recording goes on beyond the play, "
            "give its times, as in `--periods 15:00..15:47,16:02..16:50`."
        )
        return replace(found, system=found.crs.name), None, advice
    found = _positions(table, by_name=by_name)
    source = None if by_name or pitch.polygon else recognised(table, found.x, found.y)
    if name in ("opta", "wyscout", "statsbomb") and are_shares(found.x, found.y):
        raise InputError(f"x and y run from 0 to 1, so they are not {name} coordinates. {UNKNOWN}")
    described, advice = name or "taken as metres from a corner", UNKNOWN
    if source and not name:
        name, described = source, f"{source} coordinates, known by the columns"
    elif source and source != name:
        described += f", though the columns are those of {source}"
        advice = f"The columns are those of {source}: give `--coordinates {source}`."
    return (
        replace(found, system=described),
        name,
        f"They don't look like {name} coordinates. {advice}",
    )


def _device_speeds(table: Table) -> tuple[str, Floats] | None:
    if (name := table.first("nfl_speed")) and table.has_any(["nfl_id"]):
        return f"{name} in yards, converted to m/s", table.numbers(name) * YARD
    name = table.first("speed")
    # Some devices write a column of zeros for what they don't measure.
    return (name, speeds) if name and ((speeds := table.numbers(name)) > 0).any() else None


def to_match(
    table: Table, positions: Positions, pitch: Pitch, player: Subject, keep: Collection[str]
) -> Match:
    """A table's fixes with its clock, teams, periods and events. `positions` are in metres."""
    found = assemble(table, positions, player, carried(keep, table.header))
    fixes = found.fixes
    if found.ids.column is None:
        # With a second category, files of one name in several folders count as one player's.
        fixes = replace(fixes, id=fixes.id.add_categories([NO_ID]))
    labels = _labels(table, taken=found.ids.column)
    if (possession := read_possession(table)) is not None:
        labels["possession"] = possession
    kinds = [name for role in ("event", "detail", "qualifiers") for name in table.candidates(role)]
    return Match(
        fixes=fixes,
        pitch=pitch,
        name=table.stem or "match",
        labels=labels,
        kinds=tuple(kind for name in kinds if len((kind := _kind(table, name)).categories)),
        clock=match_clock(table, found.times),
        crs=pitch.crs,
    )


def carried(keep: Collection[str], header: Sequence[str]) -> list[str]:
    """Those of the columns that must be there: a role may go by another name."""
    return [name for name in keep if name.lower() not in OWN_NAMES or find_column(name, header)]


def _positions(table: Table, *, by_name: bool) -> Positions:
    """The coordinates as they are written."""
    x, y = table.candidates("x")[:1], table.candidates("y")[:1]
    geometry = table.points is not None and not by_name
    mapped = table.crs is not None and on_map(table.crs)
    if mapped if geometry else x and _DEGREE_NAMES & set(spellings(x[0])):
        raise InputError(
            "The positions are GPS or map coordinates, so the place of the pitch is needed. Give "
            "a file of its four corners, as in `--corners corners.csv`."
        )
    if table.points is not None and geometry:
        return Positions(*table.points)
    if x and y:
        return Positions(table.numbers(x[0]), table.numbers(y[0]), (*x, *y))
    name = table.candidates("geometry")[0]
    return Positions(*number_pairs(table.cells[name], _PAIR), (name,))


def _labels(table: Table, *, taken: str | None) -> dict[str, pd.Categorical]:
    found = {}
    for role in vocabulary.LABELS:
        for name in table.candidates(role):
            if name != taken and len((values := table.labels(name)).categories):
                found[role] = _in_order(values) if role == "period" else values
                break
    # Beside a full column of events, one with holes holds their subtypes.
    if kinds := [_kind(table, name) for name in table.candidates("event")]:
        fullest = max(kinds, key=lambda kind: np.count_nonzero(kind.codes >= 0))
        found |= {"event": fullest} if len(fullest.categories) else {}
    return found


def _kind(table: Table, name: str) -> pd.Categorical:
    """Frames in which nothing happens have NA or None for their event."""
    values = table.labels(name)
    return values.remove_categories([n for n in values.categories if n in ("NA", "None", "NaN")])


def _in_order(periods: pd.Categorical) -> pd.Categorical:
    """Periods as `1`, not `1.0`, with 10 after 9."""
    names = [name.removesuffix(".0") for name in periods.categories]
    if len(set(names)) == len(names) and names != list(periods.categories):
        periods = from_codes(periods.codes, names)
    order = sorted(periods.categories, key=_place_in_match)
    return periods if order == list(periods.categories) else periods.reorder_categories(order)


def _place_in_match(period: str) -> str:
    if key(period) in vocabulary.PERIODS:
        return str(vocabulary.PERIODS.index(key(period))).zfill(9)
    return period.zfill(9) if period.isdigit() else period


def _leftward(table: Table) -> Mask | None:
    for name in table.candidates("direction"):
        # Among events, a bare `direction` is more likely that of the pass.
        if key(name) == "direction" and ("event" in table.roles or _is_angle(table, name)):
            continue
        values = table.labels(name)
        ways = [vocabulary.LEFTWARD.get(key(word)) for word in values.categories]
        if ways and None not in ways:
            return np.asarray(np.array([*ways, False])[values.codes])
    return None


def _is_angle(table: Table, name: str) -> bool:
    return bool(table.cells[name].dtype.kind in "fiu")
