"""Where an animal settled, where it stopped over, and when it travelled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.movement.haunts import Haunt, Path, find_haunts
from homerange.movement.roaming import is_nomad
from homerange.movement.visits import CORE, DAY, FAR, FEWEST, between, find_visits

CROSSINGS = 10
"""In a typical visit to a range, and for each move between two.

A random walk measures about 5, and 98% of simulated stays of 20 measure over 10. Commuters
between two patches mostly make under 5 for each move.
"""
WEEK, SHARE = 7 * DAY, 0.05
"""A visit to a range lasts a week, or this share of a short track. Buffalo camp for up to 4%."""
REST = 2 * DAY
"""Anything briefer is part of the daily round, however short the track."""
DEN = 30.0
"""Metres. GPS error alone spreads a sleeping animal so far, so such a spot needs the full week."""
FILLED = 0.7
"""The share of a range's time that those inside must hold to replace it, so that little is lost."""
CHANCE = 9
"""The halts of a random walk that pass for ranges have few more crossings than this."""
SETTLED, SURE = 5, 25
"""Crossings beyond chance, in all the ranges: times their share of the track, or regardless.

At 7 in place of 5, fewer random walks split, but more dispersers are missed.
"""
SEASON = 0.2
"""The share of a track from which an absence that ends in a return is more than a foray."""


@dataclass(frozen=True)
class Visit:
    """An unbroken time at one place."""

    place: int
    """From 1, in order of first arrival. A return has the same number."""
    kind: Literal["range", "stopover"]
    """The same for every visit to one place."""
    first: int
    """A row of the track. Both this and `last` belong to the visit."""
    last: int


def find_stays(points: Floats, time: Floats, error: Floats | None) -> list[Visit]:
    """The visits in time order, or none if the track is best left whole.

    Points are in metres, on a plane or from the Earth's centre. Times are sorted seconds, and
    errors are one standard deviation per axis. Rows in no visit are travel.
    """
    if len(time) < 2 * CROSSINGS or time[-1] - time[0] <= REST:
        return []
    path = _path(points, time, error)
    ranges = _ranges(path, 0, len(time) - 1)
    if not ranges:
        return []
    visits, known = find_visits(path, ranges), len(ranges)
    # A week in a track of years is too brief to show until its stretch is sampled alone.
    for first, last in between(path, visits, _briefest(path)):
        ranges += [new for new in _ranges(path, first, last) if all(map(new.is_apart, ranges))]
    if len(ranges) > known:
        visits = find_visits(path, ranges)
    visited = [ranges[index] for index in np.unique(visits[:, 2])]
    if _has_settled(path, visited) and _has_moved(path, visited, visits):
        return [] if is_nomad(path, ranges, visits) else _numbered(path, ranges, visits)
    return []


def _path(points: Floats, time: Floats, error: Floats | None) -> Path:
    steps = np.diff(time)
    # A night without fixes, or two that were missed, is not yet a gap.
    longest = max(DAY, 3 * float(np.median(steps[steps > 0])))
    clock = np.append(0, np.minimum(steps, longest).cumsum())
    stated = np.empty(0) if error is None else error[np.isfinite(error)]
    return Path(points, clock, max(1.0, float(np.median(stated)) if len(stated) else 0))


def _briefest(path: Path) -> float:
    return float(np.clip(SHARE * path.clock[-1], REST, WEEK))


def _ranges(path: Path, first: int, last: int) -> list[Haunt]:
    return _choose(
        [
            each
            for each in find_haunts(path, first, last, _briefest(path))
            if each.crossings >= CROSSINGS and (each.spread > DEN or each.visit >= WEEK)
        ]
    )


def _choose(haunts: list[Haunt]) -> list[Haunt]:
    """Of nested haunts, most used first, keep the outer unless those inside it do better."""
    chosen: list[Haunt] = []
    while haunts:
        outer, *rest = haunts
        inner = [each for each in rest if outer.time_shared(each) > each.time / 2]
        haunts = [each for each in rest if each not in inner]
        parts = _choose(inner)
        if not _outdo(parts, outer):
            parts = [outer]
        chosen += [each for each in parts if all(map(each.is_apart, chosen))]
    return chosen


