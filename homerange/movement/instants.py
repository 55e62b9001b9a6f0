"""A track as a model can take it: one position at each of a rising series of times."""

from dataclasses import dataclass, replace

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.tracks.thresholds import DAY, FEWEST_FIXES
from homerange.tracks.track import Track

PLAIN = 2.58
"""Standard errors: what chance gives once in 100."""
LEAST_PATH = 0.2
"""A correlation between neighbours under this costs under a tenth of the effective sample size."""
DENSE_STEP = 60.0
"""Over fewer seconds than this, a receiver's error can pass for movement."""
DENSE_SHARE = 0.1
"""The share of such steps from which a track is thinned. A few close fixes can't sway the fit."""
STEPS_PER_CROSSING = 30
"""What thinning leaves at least, so that a quick animal's or a short track's moves are kept."""
DETECTIONS = 10
"""Fixes for each distinct position, from which the positions are those of fixed receivers."""
SHARED_TIMES = 1.25
"""Fixes for each distinct time, from which the clock may be too coarse for the schedule."""
MOVED_IN_A_TICK = 0.02
"""The share of the range's variance, among fixes at one time, that location error can't be."""


@dataclass(frozen=True)
class Instants:
    time: Floats
    points: Floats
    variance: Floats | None
    """Of the location error, per axis."""
    member: Ints
    """The instant that stands for each fix of the track."""
    timed: bool = True
    """Whether the order means anything. With no times, the time is each fix's place in it."""
    dense: bool = False


def merged(track: Track) -> Instants:
    """Merge the fixes at one time, weighting them by their precision."""
    count, points = len(track), np.column_stack([track.x, track.y])
    known = track.error is not None and track.error.any()
    variance = np.square(track.error) if track.error is not None and known else None
    every = np.arange(count)
    if track.time is None:
        return Instants(every.astype(float), points, variance, every, timed=False)
    time = track.time - track.time[0]
    first = np.append(True, np.diff(time) > 0)
    if first.all():
        return Instants(time, points, variance, every)
    member = first.cumsum() - 1
    precision = np.ones(count) if variance is None else 1 / np.maximum(variance, 1e-6)
    total = np.bincount(member, precision)
    means = np.column_stack([np.bincount(member, precision * axis) / total for axis in points.T])
    return Instants(time[first], means, None if variance is None else 1 / total, member)


def for_fitting(track: Track) -> Instants:
    """`merged`, allowing for clocks that are too coarse and for fixes that are too close."""
    instants = merged(track)
    if track.time is None:
        return replace(instants, timed=not track.independent and _is_path(instants.points))
    if len(instants.time) > 1 and _clock_is_coarse(track, instants):
        instants = _within_ticks(track, instants)
    if len(instants.time) < FEWEST_FIXES or not np.ptp(instants.points, axis=0).any():
        return for_fitting(replace(track, time=None))
    if _is_from_receivers(instants.points):
        return _thinned(instants, min(DAY, instants.time[-1] / STEPS_PER_CROSSING))
    if np.mean(np.diff(instants.time) < DENSE_STEP) < DENSE_SHARE:
        return instants
    return _thinned(instants, min(DENSE_STEP, _crossing_time(instants) / STEPS_PER_CROSSING))


def _is_from_receivers(points: Floats) -> bool:
    """Whether the fixes are detections at a few fixed places, which say nothing of speed."""
    repeats = int(np.count_nonzero(~np.diff(points, axis=0).any(axis=1)))
    return 2 * repeats > len(points) and len(np.unique(points, axis=0)) < len(points) / DETECTIONS


def _clock_is_coarse(track: Track, instants: Instants) -> bool:
    """Whether fixes that share a time differ by movement, as when a file has dates alone."""
    if len(instants.time) == len(track):
        return False
    points = np.column_stack([track.x, track.y])
    within = ((points - instants.points[instants.member]) ** 2).mean(axis=1)
    if track.error is not None:
        within = np.minimum(within, np.maximum(within - 9 * track.error**2, 0))
    return bool(
        len(track) > SHARED_TIMES * len(instants.time)
        and within.mean() > MOVED_IN_A_TICK * points.var(axis=0).mean()
    )


def _within_ticks(track: Track, instants: Instants) -> Instants:
    """Space the fixes of each tick of the clock over it, if the file gives their order.

    In a file that runs forwards, one day's last fix is near the next day's first; in one that runs
    backwards, its first is near the next day's last. Otherwise one fix stands for each day.
    """
    member, counts = instants.member, np.bincount(instants.member)
    first, points = counts.cumsum() - counts, np.column_stack([track.x, track.y])
    last, place = first + counts - 1, np.arange(len(member)) - first[member]
    forwards, backwards = (
        np.hypot(*(points[after[1:]] - points[before[:-1]]).T)
        for before, after in ((last, first), (first, last))
    )
    votes = np.sign(backwards - forwards)
    if abs(votes.sum()) <= PLAIN * np.sqrt(np.count_nonzero(votes)):
        variance = (
            None if track.error is None or instants.variance is None else track.error[first] ** 2
        )
        return Instants(instants.time, points[first], variance, member)
    place = place if votes.sum() > 0 else counts[member] - 1 - place
    time = instants.time[member] + np.diff(instants.time).min() * place / counts[member]
    order = np.argsort(time, kind="stable")
    spread = merged(replace(track, time=time).take(order))
    return replace(spread, member=spread.member[np.argsort(order)])


def _is_path(points: Floats) -> bool:
    """Whether each point is plainly near the one before, in every direction.

    Sightings that were sorted by one coordinate are close in that direction alone.
    """
    spread, steps = np.cov(points.T), np.diff(points, axis=0)
    if np.linalg.det(spread) <= 0:
        return False
    # Half the squared step over the variance is 1 − ρ, and 1 ± 1/√n for independent points.
    unlike = np.linalg.eigvals(np.linalg.solve(spread, steps.T @ steps / (2 * len(steps)))).real
    return bool(1 - unlike.max() > max(PLAIN / np.sqrt(len(points)), LEAST_PATH))


def _crossing_time(instants: Instants) -> float:
    """Roughly, the time that the track takes to move half its variance."""
    points, time, lag = instants.points, instants.time, 1
    spread = points.var(axis=0).sum()
    while True:
        some = np.arange(0, len(time) - lag, max(1, len(time) // 2000))
        moved = ((points[some + lag] - points[some]) ** 2).sum(axis=1).mean()
        if moved > spread or 2 * lag > len(time) / 2:
            return float((time[some + lag] - time[some]).mean())
        lag *= 2


def _thinned(instants: Instants, spacing: float) -> Instants:
    """Keep the first instant in each span. What lies between tells little about the range."""
    first = np.append(True, np.diff(instants.time // spacing) > 0)
    if first.sum() < FEWEST_FIXES:
        return replace(instants, dense=True)
    return Instants(
        instants.time[first],
        instants.points[first],
        None if instants.variance is None else instants.variance[first],
        (first.cumsum() - 1)[instants.member],
        dense=True,
    )
