"""From one file or frame of animals to fixes, with the faults that a row shows on its own."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.options.reading import Reading
from homerange.reading.assembly import Subject, assemble
from homerange.reading.columns import quality
from homerange.reading.columns.ids import NO_ID, pooled_column
from homerange.reading.columns.names import Vocabulary
from homerange.reading.columns.positions import faults, read_positions
from homerange.reading.columns.times import naming_times
from homerange.reading.columns.vocabulary import TIME_ROLES, TRACKING
from homerange.reading.combining import combine
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_tables
from homerange.reading.parse.dates import Notation
from homerange.reading.parse.labels import labels
from homerange.reading.table import Table


def read_source(source: Any, options: Reading, *, keep: Collection[str] | None = None) -> Fixes:
    """Every data row of one file or frame. The rules that look along a track are `screen`'s."""
    tables = load_tables(
        source, _vocabulary(options), keep=keep, layer=options.layer, encoding=options.encoding
    )
    parts = []
    for table in tables:
        with blamed_on(table.file):
            parts.append(_to_fixes(table, options, keep))
    return combine(parts)


def _vocabulary(options: Reading) -> Vocabulary:
    column = options.location_error if isinstance(options.location_error, str) else None
    vocabulary = TRACKING.naming(x=options.x, y=options.y, id=options.id, deviation=column)
    return naming_times(vocabulary, options.time)


def _to_fixes(table: Table, options: Reading, keep: Collection[str] | None) -> Fixes:
    in_memory = not table.stem
    screened = in_memory and "excluded" in table.header
    if in_memory:
        table = _exact_names_first(table, options)
    positions = read_positions(table, crs=options.crs, by_name=bool(options.x or options.y))
    animal = Subject(
        noun="animal",
        role="id",
        trust_ids=screened or options.id is not None,
        notation=Notation(format=options.time_format, zone=options.timezone),
    )
    found = assemble(table, positions, animal, keep)
    fixes = found.fixes
    error, error_columns = _error(table, fixes.id, options, derive=not screened)
    notes = [f"Location error: from {', '.join(error_columns)}."] if error_columns else []
    fixes = replace(fixes, error=error, notes=(*fixes.notes, *notes))
    if keep is None:
        ours = ["location_error", "excluded"] if screened else ["location_error"]
        fixes = replace(fixes, columns=fixes.columns.drop(columns=ours, errors="ignore"))
    if screened:
        fixes = replace(fixes, excluded=_earlier_reasons(table))
    if (options.id or screened) and fixes.time is not None:
        fixes = replace(fixes, pooled=pooled_column(table, found.ids, fixes.time))
    for rows, reason in _faults(fixes, table, marked=not screened):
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
        return labels(pd.Series(np.where(table.numbers("excluded") > 0, "marked_bad", "")))
    return labels(column)


def _error(
    table: Table, ids: pd.Categorical, options: Reading, *, derive: bool
) -> tuple[Floats | None, list[str]]:
    if isinstance(options.location_error, float):
        return np.full(len(table), options.location_error), []
    for name in table.candidates("deviation"):
        metres = table.numbers(name)
        if (metres >= 0).any():
            return quality.with_gaps_filled(metres, ids), [name]
        if options.location_error and len(table):
            raise InputError(
                f"Column {name!r} holds no distances in metres. Name another column with "
                "--location-error, or give one error for all fixes, as in `--location-error 15`."
            )
    return (
        quality.location_error(table, ids) if derive and not options.location_error else (None, [])
    )


def _faults(fixes: Fixes, table: Table, *, marked: bool) -> Iterator[tuple[Mask, str]]:
    yield from faults(fixes.x, fixes.y, fixes.crs)
    if marked:
        yield from quality.marks(table)
    if fixes.time is not None:
        yield np.isnat(fixes.time), "no_time"
    if len(fixes) and fixes.id.categories[0] == NO_ID:
        yield fixes.id.codes == 0, "no_id"
