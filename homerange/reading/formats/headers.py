"""Rows of text, as in a CSV file or a sheet: which is the header, and which are data."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Ints, Mask
from homerange.reading.columns.names import Vocabulary, distinct
from homerange.reading.formats.unnamed import name_columns
from homerange.reading.parse.numbers import decimal_mark
from homerange.reading.parse.text import as_cells, filled, text
from homerange.reading.table import Request, Table

HEADER_WITHIN = 200
_STARTS_AS_NUMBER = re.compile(r"\W*([NSEW] ?)?\d")
_UNIT = re.compile(r"[(\[].*[)\]]|m|(?i:(decimal )?deg.*|°.?|dd|met(re|er)s|utc|gmt|.*yy.*)")
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?|```", re.IGNORECASE)

Line = tuple[int, list[str]]
"""A row's number as the user sees it, and its cells."""


@dataclass(frozen=True)
class Layout:
    """Where a table lies among the first rows."""

    header: list[str]
    start: int
    """How many of the rows come before the data."""
    score: tuple[bool, int, int]
    """Whether the header has what is needed; its roles; its names."""
    notes: tuple[str, ...] = ()


def find_layout(head: Sequence[Line], vocabulary: Vocabulary) -> Layout:
    """Take as the header the first row that fills the most roles."""

    def score(row: list[str]) -> tuple[bool, int, int]:
        names = [cell for cell in row if cell.strip() and not _STARTS_AS_NUMBER.match(cell)]
        roles = vocabulary.match(names)
        met = vocabulary.is_met_by(roles) and (bool(roles) or len(names) > 1)
        return met, len(roles), len(names)

    rows = [row for _, row in head] or [[]]
    scores = [score(row) for row in rows]
    position = scores.index(max(scores))
    header, start = rows[position], position + 1
    if start < len(rows) and _holds_units(rows[start]):
        start += 1
    if _has_row_names(header, rows[start:-1]):
        header = ["", *header]
    return Layout(distinct(header), start, scores[position])


def layout_by_values(head: Sequence[Line], vocabulary: Vocabulary) -> Layout | None:
    """The layout of a table that has no header, if this is one."""
    found = name_columns([row for _, row in head], vocabulary)
    if found is None:
        return None
    roles = vocabulary.match(found.header)
    score = (vocabulary.is_met_by(roles), len(roles), len(found.header))
    return Layout(found.header, found.start, score, (found.note,))


def _holds_units(row: list[str]) -> bool:
    return any(_UNIT.fullmatch(cell.strip()) for cell in row) and not any(
        _STARTS_AS_NUMBER.match(cell) for cell in row
    )


def _has_row_names(header: list[str], body: list[list[str]]) -> bool:
    """Whether R wrote the table, with a first column of row numbers that has no name."""
    numbered = {row[0] for row in body if len(row) == len(header) + 1 and row[0].isdigit()}
    return len(numbered) == len(body) > 1 and all(row[-1].strip() for row in body)


def table_mark(head: Sequence[Line]) -> str | None:
    """The decimal mark that the first rows show."""
    written = [cell.strip() for cell in chain.from_iterable(row for _, row in head)]
    return decimal_mark(pa.array(written, pa.string()))


def gather(body: Iterable[Line], header: list[str], request: Request) -> Table:
    """Collect the wanted columns from rows of any length."""
    width = len(header)
    columns: dict[int, list[str]] = {header.index(name): [] for name in request.columns(header)}
    rows, overflow = [], []
    for number, row in body:
        rows.append(number)
        overflow.append(len(row) > width and any(cell.strip() for cell in row[width:]))
        for position, column in columns.items():
            column.append(row[position] if position < len(row) else "")
    return Table(
        header=header,
        cells={header[at]: as_cells(column) for at, column in columns.items()},
        rows=np.array(rows, dtype=np.int32),
        overflow=np.array(overflow) if any(overflow) else None,
        typed=False,
    )


def data_rows(
    table: Table, vocabulary: Vocabulary, whole: Callable[[set[int]], Iterable[Line]]
) -> Table:
    """Drop empty rows, repeats of the header, and a closing row of totals.

    `whole` gives all the cells of some rows, to see whether those that seem empty are.
    """
    roles = vocabulary.match(table.header)
    # Numbers go first: one full column of them settles the matter without touching any text.
    known = sorted(set().union(*roles.values()), key=lambda n: table.cells[n].dtype.kind != "f")
    rows = np.arange(len(table), dtype=np.int32)
    empty = rows
    for name in known:
        column = table.cells[name]
        column = column if len(empty) == len(table) else column.iloc[empty]
        empty = empty[~_is_written(column, name)]
    if len(empty):
        doubted = whole(set(table.rows[empty].tolist()))
        written = [number for number, row in doubted if _has_values(row, table.header)]
        rows = np.delete(rows, empty[~np.isin(table.rows[empty], written)])
    while len(rows) and _is_summary(table, known, rows):
        rows = rows[:-1]
    if len(rows) == len(table):
        return table
    return replace(
        table,
        cells={name: column.iloc[rows] for name, column in table.cells.items()},
        rows=table.rows[rows],
        overflow=None if table.overflow is None else table.overflow[rows],
    )


def _has_values(row: list[str], header: Sequence[str]) -> bool:
    """A note stands in the first column alone."""
    pairs = zip(row[1:], header[1:], strict=False)
    return any(cell.strip() not in ("", "-", name) for cell, name in pairs)


def _is_written(column: pd.Series, name: str) -> Mask:
    if column.dtype.kind in "fM":
        return filled(column)
    return ~np.asarray(pc.is_in(text(column), pa.array(["", "-", name])))


def _is_summary(table: Table, names: list[str], rows: Ints) -> bool:
    """Whether the last row has a label such as Total, which the row above it lacks."""
    for name in names:
        *above, last = (str(cell).strip() for cell in table.cells[name].iloc[rows[-2:]])
        if _SUMMARY.fullmatch(last) and last not in above:
            return True
    return False
