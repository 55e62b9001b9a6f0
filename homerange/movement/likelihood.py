"""The Gaussian likelihood of a track, in time linear in its fixes.

The rows x, y and 1 are whitened together, so that the mean, and without location error the whole
covariance, follow in closed form.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.special import chdtri

from homerange.core.arrays import Floats
from homerange.movement.process import Schedule, Taus

FAR_APART = 16
"""Fixes. Given those between them, two this far apart hardly bear on each other."""
STRETCHES = 16
"""In a sample: enough to meet every schedule and season of a track."""
TESTED_LAGS = 6
"""Noise shows in the first few, and more would only blunt the test."""
RISK = 0.01
"""The chance that the test finds autocorrelation in the residuals of a model that fits."""
WORTH_SAMPLING = 1.5
"""Times a sample's size. On fewer fixes, a search of the sample first would save no time."""


class Sums(NamedTuple):
    """All that the likelihood needs from a track under one covariance C in time."""

    log_determinant: float
    information: float
    """1ᵀC⁻¹1, the precision of the mean."""
    mean: tuple[float, float]
    xx: float
    xy: float
    yy: float
    """The whitened scatter about that mean."""

    def penalty(self, restricted: bool) -> float:
        return self.log_determinant + (math.log(self.information) if restricted else 0)

    def size(self, elliptical: bool) -> float:
        """√det of the scatter, or half its trace for a round model."""
        if elliptical:
            return math.sqrt(max(self.xx * self.yy - self.xy**2, 1e-300))
        return (self.xx + self.yy) / 2

    @property
    def scatter(self) -> Floats:
        return np.array([[self.xx, self.xy], [self.xy, self.yy]])


class Singular(ArithmeticError):
    """These parameters are beyond what floating point can tell apart."""


class Likelihood:
    """Fixes at strictly increasing times, with their error variances if they have any."""

    def __init__(self, times: Floats, points: Floats, errors: Floats | None = None) -> None:
        self.times, self.count, self.errors = times, len(times), errors
        self.schedule, self.usual_step = Schedule(times), float(np.median(np.diff(times)))
        self.origin = points.mean(axis=0)
        self.rows = np.ones((3, self.count))
        self.rows[:2] = (points - self.origin).T
        self._known: dict[tuple[float, ...], Sums] = {}
        self._latest: _Parts | None = None

    def sample(self, count: int) -> "Likelihood":
        """That many of the fixes, in short stretches from all along the track."""
        if self.count < WORTH_SAMPLING * count:
            return self
        length = count // STRETCHES
        starts = np.linspace(0, self.count - length, STRETCHES).astype(int)
        rows = (starts[:, None] + np.arange(length)).ravel()
        errors = None if self.errors is None else self.errors[rows]
        return Likelihood(self.times[rows], self.rows[:2, rows].T, errors)

    def exact(self, taus: Taus) -> Sums:
        """The sums at unit variance, with no location error."""
        key = _key(taus)
        if key not in self._known:
            recursion = self.schedule.recursion(taus)
            bands = (recursion.variance, recursion.covariance[1:])[: max(len(taus), 1)]
            self._known[key] = _narrow_sums(recursion.residuals(self.rows), *bands)
        return self._known[key]

    def noisy(self, taus: Taus, variance: float) -> Sums:
        """The sums for an axis of that variance, with the stated errors."""
        return self._banded(taus, variance, None)

    def with_nugget(self, taus: Taus, share: float) -> Sums:
        """The sums at unit variance, with an error of that variance in every fix."""
        return self._banded(taus, 1, share)

    def misfits(self, taus: Taus) -> bool:
        """Whether the model's residuals are still autocorrelated, by Ljung and Box's test."""
        recursion = self.schedule.recursion(taus)
        factor = _cholesky(recursion.bands())
        white = lapack.dtbtrs(factor, recursion.residuals(self.rows[:2]).T, uplo="L")[0].ravel("F")
        lags = np.array([white[lag:] @ white[:-lag] for lag in range(1, TESTED_LAGS + 1)])
        return bool(len(white) * (lags @ lags) / (white @ white) ** 2 > chdtri(TESTED_LAGS, RISK))

    def smoothed(self, taus: Taus, variance: float, axis: Floats, mean: float) -> Floats:
        """The best estimate of the true positions along one principal `axis`."""
        assert self.errors is not None
        recursion, residuals = self._parts(taus).recursion, self._parts(taus).residuals
        centred = axis @ residuals[:2] - (mean - axis @ self.origin) * residuals[2]
        solved = lapack.dpbtrs(self._factor(taus, variance), centred, lower=True)[0]
        observed = axis @ self.rows[:2] + axis @ self.origin
        return np.asarray(observed - self.errors * recursion.transposed(solved[None])[0])

    def smoothing_variance(self, taus: Taus, variance: float) -> float:
        """The mean variance of `smoothed` about the truth.

        Adding a precision ε to every fix raises the log determinant of the positions' posterior
        precision by ε times the trace of its inverse.
        """
        assert self.errors is not None
        recursion, bands = self._parts(taus).recursion, self._parts(taus).bands
        nudge = 1e-3 / min(variance, float(self.errors.max()))
        shrink = 1 + nudge * self.errors
        nudged = _cholesky(variance * bands + recursion.error_bands(self.errors / shrink))
        ratios = (nudged[0] / self._factor(taus, variance)[0]) ** 2
        return max(float(np.log(ratios * shrink).mean()) / nudge, 0)

    def left_out(self, taus: Taus, variance: float) -> tuple[Floats, Floats]:
        """Predict each fix from all the others, taking the range as round with that variance.

        Gives each one's squared miss per axis, and the variance that the model expects of it.
        """
        recursion, residuals = self._parts(taus).recursion, self._parts(taus).residuals
        factor = self._factor(taus, variance)

        def solved(residual: Floats) -> Floats:
            return recursion.transposed(lapack.dpbtrs(factor, residual.T, lower=True)[0].T)

        # One solve serves a whole comb of fixes that are far apart.
        stride, precision = min(FAR_APART, self.count), np.empty(self.count)
        for first in range(stride):
            comb = np.zeros((1, self.count))
            comb[0, first::stride] = 1
            precision[first::stride] = solved(recursion.residuals(comb))[0, first::stride]
        precision = np.maximum(precision, 1e-3 / variance)
        return ((solved(residuals[:2]) / precision) ** 2).mean(axis=0), 1 / precision

    def _banded(self, taus: Taus, variance: float, nugget: float | None) -> Sums:
        key = (*_key((*taus, variance, nugget or 1)), -math.inf if nugget else math.inf)
        if key not in self._known:
            bands, residuals = self._bands(taus, variance, nugget), self._parts(taus).residuals
            self._known[key] = (
                _wide_sums(residuals, _cholesky(bands))
                if len(taus) == 2
                else _narrow_sums(residuals, *(bands[0], bands[1, :-1])[: len(taus) + 1])
            )
        return self._known[key]

    def _factor(self, taus: Taus, variance: float) -> Floats:
        return _cholesky(self._bands(taus, variance, None))

    def _bands(self, taus: Taus, variance: float, nugget: float | None) -> Floats:
        parts = self._parts(taus)
        bands = variance * parts.bands
        bands += parts.stated_bands if nugget is None else nugget * parts.unit_bands
        return bands

    def _parts(self, taus: Taus) -> "_Parts":
        if self._latest is None or self._latest.key != _key(taus):
            self._latest = _Parts(self, taus)
        return self._latest


