"""The minimum convex polygon of the fixes nearest their mean."""

from collections.abc import Iterator, Sequence

from homerange.estimators.record import Estimator
from homerange.geometry.place import Place
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.track import Track


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    """There is nothing to fit: a result draws each level's hull when it is asked for."""
    return Estimate()


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    yield "as minimum convex polygons (Mohr 1947) of the fixes nearest their mean."


ESTIMATOR = Estimator(
    method="mcp",
    chosen_by={"method": "mcp"},
    estimate=estimate,
    describe=_describe,
    caution="A convex polygon grows with the number of fixes and takes in ground that was never "
    "used. Compare it only with others from similar schedules. It has no confidence limits.",
    has_surface=False,
)
