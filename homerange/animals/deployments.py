"""Give each fix to the animal that wore its tag, and leave out those from other times."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.reading.columns.names import listed
from homerange.reading.deployments import Deployments
from homerange.reading.parse.labels import labels

_OPEN = 1 << 62
_DAY = 86_400_000_000


def deployed(fixes: Fixes, deployments: Deployments, keep: Collection[str] | None) -> Fixes:
    """The fixes under their animals' names, with the table's columns. Ids not in it keep all."""
    table = deployments.table
    if deployments.dated_by and fixes.time is None:
        raise InputError(
            f"The dates in {table.file} need times, and no column of times was found. Name the "
            "column with --time."
        )
    keys = deployments.key(list(fixes.id.categories), fixes.id_kind)
    if not keys and not deployments.dated_by:
        raise InputError(
            f"{table.file} has no column of ids or of dates among {listed(table.header)}. Call "
            "its columns tag, animal, start and end."
        )
    line, outside = np.full(len(fixes), -1), np.zeros(len(fixes), dtype=bool)
    codes, names = fixes.id.codes.astype(np.int64), list(fixes.id.categories)
    held = {key: np.asarray(table.labels(key), dtype=object) for key in keys}
    used: dict[str, str] = {}
    unlisted = []
    for code, rows in pd.Series(codes).groupby(codes).indices.items():
        id = names[int(str(code))]
        key = next((key for key in keys if (held[key] == id).any()), None)
        if keys and key is None:
            unlisted += [id] if fixes.usable[rows].any() else []
            continue
        lines, animals = np.arange(len(table)), [id] * len(table)
        if key is not None:
            lines = np.flatnonzero(held[key] == id)
            used[key] = used.get(key) or deployments.animals(key)
            animals = [name if pd.notna(name) else id for name in table.labels(used[key])[lines]]
        ticks = np.zeros(len(rows), np.int64) if fixes.time is None else fixes.time[rows].view("i8")
        span, outside[rows] = _spans_of(ticks, deployments, lines, animals)
        line[rows], codes[rows] = lines[span], len(names) + span
        names += animals
    fixes = replace(
        fixes,
        id=labels(pd.Series(names), blank="")[codes].remove_unused_categories(),
        columns=_joined(fixes.columns, deployments.columns(keep, taken=[*used.values()]), line),
        notes=(*fixes.notes, *_notes(deployments, used, unlisted)),
    )
    return fixes.exclude(outside, "not_deployed")


def _spans_of(
    ticks: Ints, deployments: Deployments, lines: Ints, animals: list[str]
) -> tuple[Ints, Mask]:
    """Which of one id's deployments each time is in or nearest to, and whether it is in none."""
    starts, ends = deployments.starts[lines], deployments.ends[lines]
    first = np.where(np.isnat(starts), -_OPEN, starts.view(np.int64))
    last = np.where(np.isnat(ends), _OPEN, ends.view(np.int64))
    others = np.array(animals)[:, None] != np.array(animals)
    # A deployment with no end lasts until the tag goes on another animal.
    handed_on = np.where(others & (first > first[:, None]), first - 1, _OPEN).min(axis=1)
    last = np.where(np.isnat(ends), handed_on, last)
    shared = np.minimum(last, last[:, None]) > np.maximum(first, first[:, None]) + _DAY
    if (clash := np.argwhere(others & shared)).size:
        one, other = deployments.table.rows[lines[clash[0]]]
        raise InputError(
            f"In {deployments.table.file}, rows {one} and {other} put one tag on two animals at "
            "once. Give each its own dates, in columns called start and end."
        )
    when = np.maximum(ticks, 1 - _OPEN)[:, None]
    away = np.maximum(np.maximum(first - when, when - last), 0)
    span = away.argmin(axis=1)
    # On the day of a handover, dates alone don't say whose a fix is.
    return span, (away > 0).all(axis=1) | ((away == 0) & others[span]).any(axis=1)


def _joined(own: pd.DataFrame, brought: pd.DataFrame, line: Ints) -> pd.DataFrame:
    """The fixes' own values come first."""
    columns = own.reset_index(drop=True)
    for name, column in brought.items():
        values = column.reindex(line).reset_index(drop=True)
        if name in columns and columns[name].notna().any():
            values = columns[name].astype(object).fillna(values).infer_objects()
        columns = columns.assign(**{str(name): values})
    return columns


def _notes(deployments: Deployments, used: dict[str, str], unlisted: list[str]) -> list[str]:
    file = deployments.table.file
    whose = [key if key == animal else f"{animal} for each {key}" for key, animal in used.items()]
    dates = " to ".join(deployments.dated_by) or "none, so no fix is left out"
    notes = [f"Deployments in {file}. Animal: {', '.join(whose) or 'as read'}. Dates: {dates}."]
    if unlisted:
        notes += [f"These ids are not in {file}, so all their fixes are kept: {listed(unlisted)}."]
    return notes
