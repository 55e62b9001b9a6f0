"""Kernel ranges: allowing for autocorrelation by default, or the plain Parzen estimate."""

import math
from dataclasses import replace

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.track import Place, Track
from homerange.kde.correction import deflated
from homerange.kde.gridding import Gridder, gridder_for
from homerange.kde.kernels import KERNELS, Kernel
from homerange.kde.selectors import choose_bandwidth, shares
from homerange.movement.bandwidth import best_smoothing
from homerange.movement.instants import for_fitting
from homerange.movement.limits import chi_square_limits
from homerange.movement.model import Model, Smoothed, fit_model
from homerange.options.estimating import Estimating
from homerange.results import Estimate

UNBOUNDED = (
    "The track has not shown its whole range: it is too short, or the animal is dispersing or "
    "migrating. The area has no upper limit. Try a time window in which the animal stays put "
    "(--start, --end, --by), or --method bridge to map where it went."
)
THINNEST = 1 / 50
"""The least ratio of a fitted bandwidth's short axis to its long one."""
MOST_ALLOWED = 0.04
ADAPTIVE_WIDTHS = (0.25, 5.0)


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    kernel = KERNELS[options.kernel]
    if options.bandwidth == "auto":
        return _autocorrelated(track, kernel, options, place)
    bandwidth = choose_bandwidth(track, options.bandwidth, kernel, rescale=options.rescale)
    bandwidth = bandwidth * options.multiplier**2
    weights = None if track.weights is None else shares(track)
    gridder = _gridder(track, kernel, bandwidth, options, place)
    values = gridder.spread(track.x, track.y, weights, kernel, bandwidth)
    if options.adaptive:
        scales = _square_root_law(track, gridder.surface(values).at(track.x, track.y))
        span = float(np.quantile(scales, 0.25)), float(scales.max())
        gridder = _gridder(track, kernel, bandwidth, options, place, span)
        values = gridder.spread_mixture(track.x, track.y, shares(track), kernel, bandwidth, scales)
    return Estimate(surface=gridder.delivered(gridder.surface(values)), bandwidth=bandwidth)


def _square_root_law(track: Track, pilot: Floats) -> Floats:
    """Abramson's multiples of H, about their geometric mean and within `ADAPTIVE_WIDTHS`."""
    logs = np.log(np.maximum(pilot, pilot.max() * 1e-9))
    return np.asarray(np.clip(np.exp(shares(track) @ logs - logs), *np.square(ADAPTIVE_WIDTHS)))


def _autocorrelated(track: Track, kernel: Kernel, options: Estimating, place: Place) -> Estimate:
    instants = for_fitting(track)
    model, smoothed = fit_model(instants)
    own = shares(track)
    totals = np.asarray(np.bincount(instants.member, own), dtype=float)
    optimal = options.weights.lower() == "auto"
    smoothing = best_smoothing(instants.time, model.taus, None if optimal else totals)
    shape = _not_too_thin(model.sigma)
    scale = smoothing.h_squared * kernel.factor**2
    bandwidth = scale * shape
    if instants.variance is None:
        track = replace(track, weights=own * (smoothing.weights / totals)[instants.member])
    else:
        x, y = (smoothed or instants).points.T
        track = Track(x, y, weights=smoothing.weights)
    if smoothed is not None:
        bandwidth = bandwidth + smoothed.covariance / kernel.variance
    inflation = 1 - smoothing.correlation + scale * kernel.variance
    allowance = 1 if options.weights.lower() == "equal" else _allowance(model, smoothed)
    gridder = _gridder(track, kernel, bandwidth, options, place)
    surface = gridder.surface(gridder.spread(track.x, track.y, track.weights, kernel, bandwidth))
    surface = deflated(surface, gridder, track, inflation, allowance)
    unbounded = math.isinf(model.limits[1])
    return Estimate(
        status="unbounded" if unbounded else "ok",
        message=UNBOUNDED if unbounded else "",
        surface=gridder.delivered(surface),
        bandwidth=bandwidth,
        model=model,
        limits=chi_square_limits(model.n_eff) if options.limits == "chi2" else model.limits,
        fitted={"inflation": inflation, "allowance": allowance},
    )


def _allowance(model: Model, smoothed: Smoothed | None) -> float:
    """The root of a sample covariance's determinant is too small by (ν − 1)/ν, and so are areas.

    ctmm leaves that bias in. Removing it is held to `MOST_ALLOWED`, less what the uncertainty of
    smoothed positions has already added, so that areas stay comparable with published ones.
    """
    added = (
        0 if smoothed is None else np.trace(np.linalg.solve(model.sigma, smoothed.covariance)) / 2
    )
    return 1 + min(1 / max(model.n_eff - 1, 1), max(MOST_ALLOWED - float(added), 0))


def _not_too_thin(sigma: Floats) -> Floats:
    variances, axes = np.linalg.eigh(sigma)
    least = variances[1] * THINNEST**2
    return sigma if variances[0] >= least else np.asarray(axes * [least, variances[1]] @ axes.T)


def _gridder(
    track: Track,
    kernel: Kernel,
    bandwidth: Floats,
    options: Estimating,
    place: Place,
    scales: tuple[float, float] = (1, 1),
) -> Gridder:
    return gridder_for(
        track.x,
        track.y,
        kernel,
        bandwidth,
        place,
        level=max(95, *options.levels),
        cell_size=options.cell_size,
        scales=scales,
    )
