"""The user's spans of time: --start, --end and --deployments."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

import numpy as np

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.options.reading import Reading
from homerange.reading.columns.names import listed
from homerange.reading.columns.vocabulary import DEPLOYMENTS
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_table
from homerange.reading.parse import dates
from homerange.reading.parse.text import as_cells, filled, matches, text
from homerange.reading.parse.zones import zone_of_columns
from homerange.reading.table import Table

_REST_OF_DAY = timedelta(days=1, microseconds=-1)


def within_windows(fixes: Fixes, times: Times, options: Reading) -> Fixes:
    """Exclude the fixes outside the user's spans. Both ends of a span are inside it."""
    zone = options.timezone or UTC
    start = options.start and _instant(options.start, zone, time.min)
    end = options.end and _instant(options.end, zone, time.max)
    if start is not None and end is not None and end < start:
        raise InputError(f"--end ({options.end}) is before --start ({options.start}). Swap them.")
    if start is not None:
        fixes = fixes.exclude(times < start, "before_start")
    if end is not None:
        fixes = fixes.exclude(times > end, "after_end")
    if options.deployments is not None:
        fixes = _deployed(fixes, times, options)
    return fixes


def _instant(moment: date, zone: tzinfo, clock: time) -> np.datetime64:
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, clock)
    offset = moment.replace(tzinfo=moment.tzinfo or zone).utcoffset() or timedelta()
    return np.datetime64(moment.replace(tzinfo=None), "us") - np.timedelta64(offset)


def _deployed(fixes: Fixes, times: Times, options: Reading) -> Fixes:
    """Exclude fixes outside all the spans of their id. An id that isn't listed keeps all."""
    table = load_table(options.deployments, DEPLOYMENTS, encoding=options.encoding)
    with blamed_on(table.file):
        starts, ends = _spans(table, options)
    ids = [np.asarray(table.labels(name), dtype=object) for name in table.candidates("id")]
    outside, unlisted = np.zeros(len(fixes), dtype=bool), []
    for name, rows in fixes.tracks().items():
        # The fixes may go by the animal or by the tag, and the table may list both.
        matches = (found for column in ids if len(found := np.flatnonzero(column == name)))
        spans = next(matches, np.arange(0)) if ids else np.arange(len(table))
        if len(spans):
            when = times[rows, None]
            outside[rows] = ((when < starts[spans]) | (when > ends[spans])).all(axis=1)
        elif len(rows):
            unlisted.append(name)
    if unlisted:
        note = (
            f"These ids are not in {table.file}, so all their fixes are kept: {listed(unlisted)}."
        )
        fixes = replace(fixes, notes=(*fixes.notes, note))
    return fixes.exclude(outside, "not_deployed")


def _spans(table: Table, options: Reading) -> tuple[Times, Times]:
    """Each row's start and end in UTC, NaT where it is open."""
    names = [table.first(role) for role in ("start", "end")]
    blank = [""] * len(table)
    typed = [text(table.cells[name]).to_pylist() if name else blank for name in names]
    # Read as one column, so that either settles whether the day or the month comes first.
    column = as_cells(typed[0] + typed[1]).rename(" and ".join(filter(None, names)))
    stamps = dates.parse_dates(column, dates.Notation(zone=options.timezone))
    if (bad := np.flatnonzero(np.isnat(stamps.values) & filled(column))).size:
        raise InputError(
            f"{column[bad[0]]!r} in row {table.rows[bad[0] % len(table)]} is not a time. "
            "Write it as 2024-01-31 16:25."
        )
    is_end = np.arange(len(column)) >= len(table)
    whole_day = is_end & ~matches(text(column), r":|^\d+\.\d+$")
    values = np.where(whole_day, stamps.values + np.timedelta64(_REST_OF_DAY), stamps.values)
    zoned = np.broadcast_to(stamps.zoned, len(column))
    # A zone in one column's name holds for the other too, unless that has its own.
    starts, ends = (
        dates.to_utc(
            dates.Stamps(values[rows], zoned[rows]),
            zone_of_columns([name for name in order if name], options.timezone),
        )
        for rows, order in ((~is_end, names), (is_end, names[::-1]))
    )
    if (backwards := ends < starts).any():
        raise InputError(
            f"The deployment in row {table.rows[backwards][0]} ends before it starts. Correct its "
            "dates."
        )
    return starts, ends
