"""Autocorrelated kernel density estimation, as published: a movement model sets the bandwidth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import InputError, NoEstimate
from homerange.estimators.fits import describe_limits, describe_model
from homerange.estimators.kde import gridder_with
from homerange.estimators.record import Estimator
from homerange.geometry.isopleths import isopleth_area
from homerange.geometry.place import Place
from homerange.geometry.surface import Surface
from homerange.kde.correction import deflated
from homerange.kde.gridding import Gridder
from homerange.kde.kernels import KERNELS, Kernel
from homerange.kde.selectors import shares
from homerange.movement.bandwidth import OptimalSmoothing, best_smoothing
from homerange.movement.instants import Instants, for_fitting
from homerange.movement.limits import chi_square_limits
from homerange.movement.model import Model, fit_model
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.track import Track

UNBOUNDED = (
    "The track is too short to show the whole range, or the animal was dispersing or migrating. "
    "{} Try a time window in which the animal stays put (--start, --end or --by), or "
    "`--method bridge` to map where it went."
)
UNLIMITED = "The area has no upper limit."
CONFINED = "The only upper limit on the area is the room inside the boundary."
NO_TIMES = (
    "The rows have no times, but they follow a path, so they were taken as evenly spaced fixes of "
    "one track. Name a column of times with --time, or give `--time none` if they are independent."
)
ANYWHERE = (
    "The track is too short or too straight to show a range: by the movement model, the animal "
    "might be anywhere inside the boundary. Map where it went with `--method bridge`."
)
THINNEST = 1 / 50
"""The least ratio of a fitted bandwidth's short axis to its long one. A line has no area."""


@dataclass(frozen=True)
class Fit:
    """A track's model, and the weighted points and the kernel that follow from it."""

    instants: Instants
    model: Model
    smoothing: OptimalSmoothing
    kernel: Kernel
    points: Track
    spread: Floats
    """The Gaussian kernel's matrix H that suits the model."""
    uncertainty: Floats
    """What location error leaves unknown of each point, as a covariance."""

    @classmethod
    def of(cls, track: Track, options: Estimating, *, robust: bool) -> Self:
        instants = for_fitting(track)
        model, smoothed = fit_model(instants, robust=robust)
        own = shares(track)
        totals = np.asarray(np.bincount(instants.member, own), dtype=float)
        optimal = options.weights.lower() == "auto"
        smoothing = best_smoothing(instants.time, model.taus, None if optimal else totals)
        if instants.variance is None:
            points = replace(track, weights=own * (smoothing.weights / totals)[instants.member])
        else:
            x, y = (smoothed or instants).points.T
            points = Track(x, y, weights=smoothing.weights)
        spread = smoothing.h_squared * not_too_thin(model.sigma)
        uncertainty = np.zeros((2, 2)) if smoothed is None else smoothed.covariance
        return cls(instants, model, smoothing, KERNELS[options.kernel], points, spread, uncertainty)

    @property
    def inflation(self) -> float:
        """By how much smoothing has multiplied every area."""
        kernel = self.smoothing.h_squared * self.kernel.factor**2 * self.kernel.variance
        return 1 - self.smoothing.correlation + kernel

    def bandwidth(self, spread: Floats) -> Floats:
        return spread * self.kernel.factor**2 + self.uncertainty / self.kernel.variance

    def smoothed(
        self, spread: Floats, options: Estimating, place: Place
    ) -> tuple[Surface, Gridder]:
        """The plain kernel density of the points, with no correction."""
        points, bandwidth = self.points, self.bandwidth(spread)
        gridder = gridder_with(points, self.kernel, bandwidth, options, place)
        _require_shape(gridder, spread)
        values = gridder.spread(points.x, points.y, points.weights, self.kernel, bandwidth)
        return gridder.surface(values), gridder

    def model_limits(self, options: Estimating) -> tuple[float, float]:
        return (
            chi_square_limits(self.model.n_eff) if options.limits == "chi2" else self.model.limits
        )


def _require_shape(gridder: Gridder, spread: Floats) -> None:
    """A kernel wider than the enclosure leaves a flat density, whose isopleths are arbitrary."""
    width = math.sqrt(np.linalg.eigvalsh(spread)[0])
    if gridder.confinement is not None and width > gridder.confinement.diagonal:
        raise NoEstimate("too_wide", ANYWHERE)


def _require_fixes_held(surface: Surface, points: Track) -> None:
    """One nearly as wide leaves too little shape for the area's correction to shrink towards."""
    held = surface.ranking().volume(surface.at(points.x, points.y)) <= 95
    if shares(points) @ held < 0.5:
        raise NoEstimate("too_wide", ANYWHERE)


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    fit = Fit.of(track, options, robust=False)
    surface, gridder = fit.smoothed(fit.spread, options, place)
    surface = deflated(surface, gridder, fit.points, fit.inflation, None)
    found = Estimate(
        surface=gridder.delivered(surface),
        bandwidth=fit.bandwidth(fit.spread),
        limits=fit.model_limits(options),
        fitted={"inflation": fit.inflation},
    )
    return judged(found, fit, track, options, place)


def judged(found: Estimate, fit: Fit, track: Track, options: Estimating, place: Place) -> Estimate:
    """Add the model and the status, and keep the upper limit within a closed boundary."""
    assert found.surface is not None and found.limits is not None
    model, (low, high), messages = fit.model, found.limits, [found.message]
    if track.time is None and fit.instants.timed:
        # Its time scales count rows, and would be read as seconds.
        model = replace(model, tau_position=None, tau_velocity=None)
        messages.append(NO_TIMES)
    if math.isfinite(place.room):
        high = min(high, place.room / isopleth_area(found.surface, options.levels[0]) * 1.01)
    unbounded = math.isinf(model.limits[1])
    if unbounded:
        if found.surface.parts[0].shore is not None:
            _require_fixes_held(found.surface, fit.points)
        messages.insert(0, UNBOUNDED.format(CONFINED if math.isfinite(place.room) else UNLIMITED))
    instants = len(fit.instants.time)
    thinned = {"instants_fitted": instants} if fit.instants.dense and instants < len(track) else {}
    return replace(
        found,
        fitted={**found.fitted, **thinned},
        status="unbounded" if unbounded else "ok",
        message=" ".join(filter(None, messages)),
        model=model,
        limits=(low, high),
    )


def not_too_thin(sigma: Floats) -> Floats:
    variances, axes = np.linalg.eigh(sigma)
    least = variances[1] * THINNEST**2
    return sigma if variances[0] >= least else np.asarray(axes * [least, variances[1]] @ axes.T)


def check(options: Estimating) -> None:
    if KERNELS[options.kernel].heavy_tailed:
        raise InputError(
            "This bandwidth needs a kernel with a finite variance, and the Cauchy kernel "
            "has none. Choose another kernel, or add `--bandwidth href`."
        )


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    yield from describe_model(options, ranges)
    yield describe_limits(options)


ESTIMATOR = Estimator(
    method="kde",
    chosen_by={"bandwidth": "akde"},
    estimate=estimate,
    options=("kernel", "bandwidth", "weights", "limits", "cell_size"),
    check=check,
    describe=_describe,
    has_limits=True,
    follows_path=True,
)
