"""Autocorrelated kernel density estimation: a movement model sets the bandwidth and limits."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.track import Track
from homerange.estimators.kde import gridder_with
from homerange.estimators.record import Estimator
from homerange.geometry.place import Place
from homerange.kde.correction import deflated
from homerange.kde.kernels import KERNELS
from homerange.kde.selectors import shares
from homerange.movement.bandwidth import best_smoothing
from homerange.movement.instants import for_fitting
from homerange.movement.limits import chi_square_limits
from homerange.movement.model import Model, Smoothed, fit_model
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange

UNBOUNDED = (
    "The track has not shown its whole range: it is too short, or the animal is dispersing or "
    "migrating. The area has no upper limit. Try a time window in which the animal stays put "
    "(--start, --end, --by), or --method bridge to map where it went."
)
THINNEST = 1 / 50
"""The least ratio of a fitted bandwidth's short axis to its long one."""
MOST_ALLOWED = 0.04


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    kernel = KERNELS[options.kernel]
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
    gridder = gridder_with(track, kernel, bandwidth, options, place)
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


def _check(options: Estimating) -> None:
    if KERNELS[options.kernel].heavy_tailed:
        raise InputError(
            "The default bandwidth needs a kernel with a finite variance, and the Cauchy kernel "
            "has none. Choose another kernel, or add `--bandwidth href`."
        )


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    yield (
        "by autocorrelated kernel density estimation (Fleming et al. 2015) with the "
        f"{options.kernel.title()} kernel."
    )
    models = Counter(each.model.name for each in ranges if each.model)
    chosen = ", ".join(f"{name}: {count}" for name, count in models.most_common())
    yield (
        "Independent (IID), Ornstein–Uhlenbeck (OU) and OU-foraging (OUF) movement models were "
        f"compared by AICc ({chosen}), and the best was corrected towards its restricted "
        "maximum likelihood (Fleming et al. 2019)."
    )
    if any("error" in name for name in models):
        yield "Models marked “with error” allow for location error."
    if options.weights.lower() == "auto":
        yield "Fixes were weighted optimally in time (Fleming et al. 2018)."
    limits = "the profile likelihood" if options.limits == "profile" else "a χ² distribution"
    yield (
        "Areas were corrected for smoothing (Fleming and Calabrese 2017), and their 95% "
        f"confidence limits come from {limits}."
    )
    if unbounded := sum(each.status == "unbounded" for each in ranges):
        yield f"{unbounded} of the {len(ranges)} tracks did not show a bounded range."


ESTIMATOR = Estimator(
    method="kde",
    chosen_by={"bandwidth": "auto"},
    estimate=estimate,
    options=("kernel", "bandwidth", "weights", "limits", "cell_size"),
    check=_check,
    describe=_describe,
    sources={
        "Fleming and Calabrese 2017": "Methods in Ecology and Evolution 8:571",
        "Fleming et al. 2015": "Ecology 96:1182",
        "Fleming et al. 2018": "Ecological Applications 28:1003",
        "Fleming et al. 2019": "Methods in Ecology and Evolution 10:1679",
    },
    has_limits=True,
    follows_path=True,
)
