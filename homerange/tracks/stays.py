"""Where an animal settled and where it stopped over, and whether that is reason to split its track.

Here a track's times are those of `watched`, and a span is a first and a last row.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from homerange.core.arrays import Floats, Ints
from homerange.tracks import thresholds as limit
from homerange.tracks.patches import Patch, isolated, separations
from homerange.tracks.stillness import is_noise, never_moves, within_error
from homerange.tracks.timing import evenly, watched
from homerange.tracks.track import Track
from homerange.tracks.visits import CORE, absences, detours, find_visits, visits_to_one


@dataclass(frozen=True)
class Visit:
    """An unbroken time at one place."""

    place: int
    """From 1, in order of first arrival. A return has the same number."""
    kind: str
    """`range` or `stopover`."""
    first: int
    """A row of the track. Both this and `last` belong to the visit."""
    last: int


@dataclass(frozen=True)
class Stays:
    visits: tuple[Visit, ...] = ()
    """In time order. Rows in no visit are travel. There are none unless the evidence is close."""
    evidence: float = 0
    """For splitting the track, as a multiple of what is needed."""

    @property
    def is_split(self) -> bool:
        return self.evidence > 1


@dataclass(frozen=True)
class _Place:
    patch: Patch
    rows: Ints


Test = Callable[[Patch, Track, Track], bool]
"""Judges a patch by its longest visit, and by the fixes on either side of the searched stretch."""


def find_stays(track: Track) -> Stays:
    """The track is `in_metres`, and has times."""
    if len(track) < 2 * limit.CROSSINGS or track.duration <= limit.SHORTEST_RANGE:
        return Stays()
    track = replace(track, time=watched(track.seconds))
    searched = _sample(track, limit.SEARCHED_FIXES)
    briefest = min(max(limit.MINOR * track.duration, limit.SHORTEST_RANGE), limit.LONGEST_STOPOVER)
    places, evidence = _split(searched, briefest)
    if evidence < 1 / limit.CLOSE:
        return Stays()
    distances = np.array([each.patch.distances(track) for each in places])
    visits = find_visits(track, distances, limit.AWAY)
    return Stays(_with_stopovers(track, visits), evidence) if len(visits) else Stays()


def _sample(track: Track, most: int = limit.SAMPLE) -> Track:
    return track.take(np.unique(evenly(track.seconds, most))) if len(track) > most else track


def _split(track: Track, briefest: float, *, nested: bool = False) -> tuple[list[_Place], float]:
    """The track's ranges, and the evidence for fitting each alone.

    A main range may itself be several, and is tested in the same way as the track.
    """
    found = list(_search(track, 0, len(track) - 1, briefest, _is_range))
    places = []
    for place in _merged(track, found):
        is_main = len(place.rows) >= limit.MAIN * len(track)
        is_tested = is_main and len(place.rows) < (
            limit.BULK * len(track) if nested else len(track)
        )
        inner = _joined(track, place.rows) if is_tested else None
        parts, evidence = _split(inner, briefest, nested=True) if inner else ([], 0)
        is_split = evidence > limit.CLOSE  # no note would tell the user of a close call here
        places += (
            [_Place(part.patch, place.rows[part.rows]) for part in parts] if is_split else [place]
        )
    if not places and not nested:
        # A resident with one long flight has no patch but the one that holds nearly all its time.
        patch, sides = Patch(_sample(track)), track.take(slice(0))
        if patch.distances(track).max() > limit.AWAY and _is_range(patch, track, sides):
            places = [_Place(patch, np.arange(len(track)))]
    if len(places) <= nested:
        return [], 0
    return places, _evidence(track, [each.patch for each in places])


def _place(track: Track, rows: Ints) -> _Place:
    return _Place(Patch(_sample(_joined(track, rows), 1000)), rows)


def _joined(track: Track, rows: Ints) -> Track:
    """Those rows, with the time that was spent elsewhere taken out."""
    steps = np.diff(track.seconds, prepend=track.seconds[0])
    return replace(track.take(rows), time=track.seconds[rows[0]] + steps[rows].cumsum())


def _search(track: Track, first: int, last: int, briefest: float, test: Test) -> Iterator[_Place]:
    """The places in those rows that pass the test.

    The most used one is taken first, and then each stretch that is left is searched in turn.
    """
    pending = [(first, last)]
    while pending:
        first, last = pending.pop()
        stretch = track.take(slice(first, last + 1))
        if len(stretch) < limit.FEWEST_FIXES or stretch.duration < briefest:
            continue
        sides = track.take(np.array([r for r in (first - 1, last + 1) if 0 <= r < len(track)], int))
        if not (found := _first_place(stretch, sides, briefest, test)):
            continue
        patch, visits, cuts = found
        rows = first + np.concatenate([np.arange(start, end + 1) for start, end in visits])
        yield _Place(patch, rows) if len(visits) == 1 else _place(track, rows)
        is_left = ~np.isin(cuts[:-1], visits[:, 0])
        pending += zip(first + cuts[:-1][is_left], first + cuts[1:][is_left] - 1, strict=True)


def _first_place(
    stretch: Track, sides: Track, briefest: float, test: Test
) -> tuple[Patch, Ints, Ints] | None:
    """The first patch to pass the test, the visits to it, and the rows that cut the stretch up.

    A patch is fitted to the longest visit to a candidate, which may be much wider. Any other visit
    to the candidate is cut out too, so that it is searched alone.
    """
    tried = set()
    for candidate in _candidates(stretch, briefest, is_whole=not len(sides)):
        spans = visits_to_one(stretch, candidate.distances(stretch), briefest)
        durations = stretch.durations(spans)
        if durations.max(initial=0) < briefest:
            continue
        start, end = spans[durations.argmax()]
        if end - start + 1 < limit.FEWEST_FIXES or (start, end) in tried:
            continue
        tried.add((start, end))
        visit = stretch.take(slice(start, end + 1))
        patch = Patch(sample := _sample(visit))
        if not test(patch, visit, sides) or _is_mostly_approach(patch, sample):
            continue
        if len(visits := visits_to_one(stretch, patch.distances(stretch), briefest)):
            others = np.add(spans, (0, 1)).ravel()
            is_inside = (visits[:, :1] < others) & (others <= visits[:, 1:])
            edges = [0, len(stretch), *np.add(visits, (0, 1)).flat, *others[~is_inside.any(axis=0)]]
            return patch, visits, np.unique(edges)
    return None


def _candidates(stretch: Track, briefest: float, *, is_whole: bool) -> Iterator[Patch]:
    """The patches of a stretch, most used first. An absence may be one patch from end to end."""
    sample = stretch.take(evenly(stretch.seconds, min(limit.SAMPLE, len(stretch))))
    if not is_whole:
        yield Patch(sample)
    found = isolated(sample, int(len(sample) * briefest / stretch.duration))
    most = (1 - limit.MINOR) * len(sample)
    sets = sorted((rows for rows in found if len(rows) < most), key=len, reverse=True)
    if is_whole:
        # A migrant's home comes first. It cuts the track into single years, whose routes would
        # together pass for one huge range.
        fewest, small = limit.MAIN * len(sample), _spread(sample) / limit.FAR
        sets.sort(key=lambda rows: len(rows) < fewest or _spread(sample.take(rows)) > small)
    yield from (Patch(sample.take(rows)) for rows in sets)


def _spread(track: Track) -> float:
    """The root mean square distance of the fixes from their mean."""
    return float(np.sqrt(track.axes.var(axis=1).sum()))


def _is_range(patch: Patch, visit: Track, sides: Track) -> bool:
    """A place where the tag lies still is a resting place, and never a range."""
    is_long_halt = visit.duration >= limit.MONTH and _is_secluded(patch, sides)
    if patch.crossings < limit.CROSSINGS and not is_long_halt:
        return False
    inside = visit.take(patch.distances(visit) <= limit.EDGE)
    return not (never_moves(inside) or (within_error(inside) and is_noise(inside)))


def _is_stopover(patch: Patch, visit: Track, sides: Track) -> bool:
    whole = np.array([[0, len(visit) - 1]])
    return _is_secluded(patch, sides) and detours(visit, whole, may_return=False)[0] > limit.DETOUR


def _is_secluded(patch: Patch, sides: Track) -> bool:
    """Whether the animal came from far off and went far off."""
    return bool(len(sides) and sides.away(patch.centre).min() > limit.AWAY * patch.sd)


def _is_mostly_approach(patch: Patch, visit: Track) -> bool:
    """Whether a patch owes its size to the way in and the way out of a much smaller one."""
    inner = patch
    while inner.sd > patch.sd / CORE:
        first, last = np.flatnonzero(inner.distances(visit) <= CORE)[[0, -1]]
        if last - first + 1 == len(visit):
            return False
        inner = Patch(visit := visit.take(slice(first, last + 1)))
    return True


def _merged(track: Track, places: list[_Place]) -> list[_Place]:
    """Join the places that overlap, until all are apart or so nearly apart that it is close."""
    while len(places) > 1:
        overlap = separations([each.patch for each in places]) < limit.APART / limit.CLOSE
        count, labels = connected_components(overlap, directed=False)
        if count == len(places):
            break
        groups = [
            [each for each, at in zip(places, labels, strict=True) if at == label]
            for label in range(count)
        ]
        places = [
            _place(track, np.sort(np.concatenate([each.rows for each in group])))
            if group[1:]
            else group[0]
            for group in groups
        ]
    return places


def _evidence(track: Track, ranges: list[Patch]) -> float:
    """The weakest of the conditions for a split, each as a multiple of its threshold.

    Ranges near each other must meet strict conditions, since a resident's or a nomad's ground has
    patches too. Where one range round them all would be absurd, it is enough that they are used.
    """
    distances = np.array([each.distances(track) for each in ranges])
    visits = find_visits(track, distances, limit.FAR)
    if not len(visits) or visits[0, 1] - visits[0, 0] + 1 == len(track):
        return 0
    shares = np.bincount(visits[:, 2], _shares(track, visits[:, :2]), len(ranges)).astype(float)
    least_used = min(max(limit.MAIN, np.sort(shares)[-limit.SEASONS :][0]), shares.max())
    main = visits[shares[visits[:, 2]] >= least_used]
    seldom_roams = limit.MAIN / _roaming(track, main, distances)
    homes = shares >= min(limit.MINOR, shares.max())
    journey = _journey(track, visits[homes[visits[:, 2]]], distances[homes].min(axis=0))
    near = max(
        min(_two_ranges(ranges, distances, shares), seldom_roams),
        min(journey, 2 * seldom_roams),  # a disperser searches as it goes
    )
    near = min(near, shares.sum() / limit.SETTLED)
    by_size = np.argsort([each.sd for each in ranges])
    smaller = by_size[: np.searchsorted(shares[by_size].cumsum(), limit.SETTLED_IF_FAR) + 1]
    far = _spread(_sample(track)) / ranges[smaller[-1]].sd / limit.FAR
    if far > near:
        far = min(far, shares.sum() / max(limit.SETTLED_IF_FAR, _roaming(track, visits, distances)))
    return float(max(near, far))


def _shares(track: Track, spans: Ints) -> Floats:
    """The share of the track's time that each span takes."""
    return track.durations(spans) / track.duration


