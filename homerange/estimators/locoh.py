"""Local convex hulls (Getz et al. 2007), in the k, r and a forms."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from homerange.core.errors import InputError
from homerange.core.units import length_text
from homerange.estimators.record import Estimator, fitted_span
from homerange.geometry.hulls import MAX_MEMBERS, check_members
from homerange.geometry.place import Place
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.track import Track

SIZES = ("neighbours", "radius", "summed_distance")


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    """Choose the hulls' size. A result draws each level's hulls when it is asked for."""
    if options.radius:
        return Estimate(fitted={"r": options.radius})
    if options.summed_distance:
        return Estimate(fitted={"a": options.summed_distance})
    default = min(max(round(math.sqrt(len(track))), 5), 100)
    return Estimate(fitted={"k": min(options.neighbours or default, len(track))})


def _check(options: Estimating) -> None:
    if len(options.changed & set(SIZES)) > 1:
        raise InputError(
            "--neighbours, --radius and --summed-distance are three ways to size the hulls. "
            "Give only one of them."
        )
    if (options.neighbours or 3) < 3:
        raise InputError("A hull needs three fixes to have an area. Use `--neighbours 3` or more.")


def _check_size(track: Track, options: Estimating) -> None:
    check_members(np.column_stack([track.x, track.y]), estimate(track, options, Place()).fitted)


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    form = "r" if options.radius else "a" if options.summed_distance else "k"
    size = fitted_span(ranges, form, "{:,.0f}".format if form == "k" else length_text)
    yield f"with local convex hulls ({form}-LoCoH; Getz et al. 2007), with {form} = {size}."


ESTIMATOR = Estimator(
    method="locoh",
    chosen_by={"method": "locoh"},
    estimate=estimate,
    options=SIZES,
    check=_check,
    check_size=_check_size,
    always_fits=math.isqrt(MAX_MEMBERS),
    describe=_describe,
    caution="Local hulls follow the ground that was seen to be used, and so miss what the track "
    "has not yet reached. The area depends on the hull size and has no confidence limits.",
    has_surface=False,
)
