"""Where an animal settled, where it stopped over, and when it travelled."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.movement.haunts import DAY, Haunt, Path, find_haunts, runs

CROSSINGS = 10
SHARE, SEASON = 0.03, 14 * DAY
DEN, DENNING = 30.0, 7 * DAY
FILLED = 0.7
CORE = 2.0
AWAY = 5.0
FAR = 10.0
FEWEST = 3


@dataclass(frozen=True)
class Visit:
    """An unbroken time at one place."""

    place: int
    """From 1, in order of first arrival. A return has the same number."""
    kind: Literal["range", "stopover"]
    first: int
    """A row of the track. Both this and `last` belong to the visit."""
    last: int


def find_stays(points: Floats, time: Floats, error: Floats | None) -> list[Visit]:
    """The visits in time order, or none if the track is best left whole."""
    if len(time) < 2 * CROSSINGS or time[-1] - time[0] < 2 * DAY:
        return []
    path = _path(points, time, error)
    ranges = _ranges(path, 0, len(time) - 1)
    if not ranges:
        return []
    visits = _visits(path, ranges)
    known = len(ranges)
    for first, last in _between(path, visits, 0, len(time) - 1, _briefest(path)):
        ranges += [new for new in _ranges(path, first, last) if all(map(new.is_apart, ranges))]
    if len(ranges) > known:
        visits = _visits(path, ranges)
    if not _has_moved(path, ranges, visits):
        return []
    return _numbered(path, ranges, visits)


def _path(points: Floats, time: Floats, error: Floats | None) -> Path:
    steps = np.diff(time)
    longest = max(DAY, 3 * float(np.median(steps[steps > 0])))
    clock = np.concatenate([[0], np.minimum(steps, longest).cumsum()])
    stated = np.empty(0) if error is None else error[np.isfinite(error)]
    return Path(points, clock, max(1.0, float(np.median(stated)) if len(stated) else 0))


def _briefest(path: Path) -> float:
    return max(DAY, min(SHARE * float(path.clock[-1]), SEASON))


def _is_range(haunt: Haunt) -> bool:
    return (
        haunt.visit >= _briefest(haunt.path)
        and haunt.crossings >= CROSSINGS
        and (haunt.spread > DEN or haunt.visit >= DENNING)
    )


def _ranges(path: Path, first: int, last: int) -> list[Haunt]:
    return _choose([each for each in find_haunts(path, first, last) if _is_range(each)])


def _choose(haunts: list[Haunt]) -> list[Haunt]:
    chosen: list[Haunt] = []
    while haunts:
        outer, *rest = haunts
        inner = [each for each in rest if outer.time_shared(each) > each.time / 2]
        haunts = [each for each in rest if each not in inner]
        parts = _choose(inner)
        if len(parts) < 2 or sum(each.time for each in parts) < FILLED * outer.time:
            parts = [outer]
        chosen += [each for each in parts if all(map(each.is_apart, chosen))]
    return chosen


def _visits(path: Path, ranges: list[Haunt]) -> Ints:
    count = len(path.clock)
    nearest, least = np.zeros(count, int), np.full(count, np.inf)
    for index, each in enumerate(ranges):
        distances = each.distances(path.points)
        nearest[distances < least] = index
        least = np.minimum(least, distances)
    away = runs(least > AWAY)
    breaks = np.zeros(count, int)
    breaks[away[(path.durations(away) >= DAY), 0]] = 1
    absences, rows = breaks.cumsum(), np.flatnonzero(least <= CORE)
    for _ in range(2):
        changes = (np.diff(nearest[rows]) != 0) | (np.diff(absences[rows]) != 0)
        starts = np.flatnonzero(np.concatenate([[True], changes]))
        sizes = np.diff(starts, append=len(rows))
        spans = np.column_stack([rows[starts], rows[starts + sizes - 1]])
        kept = (path.durations(spans) >= DAY) & (sizes >= FEWEST)
        if not kept.any():
            return np.empty((0, 3), int)
        rows = rows[np.repeat(kept, sizes)]
    return np.column_stack([spans, nearest[spans[:, 0]]])


def _between(path: Path, spans: Ints, first: int, last: int, briefest: float) -> Ints:
    gaps = np.column_stack([np.append(first, spans[:, 1] + 1), np.append(spans[:, 0] - 1, last)])
    gaps = gaps[gaps[:, 1] - gaps[:, 0] + 1 >= FEWEST]
    return gaps[path.durations(gaps) >= briefest]


def _has_moved(path: Path, ranges: list[Haunt], visits: Ints) -> bool:
    if len(set(visits[:, 2])) != 1:
        return len(visits) > 0
    home, end = ranges[visits[0, 2]], len(path.clock) - 1
    for first, last in _between(path, visits, 0, end, _briefest(path)):
        share = (path.clock[last] - path.clock[first]) / path.clock[-1]
        if (first == 0 or last == end or share > 0.2) and np.median(
            home.distances(path.points[first : last + 1])
        ) > FAR:
            return True
    return False


def _halts(path: Path, spans: Ints, first: int, last: int) -> Iterator[Haunt]:
    for start, end in _between(path, spans, first, last, DAY):
        ends = path.points[[row for row in (start - 1, end + 1) if 0 <= row < len(path.clock)]]
        for each in find_haunts(path, start, end):
            if len(each.fixes) >= FEWEST and (
                each.crossings >= CROSSINGS or each.distances(ends).min() > FAR
            ):
                found = (
                    _visits(
                        Path(path.points[start : end + 1], path.clock[start : end + 1], path.error),
                        [each],
                    )[:, :2]
                    + start
                )
                if len(found):
                    yield Haunt(path, found)
                    yield from _halts(path, found, start, end)
                    break


def _numbered(path: Path, ranges: list[Haunt], visits: Ints) -> list[Visit]:
    places, rows = list(ranges), visits.tolist()
    for halt in _halts(path, visits, 0, len(path.clock) - 1):
        place = next((at for at, each in enumerate(places) if not halt.is_apart(each)), len(places))
        if place == len(places):
            places.append(halt)
        rows += [[first, last, place] for first, last in halt.spans.tolist()]
    numbers: dict[int, int] = {}
    return [
        Visit(
            numbers.setdefault(place, len(numbers) + 1),
            "range" if place < len(ranges) else "stopover",
            first,
            last,
        )
        for first, last, place in sorted(rows)
    ]