def _outdo(parts: list[Haunt], outer: Haunt) -> bool:
    if sum(each.time for each in parts) < FILLED * outer.time:
        return False
    if len(parts) == 1:
        # More crossings in less time mean that the outer has taken in some of a journey.
        return parts[0].crossings > outer.crossings
    return _has_shifted(parts)


def _has_shifted(ranges: list[Haunt]) -> bool:
    """Whether there are two ranges that the animal does not commute between."""
    for pair in combinations(ranges, 2):
        one, other = (each.distances(each.path.points) for each in pair)
        if not _commutes(pair, (one < other)[np.minimum(one, other) <= CORE]):
            return True
    return False


def _commutes(ranges: Iterable[Haunt], sides: Mask) -> bool:
    """Whether the animal changes sides too often to have settled on either."""
    # A lone fix on the other side may be an error, so each must be borne out by the next.
    moves = np.count_nonzero(np.diff(sides[1:][sides[1:] == sides[:-1]]))
    return bool(sum(each.time / each.crossing for each in ranges) < CROSSINGS * (moves + 1))


def _has_settled(path: Path, ranges: list[Haunt]) -> bool:
    """A wanderer lingers now and then by chance, but neither for long nor for most of its time."""
    excess = sum(each.time / each.crossing - CHANCE for each in ranges)
    share = sum(each.time for each in ranges) / float(path.clock[-1])
    if len(ranges) == 1:
        # A disperser is far away for much of its track, which `_has_moved` then asks for.
        share = min(2 * share, 1)
    return excess * share >= SETTLED or excess >= SURE


def _has_moved(path: Path, ranges: list[Haunt], visits: Ints) -> bool:
    """Whether the animal had a second range, or left its only one for more than a foray."""
    if len(ranges) > 1:
        return _has_shifted(ranges)
    absences = between(path, visits, 0)
    durations = path.durations(absences)
    distances = ranges[0].distances(path.points)
    is_end = (absences == 0) | (absences == len(distances) - 1)
    returned = ~(is_end & (distances[absences] > FAR)).any(axis=1)
    # A track may start or end on a foray, so a departure must well outlast those that were seen.
    departure = max(_briefest(path), 2 * durations[returned].max(initial=0))
    long = (durations >= SEASON * path.clock[-1]) | (~returned & (durations >= departure))
    is_far = any(np.median(distances[path.sample(span[None])]) > FAR for span in absences[long])
    sides = (distances > FAR)[(distances <= CORE) | (distances > FAR)]
    return is_far and not _commutes(ranges, sides)


def _halts(path: Path, ranges: list[Haunt], visits: Ints) -> Iterator[Haunt]:
    """In each journey, the longest halt first, and then those before and after it."""
    journeys = between(path, visits, DAY).tolist()
    while journeys:
        first, last = journeys.pop()
        ends = path.points[[row for row in (first - 1, last + 1) if 0 <= row < len(path.clock)]]
        for each in find_haunts(path, first, last, DAY):
            is_halt = each.crossings >= CROSSINGS or each.distances(ends).min() > FAR
            if is_halt and len(each.fixes) >= FEWEST and all(map(each.is_apart, ranges)):
                spans = first + find_visits(path.part(first, last), [each], CORE)[:, :2]
                if len(spans):
                    yield Haunt(path, spans)
                    journeys += between(path, spans, DAY, first, last).tolist()
                    break


def _numbered(path: Path, ranges: list[Haunt], visits: Ints) -> list[Visit]:
    stopovers: list[Haunt] = []
    rows = visits.tolist()
    for halt in _halts(path, ranges, visits):
        known = (index for index, each in enumerate(stopovers) if not halt.is_apart(each))
        index = next(known, len(stopovers))
        if index == len(stopovers):
            stopovers.append(halt)
        rows += [[first, last, len(ranges) + index] for first, last in halt.spans.tolist()]
    numbers: dict[int, int] = {}
    return [
        Visit(
            numbers.setdefault(index, len(numbers) + 1),
            "range" if index < len(ranges) else "stopover",
            first,
            last,
        )
        for first, last, index in sorted(rows)
    ]
