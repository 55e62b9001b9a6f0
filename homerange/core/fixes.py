"""The table of fixes: plain columns that run from the readers to the estimators."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from pyproj import CRS

from homerange.core.arrays import Floats, Ints, Mask, Times
from homerange.core.errors import InputError

LEFT_OUT = "animal_left_out"
"""The reason of every row of an animal that the user doesn't want. It gets no result."""


@dataclass(frozen=True, kw_only=True)
class Fixes:
    """Every data row of the input, in the input's order. The arrays are never written to."""

    x: Floats
    y: Floats
    crs: CRS
    id: pd.Categorical
    """Text, never null."""
    time: Times | None
    """UTC, in microseconds. None when the input has no times."""
    error: Floats | None
    """Location error in metres: one standard deviation per axis. Zero where it is unknown."""
    excluded: pd.Categorical
    """Why the row can't be used, or null."""
    file: pd.Categorical
    row: Ints
    """Where the user finds the row in its file."""
    columns: pd.DataFrame
    """The input's other columns, by position."""
    id_kind: str = ""
    """Whether the ids are known to be those of an `animal` or of a `tag`."""
    study: pd.Categorical | None = None
    """The study within which each id is unique, or an empty text. None if no file names one."""
    pooled: str | None = None
    """A column of animals that were tracked at the same time and share an id, if there is one."""
    taken: Mapping[str, str] = field(default_factory=dict)
    """The columns that became `x`, `y`, `time` and `id`, as their options would name them."""
    notes: tuple[str, ...] = field(default=())
    """What the reader took and assumed, in words for the user."""

    def __len__(self) -> int:
        return len(self.x)

    @property
    def usable(self) -> Mask:
        return np.asarray(self.excluded.codes < 0)

    def require_tracks(self, purpose: str) -> None:
        """Refuse what needs each id's fixes to be one animal's path, if they are not."""
        if self.pooled:
            raise InputError(
                f"{purpose} needs each id to be one animal, but these ids each hold several of "
                f"the animals in column {self.pooled!r}. Estimate a range for each animal and "
                "combine them with `population`, or use a method that ignores time, such as "
                "`--bandwidth href` or `--method mcp`."
            )

    def exclude(self, rows: Mask | Ints, reason: str) -> Self:
        """Give `reason` to those of the rows that are still usable."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        rows = rows[self.excluded.codes[rows] < 0]
        if not len(rows):
            return self
        known = reason in self.excluded.categories
        excluded = self.excluded.copy() if known else self.excluded.add_categories([reason])
        excluded[rows] = reason
        return replace(self, excluded=excluded)

    def restore(self, rows: Ints) -> Self:
        """Make the rows usable again."""
        excluded = self.excluded.copy()
        excluded[rows] = None
        return replace(self, excluded=excluded)

    def take(self, rows: Ints) -> Self:
        """The table of these rows alone."""
        return replace(
            self,
            x=self.x[rows],
            y=self.y[rows],
            id=self.id[rows],
            time=None if self.time is None else self.time[rows],
            error=None if self.error is None else self.error[rows],
            excluded=self.excluded[rows],
            file=self.file[rows],
            row=self.row[rows],
            columns=self.columns.iloc[rows],
            study=None if self.study is None else self.study[rows],
        )

    def tracks(self) -> dict[str, Ints]:
        """Each id's usable rows in time order. A wanted id with none has an empty array."""
        codes = self.id.codes
        rows = np.flatnonzero(self.usable)
        used = codes if len(rows) == len(codes) else codes[rows]
        if (used[1:] < used[:-1]).any():
            order = np.argsort(used, kind="stable")
            rows, used = rows[order], used[order]
        edges = np.searchsorted(used, np.arange(len(self.id.categories), dtype=used.dtype))
        present = set(codes[(self.excluded.codes >= 0) & (self.excluded != LEFT_OUT)].tolist())
        return {
            name: self._in_time_order(part)
            for code, (name, part) in enumerate(
                zip(self.id.categories, np.split(rows, edges[1:]), strict=False)
            )
            if len(part) or code in present
        }

    def _in_time_order(self, rows: Ints) -> Ints:
        if self.time is None:
            return rows
        time = self.time[rows].view(np.int64)
        return rows[np.argsort(time, kind="stable")] if (time[1:] < time[:-1]).any() else rows
