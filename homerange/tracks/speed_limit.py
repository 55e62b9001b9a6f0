"""The fixes that an animal could not have reached at a speed that the user gives."""

from collections.abc import Iterator

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.tracks import thresholds as limit
from homerange.tracks.track import Track


def too_fast(track: Track, speed: float) -> Ints:
    """The rows out of reach, working outwards from the longest stretch that keeps to the speed."""
    edges = np.concatenate([[0], _breaks(track, speed) + 1, [len(track)]])
    anchor = int(edges[np.diff(edges).argmax()])
    later, earlier = track.take(slice(anchor, None)), track.take(slice(anchor + 1)).reversed()
    rows = [anchor + row for row in _out_of_reach(later, speed)]
    return np.array(rows + [anchor - row for row in _out_of_reach(earlier, speed)], dtype=int)


def _breaks(track: Track, speed: float) -> Ints:
    return np.flatnonzero(track.legs > _reach(np.diff(track.seconds), speed))


def _reach(seconds: Floats, speed: float) -> Floats:
    return np.asarray(speed * np.maximum(seconds, 1))


def _out_of_reach(track: Track, speed: float) -> Iterator[int]:
    resumed = 0
    for last in _breaks(track, speed).tolist():
        if last < resumed:
            continue
        resumed = last + 1
        while resumed < len(track):
            ahead = slice(resumed, resumed + limit.SAMPLE)
            reach = _reach(track.seconds[ahead] - track.seconds[last], speed)
            within = track.distance(slice(last, last + 1), ahead) <= reach
            resumed += int(within.argmax()) if within.any() else len(within)
            if within.any():
                break
        yield from range(last + 1, resumed)
