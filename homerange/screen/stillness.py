"""One track seen from one of its ends, and whether a stretch of it is a tag lying still."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.geometry.projection import EARTH_RADIUS
from homerange.screen.legs import Tracks

MINUTE, HOUR, DAY = 60.0, 3600.0, 86_400.0
GPS_SCATTER = 80.0
"""Metres within which half the fixes of a still GPS tag fall, even indoors or under trees."""
GPS_DRIFT = 10.0
"""Metres by which a still tag's fixes may wander together, as the satellites move."""


@dataclass(frozen=True)
class Course:
    """A track in metres, with a fix a minute at most: over less time, noise hides movement."""

    index: Ints
    """Each fix's place in the whole track."""
    points: Floats
    """A row for each fix. Degrees become three axes, which have no date line and no poles."""
    seconds: Floats
    error: Floats

    @classmethod
    def of(cls, track: Tracks) -> Self:
        minutes = track.time // int(MINUTE * 1e6)
        index = np.flatnonzero(np.diff(minutes, prepend=minutes[0] - 1))
        x, y = track.x[index], track.y[index]
        if track.unit is None:
            x, y = np.radians(x), np.radians(y)
            ring = np.cos(y)
            points = np.array([ring * np.cos(x), ring * np.sin(x), np.sin(y)]).T * EARTH_RADIUS
        else:
            points = np.array([x, y]).T * track.unit
        error = np.zeros(len(index)) if track.error is None else track.error[index]
        return cls(index, points, np.abs(track.time[index] - track.time[0]) / 1e6, error)

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, part: slice | Ints | Mask) -> Self:
        return type(self)(self.index[part], self.points[part], self.seconds[part], self.error[part])

    @property
    def duration(self) -> float:
        return float(abs(self.seconds[-1] - self.seconds[0]))

    def after(self, seconds: float) -> int:
        """How many fixes lie within that time of the first."""
        return int(np.searchsorted(self.seconds, self.seconds[0] + seconds, side="right"))

    def away(self, place: Floats) -> Floats:
        """Metres from a place to each fix."""
        return lengths(self.points - place)

    def moves(self, seconds: float) -> Floats:
        """Metres from each fix to the first that is at least that much later."""
        later = np.searchsorted(self.seconds, self.seconds + seconds)
        later = later[later < len(self)]
        return lengths(self.points[later] - self.points[: len(later)])

    def most_precise(self) -> Self:
        """The better half of the fixes. Argos's worst would make any animal seem still."""
        return self[self.error <= np.median(self.error)] if len(self) > 5 else self


@dataclass(frozen=True)
class Spot:
    """Where some fixes lie, whatever a few wild ones among them say."""

    centre: Floats
    scatter: float
    """Metres from the centre within which half of them fall."""

    @classmethod
    def of(cls, course: Course) -> Self:
        best = course.most_precise()
        centre = np.median(best.points, axis=0)
        return cls(centre, float(np.median(best.away(centre))))

    @property
    def radius(self) -> float:
        """Metres that hold all but the wild fixes."""
        return max(4 * self.scatter, 2 * GPS_DRIFT)

    def holds(self, course: Course) -> Mask:
        return np.asarray(course.away(self.centre) <= np.maximum(self.radius, 3 * course.error))

    def is_haunt_of(self, course: Course) -> bool:
        """Whether these fixes gather here, as at a nest or a den, and don't merely pass by."""
        away, core = course.away(self.centre), max(2 * self.scatter, 2 * GPS_DRIFT)
        here = np.count_nonzero(away <= core)
        # More than in the ring round it, which has eight times the area.
        return bool(here >= 4 + np.count_nonzero(away <= 3 * core) - here)


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def may_lie_still(tracks: Tracks, first: Ints, last: Ints) -> Mask:
    """A quick and generous `lies_still`, for many stretches of many tracks at once."""
    early, late = np.split(np.linspace(first, last, 24).astype(int), 2)
    next_up = np.minimum(early + np.maximum((last - first) // 24, 1), last)
    soon, apart = (np.median(tracks.distance(early, each), axis=0) for each in (next_up, late))
    error = 0 if tracks.error is None else np.median(tracks.error[early], axis=0)
    brief = (tracks.time[last] - tracks.time[first] < DAY / 2 * 1e6) | (last - first < 12)
    # Two fixes of a still tag are as a rule √2 scatters apart, and a few of them may be far more.
    near = apart <= np.maximum(np.where(brief, 4, 2) * GPS_SCATTER, 4 * error)
    return np.asarray(near & (brief | (apart <= np.maximum(2.5 * soon, 2 * GPS_DRIFT))))


def lies_still(course: Course) -> bool:
    """Whether the fixes scatter no more than location error does, and go nowhere with time."""
    best, spot = course.most_precise(), Spot.of(course)
    if spot.scatter > max(GPS_SCATTER, 2 * float(np.median(best.error))):
        return False
    if spot.holds(course).mean() < 0.75:
        return False
    if best.duration < DAY:
        return True
    # Noise is as large over an hour as over the whole stretch. A slow animal's moves add up.
    soon, late = (np.median(best.moves(lag)) for lag in (HOUR / 2, best.duration / 2))
    return bool(late <= max(GPS_DRIFT, soon * (1.25 + 3 / np.sqrt(len(best)))))
