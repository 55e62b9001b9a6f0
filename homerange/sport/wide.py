"""Tracking with a row for each frame and a pair of columns for each player."""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from homerange.options.sport import Playing
from homerange.reading.columns.names import Vocabulary, find_column
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_tables
from homerange.reading.parse.labels import from_codes
from homerange.reading.parse.text import filled
from homerange.reading.table import Table

_X_COLUMN = re.compile(r"(?i)(?P<before>.+)[ _.-]x|x[ _.-](?P<after>.+)")
_REPEAT = re.compile(r" \(\d+\)$")
_SIDE = re.compile(r"(?i)home|away")
_PER_PLAYER = ("player", "number", "team", "role", "position", "geometry")


def load_wide(source: Any, vocabulary: Vocabulary, options: Playing) -> list[Table]:
    """The file's wide tables, each with a row for each point. Empty if it has none."""
    relaxed = copy.copy(vocabulary)
    relaxed.needs = ()
    found = []
    for table in load_tables(
        source, relaxed, keep=None, layer=options.layer, encoding=options.encoding
    ):
        timed = {"time", "frame"} & set(table.roles)
        if timed and "player" not in table.roles and (pairs := _pairs(table.header)):
            with blamed_on(table.file):
                found.append(_lengthened(table, pairs))
    return found


def stacked(table: Table) -> Table:
    """A table that repeats a block of columns for each player, as Kinexon's, made long."""
    copies: dict[str, list[str]] = {}
    for name in table.cells:
        copies.setdefault(_REPEAT.sub("", name), []).append(name)
    x, y = (table.candidates(role)[:1] for role in ("x", "y"))
    count = len(copies.get(x[0], ())) if x and y else 0
    # A column that only some blocks have can't be given to the right player.
    whole = {name for name, names in copies.items() if len(names) == count}
    if count < 2 or y[0] not in whole or not whole & set(table.candidates("player")):
        return table
    placed = np.concatenate([filled(table.cells[name]) for name in copies[x[0]]])
    cells = {
        name: pd.concat(
            [table.cells[n] for n in (names if len(names) == count else names[:1] * count)],
            ignore_index=True,
        )[placed].rename(name)
        for name, names in copies.items()
        if len(names) in (1, count)
    }
    return replace(
        table,
        cells=cells,
        rows=np.tile(table.rows, count)[placed],
        roles={
            role: [n for n in names if n in (whole if role in ("player", "number") else cells)]
            for role, names in table.roles.items()
        },
        overflow=None,
    )


def _pairs(header: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each player's columns: `Ann_x` and `Ann_y`, or a name over the first of two."""
    pairs = {}
    for at, name in enumerate(header):
        if named := _X_COLUMN.fullmatch(name):
            player = named["before"] or named["after"]
            if partner := find_column(f"{player} y" if named["before"] else f"y {player}", header):
                pairs[player] = name, partner
        elif list(header[at + 1 : at + 2]) == [f"column_{at + 2}"] and name != f"column_{at + 1}":
            pairs[name] = name, header[at + 1]
    return pairs


def _lengthened(table: Table, pairs: dict[str, tuple[str, str]]) -> Table:
    x, y = (np.array([table.numbers(pair[axis]) for pair in pairs.values()]) for axis in (0, 1))
    # An empty pair is a player who is not on, which is no fault in the row.
    player, frame = np.nonzero(~(np.isnan(x) & np.isnan(y)))
    paired = {name for pair in pairs.values() for name in pair}
    columns = {name: cell.iloc[frame] for name, cell in table.cells.items() if name not in paired}
    added: dict[str, Any] = {"x": x[player, frame], "y": y[player, frame]}
    added["player"] = from_codes(player, list(pairs))
    sides = [side[0] if (side := _SIDE.match(name)) else "" for name in pairs]
    if any(sides):
        added["team"] = pd.Categorical(sides)[player]
    roles = {
        role: kept
        for role, names in table.roles.items()
        if role not in _PER_PLAYER and (kept := [name for name in names if name not in paired])
    }
    columns |= {name: pd.Series(values, name=name) for name, values in added.items()}
    return replace(
        table,
        header=list(columns),
        cells=columns,
        rows=table.rows[frame],
        roles=roles | {name: [name] for name in added},
        overflow=None,
    )