def _reaches(spans: Ints, least: Floats) -> Floats:
    """The SDs from any range that two fixes in each span pass. One fix alone may be wrong."""
    return np.array([np.sort(least[first : last + 1])[-2:].min() for first, last in spans])


def _two_ranges(ranges: list[Patch], distances: Floats, shares: Floats) -> float:
    """The evidence for two ranges that are apart, and that the animal does not commute between."""
    best, apart = 0.0, separations(ranges)
    for one, other in combinations(np.flatnonzero(shares >= limit.MINOR / limit.CLOSE), 2):
        pair = distances[[one, other]]
        sides = pair.argmin(axis=0)[pair.min(axis=0) <= CORE]
        moves = np.count_nonzero(np.diff(sides[1:][sides[1:] == sides[:-1]]))
        crossings = ranges[one].crossings + ranges[other].crossings
        weakest = min(
            apart[one, other] / limit.APART,
            max(crossings / (moves + 1) / limit.CROSSINGS_PER_MOVE, apart[one, other] / limit.AWAY),
            shares[[one, other]].min() / limit.MINOR,
        )
        best = max(best, weakest)
    return best


def _journey(track: Track, visits: Ints, least: Floats) -> float:
    """The evidence for a journey that is no foray: a long one at an end, or a very far one."""
    spans = absences(visits, len(track))
    reaches = _reaches(spans, least)
    lasting = np.minimum(reaches / limit.AWAY, _shares(track, spans) / limit.MINOR)[[0, -1]]
    dispersal = lasting[least[[0, -1]] > limit.AWAY].max(initial=0)
    return float(max(dispersal, reaches.max() / limit.BEYOND_FORAYS))


