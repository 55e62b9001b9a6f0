"""Where a track's time went: its stays and journeys, or its trips from a central place."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask

AREA_LEVEL = 95
"""The isopleth whose area each stay is given."""


@dataclass(frozen=True)
class Stay:
    """One visit to a place. Times are seconds since 1970, and both ends belong to it."""

    stay: int
    """The place's number, which a return keeps."""
    kind: str
    start: float
    end: float
    n: int
    x: float
    y: float
    """The place's centre, in the input's coordinate system."""
    area_m2: float = math.nan
    low_m2: float = math.nan
    high_m2: float = math.nan


@dataclass(frozen=True)
class Journey:
    """From the last fix in one range to the first in the next, by way of any stopovers."""

    from_stay: int | None
    to_stay: int | None
    """None where the track begins or ends on the way."""
    start: float
    end: float
    distance_m: float
    """From its first fix to its last or, if it returns to the same range, to its furthest."""
    length_m: float


@dataclass(frozen=True)
class Trip:
    """From the last fix at the centre to the first one back."""

    trip: int
    start: float
    end: float
    n: int
    max_distance_m: float
    length_m: float
    complete: bool


@dataclass(frozen=True, kw_only=True)
class Itinerary:
    shifted: bool = False
    """Whether the animal's track is split into ranges. A resident has one stay all the same."""
    stays: tuple[Stay, ...] = ()
    journeys: tuple[Journey, ...] = ()
    trips: tuple[Trip, ...] = ()
    centre: tuple[float, float] | None = None
    """Of the central place, in the input's coordinate system. Earlier folders don't hold it."""
    radius: float | None = None
    """Of the central place, in metres, if the animal has one."""
    at_centre: float | None = None
    """The share of the tracked time."""

    def __repr__(self) -> str:
        return f"Itinerary(stays={len(self.stays)}, trips={len(self.trips)})"

    @property
    def ranges(self) -> list[Stay]:
        return [each for each in self.stays if each.kind == "range"]

    def range_at(self, time: Floats) -> Ints:
        """The number of the range that the animal was in at each time, or 0."""
        spans = [(each.start, np.nextafter(each.end, np.inf)) for each in self.ranges]
        return _numbers(spans, [each.stay for each in self.ranges], time)

    def trip_at(self, time: Floats) -> Ints:
        """The number of the trip that it was away on at each time, or 0."""
        spans = [(np.nextafter(each.start, np.inf), each.end) for each in self.trips]
        return _numbers(spans, [each.trip for each in self.trips], time)

    def travel_rows(self, time: Floats) -> list[slice]:
        """The rows of each trip or journey, with the fix at either end."""
        travels = self.trips or self.journeys
        starts, ends = [each.start for each in travels], [each.end for each in travels]
        first, stop = np.searchsorted(time, starts), np.searchsorted(time, ends, "right")
        return [
            slice(a, b) for a, b in zip(first.tolist(), stop.tolist(), strict=True) if b > a + 1
        ]

    def stopping_over(self, time: Floats) -> Mask:
        """Whether each time is after the first fix of a stopover, and before its last."""
        halts = [each for each in self.stays if each.kind == "stopover"]
        spans = [(np.nextafter(each.start, np.inf), each.end) for each in halts]
        return _numbers(spans, [each.stay for each in halts], time) > 0

    def travelling(self, time: Floats) -> Mask:
        found = np.zeros(len(time), dtype=bool)
        for rows in self.travel_rows(time):
            found[rows] = True
        return found & ~self.stopping_over(time)

    def during(self, time: Floats) -> Self:
        """The part that belongs to some of the animal's fixes, which have those times.

        Each stay is cut to them, and each journey goes with the fix that it starts from.
        """
        stays = []
        for each in self.stays:
            first, stop = (
                np.searchsorted(time, each.start),
                np.searchsorted(time, each.end, "right"),
            )
            if stop > first:
                start, end = time[[first, stop - 1]].tolist()
                stays.append(replace(each, start=start, end=end, n=int(stop - first)))
        departs = np.isin([each.start for each in self.journeys], time)
        trips = set(np.unique(self.trip_at(time)).tolist())
        return replace(
            self,
            stays=tuple(stays),
            journeys=tuple(each for each, own in zip(self.journeys, departs, strict=True) if own),
            trips=tuple(each for each in self.trips if each.trip in trips),
        )

    def with_areas(self, areas: Mapping[int, tuple[float, float, float]]) -> Self:
        """With the area, and its lower and upper limit, of each range that has them."""
        stays = []
        for each in self.stays:
            area, low, high = areas.get(each.stay, (math.nan, math.nan, math.nan))
            stays.append(replace(each, area_m2=area, low_m2=low, high_m2=high))
        return replace(self, stays=tuple(stays))


def _numbers(spans: list[tuple[float, float]], numbers: list[int], time: Floats) -> Ints:
    between = np.zeros(2 * len(spans) + 1, dtype=int)
    between[1::2] = numbers
    return np.asarray(between[np.searchsorted(np.ravel(spans), time, "right")])
