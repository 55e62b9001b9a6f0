"""From one file or frame to fixes, with the faults that a row shows on its own."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.options.reading import Reading
from homerange.reading.columns import quality
from homerange.reading.columns.names import Vocabulary, spellings
from homerange.reading.columns.positions import Positions, faults, read_positions
from homerange.reading.columns.times import FoundTimes, read_times
from homerange.reading.columns.vocabulary import TIME_ROLES, TRACKING, VAGUE_IDS
from homerange.reading.combining import combine
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_tables
from homerange.reading.parse import cells
from homerange.reading.table import Table

NO_ID = ""


def read_source(source: Any, options: Reading, *, keep: Collection[str] | None = None) -> Fixes:
    """Every data row of one file or frame. The rules that look along a track are `screen`'s."""
    tables = load_tables(source, _vocabulary(options), keep=keep, layer=options.layer)
    parts = []
    for table in tables:
        with blamed_on(table.file):
            parts.append(_to_fixes(table, options, keep))
    return combine(parts)


def _vocabulary(options: Reading) -> Vocabulary:
    column = options.location_error if isinstance(options.location_error, str) else None
    vocabulary = TRACKING.naming(x=options.x, y=options.y, id=options.id, deviation=column)
    if options.time is None:
        return vocabulary
    date, _, clock = (name.strip() for name in options.time.partition(","))
    if date.lower() == "none":
        return vocabulary.naming(**dict.fromkeys(TIME_ROLES, ()))
    return vocabulary.naming(time=date, clock=clock or None, year=())


def _to_fixes(table: Table, options: Reading, keep: Collection[str] | None) -> Fixes:
    in_memory = not table.stem
    screened = in_memory and "excluded" in table.header
    if in_memory:
        table = _exact_names_first(table, options)
    positions = read_positions(table, crs=options.crs, by_name=bool(options.x or options.y))
    times = read_times(table, time_format=options.time_format, timezone=options.timezone)
    ids, id_column = _ids(table, trusted=screened or options.id is not None)
    error, error_columns = _error(table, options, derive=not screened)
    taken = [*positions.columns, *(times.columns if times else ()), *id_column]
    ours = ["location_error", "excluded"] if screened else ["location_error"]
    fixes = Fixes(
        x=positions.x,
        y=positions.y,
        crs=positions.crs,
        id=ids,
        time=times.values if times else None,
        error=error,
        excluded=_earlier_reasons(table) if screened else cells.uniform(len(table)),
        file=cells.uniform(len(table), table.file),
        row=table.rows,
        columns=table.others(keep, taken=taken + ours),
        pooled=_pooled(table, ids, id_column, times) if options.id or screened else None,
        notes=_notes(positions, times, id_column, error_columns),
    )
    for rows, reason in _faults(fixes, table, taken, marked=not screened):
        fixes = fixes.exclude(rows, reason)
    if options.max_dop is not None:
        fixes = fixes.exclude(quality.above_dop(table, options.max_dop), "max_dop")
    return fixes


def _exact_names_first(table: Table, options: Reading) -> Table:
    """In a frame, `id` and `time` are what they say, as they are in those that we make."""
    roles = dict(table.roles)
    if options.id is None and "id" in table.header:
        roles["id"] = ["id", *(name for name in roles["id"] if name != "id")]
    if options.time is None and "time" in table.header and table.cells["time"].dtype.kind == "M":
        roles = {role: names for role, names in roles.items() if role not in TIME_ROLES}
        roles["time"] = ["time"]
    return replace(table, roles=roles)


def _earlier_reasons(table: Table) -> pd.Categorical:
    column = table.cells["excluded"]
    if column.dtype.kind in "biu":
        return cells.labels(pd.Series(np.where(table.numbers("excluded") > 0, "marked_bad", "")))
    return cells.labels(column)


