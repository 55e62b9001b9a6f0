"""A table as it comes from any format: the columns that were asked for, not yet interpreted."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pyproj import CRS

from homerange.core.arrays import Floats, Ints, Mask
from homerange.reading.columns.names import Vocabulary, find_column, require_column
from homerange.reading.parse.labels import labels
from homerange.reading.parse.numbers import natural, numbers
from homerange.reading.parse.text import filled


@dataclass(frozen=True, kw_only=True)
class Request:
    """What to load from a file."""

    vocabulary: Vocabulary
    keep: Collection[str] | None = ()
    """Columns to load besides those with a role. None loads all."""
    layer: str | None = None
    encoding: str | None = None
    rows: int | None = None
    """How many rows are enough. A format that must be read whole gives them all."""

    def columns(self, header: Sequence[str]) -> list[str]:
        """The columns to parse, in the file's order."""
        if self.keep is None:
            return list(header)
        wanted = {find_column(name, header) for name in self.keep}
        wanted.update(*self.vocabulary.match(header).values())
        return [name for name in header if name in wanted]


@dataclass(frozen=True, kw_only=True)
class Table:
    """One sheet, layer or file."""

    header: Sequence[str]
    """Every column's name, loaded or not."""
    cells: Mapping[str, pd.Series]
    """The loaded columns. Only their order counts, not their index."""
    rows: Ints
    """Each row's line in a text file or row in a sheet; elsewhere its place, from 1."""
    roles: Mapping[str, list[str]] = field(default_factory=dict)
    """The columns that could fill each role of the vocabulary, best first."""
    file: str = ""
    layer: str = ""
    stem: str = ""
    """A name for the rows, for want of an id: the file's, or that of one of several sheets."""
    points: tuple[Floats, Floats] | None = None
    """The x and y of point geometry."""
    crs: CRS | None = None
    typed: bool = True
    """False where every cell is text, whatever it means."""
    decimal: str | None = None
    """The decimal mark that the table as a whole shows."""
    overflow: Mask | None = None
    """Rows with more values than the header has names."""
    notes: tuple[str, ...] = ()
    """What was assumed in opening the file, in words for the user."""

    def __len__(self) -> int:
        return len(self.rows)

    def candidates(self, role: str) -> list[str]:
        return self.roles.get(role, [])

    def has_any(self, names: Collection[str]) -> bool:
        return any(find_column(name, self.header) for name in names)

    def first(self, role: str) -> str | None:
        """The best column for a role among those that hold any value."""
        names = self.candidates(role)
        return next((name for name in names if filled(self.cells[name]).any()), None)

    def numbers(self, name: str) -> Floats:
        """A column as numbers, NaN where a cell is none."""
        return numbers(self.cells[name], decimal=self.decimal)

    def labels(self, name: str) -> pd.Categorical:
        """A column as text, null where a cell is empty."""
        return labels(self.cells[name])

    def text_of(self, role: str) -> pd.Series:
        """The column that has that role, with empty text for an empty cell or for no column."""
        name = self.first(role)
        cells = [""] * len(self) if name is None else self.labels(name)
        return pd.Series(cells, dtype=object).fillna("").astype(str)

    def others(self, keep: Collection[str] | None, *, taken: Collection[str] = ()) -> pd.DataFrame:
        """The columns in `keep` under those names, or all but `taken`, with natural types."""
        if keep is None:
            names = {name: name for name in self.cells if name not in taken}
        else:
            names = {name: require_column(name, self.header) for name in keep}
        columns = {
            shown: self.cells[name].array
            if self.typed
            else natural(self.cells[name], decimal=self.decimal)
            for shown, name in names.items()
        }
        if not columns:
            return pd.DataFrame(np.empty((len(self), 0)))
        return pd.DataFrame(columns, index=pd.RangeIndex(len(self)), copy=False)
