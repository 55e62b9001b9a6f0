"""The area that a range needs to hold fixes that it was not made from, whatever its shape.

The ground is ranked by a kernel density of some fixes. The area ranked above a share p of the other
fixes is what holds p of new ones: it errs high, since no ranking beats the true density's. The same
area, taken on the fixes that made the density, errs low.
"""

import math
from itertools import pairwise

import numpy as np

from homerange.core.arrays import Floats

SHARES = np.array([0.5, 0.9, 0.95])
"""The shares of the fixes whose areas are measured. Beyond these, too few are left to count."""
CELLS = 96
"""Along each side. A range spans about six standard deviations, so a cell is 0.06 of one."""
BEYOND = 0.002
"""The share of the fixes on each side that may lie past the grid, so that none can stretch it."""


class HeldOut:
    """Weighted fixes in time order, binned in units of their own spread.

    A `width` is a kernel's standard deviation in those units. Fixes within `buffer` in time of
    those held out are left out of the density, since they would give their places away.
    """

    def __init__(
        self, points: Floats, weights: Floats, time: Floats, buffer: float, widest: float
    ) -> None:
        self.covariance = np.cov(points.T, aweights=weights, bias=True)
        variances, axes = np.linalg.eigh(self.covariance)
        spread = (points - weights @ points) @ (axes / np.sqrt(variances))
        sample = spread[:: len(spread) // 20_000 + 1]
        low, high = np.quantile(sample, [BEYOND, 1 - BEYOND], axis=0)
        self._sides = (high - low + 4 * widest) / CELLS
        row, column = ((spread - low + 2 * widest) / self._sides).clip(0, CELLS - 1).astype(int).T
        self._cell, self._weights = row * CELLS + column, weights
        self._cell_area = float(self._sides.prod() * math.sqrt(variances.prod()))
        self._time, self._buffer = time, buffer
        self._all = self._counts(0, len(time))
        self._folds = {1: (self._all[None], self._all[None])}

    def areas(self, width: float, folds: int) -> Floats:
        """For each of `SHARES`, with each of that many stretches of the track held out in turn.

        With one fold nothing is held out, and the areas are those that err low.
        """
        if folds not in self._folds:
            self._folds[folds] = self._split(folds)
        made_from, held = self._folds[folds]
        down, across = (_smoother(width / side) for side in self._sides.tolist())
        density = down @ made_from.reshape(-1, CELLS, CELLS) @ across
        running = np.zeros(CELLS**2)
        for own, weights in zip(-density.reshape(held.shape), held, strict=True):
            cells = np.flatnonzero(weights)
            running += np.bincount(np.sort(own).searchsorted(own[cells]), weights[cells], CELLS**2)
        running = running.cumsum()
        return np.asarray((np.searchsorted(running, SHARES * running[-1]) + 1) * self._cell_area)

    def _split(self, folds: int) -> tuple[Floats, Floats]:
        inner = np.searchsorted(self._weights.cumsum(), np.arange(1, folds) / folds)
        made_from, held = [], []
        for start, stop in pairwise(np.unique([0, *inner, len(self._time)]).tolist()):
            near = self._time[[start, stop - 1]] + np.array([-self._buffer, self._buffer])
            first, last = np.searchsorted(self._time, near).tolist()
            left = self._all - self._counts(min(first, start), max(last, stop))
            made_from.append(left * (left > 1e-6 * self._all))  # rounding leaves crumbs
            held.append(self._counts(start, stop))
        return np.array(made_from), np.array(held)

    def _counts(self, start: int, stop: int) -> Floats:
        counts = np.bincount(self._cell[start:stop], self._weights[start:stop], CELLS**2)
        return counts.astype(np.float32)


def _smoother(cells: float) -> Floats:
    """A Gaussian along one axis. A faint wide tail ranks far ground by distance, not as a tie."""
    squares = np.arange(CELLS, dtype=np.float32) ** 2 / np.float32(cells**2)
    taps = np.exp(-np.minimum(squares / 2, 30)) + np.float32(1e-6) / (1 + squares) ** 2
    return np.asarray(taps[_OFFSETS])


_OFFSETS = np.abs(np.subtract.outer(np.arange(CELLS), np.arange(CELLS)))
