"""One group's estimate, start to finish. This is all that a worker process needs."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import shapely
from pyproj import CRS

from homerange.core.arrays import Ints
from homerange.core.errors import InputError, LimitError, NoEstimate, with_flags
from homerange.core.track import Track
from homerange.estimators import estimator_for
from homerange.geometry.place import Place
from homerange.geometry.projection import EARTH_RADIUS, on_map, transform
from homerange.movement.timing import periods
from homerange.options.estimating import Estimating
from homerange.results.home_range import HomeRange
from homerange.screen.outside import brought_inside

FEWEST_FIXES = 5

log = logging.getLogger("homerange")


@dataclass(frozen=True, kw_only=True)
class RangeJob:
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

    def placed(self) -> tuple[Track, int, Ints]:
        """The track on its plane and in its region, how many were moved in, and those left out."""
        x, y = transform(self.track.x, self.track.y, self.crs, self.place.crs or self.crs)
        return brought_inside(replace(self.track, x=x, y=y), self.place.region, self.tolerance)

    def run(self) -> tuple[HomeRange, Ints]:
        """Never raises for the group's own sake: what went wrong is in the status."""
        track, moved, outside = self.placed()
        blank = HomeRange(
            id=self.id,
            method=self.options.method,
            crs=self.place.crs or self.crs,
            n=len(track),
            moved=moved,
            labels=self.labels,
            extras=self.extras,
            region=self.place.region,
            room=self.place.room,
            periods=periods(track.time),
            _fixes=track,
        )
        try:
            return self._estimated(blank), outside
        except NoEstimate as error:
            status, message = error.status, error.for_terminal
        except LimitError as error:
            if self._sized_by_user():
                raise error.about(self.id) from None
            status, message = "too_large", error.for_terminal
        except InputError as error:
            status, message = "failed", error.for_terminal
        except (ArithmeticError, ValueError, shapely.errors.ShapelyError) as error:
            log.debug("%s failed", self.id, exc_info=True)
            status, message = (
                "failed",
                f"This is a fault in homerange: {error!r}. Please report it.",
            )
        return replace(blank, status=status, message=message, _outlines={}), outside

    def _estimated(self, blank: HomeRange) -> HomeRange:
        track = blank.track
        if track.weights is not None and not track.weights.all():
            track = track.take(track.weights > 0)
        _require_spread(track)
        estimate = estimator_for(self.options).estimate(track, self.options, self.place)
        result = replace(blank, **vars(replace(estimate, message=with_flags(estimate.message))))
        widest = result.shapes(self.options.levels)[self.options.levels[-1]]
        if widest.is_empty:
            raise NoEstimate(
                "no_area", "The hulls have no area, since their fixes lie on one line."
            )
        west, south, east, north = widest.bounds
        if math.hypot(east - west, north - south) > math.pi * EARTH_RADIUS and on_map(result.crs):
            raise NoEstimate("too_large", "The range would reach round the Earth. Check the fixes.")
        return result

    def _sized_by_user(self) -> bool:
        options = self.options
        if options.cell_size or self.place.template or not isinstance(options.bandwidth, str):
            return True
        return not estimator_for(options).has_surface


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
