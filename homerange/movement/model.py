"""Select and fit a track's movement model."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.optimise import derivatives, inverse
from homerange.movement.candidates import Candidate, Form
from homerange.movement.instants import Instants
from homerange.movement.limits import Z, limit_if_autocorrelated, profile_limits
from homerange.movement.process import Taus, autocorrelation
from homerange.movement.selection import candidates_for


@dataclass(frozen=True)
class TimeScale:
    """Seconds, with 95% limits."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Model:
    """A stationary Gaussian model of one track."""

    name: str
    mean: Floats
    sigma: Floats
    """The covariance of position, in m²."""
    tau_position: TimeScale | None
    """How long the animal takes to cross its range."""
    tau_velocity: TimeScale | None
    """How long it keeps a heading."""
    error_variance: float
    """Of a typical fix, per axis, as the model allows for it."""
    n_eff: float
    limits: tuple[float, float]
    """The 95% profile-likelihood limits on √det Σ, as multiples of it."""
    aicc: dict[str, float]
    """Every form that was tried, best first."""

    def __repr__(self) -> str:
        return f"Model({self.name!r}, n_eff={self.n_eff:.3g})"

    @property
    def taus(self) -> Taus:
        return tuple(tau.estimate for tau in (self.tau_position, self.tau_velocity) if tau)

    def semivariance(self, lags: Floats) -> Floats:
        """Per axis, in m²."""
        rise = np.trace(self.sigma) / 2 * (1 - autocorrelation(self.taus, lags))
        return np.asarray(rise + self.error_variance)


@dataclass(frozen=True)
class Smoothed:
    """Where the animal was at each instant, once location error is allowed for."""

    points: Floats
    covariance: Floats
    """Their mean uncertainty: what they lack of the true positions' spread."""


@np.errstate(all="ignore")  # a search tries absurd parameters, whose cost is then infinite
def fit_model(instants: Instants, *, robust: bool = False) -> tuple[Model, Smoothed | None]:
    """The best model by AICc, and the true positions' estimate if it has a known location error."""
    candidates = candidates_for(instants, robust=robust)
    form, data = candidates[0].form, candidates[0].form.data
    estimate = _corrected(candidates[0])
    mean, sigma = form.moments(estimate)
    estimate[0] = math.log(np.linalg.det(sigma)) / 2
    covariance = _covariance(form, estimate, restricted=True)
    low, high = profile_limits(form, estimate, covariance)
    if instants.timed and not form.order:
        high = max(high, limit_if_autocorrelated(form))
    limits = min(math.exp(low - estimate[0]), 1), max(math.exp(high - estimate[0]), 1)
    scales = _time_scales(form, estimate, covariance, unbounded=math.isinf(high))
    known = data.errors if form.error == "known" else None
    model = Model(
        form.name,
        mean,
        sigma,
        *scales,
        error_variance=form.noise if known is None else float(np.median(known)),
        n_eff=1 / float(covariance[0, 0]),
        limits=limits,
        aicc={candidate.form.name: candidate.aicc for candidate in candidates},
    )
    if form.error != "known":
        return model, None
    variances, axes = np.linalg.eigh(sigma)
    along = [
        data.smoothed(model.taus, variance, axis, axis @ mean)
        for variance, axis in zip(variances, axes.T, strict=True)
    ]
    doubts = [data.smoothing_variance(model.taus, variance) for variance in variances]
    return model, Smoothed(np.column_stack(along) @ axes.T, axes * doubts @ axes.T)


def _corrected(best: Candidate) -> Floats:
    """One step from the plain maximum towards the restricted one.

    The plain maximum is biased low, and the restricted one can be infinite on a short track
    (Fleming et al. 2019).
    """
    form, at = best.form, best.parameters
    gradient = derivatives(partial(form.cost, restricted=True), at, form.cost(at, True))[0]
    step = np.nan_to_num(-_covariance(form, at, restricted=False) @ gradient)
    # The step is taken in s and τp themselves, not in their logarithms.
    natural = np.eye(len(at))
    if form.order:
        natural[1, :2] = 1, -1
    return np.asarray(at + natural @ np.log1p(np.clip(natural @ step, -0.5, 3)))


def _covariance(form: Form, at: Floats, *, restricted: bool) -> Floats:
    cost = partial(form.cost, restricted=restricted)
    return inverse(np.nan_to_num(derivatives(cost, at, cost(at))[1]), flattest=0.05)


def _time_scales(
    form: Form, estimate: Floats, covariance: Floats, *, unbounded: bool
) -> tuple[TimeScale | None, TimeScale | None]:
    """Limits are normal on the logarithm; τp has no upper one where the range has none."""
    identity = np.eye(max(len(estimate), 3))[:, : len(estimate)]
    directions = (identity[0] - identity[1], identity[2])
    found = []
    for tau, direction in zip(form.taus(estimate), directions, strict=False):
        ratio = math.exp(min(Z * math.sqrt(direction @ covariance @ direction), 50))
        found.append(TimeScale(tau, tau / ratio, tau * ratio))
    found.sort(key=lambda scale: -scale.estimate)
    if unbounded and found:
        found[0] = replace(found[0], high=math.inf)
    position, velocity, *_ = (*found, None, None)
    return position, velocity
