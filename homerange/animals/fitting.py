"""One estimator's result for one set of fixes, or the reason that there is none."""

import math
from dataclasses import replace

import numpy as np

from homerange.core.errors import NoEstimate
from homerange.core.units import length_text
from homerange.estimators import estimator_for
from homerange.geometry.place import Place
from homerange.geometry.projection import on_map
from homerange.options.estimating import Estimating
from homerange.results.home_range import HomeRange
from homerange.tracks.thresholds import FEWEST_FIXES
from homerange.tracks.track import Track

WIDEST = 8_000_000.0
"""Metres. At the rim of a range so wide, an equal-area plane stretches shapes by a tenth."""


def fitted(blank: HomeRange, track: Track, options: Estimating, place: Place) -> HomeRange:
    """`blank` with the estimate from these fixes, which are on the place's plane."""
    if track.weights is not None and not track.weights.all():
        track = track.take(track.weights > 0)
    _require_spread(track)
    estimator = estimator_for(options)
    estimate = estimator.estimate(track, options, place)
    result = replace(
        blank, **vars(estimate), crs=place.crs or blank.crs, _fixes=track, _outlines={}
    )
    widest = result.shapes(options.levels)[options.levels[-1]]
    if widest.is_empty:
        raise NoEstimate("no_area", "The hulls have no area, since their fixes lie on one line.")
    west, south, east, north = widest.bounds
    width = max(east - west, north - south)
    # A path's kernels are local, so that its plane bends no more than their shapes.
    if width > WIDEST and on_map(result.crs) and estimator.quantity == "area":
        raise NoEstimate(
            "too_wide",
            f"As one range it would be {length_text(width)} across, which no flat map shows "
            "fairly. Map where the animal went with `--method bridge`, or take shorter parts of "
            "the track, as with `--by month`.",
        )
    return replace(result, _fixes=blank.track)


def _require_spread(track: Track) -> None:
    if len(track) < FEWEST_FIXES:
        raise NoEstimate(
            "too_few_fixes", f"It has {len(track)} usable fixes, and needs {FEWEST_FIXES} or more."
        )
    spread = np.ptp(track.x) + np.ptp(track.y)
    if not math.isfinite(spread):
        raise NoEstimate(
            "off_the_map", "Some fixes lie beyond the area that the coordinate system covers."
        )
    if spread < 1e-6:
        raise NoEstimate("one_position", "Every fix is at one spot, so there is no range to map.")
