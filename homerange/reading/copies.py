"""The same track twice with shifted times, as when it was exported in two time zones."""

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Times

_PROBE_EVERY = 500
_FEWEST_PLACES = 10


def copied_rows(x: Floats, y: Floats, times: Times, ids: Ints, rows: Ints) -> Ints:
    """Those of the rows that repeat others of their id, at a constant shift in time."""
    found: list[Ints] = [np.arange(0)]
    for id in _suspects(x, y, times, ids, rows):
        own = rows[ids[rows] == id]
        track = pd.DataFrame({"x": x[own], "y": y[own], "time": times[own].view(np.int64)}, own)
        # Summer time gives a copy two shifts.
        while (copies := _one_copy(track)).size:
            found.append(copies)
            track = track.drop(index=pd.Index(copies))
    return np.concatenate(found)


def _suspects(x: Floats, y: Floats, times: Times, ids: Ints, rows: Ints) -> Ints:
    """The ids in which a twentieth of a sample of fixes recur after one and the same time."""
    probes = rows[:: min(_PROBE_EVERY, len(rows) // 2000 + 1)]
    # A table of the low bits finds the few rows that could match, far faster than a search.
    with np.errstate(invalid="ignore", over="ignore"):
        keys = (x + np.pi * y).view(np.int64) & 0xFFFFF
    wanted = np.zeros(1 << 20, dtype=bool)
    wanted[keys[probes]] = True
    alike = rows[wanted[keys if len(rows) == len(keys) else keys[rows]]]
    alike = alike[np.lexsort((y[alike], x[alike], ids[alike]))]
    same = np.all([key[alike][1:] == key[alike][:-1] for key in (ids, x, y)], axis=0)
    shifts = np.abs(np.diff(times[alike].view(np.int64)))
    same &= shifts > 0
    pairs, counts = np.unique([ids[alike[1:][same]], shifts[same]], axis=1, return_counts=True)
    probed = np.bincount(ids[probes], minlength=int(ids.max(initial=0)) + 1)
    return np.unique(pairs[0, 20 * counts >= probed[pairs[0]]])


def _one_copy(track: pd.DataFrame) -> Ints:
    """The rows of the copy that has the commonest shift, if it is a copy and not chance."""
    distinct = track.drop_duplicates()
    places = distinct.groupby(["x", "y"], sort=False)["time"]
    # A nest or a receiver recurs many times, and a copied place only as often as the track.
    shifts = places.diff()[places.transform("size") < 4].dropna()
    if len(shifts) < _FEWEST_PLACES:
        return np.arange(0)
    shift = int(shifts.mode().iloc[0])
    later = distinct["time"][shifts.index[shifts == shift]]
    covered = distinct["time"][distinct["time"].between(later.min(), later.max())]
    # A copy holds a third or more of the fixes of its time, even among two others.
    if len(later) < max(_FEWEST_PLACES, 0.3 * len(covered)):
        return np.arange(0)
    keys = pd.MultiIndex.from_frame(track)
    is_copy, is_copied = (
        pd.MultiIndex.from_frame(track.assign(time=track["time"] + step)).isin(keys)
        for step in (-shift, shift)
    )
    return np.asarray(track.index[is_copy & ~is_copied])