class _Parts:
    """What evaluations at the same time scales share."""

    def __init__(self, data: Likelihood, taus: Taus) -> None:
        self.key, self._errors = _key(taus), data.errors
        self.recursion = data.schedule.recursion(taus)
        self.residuals, self.bands = self.recursion.residuals(data.rows), self.recursion.bands()

    @cached_property
    def stated_bands(self) -> Floats:
        assert self._errors is not None
        return self.recursion.error_bands(self._errors)

    @cached_property
    def unit_bands(self) -> Floats:
        return self.recursion.error_bands(np.ones(self.bands.shape[1]))


def _key(values: tuple[float, ...]) -> tuple[float, ...]:
    """The same for values that differ only by rounding."""
    return tuple([round(math.log(value) * 1e10) for value in values])


def _cholesky(bands: Floats) -> Floats:
    factor, failed = lapack.dpbtrf(bands, lower=True, overwrite_ab=True)
    if failed:
        raise Singular
    return np.asarray(factor)


def _narrow_sums(residuals: Floats, pivots: Floats, beside: Floats | None = None) -> Sums:
    """Under a diagonal covariance, or one with a band `beside` the diagonal."""
    if beside is None:
        return _sums(pivots, residuals, residuals / pivots)
    pivots, _, solved, failed = lapack.dptsv(pivots, beside, residuals.T)
    if failed:
        raise Singular
    return _sums(pivots, residuals, solved.T)


def _wide_sums(residuals: Floats, factor: Floats) -> Sums:
    """Under a covariance with two bands beside the diagonal, from its Cholesky factor."""
    # LAPACK solves twice as fast with a unit diagonal and the transpose of an upper triangle.
    upper = np.empty_like(factor)
    np.divide(factor[1, :-1], factor[0, :-1], out=upper[1, 1:])
    np.divide(factor[2, :-2], factor[0, :-2], out=upper[0, 2:])
    solved = lapack.dtbtrs(upper, residuals.T, uplo="U", trans="T", diag="U")[0].T
    pivots = factor[0] * factor[0]
    return _sums(pivots, solved, solved / pivots)


def _sums(pivots: Floats, left: Floats, right: Floats) -> Sums:
    log_determinant = float(np.add.reduce(np.log(pivots)))
    # Row by row, since BLAS is slow at a product that is long and only three wide.
    (xx, xy, x), (_, yy, y), (_, _, information) = np.vecdot(left[:, None], right).tolist()
    if not (information > 0 and math.isfinite(log_determinant + xx + yy)):
        raise Singular
    mean = x / information, y / information
    return Sums(
        log_determinant, information, mean, xx - x * mean[0], xy - x * mean[1], yy - y * mean[1]
    )
