"""Where a track's time went: its stays and journeys, or its trips from a central place."""

import math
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


@dataclass(frozen=True)
class Itinerary:
    stays: tuple[Stay, ...] = ()
    trips: tuple[Trip, ...] = ()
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

    def journeys(self, time: Floats) -> list[slice]:
        """The rows of each trip, or of each time out of the ranges, with the fix at either end."""
        if self.trips:
            first = np.searchsorted(time, [each.start for each in self.trips])
            stop = np.searchsorted(time, [each.end for each in self.trips], "right")
        elif self.ranges:
            first = np.searchsorted(time, [-np.inf, *(each.end for each in self.ranges)])
            stop = np.searchsorted(time, [*(each.start for each in self.ranges), np.inf], "right")
        else:
            return []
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
        for rows in self.journeys(time):
            found[rows] = True
        return found & ~self.stopping_over(time)

    def covering(self, time: Floats) -> Self:
        """With only the ranges and the trips that those times fall in."""
        stays, trips = (set(np.unique(at(time)).tolist()) for at in (self.range_at, self.trip_at))
        return replace(
            self,
            stays=tuple(each for each in self.stays if each.stay in stays),
            trips=tuple(each for each in self.trips if each.trip in trips),
        )

    def with_areas(self, areas: dict[int, float]) -> Self:
        stays = (replace(each, area_m2=areas.get(each.stay, math.nan)) for each in self.stays)
        return replace(self, stays=tuple(stays))


def _numbers(spans: list[tuple[float, float]], numbers: list[int], time: Floats) -> Ints:
    between = np.zeros(2 * len(spans) + 1, dtype=int)
    between[1::2] = numbers
    return np.asarray(between[np.searchsorted(np.ravel(spans), time, "right")])
