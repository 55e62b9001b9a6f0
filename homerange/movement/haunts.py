"""The patches of ground that a track keeps to for a time, at every scale."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask

SAMPLE = 256
"""Fixes that stand for a stretch of track, so that a long one costs no more than a short one."""
WINDOWS = (63, 21, 9)
"""In sampled fixes: a quarter of the stretch, down to less than the briefest range."""
REACH = 2.0
"""Times the radius that holds 3/4 of the fixes. That is 3.3 σ, and 99.6%, of a Gaussian range.

At 2.1, a patch more often leaks along a walk to a range 6 σ off. At 1.7, it stops by chance in
half of all random walks.
"""
ROUNDS = 10
"""On a straight path a patch grows by half each round, so from 4% of it to all in eight."""
APART = 4.0
"""Pooled standard deviations between two places. Ranges 6 apart measure over 4.4 in 98% of runs."""
LAGS = np.array([1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 90, 128])


@dataclass(frozen=True)
class Path:
    points: Floats
    clock: Floats
    """Seconds for which the animal has been watched, which leaves out most of a gap."""
    error: float
    """The usual location error. No patch is narrower."""

    def sample(self, spans: Ints) -> Ints:
        """Rows evenly spread in time over the spans, each a first and a last row."""
        starts, ends = self.clock[spans.T]
        total = np.cumsum(ends - starts)
        moments = (np.arange(SAMPLE) + 0.5) * total[-1] / SAMPLE
        span = np.searchsorted(total, moments)
        rows = np.searchsorted(self.clock, ends[span] - (total[span] - moments))
        return np.unique(rows.clip(*spans[span].T))

    def part(self, first: int, last: int) -> "Path":
        return Path(self.points[first : last + 1], self.clock[first : last + 1], self.error)

    def durations(self, spans: Ints) -> Floats:
        return self.clock[spans[:, 1]] - self.clock[spans[:, 0]]


class Haunt:
    """A patch of ground, as an ellipse, with the spans of rows that were spent in it."""

    def __init__(self, path: Path, spans: Ints) -> None:
        self.path, self.spans = path, spans
        self.durations = np.sort(path.durations(spans))
        self.time = float(self.durations.sum())

    @cached_property
    def visit(self) -> float:
        """The length of a typical visit: half the time is spent in visits at least so long."""
        return float(self.durations[np.searchsorted(self.durations.cumsum(), self.time / 2)])

    @cached_property
    def fixes(self) -> Floats:
        """A sample of its fixes, without the forays and the strays."""
        points = self.path.points[self.path.sample(self.spans)]
        squares = squared(points - np.sort(points, axis=0)[len(points) // 2])
        return np.asarray(points[squares <= REACH**2 * np.sort(squares)[len(points) * 3 // 4]])

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.fixes.mean(axis=0))

    @cached_property
    def covariance(self) -> Floats:
        offsets = self.fixes - self.centre
        scatter = offsets.T @ offsets / len(offsets)
        # Without some breadth, a patch on a line or on the globe's surface would hold nothing.
        # This much widens a round range by 2%.
        least = max(0.02 * np.trace(scatter), self.path.error**2 - np.trace(scatter) / 2)
        return np.asarray(scatter + least * np.eye(len(scatter)))

    @cached_property
    def spread(self) -> float:
        """The standard deviation along one axis."""
        return float(np.sqrt(np.trace(self.covariance) / 2))

    @cached_property
    def crossing(self) -> float:
        """The lag at which the variogram reaches 1 − 1/e of its sill: τp, for an OU track."""
        offsets, count = self.fixes - self.centre, len(self.fixes)
        target = (1 - 1 / np.e) * 2 * squared(offsets).mean()
        before, below = 1, 0.0
        for lag in LAGS[count > LAGS]:
            steps = (offsets[lag:] - offsets[:-lag]).ravel()
            value = steps @ steps / (count - lag)
            if value >= target:
                return float(np.interp(target, (below, value), (before, lag)) * self.time / count)
            before, below = lag, value
        return self.time

    @property
    def crossings(self) -> float:
        """In a typical visit."""
        return self.visit / self.crossing

    def distances(self, points: Floats) -> Floats:
        """From the centre, in standard deviations."""
        whitening = np.linalg.cholesky(np.linalg.inv(self.covariance))
        return np.sqrt(squared((points - self.centre) @ whitening))

    def is_apart(self, other: "Haunt") -> bool:
        """The more a patch is used, the further out its fringe can pass for another one."""
        line = other.centre - self.centre
        pooled = line @ (self.covariance + other.covariance) @ line / 2
        needed = APART**2 + 2 * abs(np.log(self.time / other.time))
        return bool((line @ line) ** 2 > needed * pooled)

    def time_shared(self, other: "Haunt") -> float:
        ours, theirs = self.path.clock[self.spans], self.path.clock[other.spans]
        starts = np.maximum.outer(ours[:, 0], theirs[:, 0])
        return float((np.minimum.outer(ours[:, 1], theirs[:, 1]) - starts).clip(0).sum())


def squared(offsets: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", offsets, offsets))


def runs(mask: Mask) -> Ints:
    """The first and last index of each run of true values."""
    padded = np.concatenate([[False], mask, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return np.asarray(edges.reshape(-1, 2) - np.array([0, 1]))


def find_haunts(path: Path, first: int, last: int, briefest: float) -> list[Haunt]:
    """The haunts of those rows with visits so long, most used first. They may be nested."""
    rows = path.sample(np.array([[first, last]]))
    points = path.points[rows] - path.points[first]
    # A window of half a visit's length fits inside it, so shorter ones would only cost time.
    least = SAMPLE * briefest / 2 / (path.clock[last] - path.clock[first])
    windows = [each for each in WINDOWS if each >= min(least, WINDOWS[0])]
    grown = {each.tobytes(): each for each in _grow(points, windows, path.error) if each.any()}
    haunts = [Haunt(path, rows[runs(each)]) for each in grown.values()]
    return sorted((each for each in haunts if each.visit >= briefest), key=lambda each: -each.time)


def _grow(points: Floats, windows: list[int], error: float) -> list[Mask]:
    """Start from each window of time, and take in all the time spent nearby until none is left.

    A moment is spent nearby if most of the window round it is. So a foray stays in, and a pass
    on the way to somewhere else stays out.
    """
    count, index = len(points), np.arange(len(points))
    widths = sorted({max(3, each * count // SAMPLE) | 1 for each in windows})
    seeds = [(start, width) for width in widths for start in range(0, count - width // 2, width)]
    start, width = np.array(seeds).reshape(-1, 2).T
    members = (index >= start[:, None]) & (index < (start + width)[:, None])
    near, lengths, done = members, squared(points), []
    for _ in range(ROUNDS):
        weights = members & near
        centres = weights @ points / np.maximum(weights.sum(axis=1), 1)[:, None]
        squares = lengths - 2 * centres @ points.T + squared(centres)[:, None]
        ranked = np.sort(np.where(members, squares, np.inf), axis=1)
        quartile = ranked[np.arange(len(ranked)), (members.sum(axis=1) - 1) * 3 // 4]
        # Three quarters of a Gaussian error lie within √(ln 16) standard deviations.
        near = squares <= REACH**2 * np.maximum(quartile, np.log(16) * error**2)[:, None]
        before, members = members, _mostly(near, width)
        still = (before == members).all(axis=1)
        done += list(members[still])
        moving = np.flatnonzero(~still & members.any(axis=1))
        distinct = list({(width[at], members[at].tobytes()): at for at in moving}.values())
        members, near, width = members[distinct], near[distinct], width[distinct]
        if not distinct:
            break
    return done + list(members)


def _mostly(near: Mask, widths: Ints) -> Mask:
    """The majority in a moving window, whose width is given for each row."""
    count, index = near.shape[1], np.arange(near.shape[1])
    totals = np.zeros((len(near), count + 1), np.int16)
    np.cumsum(near, axis=1, out=totals[:, 1:])
    result = np.empty_like(near)
    for width in set(widths.tolist()):
        low, high = np.maximum(index - width // 2, 0), np.minimum(index + width // 2 + 1, count)
        rows = widths == width
        part = totals[rows]
        result[rows] = part[:, high] - part[:, low] > (high - low) // 2
    return result
