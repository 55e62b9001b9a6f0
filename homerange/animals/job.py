"""One group's estimate, start to finish. This is all that a worker process needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from pyproj import CRS

from homerange.animals.fitting import fitted
from homerange.animals.itineraries import Finder, Piece, resident
from homerange.animals.parts import along_journeys, away_from_centre, require_journeys, shifted
from homerange.core.arrays import Ints
from homerange.core.track import Track
from homerange.estimators import estimator_for
from homerange.geometry.place import Place
from homerange.geometry.projection import transform
from homerange.movement.timing import periods
from homerange.options.estimating import Estimating
from homerange.reading.formats.files import blamed_on
from homerange.results.failure import failure
from homerange.results.home_range import HomeRange
from homerange.results.itinerary import AREA_LEVEL, Itinerary
from homerange.screen.outside import brought_inside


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
    finder: Finder = field(default_factory=Finder)
    piece: Piece | None = None
    itinerary: Itinerary | None = None
    """Where the group is a piece of a track: what was found on the whole."""

    def placed(self) -> tuple[Track, int, Ints]:
        """The track on its plane and in its region, how many were moved in, and those left out."""
        x, y = transform(self.track.x, self.track.y, self.crs, self.place.crs or self.crs)
        return brought_inside(replace(self.track, x=x, y=y), self.place.region, self.tolerance)

    def check_size(self) -> None:
        """Refuse the group if its estimator can tell beforehand that it is past a limit."""
        track, check = self.placed()[0], estimator_for(self.options).check_size
        with blamed_on(self.id):
            check(track.take(np.isfinite(track.x + track.y)), self.options)

    def run(self) -> tuple[HomeRange, Ints]:
        """Never raises for the group's own sake: what went wrong is in the status."""
        blank, outside = self._unplaced(), np.zeros(0, dtype=int)
        try:
            track, moved, outside = self.placed()
            blank = replace(blank, n=len(track), moved=moved, _fixes=track)
            blank = self._with_itinerary(blank)
            return self._estimated(blank), outside
        except Exception as error:
            return failure(blank, error), outside

    def _unplaced(self) -> HomeRange:
        return HomeRange(
            id=self.id,
            method=self.options.method,
            crs=self.place.crs or self.crs,
            n=len(self.track),
            labels=self.labels,
            extras=self.extras,
            region=self.place.region,
            room=self.place.room,
            _fixes=self.track.take(slice(0)),
        )

    def _with_itinerary(self, blank: HomeRange) -> HomeRange:
        # Before the boundary is applied: a colony is often on the land that a barrier rules out.
        itinerary = self.itinerary or self.finder.itinerary(self.track, self.crs)
        at_centre = {} if itinerary.at_centre is None else {"at_centre": itinerary.at_centre}
        extras = {**self.extras, **at_centre}
        return replace(blank, extras=extras, periods=periods(blank.track.time), itinerary=itinerary)

    def _estimated(self, blank: HomeRange) -> HomeRange:
        options, place, itinerary = self.options, self.place, blank.itinerary
        if self.piece in ("trip", "travel"):
            require_journeys(blank)
            if self.piece == "travel" and options.method == "bridge":
                return along_journeys(blank, options, place)
            return fitted(blank, blank.track, options, place)
        if itinerary.radius is not None:
            return away_from_centre(blank, options, place)
        if itinerary.ranges and self.piece is None:
            return shifted(blank, options, place)
        result = fitted(blank, blank.track, options, place)
        if not itinerary.ranges and self.finder.stays and result.status == "ok":
            itinerary = resident(self.track, self.crs)
        if itinerary.ranges:
            area = {itinerary.ranges[0].stay: result.area(AREA_LEVEL)}
            result = replace(result, itinerary=itinerary.with_areas(area))
        return result
