"""Time at the start or end of a track when people had the tag: in an office, or in a car.

Such an end is a few stops where the tag lies still, with journeys between them, of which the
innermost is one that the animal shows no sign of making.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.screen.legs import Tracks
from homerange.screen.outliers import FAR_AT_LEAST, FEWEST_FIXES, long_legs
from homerange.screen.stillness import (
    DAY,
    GPS_SCATTER,
    HOUR,
    MINUTE,
    Course,
    Spot,
    lengths,
    lies_still,
    may_lie_still,
)

SHORTEST_JOURNEY = 250.0
"""Metres. Less could be GPS error."""
AMBLING, WALKING, DRIVING, OPEN_ROAD = 0.5, 2.0, 4.0, 12.0
"""Metres a second, in a straight line."""
PAUSE = HOUR
"""A shorter stop is part of a journey."""
MOST_STOPS = 4
BEYOND = 2
"""Times the animal's top speed, its reach, or its longest gap."""
SILENCE = 2 * DAY


@dataclass(frozen=True)
class _Journey:
    leaves: int
    """The last fix before it."""
    arrives: int
    """The first fix after it."""


def carried_ends(tracks: Tracks) -> Iterator[Ints]:
    """The rows before a tag was brought to its animal, and after it was taken away."""
    for track in tracks.holding(_suspects(tracks)):
        course = Course.of(track)
        if len(course) > 2 * FEWEST_FIXES:
            head, tail = _carried(course)
            if head:
                yield track.rows[: course.index[head]]
            if tail:
                yield track.rows[course.index[-tail - 1] + 1 :]


def _suspects(tracks: Tracks) -> Ints:
    """Tracks with a still end before a long leg, or so dense that no one leg would show a drive."""
    first, last = tracks.edges[:-1], tracks.edges[1:] - 1
    usual = (tracks.time[last] - tracks.time[first]) / 1e6 / np.maximum(last - first, 1)
    steps, metres = np.diff(tracks.time), tracks.legs
    long = np.flatnonzero(long_legs(tracks, SHORTEST_JOURNEY))
    long = long[(metres[long] > AMBLING * steps[long] / 1e6) | (metres[long] > FAR_AT_LEAST / 2)]
    gaps = np.flatnonzero(steps > SILENCE * 1e6)
    owners = np.searchsorted(last, gaps)
    gaps = gaps[(gaps < last[owners]) & (steps[gaps] / 1e6 > BEYOND * usual[owners])]
    legs = np.union1d(long, gaps)
    owners, starts, counts = np.unique(
        np.searchsorted(last, legs), return_index=True, return_counts=True
    )
    low = np.concatenate([first[owners], legs[starts + counts - 1] + 1])
    high = np.concatenate([legs[starts], last[owners]])
    brief = (tracks.time[high] - tracks.time[low] < PAUSE * 1e6) | (high - low < 3)
    return np.concatenate([low[brief | may_lie_still(tracks, low, high)], first[usual < MINUTE]])


def _carried(course: Course) -> tuple[int, int]:
    """How many fixes to leave out at the start and at the end."""
    path, last = _steadied(course), len(course) - 1
    journeys = _journeys(path)
    if not journeys:
        return 0, 0
    back = replace(course[::-1], seconds=course.seconds[-1] - course.seconds[::-1])
    returns = [_Journey(last - each.arrives, last - each.leaves) for each in journeys[::-1]]
    heads, tails = _between_stops(course, journeys), _between_stops(back, returns)
    if len(heads) + len(tails) > len(journeys):  # still throughout: the longest stop is the animal
        edges = [0, *(each.arrives for each in journeys), last]
        longest = int(np.diff(course.seconds[edges]).argmax())
        heads, tails = heads[:longest], tails[: len(journeys) - longest]
    heads, tails = _before_haunts(course, heads, tails), _before_haunts(back, tails, heads)
    if not heads and not tails:
        return 0, 0
    start, end = (found[-1].arrives if found else 0 for found in (heads, tails))
    if len(course) - start - end < FEWEST_FIXES:
        return 0, 0
    animal = _Animal.of(path[start : len(course) - end])
    return _cut(course, heads, animal), _cut(back, tails, animal)


def _steadied(course: Course) -> Course:
    """The running median of the fixes, which drops wild ones and keeps a journey."""
    from scipy.ndimage import median_filter

    # Where fixes are minutes apart, wild ones come in runs, and no real trip is so brief.
    width = 7 if np.median(np.diff(course.seconds)) <= 10 * MINUTE else 3
    axes = [median_filter(axis, width, mode="nearest") for axis in course.points.T]
    return replace(course, points=np.array(axes).T)


def _legs(course: Course) -> tuple[Floats, Floats]:
    """Each leg's metres, less what location error explains, and its seconds."""
    metres = lengths(np.diff(course.points, axis=0)) - 2 * (course.error[1:] + course.error[:-1])
    return np.maximum(metres, 0), np.maximum(np.diff(course.seconds), MINUTE)


