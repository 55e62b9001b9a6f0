"""Find a track's itinerary: which search the options ask for, and its findings as dates."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.track import Track
from homerange.geometry.projection import DEGREES, EARTH_RADIUS, on_map, transform, unit_vectors
from homerange.movement.stays import find_stays
from homerange.movement.trips import CentralPlace, find_central_place
from homerange.options.splitting import Splitting
from homerange.results.itinerary import Itinerary, Stay, Trip

Piece = Literal["stay", "trip", "travel"]
"""What the user has asked to have a track cut into."""


@dataclass(frozen=True, kw_only=True)
class Finder:
    """The default finds nothing."""

    stays: bool = False
    central: bool = False
    assume: bool = False
    """Whether every animal is taken to have a central place."""
    centre: Floats | None = None
    radius: float | None = None
    shortest: float | None = None

    @classmethod
    def of(cls, options: Splitting, crs: CRS, *, unasked: bool, piece: Piece | None) -> Self:
        """`unasked` is for an estimator that splits tracks of its own accord."""
        assume = options.names_colony or piece == "trip"
        wanted = options.stays and (unasked or piece is not None)
        if (piece and not (wanted or assume)) or (assume and options.colony == "none"):
            asked = "`--during travel`" if piece == "travel" else f"`--by {piece}`"
            raise InputError(
                f"{asked} needs the tracks split. Leave out `--no-stays` and `--colony none`."
            )
        return cls(
            stays=wanted and not assume,
            central=assume or (wanted and options.colony != "none"),
            assume=assume,
            centre=None if isinstance(options.colony, str) else _colony(options.colony, crs),
            radius=options.colony_radius,
            shortest=options.min_trip.total_seconds() if options.min_trip else None,
        )

    def itinerary(self, track: Track, crs: CRS) -> Itinerary:
        """Empty for a resident. `crs` is the track's."""
        if track.time is None or not len(track) or not (self.stays or self.central):
            return Itinerary()
        points, time = in_metres(track.x, track.y, crs), track.time
        if not np.isfinite(points.sum()):
            return Itinerary()
        given = {"radius": self.radius, "shortest": self.shortest}
        if self.central and (
            found := find_central_place(
                points, time, track.error, centre=self.centre, assume=self.assume, **given
            )
        ):
            return _with_trips(found, time)
        visits = find_stays(points, time, track.error) if self.stays else []
        places = np.zeros(len(time), dtype=int)
        for visit in visits:
            places[visit.first : visit.last + 1] = visit.place
        centres = {p: centre_of(track.take(places == p), crs) for p in {v.place for v in visits}}
        stays = (
            Stay(v.place, v.kind, *_span(time, v.first, v.last), *centres[v.place]) for v in visits
        )
        return Itinerary(stays=tuple(stays))


def resident(track: Track, crs: CRS) -> Itinerary:
    """The whole track as one stay."""
    if track.time is None or not len(track):
        return Itinerary()
    span = _span(track.time, 0, len(track) - 1)
    return Itinerary(stays=(Stay(1, "range", *span, *centre_of(track, crs)),))


def in_metres(x: Floats, y: Floats, crs: CRS) -> Floats:
    """From the Earth's centre, where no distance is bent by a map. Local coordinates stay."""
    if not on_map(crs):
        return np.column_stack([x, y])
    return unit_vectors(*transform(x, y, crs, DEGREES)) * EARTH_RADIUS


def centre_of(track: Track, crs: CRS) -> tuple[float, float]:
    """The median position, in the track's own coordinates."""
    sample = track.thinned(1000)
    centre = np.median(in_metres(sample.x, sample.y, crs), axis=0)
    if not on_map(crs):
        return float(centre[0]), float(centre[1])
    x, y, z = centre[:, None]
    east, north = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
    east, north = transform(east, north, DEGREES, crs)
    return float(east[0]), float(north[0])


def _colony(place: tuple[float, ...], crs: CRS) -> Floats:
    x, y = np.array(place)[:, None]
    centre = in_metres(x, y, crs)[0]
    if not np.isfinite(centre).all() or (crs.is_geographic and abs(y[0]) > 90):
        raise InputError(
            f"--colony is no place in the input's coordinate system, {crs.name}. Give its x and y "
            "as the fixes have them, with longitude before latitude."
        )
    return np.asarray(centre)


def _span(time: Floats, first: int, last: int) -> tuple[float, float, int]:
    return float(time[first]), float(time[last]), last - first + 1


def _with_trips(found: CentralPlace, time: Floats) -> Itinerary:
    trips = (
        Trip(
            number,
            *_span(time, trip.first, trip.last),
            trip.max_distance,
            trip.length,
            trip.complete,
        )
        for number, trip in enumerate(found.trips, 1)
    )
    return Itinerary(trips=tuple(trips), radius=found.radius, at_centre=found.share_at_centre)
