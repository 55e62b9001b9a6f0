"""The ends of a track at which the tag was not on a living animal: carried by people, or dropped.

Tracks are `in_metres`. Each rule is written for the start, and is given the end run backwards.
"""

from dataclasses import dataclass, replace

import numpy as np

from homerange.core.arrays import Floats, Mask, quantile
from homerange.tracks import thresholds as limit
from homerange.tracks.outliers import long_leg, longest_moves
from homerange.tracks.stillness import error_radii, lies_still, most_precise
from homerange.tracks.timing import evenly
from homerange.tracks.track import Track


@dataclass(frozen=True)
class _Transfer:
    """A stop, and the move away from it."""

    stop: slice
    arrives: int
    """The row at which the move ends."""

    @property
    def move(self) -> slice:
        return slice(self.stop.stop - 1, self.arrives + 1)


def carried_ends(track: Track) -> tuple[int, int]:
    """How many fixes at the start, and at the end, were taken in an office or a car."""
    if len(track) < 2 * limit.FEWEST_FIXES or not _has_odd_leg(track, track):
        return 0, 0
    # Over less than a minute, location error would pass for speed.
    rows = np.flatnonzero(np.diff(track.seconds // limit.MINUTE, prepend=np.inf))
    path = track.take(rows)
    back = path.reversed()
    heads, tails = _transfers(path), _transfers(back)
    # Each end is compared with the animal between the two. That may take in too little of the
    # track at first, so what is found is checked against all that the other end leaves.
    head, tail = (found[-1].arrives if found else 0 for found in (heads, tails))
    for _ in range(2):
        head, tail = head and _carried(path, heads, tail), tail and _carried(back, tails, head)
    return int(rows[head]), len(track) - 1 - int(rows[-1 - tail]) if tail else 0


def _has_odd_leg(part: Track, track: Track) -> bool:
    """Whether a leg of that part is fast, long or silent enough to be worth a closer look."""
    legs, steps = part.legs, np.diff(part.seconds)
    return bool(
        legs.max() > long_leg(track)
        or steps.max() > limit.SHORTEST_RANGE
        or (legs > limit.DRIVING * steps).any()
    )


def _steadied(track: Track) -> Track:
    """The median of each three fixes, which keeps a journey and drops a fix that is off it."""
    axes = track.axes.copy()
    before, at, after = axes[:, :-2], axes[:, 1:-1], axes[:, 2:]
    axes[:, 1:-1] = at.clip(np.minimum(before, after), np.maximum(before, after))
    return replace(track, x=axes[0], y=axes[1], z=None if track.z is None else axes[2])


def _speeds(track: Track) -> Floats:
    """Each leg's metres a second, less what location error explains."""
    seconds = np.maximum(np.diff(track.seconds), limit.MINUTE)
    return np.asarray((track.legs - error_radii(track)[1:]) / seconds)


def _transfers(path: Track) -> list[_Transfer]:
    """The first few moves, for as long as the tag lies still between them."""
    steady = _steadied(path)
    time, fast = path.seconds, np.flatnonzero(_speeds(steady) > limit.WALKING)
    # A halt of under an hour is part of a drive.
    halts = np.append(np.flatnonzero(time[fast[1:]] - time[fast[:-1] + 1] >= limit.HOUR), -1)
    found: list[_Transfer] = []
    start = 0
    while len(found) < limit.MOST_STOPS and start < len(path) - 1:
        arrives = start + _time_near(steady.take(slice(start, None)))
        stop = slice(start, arrives)
        if 2 * arrives > len(path):
            break
        if arrives - start >= limit.FEWEST_FIXES and not lies_still(path.take(stop)):
            break
        drive = np.searchsorted(fast, arrives - 1)
        if drive < len(fast) and time[fast[drive]] - time[arrives - 1] < limit.HOUR:
            arrives = int(fast[halts[np.searchsorted(halts[:-1], drive)]]) + 1
        found.append(_Transfer(stop, arrives))
        start = arrives
    return found


def _time_near(track: Track) -> int:
    """How many fixes the track stays within location error of where it starts."""
    ahead = track.take(slice(limit.SAMPLE))
    count = _leading(ahead.away(ahead.axes[:, 0]) <= 2 * error_radii(ahead))
    if count < limit.FEWEST_FIXES:
        return count
    centre, ahead = ahead.take(slice(count)).centre(), track if 2 * count > len(ahead) else ahead
    return max(_leading(ahead.away(centre) <= 2 * error_radii(ahead)), 1)


def _leading(inside: Mask) -> int:
    """The length of the first run of true values, if a quarter of them may be false."""
    score = np.cumsum(inside - limit.BULK)
    left = np.flatnonzero(np.maximum.accumulate(score) - score >= limit.FEWEST_FIXES)
    score = score[: left[0] + 1] if len(left) else score
    return int(score.argmax()) + 1 if score.max() > 0 else 0


def _carried(path: Track, transfers: list[_Transfer], other_end: int) -> int:
    """The row at which the innermost move that was not the animal's own ends, or zero."""
    for count in range(len(transfers), 0, -1):
        transfer = transfers[count - 1]
        if not _has_odd_leg(path.take(transfer.move), path):
            continue
        animal = path.take(slice(transfer.arrives, len(path) - other_end))
        if (
            len(animal) >= max(transfer.arrives, limit.FEWEST_FIXES)
            and animal.duration >= limit.DAY
            and _is_by_hand(path, transfer, animal)
            and not any(_is_used(path.take(each.stop), animal) for each in transfers[:count])
        ):
            return transfer.arrives
    return 0


def _is_by_hand(path: Track, transfer: _Transfer, animal: Track) -> bool:
    """A drive can show that alone. A jump or a silence needs a stop where the tag lay idle."""
    stop, move = path.take(transfer.stop), path.take(transfer.move)
    speed, silence = _speeds(move).max(), np.diff(move.seconds).max()
    # A migration goes on for longer than a drive.
    is_drive = speed > limit.DRIVING and move.duration - silence < limit.DAY / 2
    if not is_drive and not (len(stop) >= limit.LONGEST_RUN and _is_idle(stop, animal)):
        return False
    gap = max(limit.SHORTEST_RANGE, stop.duration, 2 * np.diff(animal.seconds).max())
    own = longest_moves(
        _steadied(animal), animal.seconds[:: limit.NEARBY_FIXES], np.array(move.duration)
    )
    metres = float(move.distance(slice(1), slice(-1, None))[0])
    return bool(speed > limit.FASTEST or silence > gap or metres > limit.BEYOND * own.max())


def _is_idle(stop: Track, animal: Track) -> bool:
    """Whether the tag lies still, and far more so than it did on the animal.

    Fixes that mostly repeat exactly are those of fixed receivers, and can't show that.
    """
    if not quantile(animal.legs) or not lies_still(stop):
        return False
    moved = quantile(animal.moves(min(limit.MOVING_TIME, animal.duration / 2)), limit.BULK)
    scatter = most_precise(stop).away(stop.centre())
    most = max(1 - limit.MINOR - 1 / len(scatter), 0)
    widest = max(
        limit.STILLER * quantile(scatter, limit.BULK), limit.BEYOND * quantile(scatter, most)
    )
    return widest < moved


def _rests(animal: Track, stop: Track) -> int:
    """At how many places in turn the animal lay as still as at the stop, for half as long."""
    radius, quarter = _radius(stop, animal), max(stop.duration, limit.DAY) / 2 / 2
    sample = animal.take(np.unique(evenly(animal.seconds, int(animal.duration / quarter) + 1)))
    resting = np.flatnonzero((sample.legs[:-1] <= radius) & (sample.legs[1:] <= radius))
    return int(np.count_nonzero(sample.take(resting).legs > 2 * radius)) + bool(len(resting))


def _radius(stop: Track, track: Track) -> float:
    """The metres that hold a still tag's fixes: its own scatter, or the rounding of positions."""
    rounding = np.min(track.legs, where=track.legs > 0, initial=limit.GPS_ERROR)
    # A few fixes may lie close together by chance.
    scatter = quantile(stop.away(stop.centre())) * (1 + limit.FEWEST_FIXES / len(stop))
    return max(limit.ERRORS * scatter, 2 * float(rounding))


def _is_used(stop: Track, animal: Track) -> bool:
    """Whether the animal's fixes gather at the stop, as at a nest or a den, and don't just pass."""
    away, radius = animal.away(stop.centre()), _radius(stop, animal)
    here, around = np.count_nonzero(away <= radius), np.count_nonzero(away <= 2 * radius)
    # The ring round it has three times its area.
    return bool(here >= limit.FEWEST_FIXES + around - here)


def still_end(track: Track, *, was_fetched: bool) -> tuple[int, int]:
    """How many of the last fixes are of a dropped tag, and how many are as still but at a nest.

    A tag may lie in one place and then another, if a person or a scavenger moves it. One that
    `was_fetched` has had the drive taken off its end, but not the walk before that.
    """
    back, dropped = track.reversed(), 0
    while True:
        walk = limit.FETCHING if was_fetched or dropped else -1
        skipped = max(dropped, _after(back, dropped, walk))
        count = skipped + _time_still(back.take(slice(skipped, None)))
        if count - skipped < limit.FEWEST_FIXES or len(track) - count < limit.FEWEST_FIXES:
            return dropped, 0
        stop, animal = back.take(slice(skipped, count)), back.take(slice(count, None))
        if stop.duration < limit.DAY or not _is_idle(stop, animal):
            return dropped, 0
        if _rests(animal, stop) >= limit.HABIT:
            return dropped, 0
        # Weeks on end at a bed that was used only a few times are no rest.
        visits = np.count_nonzero(animal.away(stop.centre()) <= _radius(stop, animal))
        outlasts = stop.duration > limit.WEEK and visits < limit.MAIN * len(stop)
        if _is_used(stop, animal) and not outlasts:
            return dropped, 0 if dropped else count
        dropped = count


def _after(track: Track, row: int, seconds: float) -> int:
    """The first row that is more than so many seconds after that one."""
    return int(np.searchsorted(track.seconds, track.seconds[row] + seconds, side="right"))


def _time_still(track: Track) -> int:
    """How many fixes stay as close together as those of the first day, if that lies still."""
    if len(track) < limit.FEWEST_FIXES:
        return 0
    count = max(_after(track, 0, limit.DAY), limit.FEWEST_FIXES)
    if not lies_still(track.take(slice(count))):
        return 0
    # The first day gives a rough centre and scatter, and the run that they find gives better ones.
    for _ in range(2):
        stop = track.take(slice(max(count, limit.FEWEST_FIXES)))
        radius = np.maximum(_radius(stop, track), 0 if track.error is None else error_radii(track))
        count = _leading(track.away(stop.centre()) <= radius)
    return count
