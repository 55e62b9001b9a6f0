"""The judgement calls: spikes, and far runs at the ends of a track.

Each has a sieve that runs over many tracks at once, and a close look at the few that it catches.
The thresholds lean towards keeping a fix.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.screen.legs import Tracks

FEWEST_FIXES = 5
LONG_LEG = 5
"""In typical legs."""
LEAST_ERROR = 20.0
ERROR_ALLOWANCE = 5
"""In standard deviations."""
SPIKE_SPEED = 5
"""In fastest sustained speeds. Four times this in a short track, which shows little of them."""
SHORT_TRACK = 20
STROLL = 0.25
"""Metres a second that never make a spike."""
BLATANT = 100_000.0
"""Metres. So long a spike may also be slow, span three fixes, or recur."""
FAR_WIDTHS = 10
FAR_AT_LEAST = 5_000.0
LONGEST_RUN = 1 / 3
AT_REST = 50.0
"""Metres between the fixes of a tag that lies still."""
FASTEST_ANIMAL = 50.0


def spikes(tracks: Tracks) -> Iterator[Ints]:
    """The rows of fixes that the track leaps out to and straight back from."""
    long = np.flatnonzero(long_legs(tracks, ERROR_ALLOWANCE * LEAST_ERROR))
    gaps = np.diff(long)
    paired = (gaps == 1) | ((gaps <= 3) & (tracks.legs[long[1:]] > BLATANT))
    for track in tracks.holding(long[1:][paired]):
        if len(track) >= FEWEST_FIXES:
            yield from _spikes_in(track)


def far_ends(tracks: Tracks) -> Iterator[Ints]:
    """The rows of short runs at a track's start or end that lie far from all the rest."""
    for track in tracks.holding(np.flatnonzero(long_legs(tracks, FAR_AT_LEAST / 2))):
        if len(track) >= FEWEST_FIXES:
            yield from _far_ends_in(track)


def long_legs(tracks: Tracks, least: float) -> Mask:
    """Legs over `least` metres that are long for their track."""
    long = tracks.legs > least
    if not long.any():
        return long
    usual = np.repeat(LONG_LEG * tracks.typical_legs, np.diff(tracks.edges))[:-1]
    return np.asarray(long & (tracks.legs > usual))


def _seconds(track: Tracks) -> Floats:
    """Each leg's duration, but at least half the usual: fixes close in time say little of speed."""
    seconds = np.diff(track.time) / 1e6
    usual = np.median(seconds[seconds > 0]) if seconds.any() else np.inf
    return np.asarray(np.maximum(seconds, usual / 2))


def _sustained_speed(track: Tracks, seconds: Floats) -> float:
    """The fastest that the track goes, and gets somewhere, over three legs in a row."""
    one = track.legs / seconds
    two = track.distance(slice(None, -2), slice(2, None)) / (seconds[:-1] + seconds[1:])
    three = track.distance(slice(None, -3), slice(3, None))
    three = three / (seconds[:-2] + seconds[1:-1] + seconds[2:])
    # The slowest way between any two of four fixes: a wild fix among them can't raise it.
    held = reduce(np.minimum, (one[:-2], one[1:-1], one[2:], two[:-1], two[1:], three))
    return float(max(held.max(), np.median(one)))


def _spikes_in(track: Tracks) -> Iterator[Ints]:
    legs, seconds = track.legs, _seconds(track)
    error = np.maximum(np.zeros(len(track)) if track.error is None else track.error, LEAST_ERROR)
    speed = (legs - ERROR_ALLOWANCE * np.hypot(error[:-1], error[1:])) / seconds
    fast = long_legs(track, 0) & ((speed > STROLL) | (legs > BLATANT))
    if np.count_nonzero(fast) < 2:
        return
    factor = SPIKE_SPEED * (4 if len(track) < SHORT_TRACK else 1)
    leaps = np.flatnonzero(fast & (speed > factor * _sustained_speed(track, seconds)))
    done = -1
    for out, back in pairwise(leaps.tolist()):
        reach = min(legs[out], legs[back])
        # The leg back from one spike is not the leg out to another.
        if out == done or back - out > (3 if reach > BLATANT else 1):
            continue
        returns = track.distance(out, back + 1) < reach / 2
        if returns and (reach > BLATANT or not _is_revisited(track, back, reach / 10)):
            done = back
            yield track.rows[out + 1 : back + 1]


def _is_revisited(track: Tracks, fix: int, radius: float) -> bool:
    others = slice(fix % (step := 1 + len(track) // 20_000), None, step)
    return bool(np.count_nonzero(track.distance(fix, others) < radius) > 2)


def _far_ends_in(track: Tracks) -> Iterator[Ints]:
    probes = np.linspace(0, len(track) - 1, 25).astype(int)
    centre = probes[np.median(track.distance(probes[:, None], probes), axis=1).argmin()]
    if track.distance(centre, [0, -1]).max() <= FAR_AT_LEAST:
        return
    away = track.distance(centre, slice(None))
    # A first, loose cut finds the body of the track, whose width then sets the real one.
    head, tail = _end_runs(away > max(FAR_AT_LEAST, FAR_WIDTHS * float(np.median(away))))
    if not head and not tail:
        return
    body = away[head : len(track) - tail]
    width = 2 * float(np.percentile(body, 95))
    head, tail = _end_runs(away > max(FAR_AT_LEAST, FAR_WIDTHS * width, 2 * float(body.max())))
    for length, step in ((head, 1), (tail, -1)):
        if 0 < length <= LONGEST_RUN * len(track):
            inwards = track[::step]
            if _was_carried(inwards, length, float(np.median(away[::step][:length]))):
                yield inwards.rows[:length]


def _end_runs(far: Mask) -> tuple[int, int]:
    return int(far.argmin()), int(far[::-1].argmin())


def _was_carried(track: Tracks, length: int, away: float) -> bool:
    """Whether the first fixes are cut off by a jump, and aren't an animal's own wanderings."""
    jump = int(track.legs[:length].argmax())
    if track.legs[jump] < away / 2:
        return False
    seconds = abs(track.time[jump + 1] - track.time[jump]) / 1e6
    if length < 3 or track.legs[jump] > FASTEST_ANIMAL * seconds:
        return True
    error = 0 if track.error is None else np.median(track.error[:length])
    still = max(AT_REST, 3 * float(error), float(np.median(track.legs[length:])) / 4)
    return bool(np.median(track.legs[: length - 1]) < still)
