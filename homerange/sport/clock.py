"""A file's times as seconds, whether they count from kick-off or tell the time of day."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from homerange.core.arrays import Floats, Times
from homerange.core.errors import InputError
from homerange.reading.parse import cells, dates
from homerange.reading.table import Table

DAY = 86_400
LONGEST_MATCH = 4 * 3600
KICK_OFFS = {"2": 45, "2H": 45, "3": 90, "E1": 90, "4": 105, "E2": 105}
"""The minute at which each period of football starts."""
_DIAL = r"^(?:0 days )?(?:(?P<hour>\d+):)?(?P<minute>\d+):(?P<second>\d+(?:[.,]\d*)?)$"
_MILLISECONDS = re.compile(r"(?i)(^|[\W_])(ms|millis\w*)(\W|$)")


@dataclass(frozen=True)
class Clock:
    ticks: Floats
    """NaN where a row has no time."""
    column: str
    frames: bool = False
    """Whether the ticks are frames of unknown length, and not seconds."""

    def reading(self, moment: str) -> tuple[Floats, float]:
        """Each row's time, and a time that the user typed, on one scale.

        A bare number is minutes of play. With a colon, it is read as the file's clock is.
        """
        if self.frames:
            raise InputError(f"{self.column!r} counts frames. Name a column of times with --time.")
        first = float(np.nanmin(self.ticks))
        parts = [float(part) for part in moment.split(":")]
        seconds = sum(part * 60**power for power, part in enumerate(reversed(parts)))
        of_day = first > LONGEST_MATCH
        if len(parts) == 1:
            return self.ticks, seconds * 60 + (first if of_day else 0)
        if of_day:
            return self.ticks % DAY, seconds * (60 if len(parts) == 2 else 1)
        return self.ticks, seconds

    def running_on(self, period: pd.Categorical, *, football: bool) -> Self:
        """One clock for the match, if this one starts again in each period."""
        spans = pd.Series(self.ticks).groupby(period, observed=False).agg(["min", "max"])
        if len(spans) < 2 or not spans["min"].iloc[1] < spans["max"].iloc[0] / 2:
            return self
        starts = spans["max"].fillna(0).cumsum().shift(fill_value=0).to_numpy()
        if football and set(period.categories[1:]) <= {*KICK_OFFS, "5", "P"}:
            starts = np.array([60 * KICK_OFFS.get(name, 0) for name in period.categories])
        return replace(self, ticks=self.ticks + np.append(starts, np.nan)[period.codes])


def read_clock(table: Table) -> Clock | None:
    """The first column of times that can be read; else minutes and seconds; else frames."""
    minute, second, frame = (table.first(role) for role in ("minute", "second", "frame"))
    for name in table.candidates("time"):
        if (ticks := _seconds(table, name)) is not None:
            return Clock(ticks, name)
    if minute or second:
        sizes = {name: size for name, size in ((minute, 60), (second, 1)) if name}
        ticks = np.sum([table.numbers(name) * size for name, size in sizes.items()], axis=0)
        if np.isfinite(ticks).any():
            return Clock(ticks, " + ".join(sizes))
    if frame and np.isfinite(frames := table.numbers(frame)).any():
        return Clock(frames, frame, frames=True)
    return None


def _seconds(table: Table, name: str) -> Floats | None:
    column = table.cells[name]
    try:
        if column.dtype.kind == "m":
            ticks = column.dt.total_seconds().to_numpy(float, na_value=np.nan)
        elif column.dtype.kind == "M":
            ticks = _since_1970(dates.parse_dates(column).values)
        elif column.dtype.kind not in "fiu" and cells.matches(cells.text(column[:500]), ":").any():
            ticks = _from_text(column)
        else:
            ticks = _from_numbers(table.numbers(name), name)
    except InputError:  # times are needed for little, and what needs them says so
        return None
    return ticks if np.isfinite(ticks[:100]).any() or np.isfinite(ticks).any() else None


def _since_1970(times: Times) -> Floats:
    return np.asarray((times - np.datetime64(0, "us")) / np.timedelta64(1, "s"))


def _from_text(column: pd.Series) -> Floats:
    parts = pc.extract_regex(cells.text(column), _DIAL)
    if parts.null_count == len(parts):
        # Day or month first makes no difference within one session.
        typed = pc.replace_substring_regex(cells.text(column), r"^\S+[ T]+(\d+:)", r"2000-01-01 \1")
        return _since_1970(dates.parse_dates(cells.as_cells(typed)).values)
    hour, minute, second = (
        cells.floats(pc.replace_substring(part.fill_null(""), ",", ".")) for part in parts.flatten()
    )
    return np.asarray(np.nan_to_num(hour) * 3600 + minute * 60 + second)


def _from_numbers(values: Floats, name: str) -> Floats:
    """Seconds, unless the name or the size says milliseconds, or a spreadsheet's days."""
    sample = values[:: len(values) // 200 + 1]
    sample = sample[np.isfinite(sample)]
    if not len(sample):
        return values
    low, high = sample.min(), sample.max()
    if 30_000 < low <= high < 70_000 and high - low < 1:
        return values * DAY
    if _MILLISECONDS.search(name) or low > 1e11 or (low < 1e8 and high - low > 5 * DAY):
        return values / 1000
    return values
