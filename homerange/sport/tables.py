"""Plain tables of positions: a row for each point, or a pair of columns for each player."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError, MissingColumn
from homerange.core.fixes import Fixes
from homerange.geometry.projection import on_map, transform
from homerange.options.sport import Playing
from homerange.reading.columns.names import spellings
from homerange.reading.columns.positions import read_positions
from homerange.reading.columns.vocabulary import LONGITUDES
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_tables
from homerange.reading.parse import cells
from homerange.reading.parse.cells import uniform
from homerange.reading.relocations import NO_ID
from homerange.reading.table import Table
from homerange.sport import vocabulary
from homerange.sport.clock import read_clock
from homerange.sport.coordinates import SYSTEMS, checked_system, to_metres
from homerange.sport.match import Match, key, screened
from homerange.sport.pitch import Pitch
from homerange.sport.wide import load_wide

_PAIR = r"(?P<x>-?[\d.]+(?:e[+-]?\d+)?)[ ,]+(?P<y>-?[\d.]+(?:e[+-]?\d+)?)"
_DEGREE_NAMES = {spellings(name)[0] for name in LONGITUDES}


def read_tables(source: Any, options: Playing, pitch: Pitch, keep: Collection[str]) -> list[Match]:
    """Each table in a file or a frame. `keep` names other columns to carry along."""
    words = vocabulary.ON_MAP if on_map(pitch.crs) else vocabulary.ON_PITCH
    words = words.naming(x=options.x, y=options.y, player=options.id, time=options.time)
    if options.time is not None:
        words = words.naming(minute=(), second=(), frame=())
    if options.id is not None:
        words = words.naming(number=())
    try:
        tables = load_tables(source, words, keep=keep, layer=options.layer)
    except MissingColumn:
        if not (tables := load_wide(source, words, options)):
            raise
    except InputError as error:
        if isinstance(source, Path) and source.suffix.lower() in (".json", ".jsonl", ".xml"):
            raise InputError(
                f"{source.name} is no table. For a provider's file, give --provider."
            ) from error
        raise
    matches = []
    for table in tables:
        with blamed_on(table.file):
            matches.append(_to_match(table, options, pitch, keep))
    return matches


def _to_match(table: Table, options: Playing, pitch: Pitch, keep: Collection[str]) -> Match:
    if not len(table):
        raise InputError("It has a header and no rows. Export it again with its positions.")
    if on_map(pitch.crs):
        found = read_positions(table, crs=options.crs, by_name=bool(options.x or options.y))
        x, y, columns, crs, system = found.x, found.y, found.columns, found.crs, SYSTEMS["metres"]
        along, across = transform(x, y, crs, pitch.crs)
    else:
        x, y, columns = _positions(table, by_name=bool(options.x or options.y))
        crs, system = pitch.crs, checked_system(x, y, options.coordinates, pitch)
        along, across = to_metres(x, y, system, pitch)
    players, player_column = _players(table, trusted=options.id is not None)
    labels, clock = _labels(table, taken=player_column), read_clock(table)
    if clock is None and table.candidates("time") and options.time:
        raise InputError(f"Column {options.time!r} holds no times. Name another with --time.")
    note = (
        f"Position: {', '.join(columns) or 'geometry'} "
        f"({crs.name if on_map(crs) else options.coordinates or 'taken as metres from a corner'}). "
        f"Player: {player_column or 'no column, so one for each file'}. "
        f"Time: {clock.column if clock else 'none'}."
    )
    fixes = Fixes(
        x=along,
        y=across,
        crs=pitch.crs,
        id=players,
        time=None,
        error=None,
        excluded=uniform(len(table)),
        file=uniform(len(table), table.file),
        row=table.rows,
        columns=table.others(keep),
        notes=(note,),
    )
    if table.overflow is not None and table.header[-1] in table.cells:
        fixes = fixes.exclude(table.overflow, "extra_values")
    zeros = np.flatnonzero(x == 0)
    match = Match(
        fixes=fixes,
        pitch=pitch,
        name=table.stem or "match",
        labels=labels,
        clock=clock,
        crs=crs,
        tracking=True if on_map(crs) and clock and "event" not in labels else None,
        leftward=_leftward(table),
        acting=system.acting,
        zeros=zeros[y[zeros] == 0],
    )
    return screened(match, system)


def _positions(table: Table, *, by_name: bool) -> tuple[Floats, Floats, tuple[str, ...]]:
    """The coordinates as they are written, and their columns."""
    x, y = table.candidates("x")[:1], table.candidates("y")[:1]
    geometry = table.points is not None and not by_name
    mapped = table.crs is not None and on_map(table.crs)
    if mapped if geometry else x and _DEGREE_NAMES & set(spellings(x[0])):
        raise InputError(
            "The positions are on the map, not on a pitch. Give the pitch's four corners with "
            "--corners FILE."
        )
    if table.points is not None and geometry:
        return *table.points, ()
    if x and y:
        return table.numbers(x[0]), table.numbers(y[0]), (*x, *y)
    name = table.candidates("geometry")[0]
    parts = pc.extract_regex(cells.text(table.cells[name]), _PAIR).flatten()
    along, across = (cells.floats(part.fill_null("")) for part in parts)
    return along, across, (name,)


def _players(table: Table, *, trusted: bool) -> tuple[pd.Categorical, str | None]:
    """The first column that names players, or else the file's name."""
    for name in table.candidates("player"):
        players = _plainly_spaced(cells.labels(table.cells[name], blank=NO_ID))
        count = len(players.categories)
        numbers_rows = key(name) in vocabulary.VAGUE and count > max(4, 0.9 * len(table))
        if trusted or not (numbers_rows or list(players.categories) == [NO_ID]):
            return players, name
    # With a second category, files of one name in several folders count as one player's.
    return uniform(len(table), table.stem or "player").add_categories([NO_ID]), None


def _labels(table: Table, *, taken: str | None) -> dict[str, pd.Categorical]:
    labels = {}
    for role in vocabulary.LABELS:
        for name in table.candidates(role):
            if name != taken and len((values := table.labels(name)).categories):
                labels[role] = _in_order(values) if role == "period" else _plainly_spaced(values)
                break
    return labels


def _plainly_spaced(values: pd.Categorical) -> pd.Categorical:
    """A name pasted with a no-break space, or with two spaces, is the same name."""
    names = [" ".join(name.split()) for name in values.categories]
    if names == list(values.categories):
        return values
    return pd.Categorical([*names, None])[values.codes]


def _in_order(periods: pd.Categorical) -> pd.Categorical:
    """Periods as `1`, not `1.0`, with 10 after 9."""
    names = [name.removesuffix(".0") for name in periods.categories]
    if len(set(names)) == len(names) and names != list(periods.categories):
        periods = periods.rename_categories(names)
    order = sorted(periods.categories, key=lambda name: name.zfill(9) if name.isdigit() else name)
    return periods if order == list(periods.categories) else periods.reorder_categories(order)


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
