"""Linear binning: each point's weight is shared among the four cell centres around it."""

from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from homerange.core.arrays import Floats
from homerange.core.threads import FEWEST_ROWS, MOST_THREADS, threaded
from homerange.geometry.grid import Bounds, Grid, grown

BLOCK = 1 << 15


def around(bounds: Bounds, lattice: Grid) -> Grid:
    """The cells of `lattice` that points within `bounds` can be binned to."""
    return lattice.window(grown(bounds, lattice.dx, lattice.dy))


def bin_points(x: Floats, y: Floats, weights: Floats | None, grid: Grid) -> Floats:
    """Sum the weights, 1 each by default, on a grid that comes from `around`.

    >>> grid = Grid.aligned((0, 0, 2, 2), 1)
    >>> bin_points(np.array([0.75]), np.array([1.5]), None, grid).tolist()
    [[0.75, 0.25], [0.0, 0.0]]
    """
    starts = range(0, len(x), BLOCK)
    # Each thread fills a grid of its own, which pays only with more points than cells. The number
    # of parts owes nothing to the machine, so that every machine rounds alike.
    parts = min(len(x) // max(grid.size, FEWEST_ROWS // 2), MOST_THREADS) or 1
    task = partial(_paired_shares, x, y, weights, grid)
    pairs = reduce(np.add, threaded(task, [starts[at::parts] for at in range(parts)], len(x)))
    counts = pairs.real - pairs.imag
    counts[1:] += pairs.imag[:-1]
    return counts.reshape(grid.shape)


def _paired_shares(
    x: Floats, y: Floats, weights: Floats | None, grid: Grid, starts: range
) -> NDArray[np.complex128]:
    """A complex number adds a row's share and the eastern cell's part of it at once."""
    pairs = np.zeros(grid.size, dtype=complex)
    shares = np.empty(min(len(x), BLOCK), dtype=complex)
    for start in starts:
        block = slice(start, start + BLOCK)
        down, across = grid.index(x[block], y[block])
        row, column = np.floor(down), np.floor(across)
        down -= row
        across -= column
        row *= grid.columns
        row += column
        cell, both = row.astype(np.intp), shares[: len(row)]
        whole = 1 if weights is None else weights[block]
        if weights is not None:
            down *= whole
        both.real = down
        np.multiply(down, across, out=both.imag)
        np.add.at(pairs[grid.columns :], cell, both)
        np.subtract(whole, down, out=both.real)
        np.multiply(both.real, across, out=both.imag)
        np.add.at(pairs, cell, both)
    return pairs


def bin_within(x: Floats, y: Floats, weights: Floats | None, grid: Grid) -> Floats:
    """Bin points that lie on the grid, and lose none of their weight over its edge.

    What falls beyond the edge is folded back, as a mirror there would.

    >>> bin_within(np.array([0.25]), np.array([1.0]), None, Grid.aligned((0, 0, 2, 2), 1)).tolist()
    [[0.5, 0.0], [0.5, 0.0]]
    """
    counts = bin_points(x, y, weights, around(grid.bounds, grid))
    for view in (counts, counts.T):
        view[1] += view[0]
        view[-2] += view[-1]
    return counts[1:-1, 1:-1]


def added_variance(x: Floats, y: Floats, weights: Floats | None, grid: Grid) -> Floats:
    """The covariance that binning adds to these points: cell²/6 per axis on average."""
    if len(x) > 4096:
        picked = np.random.default_rng(0).integers(len(x), size=2048)
        x, y, weights = x[picked], y[picked], None
    down, across = grid.index(x, y)
    parts = np.array([across - np.floor(across), down - np.floor(down)])
    spread = parts * (1 - parts)
    mean = spread.mean(axis=1) if weights is None else spread @ weights / (weights.sum() or 1)
    return np.diag(mean * (grid.dx**2, grid.dy**2))
