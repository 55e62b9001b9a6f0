"""One group's estimate, start to finish. This is all that a worker process needs."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from pyproj import CRS

from homerange.animals.fitting import fitted
from homerange.animals.itineraries import Decision, Piece, resident
from homerange.animals.parts import (
    along_journeys,
    area_and_limits,
    away_from_centre,
    close_call,
    shifted,
)
from homerange.core.arrays import Ints
from homerange.core.errors import InputError, NoEstimate, as_written
from homerange.core.units import length_text, span_text
from homerange.estimators import estimator_for
from homerange.geometry.place import Place
from homerange.geometry.projection import place_in_metres, transform
from homerange.options.estimating import Estimating
from homerange.reading.formats.files import blamed_on
from homerange.results.failure import failure
from homerange.results.home_range import SPLIT, HomeRange
from homerange.results.itinerary import Itinerary
from homerange.tracks.boundary import brought_inside
from homerange.tracks.stillness import never_moves
from homerange.tracks.thresholds import FEWEST_FIXES
from homerange.tracks.timing import periods
from homerange.tracks.track import Track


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
    decision: Decision = field(default_factory=Decision)
    """What was found on the animal's whole track, as far as it concerns this group."""
    piece: Piece | None = None
    min_trip: float | None = None
    """The user's, in seconds."""
    seeks_stays: bool = False
    """Whether stays were looked for, so that a resident is listed with its one stay."""
    compares: bool = False
    """Whether to give the area that the other decision would have led to."""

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
        itinerary = self.decision.itinerary
        at_centre = {} if itinerary.at_centre is None else {"at_centre": itinerary.at_centre}
        extras = {**self.extras, **at_centre}
        return replace(blank, extras=extras, periods=periods(blank.track.time), itinerary=itinerary)

    def _estimated(self, blank: HomeRange) -> HomeRange:
        options, place, itinerary = self.options, self.place, blank.itinerary
        if self.piece in ("trip", "travel"):
            self._require_travel(itinerary)
            if self.piece == "travel" and options.method == "bridge":
                return along_journeys(blank, options, place)
            return fitted(blank, blank.track, options, place)
        if itinerary.radius is not None:
            self._require_travel(itinerary)
            result = away_from_centre(blank, options, place)
        elif itinerary.shifted and self.piece is None:
            result = shifted(blank, options, place)
        else:
            result = self._as_one_range(blank)
        return self._compared(result, blank) if self.compares else result

    def _as_one_range(self, blank: HomeRange) -> HomeRange:
        track, itinerary = blank.track, blank.itinerary
        if estimator_for(self.options).splits and len(track) >= FEWEST_FIXES and never_moves(track):
            raise NoEstimate(
                "one_position",
                "The tag never moved beyond its stated location error, so there is no range to "
                "map. Check that it was on the animal. `--location-error none` maps its fixes all "
                "the same.",
            )
        result = fitted(blank, track, self.options, self.place)
        if not itinerary.shifted and self.seeks_stays and result.status == "ok":
            itinerary = resident(self.track, self.crs)
        areas = {stay.stay: area_and_limits(result) for stay in itinerary.ranges}
        return replace(result, itinerary=itinerary.with_areas(areas))

    def _compared(self, result: HomeRange, blank: HomeRange) -> HomeRange:
        """With the whole track's areas if it was split, and with both areas after a close call."""
        options, close, other = self.options, self.decision.close_split, None
        with suppress(InputError):  # the other decision may lead to no area at all
            if result.status in SPLIT:
                other = fitted(blank, blank.track, options, self.place)
            elif close:
                other = shifted(replace(blank, itinerary=close), options, self.place)
        if result.status in SPLIT:
            whole = {level: other.area(level) if other else math.nan for level in options.levels}
            result = replace(result, whole=whole)
        if close is None or other is None:
            return result
        message = f"{as_written(result.message)} {close_call(result, other)}"
        return replace(result, message=message.strip())

    def _require_travel(self, itinerary: Itinerary) -> None:
        """Say why a track that was to be cut into trips or journeys has none."""
        if itinerary.trips or itinerary.journeys:
            return
        if itinerary.radius is None or itinerary.centre is None:
            raise NoEstimate("no_journeys", "It made no journey between ranges, and no trip.")
        centre = place_in_metres(itinerary.centre, self.crs)
        furthest = self.track.in_metres(self.crs).away(centre).max(initial=0)
        went = f"It went as far as {length_text(furthest)} from the central place"
        if furthest <= itinerary.radius:
            cause = f"It stayed within {length_text(itinerary.radius)} of the central place"
        elif self.min_trip:
            cause = f"{went}, but no absence lasted --min-trip ({span_text(self.min_trip)})"
        else:
            cause = f"{went}, but too briefly or not far enough for a trip (see --min-trip)"
        raise NoEstimate(
            "never_left" if (itinerary.at_centre or 0) > 1 / 2 else "no_journeys",
            f"{cause}, so it has no range of trips. `--colony none` maps its fixes all the same.",
        )
