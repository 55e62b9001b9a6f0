"""A first look at a file: its sheets, columns and first rows, even if it can't be used as it is."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from homerange.core.errors import InputError
from homerange.reading.columns.names import Vocabulary
from homerange.reading.formats import files
from homerange.reading.loading import in_layer, tables_in
from homerange.reading.parse.text import cell_text
from homerange.reading.table import Request, Table

ROWS_READ = 2000
ANY_TABLE = Vocabulary({}, needs=())


@dataclass(frozen=True)
class Glance:
    layers: list[str]
    table: Table
    """With every column, and at least its first rows."""
    has_positions: bool

    @classmethod
    def at(
        cls, path: Path, vocabulary: Vocabulary, *, layer: str | None, encoding: str | None
    ) -> Self | None:
        """The table that a reader with this vocabulary would take. None if there is none."""
        with suppress(InputError), files.opening(path.name), files.unpacked(path) as members:
            # A text file has no rows for a vocabulary that finds no header in it.
            for words in (vocabulary, ANY_TABLE):
                request = Request(vocabulary=words, keep=None, encoding=encoding, rows=ROWS_READ)
                if tables := [table for table in tables_in(members, request) if len(table)]:
                    layers = [table.layer for table in tables]
                    tables = tables if layer is None else in_layer(tables, layers, layer)
                    best = max(tables, key=lambda table: _merit(table, vocabulary))
                    return cls(layers, best, _merit(best, vocabulary)[0])
        return None

    def rows(self, count: int) -> list[list[str]]:
        """The first rows as text, with an empty cell for a missing value."""
        heads = [self.table.cells[name].iloc[:count] for name in self.table.header]
        columns = [
            [
                "" if gap else cell_text(cell)[:80]
                for cell, gap in zip(head, head.isna(), strict=True)
            ]
            for head in heads
        ]
        return [list(row) for row in zip(*columns, strict=True)]


def _merit(table: Table, vocabulary: Vocabulary) -> tuple[bool, int]:
    roles = vocabulary.match(table.header)
    return table.points is not None or vocabulary.is_met_by(roles), len(roles)