def _stand_out(values: Floats, among: Mask) -> Mask:
    """The few values that are well above all the others."""
    others = np.sort(values[among])[::-1]
    rank = min(2 * MOST_STOPS, len(others) // 4)
    return values > 1.5 * others[rank] if len(others) else ~among


def _journeys(path: Course) -> list[_Journey]:
    """Runs of legs that are fast, or unusually long in distance or in time."""
    metres, seconds = _legs(path)
    fast = metres > WALKING * seconds
    odd = _stand_out(metres, ~fast) | ((seconds > SILENCE) & _stand_out(seconds, ~fast))
    legs = np.flatnonzero((fast | odd) & (metres > SHORTEST_JOURNEY))
    if not len(legs):
        return []
    stops = np.flatnonzero(path.seconds[legs[1:]] - path.seconds[legs[:-1] + 1] >= PAUSE)
    leaves, arrives = legs[np.append(0, stops + 1)], legs[np.append(stops, -1)] + 1
    # Two wild fixes in a row go out and back, and get nowhere.
    real = (arrives - leaves > 3) | (
        lengths(path.points[arrives] - path.points[leaves]) > SHORTEST_JOURNEY
    )
    return list(map(_Journey, leaves[real].tolist(), arrives[real].tolist()))


def _stops(course: Course, journeys: list[_Journey]) -> Iterator[tuple[Course, _Journey]]:
    """Each journey, after the stop that it ends."""
    for before, journey in pairwise([_Journey(0, 0), *journeys]):
        yield course[before.arrives : journey.leaves + 1], journey


def _between_stops(course: Course, journeys: list[_Journey]) -> list[_Journey]:
    """The first journeys, for as long as the tag lies still before each."""
    for count, (stop, _) in enumerate(_stops(course, journeys[:MOST_STOPS])):
        if stop.duration >= PAUSE and not lies_still(stop[:: 1 + len(stop) // 500]):
            return journeys[:count]
    return journeys[:MOST_STOPS]


def _before_haunts(
    course: Course, journeys: list[_Journey], others: list[_Journey]
) -> list[_Journey]:
    """Those before the first stop that the track comes back to, other than at its far end."""
    far_end = len(course) - (others[0].leaves + 1 if others else 0)
    for count, (stop, journey) in enumerate(_stops(course, journeys)):
        spot, between = Spot.of(stop), course[journey.arrives : far_end]
        # A bird that leaves its nest once, and is back within a day, has both ends there too.
        is_outing = spot.is_haunt_of(course[far_end:]) and between.duration < DAY
        if is_outing or spot.is_haunt_of(between):
            return journeys[:count]
    return journeys


@dataclass(frozen=True)
class _Animal:
    """What the middle of the track shows."""

    path: Course
    spot: Spot
    centre: Floats
    reach: float
    top_speed: float
    longest_gap: float

    @classmethod
    def of(cls, path: Course) -> "_Animal":
        sample = path[:: 1 + len(path) // 2000]
        centre = np.percentile(sample.points, [1, 99], axis=0).mean(axis=0)
        reach = float(np.percentile(sample.away(centre), 99))
        # The animal has the benefit of its location error, as a journey has not.
        metres, seconds = _legs(replace(path, error=np.zeros(len(path))))
        speed = float((metres / seconds).max())
        return cls(path, Spot.of(sample), centre, reach, speed, float(seconds.max()))


def _cut(course: Course, journeys: list[_Journey], animal: _Animal) -> int:
    """Where the innermost of the journeys that are not the animal's ends."""
    ends = (
        journey.arrives
        for stop, journey in _stops(course, journeys)
        if _is_by_hand(stop, course[journey.leaves : journey.arrives + 1], animal)
    )
    return max(ends, default=0)


def _is_by_hand(stop: Course, journey: Course, animal: _Animal) -> bool:
    metres, seconds = _legs(journey)
    speed, spot = float((metres / seconds).max()), Spot.of(stop)
    too_fast = speed > max(AMBLING, BEYOND * animal.top_speed)
    remote = np.linalg.norm(spot.centre - animal.centre) > max(FAR_AT_LEAST, BEYOND * animal.reach)
    is_jump = len(metres) <= 2
    # A migration goes on for longer than a drive, and one outing is most of a short track.
    longest = min(DAY / 2, animal.path.duration / 4)
    is_drive = speed > DRIVING and seconds.sum() - seconds.max() < longest
    # Hours of Argos fixes can't show that a tag lay still.
    if len(stop) < 3 or spot.scatter > GPS_SCATTER or not lies_still(stop):
        roams = not lies_still(animal.path)
        on_the_road = is_drive and speed > OPEN_ROAD and roams and metres.sum() > FAR_AT_LEAST
        return bool(too_fast and (on_the_road or (remote and is_jump)))
    if too_fast and is_drive:
        return True
    # An animal whose whole range is the size of GPS error may have had another like it.
    if 3 * spot.scatter > animal.spot.scatter and stop.duration > SILENCE:
        return False
    silence = seconds.max() > max(SILENCE, stop.duration, BEYOND * animal.longest_gap)
    return bool(silence or (is_jump and (remote or too_fast)))
