"""The bandwidth and weights that suit an autocorrelated track (Fleming et al. 2015, 2018).

With H = h²Σ, the integrated squared error is least where h and the weights minimise
½ Σᵢⱼ wᵢwⱼ / (1 − ρ(tᵢ − tⱼ) + h²) − 2 / (2 + h²).
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import fft, special

from homerange.core.arrays import Floats
from homerange.core.optimise import minimise
from homerange.movement.process import Taus, autocorrelation

MEMORY = 10
"""After this many τp, a track has forgotten where it was: ρ is under 1 in 20,000."""
TICKS_PER_CROSSING = 128
"""Rounding times to so fine a clock changes no correlation by over 1%."""


@dataclass(frozen=True)
class OptimalSmoothing:
    h_squared: float
    weights: Floats
    rho: Floats
    pairs: Floats
    """The correlation at each lag, and the sum of wᵢwⱼ over the pairs of fixes at that lag."""

    @property
    def correlation(self) -> float:
        """Σᵢⱼ wᵢwⱼ ρ(tᵢ − tⱼ): the share of the variance that the track's own mean has taken."""
        return float(self.pairs @ self.rho)

    @property
    def skew(self) -> float:
        """How far an area's mean lies above its median: half the variance of its logarithm."""
        return float(self.pairs @ self.rho**2) / 2

    def shortfall(self, shares: Floats) -> Floats:
        """The factor by which a small sample leaves the area of each isopleth too small.

        A noisy density has chance peaks, and the smallest region that holds a share of it seeks
        them out. This is the second-order term in that noise for a Gaussian range, less the part
        that the published correction has; and the skew, so that an estimate is as often too
        large as too small. docs/mathematics.md derives it.
        """
        depth, u = -np.log1p(-shares)[:, None], self.rho / (1 + self.h_squared)
        together = np.exp(2 * depth * u / (1 + u)) / (1 - u * u)
        rings = u * u * together * special.i0e(2 * depth * u / (1 - u * u))
        noise = (together - 1 - 2 * depth * u - rings) / (2 * depth)
        return np.asarray(1 + noise @ self.pairs + self.skew)


def best_smoothing(times: Floats, taus: Taus, weights: Floats | None) -> OptimalSmoothing:
    """Choose h for the given `weights`, or choose the weights as well if there are none."""
    lags = _Lags(times, taus)
    if weights is not None or not taus:
        weights = np.ones(len(times)) if weights is None else weights
        return lags.smoothing(weights / weights.sum())
    # For one exponential the best weights are these, in closed form; the rest is a refinement.
    sides = np.tanh(np.diff(times) / (0.5 * max(taus)))
    weights = np.append(sides, 1) + np.append(1, sides)
    rough = lags.smoothing(weights / weights.sum())
    return lags.smoothing(lags.evened(rough.weights, rough.h_squared))


class _Lags:
    """Times rounded to the ticks of a clock, so that a sum over pairs is one convolution."""

    def __init__(self, times: Floats, taus: Taus) -> None:
        if taus:
            memory = MEMORY * sum(taus)
            times = np.append(0, np.minimum(np.diff(times), 1.1 * memory).cumsum())
            tick = max(max(taus) / TICKS_PER_CROSSING, times[-1] / (8 * len(times) + 4096))
            self.ticks = np.rint(times / tick).astype(np.intp)
            span = np.arange(int(min(memory, times[-1]) / tick) + 2) * tick
        else:
            self.ticks, span = np.arange(len(times)), np.zeros(1)
        self.rho = autocorrelation(taus, span)
        self.size = fft.next_fast_len(int(self.ticks[-1]) + 2 * len(span), real=True)

    def smoothing(self, weights: Floats) -> OptimalSmoothing:
        spectrum = self._spectrum(weights)
        pairs = fft.irfft(spectrum.real**2 + spectrum.imag**2, self.size)[: len(self.rho)]
        pairs[1:] *= 2
        correlation = float(pairs @ self.rho)

        def log_error(p: Floats) -> float:
            h2 = math.exp(p[0])
            # The constant ½ makes this the error itself, and so a positive number.
            error = pairs @ self._excess(h2) / 2 + 0.5 / (1 + h2) - 2 / (2 + h2) + 0.5
            return math.log(max(float(error), 1e-300))

        start = np.array([math.log(correlation) / 3])
        return OptimalSmoothing(
            math.exp(minimise(log_error, start, tolerance=1e-5)[0][0]), weights, self.rho, pairs
        )

    def evened(self, weights: Floats, h_squared: float) -> Floats:
        """Move weight from fixes with many correlated neighbours to those with few."""
        taps = np.zeros(self.size)
        taps[: len(self.rho)] = self._excess(h_squared)
        response = 2 * fft.rfft(taps).real - taps[0]
        # Each round gains less, and a long track has little to gain: its ends hardly count.
        for _ in range(min(20, max(3, 1_000_000 // self.size))):
            crowding = fft.irfft(self._spectrum(weights) * response, self.size)[self.ticks]
            weights = weights / crowding
            weights /= weights.sum()
        return weights

    def _spectrum(self, weights: Floats) -> np.ndarray:
        return np.asarray(fft.rfft(np.bincount(self.ticks, weights, self.size)))

    def _excess(self, h_squared: float) -> Floats:
        """A pair's term, less that of two unrelated fixes."""
        return self.rho / ((1 + h_squared) * (1 + h_squared - self.rho))
