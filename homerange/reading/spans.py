"""Starts and ends that users have typed in a table."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC

import numpy as np
import pandas as pd

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.columns.vocabulary import MOVEBANK
from homerange.reading.parse import dates
from homerange.reading.parse.days import TwoOrders
from homerange.reading.parse.text import as_cells, filled, matches, text
from homerange.reading.parse.zones import zone_of_columns
from homerange.reading.table import Table

_REST_OF_DAY = np.timedelta64(86_400_000_000 - 1, "us")
_CLOCK = r":|^\d+\.\d+$|\d{9}|\dT\d| 0?0[.h]?00$"
"""What shows a time of day in a cell, even at midnight or in another zone."""


def read_spans(table: Table, names: list[str | None], options: Reading) -> tuple[Times, Times]:
    """The times in the two columns, in UTC. An empty cell is NaT, and a last day is whole."""
    blank = [""] * len(table)
    typed = [text(table.cells[name]).to_pylist() if name else blank for name in names]
    # Read as one column, so that either settles whether the day or the month comes first.
    column = as_cells(typed[0] + typed[1]).rename(" and ".join(filter(None, names)))
    stamps = _stamps(column, options)
    if (bad := np.flatnonzero(np.isnat(stamps.values) & filled(column))).size:
        raise InputError(
            f"{column[bad[0]]!r} in row {table.rows[bad[0] % len(table)]} is not a time. "
            "Write it as 2024-01-31 16:25."
        )
    is_end = np.arange(len(column)) >= len(table)
    zoned = np.broadcast_to(stamps.zoned, len(column))
    has_clock = matches(text(column), _CLOCK)
    has_clock = has_clock | (~zoned & (stamps.values != stamps.values.astype("M8[D]")))
    values = np.where(is_end & ~has_clock, stamps.values + _REST_OF_DAY, stamps.values)
    zone = UTC if table.has_any(MOVEBANK) else options.timezone
    # A zone in one column's name holds for the other too, unless that has its own.
    starts, ends = (
        dates.to_utc(
            dates.Stamps(values[rows], zoned[rows]),
            zone_of_columns([name for name in order if name], zone),
        )
        for rows, order in ((~is_end, names), (is_end, names[::-1]))
    )
    if (backwards := ends < starts).any():
        raise InputError(
            f"Row {table.rows[backwards][0]} ends before it starts. Correct its dates."
        )
    return starts, ends


def _stamps(column: pd.Series, options: Reading) -> dates.Stamps:
    notation = dates.Notation(zone=options.timezone, order=options.date_order)
    try:
        return dates.parse_dates(column, notation)
    except TwoOrders as doubt:
        with suppress(ValueError):
            stated = options.time_format or ""
            order = "dmy" if stated.index("%d") < stated.index("%m") else "mdy"
            return dates.parse_dates(column, replace(notation, order=order))
        if not doubt.customary:
            raise
        return dates.parse_dates(column, replace(notation, order=doubt.customary))
