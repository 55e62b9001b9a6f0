"""The IID, OU and OUF processes at unit variance, for fixes at any times.

A model is named by its time scales in seconds: (), (τp,) or (τp, τv). Sampled at any times, each
is an autoregression whose residuals are correlated with their neighbours at most. So a track's
dense covariance becomes a banded one, and no step needs a loop over the fixes.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import exprel

from homerange.core.arrays import Floats

Taus = tuple[float, ...]

NAMES = ("IID", "OU", "OUF")


def autocorrelation(taus: Taus, lags: Floats) -> Floats:
    if not taus:
        return np.asarray(lags == 0, dtype=float)
    slow = 1 / max(taus)
    if len(taus) == 1:
        return np.asarray(np.exp(-slow * lags))
    return np.asarray(np.exp(-slow * lags) * (1 + slow * _glide(slow, 1 / min(taus), lags)))


class Recursion(NamedTuple):
    """residual[i] = z[i] − first[i] z[i − 1] − second[i] z[i − 2]"""

    first: Floats
    second: Floats
    variance: Floats
    covariance: Floats
    """Of residual[i] with residual[i − 1]."""

    def residuals(self, rows: Floats) -> Floats:
        result = rows.copy()
        result[:, 1:] -= self.first[1:] * rows[:, :-1]
        result[:, 2:] -= self.second[2:] * rows[:, :-2]
        return result

    def transposed(self, rows: Floats) -> Floats:
        """The transpose of the linear map `residuals`."""
        result = rows.copy()
        result[:, :-1] -= self.first[1:] * rows[:, 1:]
        result[:, :-2] -= self.second[2:] * rows[:, 2:]
        return result

    def bands(self) -> Floats:
        """The residuals' covariance, in LAPACK's lower band form."""
        bands = np.zeros((3, len(self.first)), order="F")
        bands[0], bands[1, :-1] = self.variance, self.covariance[1:]
        return bands

    def error_bands(self, variance: Floats) -> Floats:
        """What independent errors of these variances add to `bands`."""
        bands = np.zeros((3, len(variance)), order="F")
        first, second = self.first[1:], self.second[2:]
        near, far = first * variance[:-1], second * variance[:-2]
        bands[0], bands[1, :-1], bands[2, :-2] = variance, -near, -far
        bands[0, 1:] += first * near
        bands[0, 2:] += second * far
        bands[1, 1:-1] += first[:-1] * far
        return bands


class Schedule:
    """Strictly increasing times. A recursion is worked out once per distinct pair of steps."""

    def __init__(self, times: Floats) -> None:
        self.steps, step = np.unique(np.diff(times), return_inverse=True)
        # The first fix follows a gap without end, which takes the last place among the steps.
        endless = len(self.steps)
        step = np.concatenate([[endless, endless], step])
        pairs, self._pair = np.unique(step[1:] * (endless + 1) + step[:-1], return_inverse=True)
        self._now, self._before = np.divmod(pairs, endless + 1)

    def recursion(self, taus: Taus) -> Recursion:
        table = np.zeros((4, len(self._now)))
        steps = np.concatenate([self.steps, [1000 * max(taus, default=0)]])
        if not taus:
            table[2] = 1
        elif len(taus) == 1:
            scaled = steps[self._now] / taus[0]
            table[0], table[2] = np.exp(-scaled), -np.expm1(-2 * scaled)
        else:
            # Eliminating the velocity between two steps leaves positions alone.
            moves = _transitions(1 / max(taus), 1 / min(taus), steps)
            a, b, xx = moves[:3].take(self._now, axis=1)
            old_a, _, old_xx, old_c, old_ratio, old_xv, old_vv = moves.take(self._before, axis=1)
            k = b * old_ratio
            table[0], table[1] = a + k, b * old_c - k * old_a
            table[3] = b * old_xv - k * old_xx
            table[2] = xx + b * (b * old_vv - k * old_xv) - k * table[3]
        return Recursion(*table.take(self._pair, axis=1))


def _glide(slow: float, fast: float, lags: Floats) -> Floats:
    """(1 − exp(−(fast − slow) t)) / (fast − slow), which is t where the rates are equal."""
    return np.asarray(lags * exprel((slow - fast) * lags))


def _transitions(slow: float, fast: float, steps: Floats) -> Floats:
    """Per step: x′ = a x + b v + noise and v′ = c x + d v + noise.

    Rows: a, b, the noise's xx, c, d/b, the noise's xv and vv.
    """
    total, product = slow + fast, slow * fast
    decay, glide = np.exp(-slow * steps), _glide(slow, fast, steps)
    b, kept = decay * glide, 1 - fast * glide
    xx = -np.expm1(-2 * slow * steps) - slow * decay * b * (2 + total * glide)
    # That difference loses its digits on steps far below τv.
    few = steps[:-1].searchsorted(2e-3 / total)
    if few:
        t = steps[:few]
        series = 1 / 3 - total * t / 4 + (7 * total**2 / 12 - product / 3) * t**2 / 5
        xx[:few] = 2 * product * total * t**3 * series
    pushed = product * b * b
    vv = product * (1 - (decay * kept) ** 2 - pushed)
    return np.array([decay + slow * b, b, xx, -product * b, kept / glide, total * pushed, vv])
