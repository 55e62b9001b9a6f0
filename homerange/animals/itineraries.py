"""Decide once for each animal whether it is a resident, a migrant or a central-place forager."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from pyproj import CRS

from homerange.animals.edits import id_among
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.units import length_text
from homerange.geometry.projection import from_metres, place_in_metres
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.reading.stays import read_stays
from homerange.results.itinerary import Itinerary, Journey, Stay, Trip
from homerange.tracks import thresholds as limit
from homerange.tracks import trips
from homerange.tracks.stays import Visit, find_stays
from homerange.tracks.track import Track

Piece = Literal["stay", "trip", "travel"]
"""What the user has asked to have a track cut into."""


@dataclass(frozen=True)
class Decision:
    itinerary: Itinerary = field(default_factory=Itinerary)
    """Empty for a resident."""
    close_split: Itinerary | None = None
    """The split that was only just made, or only just rejected."""
    centre: trips.Centre | None = None
    """What the animal adds to the evidence for a colony."""


@dataclass(frozen=True, kw_only=True)
class Finder:
    """Which searches the options ask for. The default finds nothing."""

    stays: bool = False
    central: bool = False
    assume: bool = False
    """Whether every animal is taken to have a central place."""
    place: Floats | None = None
    radius: float | None = None
    shortest: float | None = None
    given: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The user's own stays, by animal."""
    colonies: Sequence[trips.Circle] | None = None
    """Those of the whole study, where these animals are only a part of it."""

    @classmethod
    def of(cls, plan: Plan, fixes: Fixes, *, unasked: bool, piece: Piece | None) -> Self:
        """`unasked` is for an estimator that splits tracks of its own accord."""
        options = plan[Splitting]
        assume = options.names_colony or piece == "trip"
        wanted = options.stays is not False and (unasked or piece is not None)
        if (piece and not (wanted or assume)) or (assume and options.colony == "none"):
            asked = "`--during travel`" if piece == "travel" else f"`--by {piece}`"
            raise InputError(
                f"{asked} needs the tracks split. Leave out `--no-stays` and `--colony none`."
            )
        if piece or assume or options.names_stays:
            if fixes.time is None:
                raise InputError(
                    "Stays and trips need the fixes' times. Name their column with --time."
                )
            fixes.require_tracks("a search for stays or trips")
        return cls(
            stays=wanted and not assume,
            central=assume or (wanted and options.colony != "none"),
            assume=assume,
            place=None if isinstance(options.colony, str) else _colony(options.colony, fixes),
            radius=options.colony_radius,
            shortest=options.shortest_trip,
            given=_given(options, plan[Reading], fixes),
        )

    def decide(self, fixes: Fixes, track_of: Callable[[Ints], Track]) -> dict[str, Decision]:
        """By animal. Those with nothing to decide are left out."""
        if fixes.time is None or not (self.stays or self.central or self.given):
            return {}
        rows, crs, decisions = fixes.tracks(), fixes.crs, {}
        for animal, track in _in_metres(rows, track_of, crs):
            if animal in self.given:
                decisions[animal] = Decision(_as_given(self.given[animal], track, crs))
            else:
                centre = trips.find_centre(track) if self.central else None
                decisions[animal] = (
                    Decision(centre=centre) if centre else self._by_stays(track, crs)
                )
        centres = [each.centre for each in decisions.values() if each.centre]
        colonies = trips.colonies_among(centres) if self.colonies is None else self.colonies
        if not (centres or colonies or self.assume):
            return decisions
        for animal, track in _in_metres(rows, track_of, crs):
            centre = decisions[animal].centre
            if animal in self.given:
                continue
            if circle := self._circle(track, centre, colonies):
                decisions[animal] = Decision(self._with_trips(track, circle, crs), centre=centre)
            elif centre:
                decisions[animal] = replace(self._by_stays(track, crs), centre=centre)
        return decisions

    def _by_stays(self, track: Track, crs: CRS) -> Decision:
        if not self.stays or not (found := find_stays(track)).visits:
            return Decision()
        split = _with_stays(found.visits, track, crs)
        return Decision(
            split if found.is_split else Itinerary(),
            split if found.evidence < limit.CLOSE else None,
        )

    def _circle(
        self, track: Track, own: trips.Centre | None, colonies: Sequence[trips.Circle]
    ) -> trips.Circle | None:
        circle = trips.central_place(track, own, colonies) if self.place is None else None
        if not self.assume:
            return circle
        circle = circle or (own.circle if own and self.place is None else None)
        circle = circle or trips.assumed_circle(track, self.place)
        return replace(circle, radius=self.radius or circle.radius)

    def _with_trips(self, track: Track, circle: trips.Circle, crs: CRS) -> Itinerary:
        found = trips.find_trips(track, circle, is_given=bool(self.radius), shortest=self.shortest)
        away, gone = track.away(circle.place), np.append(0, track.legs.cumsum())
        rows = zip(found.spans.tolist(), found.complete.tolist(), strict=True)
        made = (
            Trip(
                number,
                *_span(track, first, last),
                float(away[first : last + 1].max()),
                float(gone[last] - gone[first]),
                complete,
            )
            for number, ((first, last), complete) in enumerate(rows, 1)
        )
        return Itinerary(
            trips=tuple(made),
            centre=from_metres(circle.place, crs),
            radius=float(circle.radius),
            at_centre=trips.share_at(track, circle),
        )


