"""Convolution of binned counts with a kernel."""

import math

import numpy as np
from scipy import fft

from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid
from homerange.kde.kernels import GAUSSIAN, Kernel

BAND = 64


def narrowed(bandwidth: Floats, added: Floats, kernel: Kernel) -> Floats:
    """The bandwidth that, after binning has `added` its variance, smooths as asked."""
    allowance = added / kernel.variance
    share = float(np.trace(np.linalg.solve(bandwidth, allowance)))
    return bandwidth - allowance * (0.5 / max(share, 0.5))


def smooth(counts: Floats, source: Grid, target: Grid, kernel: Kernel, bandwidth: Floats) -> Floats:
    """The density on `target` of the `counts` on `source`, a window of the same lattice."""
    top, left = target.offset(source)
    if kernel is GAUSSIAN and bandwidth[0, 1] == 0:
        across = _gaussian_taps(math.sqrt(bandwidth[0, 0]) / target.dx) / target.dx
        down = _gaussian_taps(math.sqrt(bandwidth[1, 1]) / target.dy) / target.dy
        result = np.zeros(target.shape)
        halfway = np.zeros((source.rows, target.columns))
        _convolve_rows(counts.T, across, left, halfway.T)
        _convolve_rows(halfway, down, top, result)
        return result
    # No pair of cells is further apart than this, however far the kernel reaches.
    rows = max(target.rows - top, source.rows + top)
    columns = max(target.columns - left, source.columns + left)
    return _convolve(counts, _taps(kernel, bandwidth, target, rows, columns), top, left, target)


def reflected(counts: Floats, grid: Grid, bandwidth: Floats) -> Floats:
    """An axis-aligned Gaussian smooth with no flux through the grid's edge."""
    rows = _reflecting(grid.rows, math.sqrt(bandwidth[1, 1]) / grid.dy)
    columns = _reflecting(grid.columns, math.sqrt(bandwidth[0, 0]) / grid.dx)
    return rows @ counts @ (columns.T / grid.cell_area)


def _reflecting(size: int, width: float) -> Floats:
    """The matrix that smooths along one axis between two mirrors."""
    taps = _gaussian_taps(min(width, 3 * size))
    period = np.bincount((np.arange(len(taps)) - len(taps) // 2) % (2 * size), taps, 2 * size)
    windows = np.lib.stride_tricks.sliding_window_view(np.tile(period, 3), size)
    direct = windows[2 * size : size : -1]
    mirrored = windows[1 : size + 1]
    return np.asarray(direct + mirrored)


def _gaussian_taps(width: float) -> Floats:
    half = math.ceil(GAUSSIAN.reach * width)
    taps = np.exp(-0.5 * (np.arange(-half, half + 1) / width) ** 2)
    return taps / float(taps.sum())


def _convolve_rows(values: Floats, taps: Floats, offset: int, out: Floats) -> None:
    """Convolve down the rows as a product with a banded matrix, a band of rows at a time."""
    half = len(taps) // 2
    padded = np.concatenate([np.zeros(BAND - 1), taps, np.zeros(BAND - 1)])
    matrix = np.lib.stride_tricks.sliding_window_view(padded, BAND + 2 * half)[::-1].copy()
    for start in range(0, len(out), BAND):
        first = start - offset - half
        low, high = max(first, 0), min(first + BAND + 2 * half, len(values))
        band = out[start : start + BAND]
        if low < high:
            np.matmul(matrix[: len(band), low - first : high - first], values[low:high], out=band)


def _taps(kernel: Kernel, bandwidth: Floats, grid: Grid, rows: int, columns: int) -> Floats:
    """The kernel at whole-cell offsets, out to at most `rows` and `columns` each way."""
    across, down = np.ceil(kernel.reach * np.sqrt(np.diag(bandwidth)) / (grid.dx, grid.dy))
    x = np.arange(-min(across, columns), min(across, columns) + 1) * grid.dx
    y = np.arange(-min(down, rows), min(down, rows) + 1)[:, None] * -grid.dy
    (xx, xy), (_, yy) = np.linalg.inv(bandwidth)
    taps = kernel(np.maximum(xx * x**2 + 2 * xy * x * y + yy * y**2, 0))
    taps /= math.sqrt(np.linalg.det(bandwidth))
    total = taps.sum() * grid.cell_area
    # Sampling changes the kernel's sum, but a sum that is short for want of room must stay so.
    whole = across <= columns and down <= rows
    return np.asarray(taps / total if whole or total > 1 else taps)


def _convolve(counts: Floats, taps: Floats, top: int, left: int, target: Grid) -> Floats:
    sizes, windows, places = [], [], []
    for size, span, start, room in zip(
        counts.shape, taps.shape, (top, left), target.shape, strict=True
    ):
        origin, full = start - span // 2, size + span - 1
        low, high = max(-origin, 0), min(room - origin, full)
        if low >= high:
            return np.zeros(target.shape)
        # The transform need only be long enough that nothing wraps into the part that is kept.
        sizes.append(fft.next_fast_len(max(high, full - low, size, span), real=True))
        windows.append(slice(low, high))
        places.append(slice(low + origin, high + origin))
    spectrum = _spectrum(counts, sizes)
    spectrum *= _spectrum(taps, sizes)
    rows = fft.ifft(spectrum, axis=0, overwrite_x=True)[windows[0]]
    values = fft.irfft(rows, sizes[1], axis=1)[:, windows[1]]
    result = np.zeros(target.shape)
    # Rounding leaves noise of either sign where the density is zero.
    np.copyto(result[places[0], places[1]], values, where=values > 1e-13 * values.max())
    return result


def _spectrum(values: Floats, sizes: list[int]) -> np.ndarray:
    """`rfft2`, without transforming the rows that are only padding."""
    return np.asarray(fft.fft(fft.rfft(values, sizes[1], axis=1), sizes[0], axis=0))
