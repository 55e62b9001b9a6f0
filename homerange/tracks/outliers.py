"""Outliers: a few fixes that the track leaps to, further than the animal moves at the time."""

from dataclasses import replace

import numpy as np

from homerange.core.arrays import Floats, Ints, quantile
from homerange.geometry.projection import along_ground
from homerange.tracks import thresholds as limit
from homerange.tracks.stillness import error_radii, lies_still
from homerange.tracks.timing import usual_step
from homerange.tracks.track import Track


def find_outliers(track: Track) -> tuple[Ints, Floats]:
    """The rows of the outliers in a track that is `in_metres`, and how far each leaps.

    With no times, a fix is an outlier only if it lies far beyond all the others.
    """
    none = np.zeros(0, dtype=int), np.zeros(0)
    if len(track) <= limit.FEWEST_FIXES:
        return none
    long = long_leg(track)
    if track.legs.max() <= long:
        return none
    is_timed = track.time is not None
    track = track if is_timed else replace(track, time=np.arange(len(track)) * limit.HOUR)
    leaps, seconds = _leaps(track, long)
    seconds = seconds if is_timed else np.full(len(track), np.inf)
    rows = np.flatnonzero(leaps := leaps * (leaps > error_radii(track)))
    if not len(rows) or len(track) - len(rows) < limit.FEWEST_FIXES:
        return none
    rest = track.take(leaps == 0)
    rare = max(limit.RARE * len(track), min(limit.LONGEST_RUN, np.ceil(limit.MAIN * len(track))))
    if rare > limit.MINOR * len(track) and lies_still(rest):
        rare = limit.MINOR * len(track)  # an animal that is mostly found at its den still leaves it
    # Outliers are rare. A leap that the animal makes more often than that is its own.
    habit = np.partition(leaps, -int(rare) - 1)[-int(rare) - 1]
    own = np.maximum(longest_moves(rest, track.seconds[rows], seconds[rows]), habit)
    possible = np.minimum(limit.BEYOND * own, limit.FASTEST * np.maximum(seconds[rows], limit.HOUR))
    rows = rows[leaps[rows] - error_radii(track)[rows] > possible]
    return rows, leaps[rows]


def long_leg(track: Track) -> float:
    """The metres that a leg must pass to be worth a closer look. No normal step is so long."""
    return 2 * limit.BEYOND * quantile(track.legs[:: len(track) // 1000 + 1])


def _leaps(track: Track, long: float) -> tuple[Floats, Floats]:
    """The metres and the seconds of the leap to each fix that might be an outlier, and else zero.

    It is one of a short run that the track leaps out to and straight back from, or of a run at an
    end of the track that lies together beyond one leap.
    """
    legs, steps = track.legs, np.diff(track.seconds)
    leaps, seconds = np.zeros(len(track)), np.zeros(len(track))
    starts = np.flatnonzero(legs > long)
    for run in range(limit.LONGEST_RUN, 0, -1):
        out = starts[starts + run < len(legs)]
        reach = np.minimum(legs[out], legs[out + run])
        returns = (reach > long) & (track.distance(out, out + run + 1) < reach / 2)
        out, reach = out[returns], reach[returns]
        rows = out + np.arange(1, run + 1)[:, None]
        leaps[rows], seconds[rows] = reach, np.minimum(steps[out], steps[out + run])
        for end, leg, within in (
            (slice(run), run - 1, legs[: run - 1]),
            (slice(-run, None), -run, legs[len(legs) - run + 1 :]),
        ):
            if legs[leg] > max(long, limit.BEYOND * within.sum()):
                leaps[end], seconds[end] = legs[leg], steps[leg]
    # The track also leaps to a sound fix beside an outlier, but that lies among its neighbours.
    rows, size = np.flatnonzero(leaps), min(limit.LONGEST_RUN**2, len(track))
    around = (rows - size // 2).clip(0, len(track) - size)[:, None] + np.arange(size)
    middles = np.sort(track.axes[:, around])[..., size // 2]
    leaps[rows[along_ground(track.axes[:, rows] - middles) < leaps[rows] / 2]] = 0
    return leaps, seconds


def longest_moves(track: Track, times: Floats, seconds: Floats) -> Floats:
    """The furthest that the animal goes in so many seconds, around each of those times.

    That is its longest move in an hour or a usual step. Over more time it grows as a random
    walk's does, up to the width of the whole track.
    """
    step = usual_step(np.diff(track.seconds))
    lag = max(step, limit.HOUR)
    moves = track.legs if step >= lag or track.duration < lag else track.moves(lag)
    size = max(limit.NEARBY_FIXES, int(limit.WEEK / 2 / (step or lag)))
    blocks = np.pad(np.maximum.reduceat(moves, np.arange(0, len(moves), size)), 2, mode="edge")
    block = np.minimum(np.searchsorted(track.seconds, times), len(moves) - 1) // size + 2
    longest = np.max([blocks[block - 1], blocks[block], blocks[block + 1]], axis=0)
    width = along_ground(np.ptp(track.axes, axis=1))
    return np.asarray(
        np.minimum(np.maximum(longest, 1) * np.sqrt(np.maximum(seconds / lag, 1)), width)
    )
