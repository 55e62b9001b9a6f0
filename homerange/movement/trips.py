"""Central places: the spot that an animal keeps coming back to, and its trips from there."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.geometry.projection import metres_between
from homerange.movement.timing import unbroken

HOUR, DAY = 3_600.0, 86_400.0
FEWEST_FIXES = 20
"""Fewer cannot show both a wait at the centre and the shape of a trip."""
NOISE = 15.0
"""Metres per axis, where no error is stated. Boobies on the nest scatter by 4 to 8."""
SAMPLE = 128
"""Moments compared in the search for a centre. They give a share of time to within 4 points."""
LEAST_SHARE = 0.25
"""Of the time, at the centre: a margin under the third that a hard-working parent spends there."""
LEAST_TIME = 0.02
"""Of the time, on either side of the ring. One two-hour trip in four days is this much."""
RING = 4
"""The ring's outer radius over its inner. In a wider one, short trips would lie wholly inside."""
COLONY = 1_000.0
"""Metres. Birds bathe and loaf this near the nest, which must not pass for trips."""
BUFFER = 3_000.0
"""Metres: a usual radius for a seabird colony, for when the track shows none."""
HABIT = 3
"""Trips. With fewer, a foray or a move and a return would look the same."""
OUTING, SEASON = 2 * DAY, 60 * DAY
"""No one moves house for less than the first. An albatross's trips are shorter than the second."""


@dataclass(frozen=True)
class Trip:
    first: int
    last: int
    """Rows, both included: the last fix at the centre and the first one back, if there are any."""
    max_distance: float
    """Metres from the centre."""
    length: float
    """Metres along the path."""
    complete: bool
    """Whether it was seen to leave and to come back."""


@dataclass(frozen=True)
class CentralPlace:
    centre: Floats
    """In the coordinates of the track."""
    radius: float
    trips: tuple[Trip, ...]
    """Empty for an animal that never left."""
    share_at_centre: float
    """Of the tracked time."""


@dataclass(frozen=True)
class _Path:
    points: Floats
    time: Floats
    error: Floats
    joined: Mask
    """Whether each fix is in the same period of tracking as the one before, and False to end."""
    share: Floats
    """Of the tracked time. A gap counts, since loggers are often off at the nest."""

    @classmethod
    def of(cls, points: Floats, time: Floats, error: Floats | None) -> Self:
        joined = unbroken(time)
        steps = np.diff(time, prepend=time[0], append=time[-1]) * joined
        held = steps[1:] + steps[:-1] if steps.any() else np.ones(len(time))
        error = np.full(len(time), NOISE) if error is None else np.where(error > 0, error, NOISE)
        return cls(points, time, error, joined, held / held.sum())

    def moments(self) -> Ints:
        """The rows in force at evenly spaced times."""
        return np.searchsorted(self.share.cumsum(), (np.arange(SAMPLE) + 0.5) / SAMPLE)

    def runs(self, wanted: Mask) -> Ints:
        """The first and last row of each run of wanted fixes, shaped (n, 2)."""
        padded = np.pad(wanted, 1)
        linked = padded[1:] & padded[:-1] & self.joined
        return np.column_stack([np.flatnonzero(wanted & ~to) for to in (linked[:-1], linked[1:])])

    def flanked(self, rows: Ints) -> Mask:
        """Whether each run has a fix before it, and one after, shaped (n, 2)."""
        return np.column_stack([self.joined[rows[:, 0]], self.joined[rows[:, 1] + 1]])

    def absences(self, away: Mask) -> tuple[Ints, Mask]:
        """Each run of fixes away, with the fix to either side, and whether it has both."""
        rows = self.runs(away)
        seen = self.flanked(rows)
        return rows + seen * [-1, 1], seen[:, 0] & seen[:, 1]


def find_central_place(
    points: Floats,
    time: Floats,
    error: Floats | None,
    *,
    centre: Floats | None = None,
    radius: float | None = None,
    shortest: float | None = None,
    assume: bool = False,
) -> CentralPlace | None:
    """The animal's central place and trips, or None if it is no central-place forager.

    `points` are metres on a plane, shaped (n, 2), or from the Earth's centre, shaped (n, 3).
    `time` is sorted seconds, and `error` is metres per axis. `centre`, `radius` and `shortest`
    (seconds) replace what would be found. With `centre` or `assume` the answer is never None.
    """
    assume = assume or centre is not None
    if len(time) < FEWEST_FIXES and not assume:
        return None
    path = _Path.of(points, time, error)
    # Loggers are put on at the nest, however little of the track is spent there.
    candidates = [_densest(path), points[0]] if centre is None else [centre]
    if _never_leaves(path):
        distance = metres_between(points, candidates[0])
        return _place(path, candidates[0], radius or min(distance.max(), BUFFER), np.inf, shortest)
    found = [(spot, _radius(path, spot)) for spot in candidates]
    ringed = [(spot, edge) for spot, edge in found if edge is not None]
    chosen = next((each for each in ringed if _forages(path, *each)), None)
    if chosen is None and not assume:
        return None
    spot, edge = chosen or (ringed[0] if ringed else _best_guess(path, candidates))
    return _place(path, spot, radius or edge, radius or 2 * edge, shortest)


