"""Spread Brownian bridges over grids: one for the whole path, and finer ones where it lingers."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.geometry.place import Place
from homerange.geometry.surface import Surface
from homerange.kde.gridding import COMFORTABLE_CELLS, Gridder, gridder_for
from homerange.kde.kernels import GAUSSIAN
from homerange.kde.mixture import mixture

POINTS_PER_BLOCK = 1_000_000
LAYER_CELLS = 250_000
"""For each grid of a path that is too long for one."""
BLOCKS = 8
"""Along the longer side of such a grid. Each may get a finer grid of its own."""
LINGERS = 0.01
"""The share of the whole time that a block must hold for that. It bounds the grids' number."""


@dataclass(frozen=True)
class Bridges:
    """Each field has a row for each bridge, and a pair is for its two ends."""

    ends: Floats
    """Shaped (n, 2, 2)."""
    errors: Floats
    """Variances, shaped (n, 2)."""
    spans: Floats
    motion: Floats
    """σ², in m² per second."""

    def take(self, rows: Ints | Mask) -> Self:
        return type(self)(*(getattr(self, item.name)[rows] for item in fields(self)))

    @property
    def middle(self) -> Floats:
        """The variance half way."""
        return np.asarray(self.spans * self.motion / 4 + self.errors.max(axis=1) / 2)

    @property
    def moves(self) -> Floats:
        return self.ends[:, 1] - self.ends[:, 0]


def occurrence(bridges: Bridges, place: Place, level: float, cell_size: float | None) -> Surface:
    """The bridges' mean density in time."""
    gridder = _gridder(bridges, place, level, cell_size, 2 * COMFORTABLE_CELLS)
    if not gridder.widened:
        return _spread(bridges, gridder)
    surfaces, times = zip(
        *_layers(bridges, place, level, LINGERS * bridges.spans.sum()), strict=True
    )
    return mixture(surfaces, np.array(times), place, sized=False)


def _layers(
    bridges: Bridges, place: Place, level: float, least: float
) -> Iterator[tuple[Surface, float]]:
    """Densities, each with the time that it stands for."""
    gridder = _gridder(bridges, place, level, None, LAYER_CELLS)
    if gridder.widened:
        grid = gridder.grid
        side = grid.dx * max(grid.shape) / BLOCKS
        blurred = (bridges.middle < grid.cell_area) & (np.hypot(*bridges.moves.T) < side)
        block = np.unique(bridges.ends[:, 0] // side, axis=0, return_inverse=True)[1].ravel()
        lingers = np.bincount(block, bridges.spans * blurred) >= least
        for each in np.flatnonzero(lingers):
            yield from _layers(bridges.take(blurred & (block == each)), place, level, least)
        bridges = bridges.take(~(blurred & lingers[block]))
    if len(bridges.spans):
        yield _spread(bridges, gridder), float(bridges.spans.sum())


def _gridder(
    bridges: Bridges, place: Place, level: float, cell_size: float | None, most: int
) -> Gridder:
    middle = bridges.middle
    # The grid resolves the middle of all but the narrowest bridges; their ends hold little.
    narrow = np.quantile(middle, 0.2, weights=bridges.spans, method="inverted_cdf")
    scales = float(narrow), float((middle + bridges.errors.max(axis=1) / 2).max())
    x, y = bridges.ends.reshape(-1, 2).T
    return gridder_for(
        x, y, GAUSSIAN, np.eye(2), place, level=level, cell_size=cell_size, scales=scales, most=most
    )


def _spread(bridges: Bridges, gridder: Gridder) -> Surface:
    values, sharpest = np.zeros(gridder.grid.shape), gridder.grid.cell_area / 8
    for (x, y), weights, variances in _samples(bridges, np.maximum(bridges.middle, sharpest)):
        scales = np.maximum(variances, sharpest)
        values += gridder.spread_mixture(x, y, weights, GAUSSIAN, np.eye(2), scales)
    return gridder.delivered(gridder.surface(values / bridges.spans.sum()))


def _samples(bridges: Bridges, middle: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Points along the bridges, with the seconds that each stands for and its variance."""
    moves = bridges.moves
    counts = np.clip(np.ceil(2 * np.hypot(*moves.T) / np.sqrt(middle)), 12, 5000).astype(int)
    cuts = np.flatnonzero(np.diff(counts.cumsum() // POINTS_PER_BLOCK)) + 1
    for block in np.split(np.arange(len(moves)), cuts):
        count = counts[block]
        owner = np.repeat(block, count)
        place = np.arange(len(owner)) - np.repeat(count.cumsum() - count, count)
        # Crowded towards the ends, where a bridge narrows as the root of the time.
        half = np.pi / (2 * counts[owner])
        angle = (2 * place + 1) * half
        along, share = (1 - np.cos(angle) * np.cos(half)) / 2, np.sin(angle) * np.sin(half)
        span, (first, last) = bridges.spans[owner], bridges.errors[owner].T
        variance = span * along * (1 - along) * bridges.motion[owner]
        variance += (1 - along) ** 2 * first + along**2 * last
        yield (bridges.ends[owner, 0] + along[:, None] * moves[owner]).T, span * share, variance
