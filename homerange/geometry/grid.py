"""A north-up lattice of cells."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from affine import Affine

from homerange.core.arrays import Floats
from homerange.core.errors import LimitError
from homerange.core.threads import threaded

Bounds = tuple[float, float, float, float]
"""(minx, miny, maxx, maxy)"""

MAX_CELLS = 50_000_000


def extent(x: Floats, y: Floats) -> Bounds:
    across, up = threaded(lambda axis: (float(axis.min()), float(axis.max())), (x, y), x.size)
    return across[0], up[0], across[1], up[1]


def grown(bounds: Bounds, across: float, up: float) -> Bounds:
    return bounds[0] - across, bounds[1] - up, bounds[2] + across, bounds[3] + up


def common(a: Bounds, b: Bounds) -> Bounds | None:
    """The part that two boxes share."""
    box = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    return box if box[0] <= box[2] and box[1] <= box[3] else None


def enclosing(*boxes: Bounds) -> Bounds:
    west, south, east, north = zip(*boxes, strict=True)
    return min(west), min(south), max(east), max(north)


@dataclass(frozen=True)
class Grid:
    """`west` and `north` are outer edges, and row 0 is north. Making one allocates nothing.

    >>> grid = Grid.aligned((1, 1, 11, 7), 4)
    >>> grid.x.tolist(), grid.y.tolist()
    ([2.0, 6.0, 10.0], [6.0, 2.0])
    """

    west: float
    north: float
    dx: float
    dy: float
    rows: int
    columns: int

    @classmethod
    def aligned(cls, bounds: Bounds, cell: float) -> Self:
        """Cover `bounds` with cells whose edges are multiples of `cell`."""
        return cls(0.0, 0.0, cell, cell, 0, 0).window(bounds)

    @classmethod
    def filling(cls, bounds: Bounds, cell: float) -> Self:
        """Fill `bounds` exactly, with cells as near to `cell` as that allows."""
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        rows, columns = max(1, round(height / cell)), max(1, round(width / cell))
        return cls(bounds[0], bounds[3], width / columns, height / rows, rows, columns)

    def window(self, bounds: Bounds) -> Self:
        """The cells of this lattice, continued without end, that cover `bounds`."""
        slack = 1e-9  # an edge that is on the lattice but for rounding adds no cell
        left = math.floor((bounds[0] - self.west) / self.dx + slack)
        right = math.ceil((bounds[2] - self.west) / self.dx - slack)
        top = math.floor((self.north - bounds[3]) / self.dy + slack)
        bottom = math.ceil((self.north - bounds[1]) / self.dy - slack)
        return replace(
            self,
            west=self.west + left * self.dx,
            north=self.north - top * self.dy,
            rows=max(1, bottom - top),
            columns=max(1, right - left),
        )

    def checked(self) -> Self:
        """Refuse a grid that is past the limit."""
        if self.size > MAX_CELLS:
            width, height = self.columns * self.dx, self.rows * self.dy
            fits = max(math.sqrt(width * height), (width + height) / 1000) / math.sqrt(MAX_CELLS)
            raise LimitError(
                f"Cells of {self.dx:.3g} m would need a grid of {self.columns:,} × {self.rows:,} "
                f"cells, and the limit is {MAX_CELLS:,} in all. Use a wider bandwidth, or larger "
                f"cells with `--cell-size {float(f'{fits * 2:.2g}'):g}` or more."
            )
        return self

    def within(self, bounds: Bounds, most: int) -> Self:
        """As `window`, with the cells doubled until there are at most that many."""
        grid = self.window(bounds)
        while grid.size > most:
            # From the origin, so that cells that were powers of two still nest in each other.
            grid = replace(self, west=0, north=0, dx=2 * grid.dx, dy=2 * grid.dy).window(bounds)
        return grid

    def shared(self, other: "Grid") -> tuple[slice, slice]:
        """Where the cells of `other`, on the same lattice, are in this grid."""
        top, left = self.offset(other)
        return (
            slice(max(top, 0), max(min(top + other.rows, self.rows), 0)),
            slice(max(left, 0), max(min(left + other.columns, self.columns), 0)),
        )

    def offset(self, other: "Grid") -> tuple[int, int]:
        """The row and column in this grid of the first cell of `other`."""
        return (
            round((self.north - other.north) / self.dy),
            round((other.west - self.west) / self.dx),
        )

    def index(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Fractional rows and columns, whole at cell centres."""
        row, column = self.north - self.dy / 2 - y, x - (self.west + self.dx / 2)
        row *= 1 / self.dy
        column *= 1 / self.dx
        return row, column

    def position(self, row: Floats, column: Floats) -> tuple[Floats, Floats]:
        """The inverse of `index`."""
        return self.west + (column + 0.5) * self.dx, self.north - (row + 0.5) * self.dy

    @property
    def x(self) -> Floats:
        return self.west + (np.arange(self.columns) + 0.5) * self.dx

    @property
    def y(self) -> Floats:
        return self.north - (np.arange(self.rows) + 0.5) * self.dy

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def cell_area(self) -> float:
        return self.dx * self.dy

    @property
    def bounds(self) -> Bounds:
        south, east = self.north - self.rows * self.dy, self.west + self.columns * self.dx
        return self.west, south, east, self.north

    @property
    def transform(self) -> Affine:
        return Affine(self.dx, 0, self.west, 0, -self.dy, self.north)


def resampled(values: Floats, source: Grid, target: Grid, *, smoothly: bool = False) -> Floats:
    """Each target cell's mean of `values`: exact where one grid's cells nest in the other's.

    `smoothly` interpolates between wider source cells, whose steps would show in a contour.
    """
    top, left = (source.north - target.north) / source.dy, (target.west - source.west) / source.dx
    rows, down = _shares(top, target.dy / source.dy, target.rows, source.rows, smoothly)
    columns, across = _shares(left, target.dx / source.dx, target.columns, source.columns, smoothly)
    return down @ values[rows, columns] @ across.T


def _shares(
    start: float, step: float, count: int, size: int, smoothly: bool
) -> tuple[slice, Floats]:
    """The source cells that `count` cells of this width lie on, and how much of each on each."""
    width = max(step, 1) if smoothly else step
    edges = start + step * np.arange(float(count))[:, None] - (width - step) / 2
    first, last = max(math.floor(edges[0, 0]), 0), min(math.ceil(edges[-1, 0] + width), size)
    last = max(first, last)
    edges = edges - np.arange(first, last)
    return slice(first, last), (np.clip(edges + width, 0, 1) - np.clip(edges, 0, 1)) / width
