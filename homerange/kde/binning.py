"""Linear binning: each point's weight is shared among the four cell centres around it."""

import numpy as np

from homerange.arrays import Floats
from homerange.grid import Bounds, Grid, grown

BLOCK = 1 << 14


def around(bounds: Bounds, lattice: Grid) -> Grid:
    """The cells of `lattice` that points within `bounds` can be binned to."""
    return lattice.window(grown(bounds, lattice.dx, lattice.dy))


def bin_points(x: Floats, y: Floats, weights: Floats | None, grid: Grid) -> Floats:
    """Sum the weights, 1 each by default, on a grid that comes from `around`.

    >>> grid = Grid.aligned((0, 0, 2, 2), 1)
    >>> bin_points(np.array([0.75]), np.array([1.5]), None, grid).tolist()
    [[0.75, 0.25], [0.0, 0.0]]
    """
    counts = np.zeros(grid.size)
    below = grid.columns
    for start in range(0, len(x), BLOCK):
        block = slice(start, start + BLOCK)
        down, across = grid.index(x[block], y[block])
        row, column = np.floor(down), np.floor(across)
        down -= row
        across -= column
        cell = (row * below + column).astype(np.intp)
        if weights is None:
            upper = 1 - down
        else:
            down *= weights[block]
            upper = weights[block] - down
        for offset, share in ((0, upper), (below, down)):
            right = share * across
            share -= right
            np.add.at(counts[offset:], cell, share)
            np.add.at(counts[offset + 1 :], cell, right)
    return counts.reshape(grid.shape)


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
