"""The empirical variogram: how far apart fixes are, by the time between them."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from homerange.core.arrays import Floats

CLASSES = 120


@dataclass(frozen=True)
class Variogram:
    lag: Floats
    """Seconds."""
    semivariance: Floats
    """Half the mean squared displacement per axis, in m². It levels off at the range's variance."""
    pairs: Floats

    def __repr__(self) -> str:
        return f"Variogram({len(self.lag)} lags)"


def variogram(times: Floats, x: Floats, y: Floats) -> Variogram:
    """Over all pairs up to half the track's span apart, with times rounded to the usual step."""
    steps = np.diff(times)
    span = times[-1] - times[0]
    tick = max(float(np.median(steps[steps > 0])), span / (4 * len(times) + 4096))
    ticks = np.rint((times - times[0]) / tick).astype(np.intp)
    longest = max(ticks[-1] // 2, 1)
    size = fft.next_fast_len(int(ticks[-1] + longest + 1), real=True)
    x, y = x - x.mean(), y - y.mean()
    ones, east, north, square = (
        fft.rfft(np.bincount(ticks, weights, size)) for weights in (None, x, y, x * x + y * y)
    )
    gaps = 2 * (ones.conj() * square).real - 2 * np.abs(east) ** 2 - 2 * np.abs(north) ** 2
    pairs = np.rint(fft.irfft(np.abs(ones) ** 2, size)[1 : longest + 1])
    squares = fft.irfft(gaps, size)[1 : longest + 1]
    starts = np.unique((np.linspace(0, 1, CLASSES, endpoint=False) ** 2 * longest).astype(int))
    count, lag, total = (
        np.add.reduceat(values, starts)
        for values in (pairs, pairs * np.arange(1, longest + 1) * tick, squares)
    )
    seen = count > 0
    return Variogram(
        lag[seen] / count[seen], np.maximum(total[seen], 0) / count[seen] / 4, count[seen]
    )
