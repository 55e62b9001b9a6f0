"""From one file or frame of animals to fixes, with the faults that a row shows on its own."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.options.reading import Reading
from homerange.reading.assembly import Subject, to_fixes
from homerange.reading.columns import quality
from homerange.reading.columns.ids import NO_ID, FoundIds, kind_of_id
from homerange.reading.columns.names import Vocabulary, find_column
from homerange.reading.columns.positions import faults, read_positions
from homerange.reading.columns.times import naming_times
from homerange.reading.columns.vocabulary import TIME_ROLES, TRACKING
from homerange.reading.combining import combine
from homerange.reading.formats.files import blamed_on
from homerange.reading.identifying import Inquiry
from homerange.reading.loading import load_tables
from homerange.reading.parse.dates import Notation
from homerange.reading.parse.labels import labels
from homerange.reading.table import Table


def read_source(
    source: Any,
    options: Reading,
    *,
    keep: Collection[str] | None = None,
    optional: Collection[str] = (),
) -> Fixes:
    """Every data row of one file or frame. The rules that look along a track are `screen`'s.

    Of the columns in `keep`, those in `optional` may be absent.
    """
    load = partial(
        load_tables, source, _vocabulary(options), layer=options.layer, encoding=options.encoding
    )
    load_all = cache(partial(load, keep=None))
    parts = []
    for at, table in enumerate(load(keep=keep)):
        absent = [name for name in optional if not find_column(name, table.header)]
        own = keep and [name for name in keep if name not in absent]
        with blamed_on(table.file):
            parts.append(_to_fixes(table, partial(lambda at: load_all()[at], at), options, own))
    return combine(parts)


def _vocabulary(options: Reading) -> Vocabulary:
    column = options.location_error if isinstance(options.location_error, str) else None
    vocabulary = TRACKING.naming(x=options.x, y=options.y, id=options.id, deviation=column)
    return naming_times(vocabulary, options.time)


def _to_fixes(
    table: Table, load_all: Callable[[], Table], options: Reading, keep: Collection[str] | None
) -> Fixes:
    in_memory = not table.stem
    screened = in_memory and "excluded" in table.header
    if in_memory:
        table = _exact_names_first(table, options)
    positions = read_positions(table, crs=options.crs, by_name=bool(options.x or options.y))
    animal = Subject(
        noun="animal",
        role="id",
        trust_ids=screened or options.id is not None,
        notation=Notation(
            format=None if options.date_order else options.time_format,
            order=options.date_order,
            zone=options.timezone,
        ),
    )
    condemned = faults(positions.x, positions.y, positions.crs)
    condemned += [] if screened else quality.marks(table)
    earlier = _earlier_reasons(table) if screened else None
    usable = np.ones(len(table), dtype=bool) if earlier is None else earlier.codes < 0
    for rows, _ in condemned:
        usable &= ~rows
    found = Inquiry(
        table=table,
        load_all=load_all,
        positions=positions,
        usable=usable,
        subject=animal,
        options=options,
        trust_times=options.time is not None or (in_memory and _has_own_times(table)),
    ).identify()
    fixes = to_fixes(table, positions, animal, keep, ids=found.ids, times=found.times)
    fixes = replace(
        fixes,
        id_kind=found.ids.kind,
        study=_study(table, found.ids),
        pooled=found.pooled,
        notes=(*fixes.notes, *found.notes),
    )
    error, error_columns = _error(table, fixes.id, options, derive=not screened)
    notes = [f"Location error: from {', '.join(error_columns)}."] if error_columns else []
    fixes = replace(fixes, error=error, notes=(*fixes.notes, *notes))
    if keep is None:
        ours = ["location_error", "excluded"] if screened else ["location_error"]
        fixes = replace(fixes, columns=fixes.columns.drop(columns=ours, errors="ignore"))
    if earlier is not None:
        fixes = replace(fixes, excluded=earlier)
    for rows, reason in (*condemned, *_gaps(fixes)):
        fixes = fixes.exclude(rows, reason)
    if options.max_dop is not None:
        fixes = fixes.exclude(quality.above_dop(table, options.max_dop), "max_dop")
    return fixes


def _exact_names_first(table: Table, options: Reading) -> Table:
    """In a frame, `id` and `time` are what they say, as they are in those that we make."""
    roles = dict(table.roles)
    if options.id is None and "id" in table.header:
        roles["id"] = ["id", *(name for name in roles["id"] if name != "id")]
    if options.time is None and _has_own_times(table):
        roles = {role: names for role, names in roles.items() if role not in TIME_ROLES}
        roles["time"] = ["time"]
    return replace(table, roles=roles)


def _has_own_times(table: Table) -> bool:
    return "time" in table.cells and table.cells["time"].dtype.kind == "M"


def _study(table: Table, ids: FoundIds) -> pd.Categorical | None:
    """Each row's study, unless the ids are groups that the user pools, such as the sexes."""
    names = table.candidates("study")
    pools = ids.kind == "vague" and "animal" in map(kind_of_id, table.candidates("animal"))
    return labels(table.cells[names[0]], blank="") if names and ids.kind and not pools else None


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


def _gaps(fixes: Fixes) -> Iterator[tuple[Mask, str]]:
    if fixes.time is not None:
        yield np.isnat(fixes.time), "no_time"
    if len(fixes) and fixes.id.categories[0] == NO_ID:
        yield fixes.id.codes == 0, "no_id"
