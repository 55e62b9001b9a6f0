"""Sums over all pairs of points, in time linear in the points."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import fft

from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid, extent
from homerange.kde.binning import around, bin_points

MOST_CELLS_ACROSS = 3000


@dataclass(frozen=True)
class Pairs:
    """The weight of the pairs of distinct positions at each offset, from one autocorrelation."""

    weights: Floats
    """Row and column follow `offsets`; rows run south."""
    offsets: Floats
    blur: float
    """The variance per axis that binning has added to the offsets."""
    tied: float
    """The weight of the pairs at one position, a point with itself among them."""

    @classmethod
    def of(cls, x: Floats, y: Floats, weights: Floats, *, cell: float, reach: float) -> Self:
        """Pairs up to `reach` apart on each axis. `weights` sum to 1."""
        positions, position = np.unique(x + 1j * y, return_inverse=True)
        weights = np.asarray(np.bincount(position, weights), dtype=float)
        x, y = (_closed_up(axis, 1.1 * reach, cell) for axis in (positions.real, positions.imag))
        cell = max(cell, max(np.ptp(x), np.ptp(y)) / MOST_CELLS_ACROSS)
        grid = around(extent(x, y), Grid(0, 0, cell, cell, 0, 0))
        half = min(int(reach / cell) + 2, max(grid.shape))
        sizes = [fft.next_fast_len(max(size, half + 1) + half, real=True) for size in grid.shape]
        spectrum = fft.rfft2(bin_points(x, y, weights, grid), sizes)
        lags = np.arange(-half, half + 1)
        pairs = fft.irfft2(spectrum.real**2 + spectrum.imag**2, sizes)[np.ix_(lags, lags)]
        # Binning spreads a point's pair with itself over the nine nearest offsets.
        down, across = (part % 1 * (1 - part % 1) for part in grid.index(x, y))
        rows, columns = (np.array([part, 1 - 2 * part, part]) for part in (down, across))
        pairs[half - 1 : half + 2, half - 1 : half + 2] -= (rows * weights**2) @ columns.T
        blur = float(weights @ (down + across)) * cell**2
        return cls(pairs, lags * cell, blur, float(weights @ weights))

    def gaussian(self, width: float, across: int = 0, up: int = 0) -> float:
        """The sum over these pairs of a round Gaussian, or of one of its derivatives."""
        width = np.sqrt(max(width**2 - self.blur, width**2 / 4))
        rows = gaussian_derivative(-self.offsets, width, up)
        return float(rows @ self.weights @ gaussian_derivative(self.offsets, width, across))


def gaussian_derivative(at: Floats | float, width: float, order: int) -> Floats:
    u = np.divide(at, width)
    hermite = np.polynomial.hermite_e.hermeval(u, [0] * order + [1]) if order else 1
    return np.asarray(hermite * np.exp(-(u**2) / 2) / ((-width) ** order * width * _ROOT_TAU))


def _closed_up(values: Floats, reach: float, cell: float) -> Floats:
    """Shorten the empty stretches that no pair spans, so that outliers need no larger grid."""
    if np.ptp(values) < 1000 * cell:
        return values
    order = np.argsort(values)
    closed = np.zeros_like(values)
    closed[order[1:]] = np.minimum(np.diff(values[order]), reach).cumsum()
    return closed


_ROOT_TAU = np.sqrt(2 * np.pi)
