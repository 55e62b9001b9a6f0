"""One group's estimate, start to finish. This is all that a worker process needs."""

import logging
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import shapely
from pyproj import CRS

from homerange.core.errors import InputError, LimitError, NoEstimate
from homerange.core.track import Place, Track
from homerange.estimators import ESTIMATORS
from homerange.geometry.projection import EARTH_RADIUS, on_map, transform
from homerange.options.estimating import Estimating
from homerange.results import HomeRange
from homerange.screen.outside import brought_inside

FEWEST_FIXES = 5

log = logging.getLogger("homerange")


@dataclass(frozen=True, kw_only=True)
class Job:
    id: str
    track: Track
    crs: CRS
    """The track's."""
    place: Place
    options: Estimating
    labels: Mapping[str, str] = field(default_factory=dict)
    extras: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float | None = None
    """How far outside the region a fix may be and still be moved in."""

    def run(self, finish: Callable[[HomeRange], HomeRange] | None = None) -> HomeRange:
        """Never raises for the group's own sake: what went wrong is in the status."""
        result = self.attempt()
        return result if finish is None else finish(result)

    def attempt(self) -> HomeRange:
        plane, region = self.place.crs or self.crs, self.place.region
        x, y = transform(self.track.x, self.track.y, self.crs, plane)
        track, moved, outside = brought_inside(
            replace(self.track, x=x, y=y), region, self.tolerance
        )
        blank = HomeRange(
            id=self.id,
            method=self.options.method,
            crs=plane,
            n=len(track),
            track=track,
            labels=self.labels,
            extras=self.extras,
            moved=moved,
            outside=outside,
            region=region,
        )
        try:
            return self._estimated(blank)
        except NoEstimate as error:
            status, message = error.status, error.for_terminal
        except LimitError as error:
            if self._sized_by_user():
                raise error.about(self.id) from None
            status, message = "too_large", error.for_terminal
        except (ArithmeticError, ValueError, shapely.errors.ShapelyError) as error:
            log.debug("%s failed", self.id, exc_info=True)
            status = "failed"
            message = str(error) if isinstance(error, InputError) else f"Internal error: {error!r}"
        return replace(blank, status=status, message=message, known={})

    def _estimated(self, blank: HomeRange) -> HomeRange:
        track = blank.track
        if track.weights is not None and not track.weights.all():
            track = track.take(track.weights > 0)
        _require_spread(track, on_pitch=self.place.walled)
        estimate = ESTIMATORS[self.options.method](track, self.options, self.place)
        result = replace(blank, **vars(estimate))
        if self.place.walled:  # a heat map is often wanted without isopleths, so those can wait
            return result
        widest = result.shapes(self.options.levels)[self.options.levels[-1]]
        if widest.is_empty:
            raise NoEstimate("no_area", "The hulls have no area: their fixes lie on one line.")
        west, south, east, north = widest.bounds
        if math.hypot(east - west, north - south) > math.pi * EARTH_RADIUS and on_map(result.crs):
            raise NoEstimate("too_large", "The range would reach round the Earth. Check the fixes.")
        return result

    def _sized_by_user(self) -> bool:
        options = self.options
        chosen = options.cell_size or self.place.template or options.method == "locoh"
        return bool(chosen or not isinstance(options.bandwidth, str))


def _require_spread(track: Track, *, on_pitch: bool) -> None:
    fewest = 1 if on_pitch else FEWEST_FIXES
    if len(track) < fewest:
        raise NoEstimate(
            "too_few_fixes", f"It has {len(track)} usable fixes, and needs {fewest} or more."
        )
    if on_pitch:
        return
    spread = np.ptp(track.x) + np.ptp(track.y)
    if not math.isfinite(spread):
        raise NoEstimate("off_the_map", "Some fixes have no place in the working CRS.")
    if spread < 1e-6:
        raise NoEstimate("one_position", "Every fix is at one spot.")
