"""The Gaussian likelihood of a track, in time linear in its fixes.

The rows x, y and 1 are whitened together, so that the mean, and without location error the whole
covariance, follow in closed form.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from homerange.core.arrays import Floats
from homerange.movement.process import Recursion, Schedule, Taus


@dataclass(frozen=True)
class Sums:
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
        self.count, self.errors = len(times), errors
        self.schedule, self.usual_step = Schedule(times), float(np.median(np.diff(times)))
        self.origin = points.mean(axis=0)
        self.rows = np.ones((3, self.count))
        self.rows[:2] = (points - self.origin).T
        self._known: dict[tuple[float, ...], Sums] = {}
        self._latest: tuple[Taus, tuple[Recursion, Floats, Floats, Floats]] | None = None

    def exact(self, taus: Taus) -> Sums:
        """The sums at unit variance, with no location error."""
        key = tuple(round(math.log(tau), 10) for tau in taus)
        if key not in self._known:
            recursion = self.schedule.recursion(taus)
            residuals = solved = recursion.residuals(self.rows)
            pivots = recursion.variance
            if len(taus) == 2:
                pivots, _, solved, failed = lapack.dptsv(
                    pivots, recursion.covariance[1:], residuals.T, overwrite_d=True
                )
                if failed:
                    raise Singular
                solved = solved.T
            else:
                solved = residuals / pivots
            self._known[key] = _sums(float(np.log(pivots).sum()), residuals, solved)
        return self._known[key]

    def noisy(self, taus: Taus, variance: float, noise: float) -> Sums:
        """The sums for an axis of that variance, with the errors' variances times `noise`."""
        key = (*(round(math.log(value), 10) for value in (*taus, variance, noise)), math.inf)
        if key not in self._known:
            factor, residuals = self._factor(taus, variance, noise), self._parts(taus)[1]
            white = lapack.dtbtrs(factor, residuals.T, uplo="L")[0].T
            self._known[key] = _sums(2 * float(np.log(factor[0]).sum()), white, white)
        return self._known[key]

    def smoothed(self, taus: Taus, variance: float, axis: Floats, mean: float) -> Floats:
        """The best estimate of the true positions along one principal `axis`."""
        assert self.errors is not None
        recursion, residuals, _, _ = self._parts(taus)
        centred = axis @ residuals[:2] - (mean - axis @ self.origin) * residuals[2]
        solved = lapack.dpbtrs(self._factor(taus, variance, 1), centred, lower=True)[0]
        observed = axis @ self.rows[:2] + axis @ self.origin
        return np.asarray(observed - self.errors * recursion.transposed(solved[None])[0])

    def smoothing_variance(self, taus: Taus, variance: float) -> float:
        """The mean variance of `smoothed` about the truth.

        Adding a precision ε to every fix raises the log determinant of the positions' posterior
        precision by ε times the trace of its inverse.
        """
        assert self.errors is not None
        recursion, _, bands, _ = self._parts(taus)
        nudge = 1e-3 / min(variance, float(self.errors.max()))
        shrink = 1 + nudge * self.errors
        nudged = _cholesky(variance * bands + recursion.error_bands(self.errors / shrink))
        ratios = (nudged[0] / self._factor(taus, variance, 1)[0]) ** 2
        return max(float(np.log(ratios * shrink).mean()) / nudge, 0)

    def _factor(self, taus: Taus, variance: float, noise: float) -> Floats:
        _, _, bands, error_bands = self._parts(taus)
        return _cholesky(variance * bands + noise * error_bands)

    def _parts(self, taus: Taus) -> tuple[Recursion, Floats, Floats, Floats]:
        if self._latest is None or self._latest[0] != taus:
            recursion = self.schedule.recursion(taus)
            errors = np.ones(self.count) if self.errors is None else self.errors
            bands = recursion.bands(), recursion.error_bands(errors)
            self._latest = taus, (recursion, recursion.residuals(self.rows), *bands)
        return self._latest[1]


def _cholesky(bands: Floats) -> Floats:
    factor, failed = lapack.dpbtrf(bands, lower=True, overwrite_ab=True)
    if failed:
        raise Singular
    return np.asarray(factor)


def _sums(log_determinant: float, left: Floats, right: Floats) -> Sums:
    # Row by row, since BLAS is slow at a product that is long and only three wide.
    xx, xy, x, yy, y, information = (
        float(left[i] @ right[j]) for i in range(3) for j in range(i, 3)
    )
    if not (information > 0 and math.isfinite(log_determinant + xx + yy)):
        raise Singular
    mean = x / information, y / information
    return Sums(
        log_determinant, information, mean, xx - x * mean[0], xy - x * mean[1], yy - y * mean[1]
    )
