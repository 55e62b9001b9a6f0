"""When a track's fixes were taken."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask, quantile
from homerange.tracks import thresholds as limit

BINS = 60
"""For a chart of the schedule."""


@dataclass(frozen=True)
class Timing:
    start: datetime
    end: datetime
    """UTC."""
    usual_step: float
    """The median, in seconds, as are the next two."""
    shortest_step: float
    longest_step: float
    counts: Ints
    """The fixes in each of `BINS` equal spans from start to end."""

    @classmethod
    def of(cls, times: Floats | None) -> Self | None:
        """None unless there are two different times."""
        if times is None or len(times) < 2 or times[-1] == times[0]:
            return None
        steps = np.diff(times)
        steps = steps[steps > 0]
        start, end = (datetime(1970, 1, 1) + timedelta(seconds=time) for time in times[[0, -1]])
        counts = np.histogram(times - times[0], BINS)[0]
        return cls(start, end, float(np.median(steps)), steps.min(), steps.max(), counts)

    @property
    def span(self) -> float:
        return (self.end - self.start).total_seconds()


def usual_step(steps: Floats) -> float:
    """The median time between fixes at different times. Zero if there are none."""
    steps = steps[steps > 0]
    return quantile(steps[:: len(steps) // 1000 + 1]) if len(steps) else 0


def _longest_gap(steps: Floats) -> float:
    """A longer gap than this is a break in tracking."""
    if steps.max(initial=0) <= limit.WEEK:
        return limit.WEEK
    return max(limit.WEEK, limit.MISSED_FIXES * usual_step(steps))


def periods(times: Floats | None) -> Floats:
    """The start and end of each stretch of tracking, shaped (n, 2), in seconds."""
    if times is None or not len(times):
        return np.zeros((0, 2))
    steps = np.diff(times)
    gaps = np.flatnonzero(steps > _longest_gap(steps))
    return np.column_stack([times[np.append(0, gaps + 1)], times[np.append(gaps, -1)]])


def unbroken(times: Floats) -> Mask:
    """Whether each fix is in the same period of tracking as the one before, and False to end."""
    steps = np.diff(times)
    return np.concatenate([[False], steps <= _longest_gap(steps), [False]])


def watched(times: Floats) -> Floats:
    """The times with each break in tracking cut to the longest gap."""
    steps = np.diff(times, prepend=times[0])
    longest = _longest_gap(steps)
    return times - np.maximum(steps - longest, 0).cumsum() if steps.max() > longest else times


def evenly(times: Floats, count: int) -> Ints:
    """The rows nearest to about so many evenly spaced times. A row may come more than once.

    The times are multiples of a round step, so that a fix more or less changes no others.
    """
    step = 2 ** (round(2 * math.log2(max(times[-1] - times[0], 1) / count)) / 2)
    moments = np.arange(times[0] // step, times[-1] // step + 1) * step + step / 2
    after = np.minimum(np.searchsorted(times, moments), len(times) - 1)
    before = np.maximum(after - 1, 0)
    return np.asarray(np.where(moments - times[before] < times[after] - moments, before, after))