def _roaming(track: Track, visits: Ints, distances: Floats) -> float:
    """The share of the time that is spent neither in those visits nor getting somewhere."""
    spans = absences(visits, len(track))
    beside = np.pad(visits[:, 2], 1, mode="edge")
    reaches = [distances[beside[at : at + 2], a : b + 1].max() for at, (a, b) in enumerate(spans)]
    wanders = detours(track, spans, np.array(reaches) > limit.FAR) > limit.DETOUR
    return max(float(_shares(track, spans[wanders]).sum()), 1 / len(track) ** 2)


def _with_stopovers(track: Track, visits: Ints) -> tuple[Visit, ...]:
    """The visits to ranges, and to each halt of a day or more between them, numbered by place."""
    found = [(first, last, "range", index) for first, last, index in visits.tolist()]
    halts: list[Patch] = []
    for first, last in zip(
        [0, *visits[:, 1] + 1], [*visits[:, 0] - 1, len(track) - 1], strict=True
    ):
        for halt in _search(track, first, last, limit.DAY, _is_stopover):
            index = int(np.argmax(separations([*halts, halt.patch])[-1] < limit.APART))
            if index == len(halts):
                halts.append(halt.patch)
            for rows in np.split(halt.rows, np.flatnonzero(np.diff(halt.rows) > 1) + 1):
                found.append((int(rows[0]), int(rows[-1]), "stopover", index))
    numbers: dict[tuple[str, int], int] = {}
    return tuple(
        Visit(numbers.setdefault((kind, index), len(numbers) + 1), kind, first, last)
        for first, last, kind, index in sorted(found)
    )