def _densest(path: _Path) -> Floats:
    """The middle of the smallest circle that holds `LEAST_SHARE` of the time."""
    sample = path.points[path.moments()]
    apart = np.sum([np.subtract.outer(axis, axis) ** 2 for axis in sample.T], axis=0)
    reach = np.sort(apart, axis=1)[:, int(SAMPLE * LEAST_SHARE)]
    middle = np.median(sample[apart[reach.argmin()] <= reach.min()], axis=0)
    if len(middle) == 3:
        middle *= np.linalg.norm(sample[0]) / np.linalg.norm(middle)
    return np.asarray(middle)


def _best_guess(path: _Path, candidates: list[Floats]) -> tuple[Floats, float]:
    """A centre, and a radius that is small beside the track, where it shows neither plainly."""
    distance = metres_between(path.points, candidates[0])
    radius = float(max(min(distance.max() / 20, BUFFER), 3 * np.median(path.error)))
    return candidates[0 if path.share[distance <= radius].sum() >= LEAST_SHARE else -1], radius


def _never_leaves(path: _Path) -> bool:
    """Whether a close watch shows nothing but noise: small, and as wide in minutes as in all."""
    # Half a day is a whole night or a whole day. Noise forgets itself in a quarter of an hour.
    time, lag = path.time, 15 * 60
    steps = np.diff(time)
    if steps[steps <= lag].sum() < DAY / 2 or len(time) < FEWEST_FIXES:
        return False
    far = metres_between(path.points, np.median(path.points[path.moments()], axis=0)) / path.error
    # Half of Gaussian noise is within 1.2 errors. Real noise has long tails, but not this long.
    if np.mean(far > 1.5) > 0.5 or np.mean(far > 10) > 0.01:
        return False
    later = np.minimum(np.searchsorted(time, time + lag), len(time) - 1)
    soon = metres_between(path.points, path.points[later]).mean()
    ever = metres_between(path.points, np.roll(path.points, len(time) // 3, axis=0)).mean()
    # Boobies on the nest give 0.74 to 0.96. A range that takes half an hour to cross gives 0.63.
    return bool(soon >= 0.7 * ever)


def _radius(path: _Path, centre: Floats) -> float | None:
    distance = metres_between(path.points, centre)
    return _round_gaps(path, distance) or _empty_ring(path, distance)


def _round_gaps(path: _Path, distance: Floats) -> float | None:
    """The radius that holds the ends of the gaps, if the logger falls silent near the centre.

    Gaps that follow a clock end as far out as other fixes do: in a Gaussian range, one in six
    ends within half the median distance.
    """
    steps = np.diff(path.time) * path.joined[1:-1]
    if not steps.any():
        return None
    gaps = np.flatnonzero(steps > 5 * np.median(steps[steps > 0]))
    if len(gaps) < HABIT - 1:
        return None
    ends = np.maximum(distance[gaps], distance[gaps + 1])
    near = ends < np.median(distance) / 2
    if near.mean() < 0.75 or steps[gaps[near]].sum() < LEAST_SHARE * steps.sum():
        return None
    return float(max(ends[near].max(), 3 * np.median(path.error), _loafing(distance)))


def _loafing(away: Floats) -> float:
    """The ground round the centre that is too small beside the trips to be one."""
    return min(float(np.median(away)) / 20, COLONY)


def _empty_ring(path: _Path, distance: Floats) -> float | None:
    """The middle of the emptiest ring that parts time at the centre from time away, if any does."""
    per_ring = 8
    bins = np.log(np.maximum(distance, 1)) * (per_ring / np.log(RING))
    within = np.bincount(bins.astype(int), path.share, per_ring + 1).cumsum()
    inside, outside = within[:-per_ring], 1 - within[per_ring:]
    middles = RING ** ((np.arange(len(inside)) + 1) / per_ring + 0.5)
    ring = within[per_ring:] - inside
    # Of a Gaussian range, such a ring holds several times what is inside it or beyond.
    empty = (ring < inside / 4) & (ring < outside / 2) & (middles > 3 * np.median(path.error))
    empty &= np.minimum(inside, outside) > LEAST_TIME
    if not empty.any():
        return None
    fullness = ring[empty] / np.minimum(inside, outside)[empty]
    radius = middles[empty][fullness.argmin()]
    return float(max(radius, _loafing(distance[distance > radius])))


def _forages(path: _Path, centre: Floats, radius: float) -> bool:
    """Whether the time away from a centre is spent on trips, rather than living elsewhere."""
    distance = metres_between(path.points, centre)
    home = distance <= radius
    rows, complete = path.absences(~_waiting(path, home))
    real = np.array([(distance[a : b + 1] > 2 * radius).sum() > 1 for a, b in rows], dtype=bool)
    rows, complete = rows[real], complete[real]
    if not complete.any() or _rests_elsewhere(path, home):
        return False
    # Without a habit, only a centre as small as the noise tells a nest from a range.
    habit, share = complete.sum() >= HABIT, path.share[home].sum()
    spot = np.median(distance[home] - 3 * np.maximum(path.error[home], NOISE)) <= 0
    if not (habit or spot) or (share < LEAST_SHARE and not (spot and home[0] and home[-1])):
        return False
    if not spot and _extent(path, ~home) < RING * _extent(path, home):
        return False  # two patches of one range
    lasts = np.diff(path.time[rows])[:, 0]
    # A trip cut short by the battery is no longer than the others; an emigration is.
    trip = (lasts < SEASON) & (complete | (lasts < max(2 * lasts[complete].max(), OUTING)))
    for at in np.flatnonzero(trip & (lasts > (OUTING if habit else 0))):
        trip[at] = not _settles(path, *rows[at])
    # A margin over half, so that a season elsewhere is left for the search for stays.
    return bool(lasts[trip].sum() > 2 * lasts[~trip].sum())


def _extent(path: _Path, rows: Mask) -> float:
    """The radius that holds half of those fixes."""
    points = path.points[rows]
    points = points[:: len(points) // SAMPLE + 1]
    return float(np.median(metres_between(points, np.median(points, axis=0))))


def _rests_elsewhere(path: _Path, home: Mask) -> bool:
    """Whether it spends longer at other spots than at this one. A bird on the sea drifts."""
    rows = path.moments()
    away = rows[~home[rows]]
    together = metres_between(path.points[away, None], path.points[away]) <= 3 * NOISE
    return bool((together & (away != away[:, None])).any(axis=1).sum() > home[rows].sum())


def _waiting(path: _Path, home: Mask) -> Mask:
    """The fixes at the centre, less those of an animal that only passes its old den."""
    rows = path.runs(home)
    lasts = np.diff(path.time[rows])[:, 0]
    # A visit is a wait if it lasts a short night, or is not slight beside the longest.
    inner = path.flanked(rows).all(axis=1)
    waiting = home.copy()
    waiting[home] = np.repeat(
        ~inner | (lasts >= min(lasts.max() / 20, 6 * HOUR)), np.diff(rows)[:, 0] + 1
    )
    return waiting


def _settles(path: _Path, first: int, last: int) -> bool:
    """Whether an absence stops getting anywhere: eight times as long takes it little further.

    The ratio is 8 for straight travel, √8 for a random walk, and 1 within a range.
    """
    rows = np.unique(np.searchsorted(path.time, np.linspace(path.time[first], path.time[last], 65)))
    points, lag = path.points[rows], max(len(rows) // 32, 1)
    if len(rows) < 16:
        return False
    soon, later = (np.median(metres_between(points[by:], points[:-by])) for by in (lag, 8 * lag))
    return bool(later <= 2 * soon)


def _place(
    path: _Path, centre: Floats, radius: float, reach: float, shortest: float | None
) -> CentralPlace:
    """Cut the track into trips: the absences that go beyond `reach`, and last long enough."""
    distance = metres_between(path.points, centre)
    rows, complete = path.absences(distance > radius)
    # With no shortest time, it takes two fixes that error cannot explain.
    beyond = distance > reach + (3 * path.error if shortest is None else 0)
    count = np.append(0, beyond.cumsum())
    kept = count[rows[:, 1] + 1] - count[rows[:, 0]] >= (2 if shortest is None else 1)
    lasts = np.diff(path.time[rows])[:, 0]
    if shortest is None and kept.any():
        # A turn round the colony is brief beside a trip, but an hour is a trip beside any other.
        shortest = min(lasts[kept].max() / 10, HOUR)
    kept &= lasts >= (shortest or 0)
    gone = np.append(0, metres_between(path.points[1:], path.points[:-1]).cumsum())
    trips = tuple(
        Trip(a, b, float(distance[a : b + 1].max()), float(gone[b] - gone[a]), whole)
        for (a, b), whole in zip(rows[kept].tolist(), complete[kept].tolist(), strict=True)
    )
    share = min(float(path.share[distance <= radius].sum()), 1.0)
    return CentralPlace(centre, float(radius), trips, share)