def _ids(table: Table, *, trusted: bool) -> tuple[pd.Categorical, list[str]]:
    """The first column that names animals, or else the file's name."""
    names = table.candidates("id")
    for name in names:
        ids = cells.labels(table.cells[name], blank=NO_ID)
        if trusted or _names_animals(ids, name, table):
            return ids, [name]
    return cells.uniform(len(table), table.stem or "animal"), []


def _names_animals(ids: pd.Categorical, name: str, table: Table) -> bool:
    """Whether a column does so, or is a placeholder, or labels single rows."""
    vague = spellings(name)[0] in VAGUE_IDS
    # R writes NA for nothing, and ArcGIS gives a new shapefile a column Id of zeros.
    placeholders = {NO_ID} if name == table.candidates("id")[-1] else {NO_ID, "NA"}
    placeholders |= {"0"} if vague and table.stem and table.points is not None else set()
    if len(ids.categories) <= 3 and set(ids.categories) <= placeholders:
        return False
    blanks = np.count_nonzero(ids.codes == 0) if ids.categories[0] == NO_ID else 0
    once_each = len(ids.categories) - bool(blanks) > 0.9 * (len(ids) - blanks)
    if once_each and 2 * blanks > len(ids) and ids.codes[0] and table.points is None:
        raise InputError(
            f"Column {name!r} gives each id once and is empty below it. Fill it down, "
            "or name another column with --id."
        )
    return not (vague and once_each and len(ids) > 4)


def _pooled(
    table: Table, ids: pd.Categorical, taken: list[str], times: FoundTimes | None
) -> str | None:
    """A column of animals whose fixes take turns within one id, as they do under a herd's name."""
    for name in table.candidates("animal") if times else ():
        first = table.cells[name].iloc[:200]
        if times is None or name in taken or first.nunique() > 0.9 * len(first):
            continue
        animals = table.labels(name)
        if len(animals.categories) > len(ids.categories):
            turns = np.count_nonzero(np.diff(animals.codes[np.lexsort((times.values, ids.codes))]))
            if turns > 4 * len(animals.categories):
                return name
    return None


def _error(table: Table, options: Reading, *, derive: bool) -> tuple[Floats | None, list[str]]:
    if isinstance(options.location_error, float):
        return np.full(len(table), options.location_error), []
    for name in table.candidates("deviation"):
        metres = table.numbers(name)
        if (metres >= 0).any():
            return quality.with_gaps_filled(metres), [name]
        if options.location_error and len(table):
            raise InputError(f"--location-error needs metres, and column {name!r} holds none.")
    return quality.location_error(table) if derive and not options.location_error else (None, [])


def _faults(
    fixes: Fixes, table: Table, taken: list[str], *, marked: bool
) -> Iterator[tuple[Mask, str]]:
    # Where a column that we don't use comes last, a separator in its text does no harm.
    if table.overflow is not None and table.header[-1] in taken:
        if table.overflow.mean() > 0.5:
            raise InputError(
                f"Line {table.rows[table.overflow][0]} and most others have more values than the "
                "header has names. Name every column, and quote values that hold the separator."
            )
        yield table.overflow, "extra_values"
    yield from faults(fixes.x, fixes.y, fixes.crs)
    if marked:
        yield from quality.marks(table)
    if fixes.time is not None:
        yield np.isnat(fixes.time), "no_time"
    if len(fixes) and fixes.id.categories[0] == NO_ID:
        yield fixes.id.codes == 0, "no_id"


def _notes(
    positions: Positions, times: FoundTimes | None, id_column: list[str], error_columns: list[str]
) -> tuple[str, ...]:
    when = " + ".join(times.columns) if times else "none"
    if times and times.assumed:
        when += f" (taken as {times.assumed})"
    taken = (
        f"Position: {', '.join(positions.columns) or 'geometry'} ({positions.crs.name}). "
        f"Time: {when}. Id: {id_column[0] if id_column else 'no column, so one for each file'}."
    )
    error = [f"Location error: from {', '.join(error_columns)}."] if error_columns else []
    return (taken, *positions.notes, *error)