def _in_metres(
    rows: Mapping[str, Ints], track_of: Callable[[Ints], Track], crs: CRS
) -> Iterator[tuple[str, Track]]:
    """One at a time, to save memory. A track that is partly off the map is left whole."""
    for animal, own in rows.items():
        if len(own) and np.isfinite((track := track_of(own).in_metres(crs)).x.sum()):
            yield animal, track


def resident(track: Track, crs: CRS) -> Itinerary:
    """The whole track, which is in `crs`, as one stay."""
    if track.time is None or not len(track):
        return Itinerary()
    span = _span(track, 0, len(track) - 1)
    return Itinerary(stays=(Stay(1, "range", *span, *centre_of(track, crs)),))


def centre_of(track: Track, crs: CRS) -> tuple[float, float]:
    """The median position, in the track's own coordinates."""
    return from_metres(track.thinned(1000).in_metres(crs).centre(), crs)


def _span(track: Track, first: int, last: int) -> tuple[float, float, int]:
    return float(track.seconds[first]), float(track.seconds[last]), last - first + 1


def _with_stays(visits: Sequence[Visit], track: Track, crs: CRS) -> Itinerary:
    places = np.zeros(len(track), dtype=int)
    for visit in visits:
        places[visit.first : visit.last + 1] = visit.place
    centres = {
        place: from_metres(track.take(places == place).thinned(1000).centre(), crs)
        for place in {visit.place for visit in visits}
    }
    stays = (
        Stay(each.place, each.kind, *_span(track, each.first, each.last), *centres[each.place])
        for each in visits
    )
    journeys = _journeys([each for each in visits if each.kind == "range"], track)
    return Itinerary(shifted=True, stays=tuple(stays), journeys=tuple(journeys))


def _journeys(ranges: list[Visit], track: Track) -> Iterator[Journey]:
    for left, reached in zip([None, *ranges], [*ranges, None], strict=True):
        first, last = left.last if left else 0, reached.first if reached else len(track) - 1
        if last > first:
            way = track.take(slice(first, last + 1))
            away = way.away(way.axes[:, 0])
            origin, destination = (each.place if each else None for each in (left, reached))
            distance = away.max() if origin == destination else away[-1]
            start, end, _ = _span(track, first, last)
            yield Journey(origin, destination, start, end, float(distance), float(way.legs.sum()))


def _given(options: Splitting, reading: Reading, fixes: Fixes) -> dict[str, pd.DataFrame]:
    if not options.names_stays:
        return {}
    known = list(fixes.id.categories)
    stays = read_stays(options.stays, reading).groupby("id")
    return {id_among(str(name), known, "--stays"): own for name, own in stays}


def _as_given(stays: pd.DataFrame, track: Track, crs: CRS) -> Itinerary:
    """One range that holds every fix makes the animal a resident."""
    starts, ends = (
        ((stays[name] - pd.Timestamp(0)) // pd.Timedelta(microseconds=1) / 1e6).fillna(open_end)
        for name, open_end in (("start", -np.inf), ("end", np.inf))
    )
    firsts = np.searchsorted(track.seconds, starts).tolist()
    lasts = (np.searchsorted(track.seconds, ends, "right") - 1).tolist()
    visits = list(map(Visit, stays["stay"].tolist(), stays["kind"], firsts, lasts))
    visits = [each for each in visits if each.last >= each.first]
    if not any(each.kind == "range" for each in visits):
        raise InputError(
            f"--stays gives {stays['id'].iloc[0]!r} no range with any usable fix in it. Check its "
            "dates, or remove its rows to have its stays found from the track."
        )
    if visits[0].last - visits[0].first + 1 == len(track):
        return Itinerary()
    return _with_stays(visits, track, crs)


def _colony(place: tuple[float, ...], fixes: Fixes) -> Floats:
    """A colony far from every fix has had its coordinates swapped, or is in another system."""
    advice = "Give its x and y as the fixes have them, with longitude before latitude."
    colony, crs = place_in_metres(place, fixes.crs), fixes.crs
    if not np.isfinite(colony).all() or (crs.is_geographic and abs(place[1]) > 90):
        raise InputError(
            f"--colony is no place in the input's coordinate system, {crs.name}. {advice}"
        )
    distances = Track(fixes.x, fixes.y).take(fixes.usable).in_metres(crs).away(colony)
    if len(distances) and distances.min() > np.ptp(distances):
        raise InputError(
            f"The nearest fix is {length_text(distances.min())} from --colony. {advice}"
        )
    return colony
