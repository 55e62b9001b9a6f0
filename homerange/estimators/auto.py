"""The default: autocorrelated kernel density, checked against the animal's own fixes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from homerange.core.units import figure
from homerange.estimators import akde
from homerange.estimators.fits import Fits, describe_limits, describe_model
from homerange.estimators.shape import FEWEST_CROSSINGS, Shape, checked_shape
from homerange.geometry.place import Place
from homerange.kde import correction, held_out
from homerange.movement.drift import drift_margin
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.track import Track

NOTICEABLE = 1.02
"""A cause is named in the report if it moved a limit by this factor or more."""


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    fit = akde.Fit.of(track, options, robust=True)
    model, weights, spread = fit.model, fit.smoothing.weights, fit.spread
    surface, gridder = fit.smoothed(spread, options, place)
    shortfall = fit.smoothing.shortfall(correction.SHARES)
    surface = correction.deflated(surface, gridder, fit.points, fit.inflation, shortfall)
    shape = Shape()
    if model.n_eff >= FEWEST_CROSSINGS:
        areas = surface.ranking().areas(held_out.SHARES)
        shape = checked_shape(fit.instants, model, weights, spread, areas)
    fitted = {"inflation": fit.inflation}
    if shape.bandwidth is not None and shape.areas is not None:
        spread = akde.not_too_thin(shape.bandwidth)
        surface, gridder = fit.smoothed(spread, options, place)
        surface = correction.with_areas(surface, held_out.SHARES[[0, -1]], shape.areas[[0, -1]])
        fitted["narrowed_to"] = float(np.linalg.det(spread) / np.linalg.det(fit.spread)) ** 0.25
    limits = fit.model_limits(options)
    if options.limits == "auto":
        drift = drift_margin(fit.instants.points, weights, model.n_eff) if fit.instants.timed else 0
        fitted |= {"drift": drift, "shape_low": shape.least, "shape_high": shape.most}
        low, high = _with_drift(limits, drift)
        # The likelihood's limits allow for the skew themselves, so the lower one leaves it out.
        limits = low * shape.least / (1 + fit.smoothing.skew), high * shape.most
    found = Estimate(
        surface=gridder.delivered(surface),
        bandwidth=fit.bandwidth(spread),
        limits=limits,
        fitted=fitted,
    )
    return akde.judged(found, fit, track, options, place)


def _with_drift(limits: tuple[float, float], drift: float) -> tuple[float, float]:
    below, above = (math.hypot(math.log(limit), drift) for limit in limits)
    return math.exp(-below), math.exp(above)


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    fits = Fits(ranges)
    yield from describe_model(options, ranges)
    yield "A further correction, homerange's own, was made for the bias of small effective samples."
    if fits["narrowed"]:
        yield (
            f"Cross-validation between halves of the data showed oversmoothing"
            f"{fits.share('narrowed')}, so the bandwidth and areas there were taken from held-out "
            "fixes."
        )
    yield describe_limits(options)
    if options.limits == "auto":
        widenings = {
            "drift": "for drift in the range's size, by a jackknife over the quarters of the track",
            "shape": "for a non-Gaussian shape, by the areas that held-out fixes needed",
        }
        yield "The lower limit was adjusted for the skew of the estimate."
        for fact, how in widenings.items():
            if fits[fact]:
                yield f"The limits were widened{fits.share(fact)} {how}."


def _explain(each: HomeRange) -> Iterator[str]:
    """Which of the three causes made the limits as wide as they are."""
    if "narrowed_to" in each.fitted:
        yield (
            "Held-out fixes showed that the usual bandwidth would take in ground that the animal "
            "does not use, so the range follows them more closely."
        )
    if each.model is None or "drift" not in each.fitted or each.status == "unbounded":
        return
    own = each.model.limits
    yield (
        "The number of times that the animal crossed its range would alone give limits of "
        f"{own[0]:.2f} to {figure(own[1])} times the area."
    )
    low, high = _with_drift(own, each.fitted["drift"])
    causes = {
        "drift (the range's size changed along the track)": max(own[0] / low, high / own[1]),
        "shape (the range is not the bell shape that the model assumes)": max(
            1 / each.fitted["shape_low"], each.fitted["shape_high"]
        ),
    }
    named = [cause for cause, factor in causes.items() if factor >= NOTICEABLE]
    yield (
        f"They were widened for {' and for '.join(named)}."
        if named
        else "Neither drift nor shape widened them."
    )


ESTIMATOR = replace(
    akde.ESTIMATOR,
    chosen_by={"bandwidth": "auto"},
    estimate=estimate,
    describe=_describe,
    explain=_explain,
    splits=True,
)
