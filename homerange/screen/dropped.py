"""A tag that lies still to the end of its track: it has dropped off, or the animal is dead."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from homerange.core.arrays import Ints
from homerange.screen.legs import Tracks
from homerange.screen.outliers import FEWEST_FIXES
from homerange.screen.stillness import (
    DAY,
    GPS_SCATTER,
    HOUR,
    Course,
    Spot,
    lies_still,
    may_lie_still,
)

SHORTEST = DAY
"""Anything less could be a night's sleep."""
FETCHING = 3 * HOUR
"""The time to carry a tag on foot from where it lay."""
HABIT = 3
"""So many rests of half the length show an animal that rests like this. One is a den."""
OUTING = 5
"""Fixes in a row that are away, and too many to be wild."""


def still_ends(tracks: Tracks, *, whole: Tracks, kept: list[Ints]) -> Iterator[Ints]:
    """The rows of each still end. Those at a nest or den that was used before go to `kept`.

    `whole` has the tracks as they were before any other end was taken off.
    """
    for track in tracks.holding(_quiet_ends(tracks)):
        inwards = track[::-1]
        course, start = Course.of(inwards), 0
        last = whole.time[np.searchsorted(whole.track, track.track[0], side="right") - 1]
        fetched = last > track.time[-1]
        # A tag may lie in one place and then another, if a person or a scavenger moves it.
        while length := _still_run(course[start:], fetched=fetched or start > 0):
            run, rest = course[start : start + length], course[start + length :]
            if _is_at_home(run, rest):
                if not start:
                    kept.append(inwards.rows[: rest.index[0]])
                break
            start += length
        if start:
            yield inwards.rows[: course.index[start]]


def _is_at_home(run: Course, rest: Course) -> bool:
    """Whether it is a nest or a den. Weeks on end at a bed that was used a few times are not."""
    spot = Spot.of(run)
    outlasts = run.duration > 7 * DAY and len(run) > 10 * np.count_nonzero(spot.holds(rest))
    return spot.is_haunt_of(rest) and not outlasts


def _quiet_ends(tracks: Tracks) -> Ints:
    """The last fix of each track that gets nowhere in its last day."""
    first, last = tracks.edges[:-1], tracks.edges[1:] - 1
    low, high = first, last
    while (low < high).any():
        middle = (low + high) // 2
        early = tracks.time[middle] < tracks.time[last] - SHORTEST * 1e6
        low, high = np.where(early, middle + 1, low), np.where(early, high, middle)
    low = np.minimum(low, last - FEWEST_FIXES + 1)
    low, last = low[low > first], last[low > first]
    return np.asarray(last[may_lie_still(tracks, low, last)])


def _still_run(course: Course, *, fetched: bool) -> int:
    """How many of the first fixes are of a tag that lies still as its animal never did."""
    skipped = course.after(FETCHING) if fetched else 0
    length = max(course.after(SHORTEST), FEWEST_FIXES)
    if len(course) < length + FEWEST_FIXES:
        return 0
    # The first day gives a rough centre and scatter, and the run that they find a better one.
    # A few fixes may lie close by chance, so their scatter is widened.
    for _ in range(3):
        spot = Spot.of(course[:length])
        spot = Spot(spot.centre, spot.scatter * (1 + 8 / length))
        length = _time_at(spot, course, skipped)
        if length < FEWEST_FIXES:
            return 0
    run, rest = course[:length], course[length:]
    if run.duration < SHORTEST or len(rest) < FEWEST_FIXES or not lies_still(run):
        return 0
    spot = Spot.of(run)
    moves = rest.moves(min(run.duration, rest.duration / 4))
    if np.percentile(moves, 75) <= spot.radius or _rests(rest, run.duration / 2, spot) >= HABIT:
        return 0
    return length


def _time_at(spot: Spot, course: Course, skipped: int) -> int:
    """How many of the first fixes are at the spot, if one in five may be wild."""
    margin = np.maximum(max(spot.radius, 2 * GPS_SCATTER), 3 * course.error)
    out = course.away(spot.centre) > margin
    out[:skipped] = False
    outings = sliding_window_view(out, OUTING).all(axis=1)
    score = np.where(spot.holds(course), 1, -4)
    score[:skipped] = np.maximum(score[:skipped], 0)
    totals = np.cumsum(np.append(0, score[: outings.argmax() if outings.any() else None]))
    return int(totals.argmax())


def _rests(course: Course, seconds: float, like: Spot) -> int:
    """At how many places, one after another, the track stays that long and that still."""
    times = np.arange(course.seconds[0], course.seconds[-1] - seconds, seconds / 4)
    starts, stops = np.searchsorted(course.seconds, [times, times + seconds])
    count, previous = 0, None
    for start, stop in zip(starts, stops + 1, strict=True):
        window = course[start:stop]
        if len(window) < 3:
            continue
        spot = Spot(np.median(window.points, axis=0), like.scatter)
        moved = previous is None or np.linalg.norm(spot.centre - previous) > like.radius
        if moved and spot.holds(window).mean() >= 0.8:
            count, previous = count + 1, spot.centre
            if count == HABIT:
                break
    return count
