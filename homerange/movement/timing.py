"""When a track's fixes were taken."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask

BINS = 60
"""For a chart of the schedule."""
WEEK = 7 * 86_400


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


def periods(times: Floats | None) -> Floats:
    """The start and end of each stretch of tracking, shaped (n, 2), in seconds.

    A gap ends one if it is over a week, and over ten times the usual step.
    """
    if times is None or not len(times):
        return np.zeros((0, 2))
    steps = np.diff(times)
    gaps = np.flatnonzero(steps > WEEK)
    if len(gaps):
        gaps = gaps[steps[gaps] > 10 * np.median(steps[steps > 0])]
    return np.column_stack([times[np.append(0, gaps + 1)], times[np.append(gaps, -1)]])


def unbroken(times: Floats) -> Mask:
    """Whether each fix is in the same period of tracking as the one before, and False to end."""
    joined = np.ones(len(times) + 1, dtype=bool)
    joined[np.searchsorted(times, periods(times)[:, 0])] = joined[-1] = False
    return joined
