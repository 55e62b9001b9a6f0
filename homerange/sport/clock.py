"""A match's clock, which may count from kick-off or tell the time of day."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.reading.columns.times import FoundTimes
from homerange.reading.parse.clocks import DAY, start_of_day
from homerange.reading.table import Table

LONGEST_MATCH = 4 * 3600
KICK_OFFS = {"2": 45, "2H": 45, "3": 90, "E1": 90, "4": 105, "E2": 105}
KICK_OFFS |= {"SecondHalf": 45, "FirstPeriodOfExtraTime": 90, "SecondPeriodOfExtraTime": 105}
"""The minute at which each period of football starts."""


@dataclass(frozen=True)
class Clock:
    ticks: Floats
    """NaN where a row has no time."""
    column: str
    frames: bool = False
    """Whether the ticks are frames of unknown length, and not seconds."""

    def before(self, moment: str) -> Mask:
        """Which rows come before a time that the user typed.

        A bare number is minutes of play. With a colon, it is read as the file's clock is.
        """
        if self.frames:
            raise InputError(
                f"Column {self.column!r} counts frames, so play can't be chosen by time. Name a "
                "column of times with --time."
            )
        if not self._is_time_of_day(moment):
            return self.ticks < _seconds(moment) + (self._first if self._tells_time_of_day else 0)
        start, limit = self._start_of_day, _seconds(moment, of_day=True)
        return (self.ticks - start) % DAY < ((limit - start) % DAY if start else limit)

    def between(self, start: str, end: str) -> Mask:
        """Which rows lie from one typed time up to another, which may be after midnight."""
        begun, unfinished = ~self.before(start) & np.isfinite(self.ticks), self.before(end)
        if self._is_time_of_day(start) and self._is_time_of_day(end) and not self._start_of_day:
            next_day = _seconds(start, of_day=True) - _seconds(end, of_day=True) > DAY / 2
            return begun | unfinished if next_day else begun & unfinished
        return begun & unfinished

    def _is_time_of_day(self, moment: str) -> bool:
        return ":" in moment and self._tells_time_of_day

    @property
    def _tells_time_of_day(self) -> bool:
        return self._first > LONGEST_MATCH

    @cached_property
    def _first(self) -> float:
        return float(np.nanmin(self.ticks))

    @cached_property
    def _start_of_day(self) -> float:
        return start_of_day(self.ticks)

    def running_on(self, period: pd.Categorical, *, football: bool) -> Self:
        """One clock for the match, if this one starts again in each period."""
        spans = pd.Series(self.ticks).groupby(pd.Series(period), observed=False).agg(["min", "max"])
        if len(spans) < 2 or not spans["min"].iloc[1] < spans["max"].iloc[0] / 2:
            return self
        starts = spans["max"].fillna(0).cumsum().shift(fill_value=0).to_numpy()
        if football and set(period.categories[1:]) <= {*KICK_OFFS, "5", "P"}:
            starts = np.array([60 * KICK_OFFS.get(name, 0) for name in period.categories])
        return replace(self, ticks=self.ticks + np.append(starts, np.nan)[period.codes])


def _seconds(moment: str, *, of_day: bool = False) -> float:
    """`60` is minutes. `15:30` is minutes and seconds, or hours and minutes of the day."""
    parts = [float(part) for part in moment.split(":")]
    first = 3600 if of_day or len(parts) == 3 else 60
    return float(sum(part * first / 60**place for place, part in enumerate(parts)))


def match_clock(table: Table, times: FoundTimes | None) -> Clock | None:
    """The table's times, or else its frame numbers."""
    if times:
        return Clock(times.seconds, " + ".join(times.columns))
    if (frame := table.first("frame")) and np.isfinite(frames := table.numbers(frame)).any():
        return Clock(frames, frame, frames=True)
    return None
