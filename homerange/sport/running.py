"""Each frame's speed and the ground that it covers, from the device or from the track."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.core.threads import threaded
from homerange.options.speeds import FASTEST, UNITS, Band
from homerange.reading.parse.labels import from_codes
from homerange.sport.match import Match, key
from homerange.sport.stints import LONGEST_STEP, Stint
from homerange.sport.velocity import speeds

_STATED = {"km/h": "kmh|kph|kmperh", "mph": "mph", "m/s": "(ms|mps)1?$"}


def with_running(match: Match, stints: list[Stint]) -> tuple[Match, list[Stint]]:
    """Give tracked stints their speeds and distances. No position may yet have been moved in."""
    if match.clock is None or match.clock.frames:
        return match, stints
    ticks = match.clock.ticks
    usable = match.fixes.usable & np.isfinite(ticks)
    tracked = threaded(partial(_tracked, match, ticks, usable), stints, len(ticks))
    note = "Speed and distance: from the positions, smoothed so that jitter adds no distance."
    if match.device is not None and stints:
        name, written = match.device
        given = [written[stint.rows] for stint in stints]
        unit = _unit(name, np.concatenate(given), np.concatenate([own for own, _ in tracked]))
        for (speed, _), own in zip(tracked, given, strict=True):
            np.copyto(speed, own * UNITS[unit], where=(own >= 0) & (own * UNITS[unit] <= FASTEST))
        note = f"Speed and distance: from {name}{'' if unit in name else f', taken as {unit}'}."
    elif (slowest := max((stint.interval for stint in stints), default=0)) > 1.5:
        note += f" With {slowest:.2g} s between frames, both come out too low."
    return match.noting(note), [
        replace(stint, speed=speed, metres=np.fmax(speed * seconds, 0))
        for stint, (speed, seconds) in zip(stints, tracked, strict=True)
    ]


def _tracked(match: Match, ticks: Floats, usable: Mask, stint: Stint) -> tuple[Floats, Floats]:
    """The speed of each of the stint's rows, and the seconds for which it holds."""
    speed, seconds = np.full(len(stint.rows), np.nan, "f4"), np.zeros(len(stint.rows), "f4")
    used = usable.take(stint.rows)
    rows = stint.rows[used]
    if len(rows) > 1 and stint.interval > 0:
        # A watch that logs only when the course changes leaves long steps that are no gaps.
        longest = 2.5 * stint.interval if stint.even else LONGEST_STEP
        time, x, y = (values.take(rows) for values in (ticks, match.fixes.x, match.fixes.y))
        for values in (x, y):  # a code for no position may be too large for single precision
            values.clip(-1e9, 1e9, out=values)
        speed[used], seconds[used] = _along(time, x, y, stint.interval, longest)
    return speed, seconds


def _along(
    time: Floats, x: Floats, y: Floats, interval: float, longest: float
) -> tuple[Floats, Floats]:
    """As `speeds`, for rows in any order. Those that share a time share its frame."""
    if (time[1:] > time[:-1]).all():
        return speeds(time, x, y, interval, longest)
    moments, frame, counts = np.unique(time, return_inverse=True, return_counts=True)
    x, y = (np.bincount(frame, values) / counts for values in (x, y))
    speed, seconds = speeds(moments, x, y, interval, longest)
    return speed[frame], (seconds / counts)[frame]


def _unit(name: str, written: Floats, tracked: Floats) -> str:
    """What the column's name says; else the unit in which it agrees with the track."""
    for unit, pattern in _STATED.items():
        if re.search(pattern, key(name)):
            return unit
    moving = (tracked > 0.5) & np.isfinite(written)
    if moving.any() and (total := written[moving].sum()) > 0:
        ratio = tracked[moving].sum() / total
        for unit, size in UNITS.items():
            if 0.8 < ratio / size < 1.25:
                return unit
    return "km/h" if np.mean(written > FASTEST) > 0.01 else "m/s"


def in_bands(match: Match, stints: list[Stint], bands: list[Band]) -> pd.Categorical:
    """Each row's band, or null."""
    measured = [(stint.rows, stint.speed) for stint in stints if stint.speed is not None]
    if not measured:
        raise InputError(
            "Speeds need tracking or GPS with times, and these rows are events or have no times. "
            "Name a column of times with --time, or leave out --speed."
        )
    codes = np.full(len(match.fixes), -1, dtype=np.int16)
    for rows, speed in measured:
        for code, band in enumerate(bands):
            codes[rows[(speed >= band.low) & (speed < band.high)]] = code
    return from_codes(codes, [band.name for band in bands])
