"""From a table and its positions to fixes: the step that animals and players share."""

from collections.abc import Collection
from dataclasses import dataclass

from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.reading.columns.ids import FoundIds, read_ids
from homerange.reading.columns.positions import Positions
from homerange.reading.columns.times import FoundTimes, read_times
from homerange.reading.parse.dates import Notation
from homerange.reading.parse.labels import uniform
from homerange.reading.table import Table

NO_ROWS = "It has column names but no rows. Export it again with its data."


@dataclass(frozen=True, kw_only=True)
class Subject:
    """Who is tracked, and what follows from that for their ids and times."""

    noun: str
    role: str
    """The vocabulary's role for the columns that name them."""
    trust_ids: bool
    notation: Notation
    needs_times: bool = True
    """Whether times that can't be read stop the run. Otherwise the table is taken to have none."""


@dataclass(frozen=True)
class Assembled:
    """The fixes, and the columns that they were made from."""

    fixes: Fixes
    ids: FoundIds
    times: FoundTimes | None


def assemble(
    table: Table, positions: Positions, subject: Subject, keep: Collection[str] | None
) -> Assembled:
    """Choose the ids and the times, and make a fix of each row.

    `keep` names the other columns to carry along; None carries them all.
    """
    times = _times(table, subject)
    ids = read_ids(table, subject.role, trusted=subject.trust_ids, unnamed=subject.noun)
    return Assembled(to_fixes(table, positions, subject, keep, ids=ids, times=times), ids, times)


def to_fixes(
    table: Table,
    positions: Positions,
    subject: Subject,
    keep: Collection[str] | None,
    *,
    ids: FoundIds,
    times: FoundTimes | None,
) -> Fixes:
    """As `assemble`, with ids and times that are already chosen."""
    taken = [*positions.columns, *(times.columns if times else ()), *filter(None, [ids.column])]
    fixes = Fixes(
        x=positions.x,
        y=positions.y,
        crs=positions.crs,
        id=ids.values,
        time=times.utc if times and not subject.notation.one_session else None,
        error=None,
        excluded=uniform(len(table)),
        file=uniform(len(table), table.file),
        row=table.rows,
        columns=table.others(keep, taken=taken),
        taken={
            **dict(zip("xy", (positions.columns or ("geometry",)) * 2, strict=False)),
            "time": ",".join(times.columns) if times else "none",
            "id": ids.column or "none",
        },
        notes=(_summary(positions, ids, times, subject), *positions.notes, *table.notes),
    )
    # Where a column that we don't use comes last, a separator in its text does no harm.
    used = table.cells if subject.notation.one_session else taken
    if table.overflow is not None and table.header[-1] in used:
        if table.overflow.mean() > 0.5:
            raise InputError(
                f"Line {table.rows[table.overflow][0]} and most others have more values than the "
                "header has names. Name every column, and quote values that hold the separator."
            )
        fixes = fixes.exclude(table.overflow, "extra_values")
    return fixes


def _times(table: Table, subject: Subject) -> FoundTimes | None:
    try:
        return read_times(table, subject.notation)
    except InputError:
        if subject.needs_times:
            raise
        return None


def _summary(
    positions: Positions, ids: FoundIds, times: FoundTimes | None, subject: Subject
) -> str:
    where = ", ".join(positions.columns) or "geometry"
    when = " + ".join(times.columns) if times else "none"
    if times and times.remark:
        when += f" ({times.remark})"
    who = ids.column or f"no column, so each file is one {subject.noun}"
    if ids.remark:
        who += f" ({ids.remark})"
    return (
        f"Position: {where} ({positions.system or positions.crs.name}). Time: {when}. "
        f"{subject.role.capitalize()}: {who}."
    )
