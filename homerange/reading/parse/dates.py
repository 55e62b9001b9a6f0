"""One column of times that have a date, however they are written."""

import re
from dataclasses import dataclass
from datetime import UTC, tzinfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Floats, Mask, Times
from homerange.core.errors import InputError
from homerange.reading.parse import zones
from homerange.reading.parse.clocks import DAY, split_clock, without_rounding_noise
from homerange.reading.parse.days import parse_days
from homerange.reading.parse.numbers import numbers
from homerange.reading.parse.text import matches, text

NO_TIME = np.datetime64("NaT", "us")
_SPREADSHEET_EPOCH = 25_569
# The sizes of number that each kind of count has in the years of animal tracking, and its
# units in a second.
_UNIX_COUNTS = ((1e8, 5e9, 1), (3e11, 5e12, 1e3), (1e14, 5e15, 1e6), (1e17, 5e18, 1e9))


@dataclass(frozen=True, kw_only=True)
class Notation:
    """What is known about how a table's times are written."""

    format: str | None = None
    zone: tzinfo | None = None
    one_session: bool = False
    """Whether the rows are those of a match or a training session.

    Only the time between them and the clock's reading then matter. So a date may be absent, and
    neither the order of day and month nor the meaning of a zone's name has to be certain.
    """
    order: str | None = None
    """That of day, month and year, such as `dmy`, for dates that leave it open."""
    guess: bool = False
    """Whether to take the likeliest order and ignore unclear zones, to see what a column holds."""

    def offsets(self, names: pd.Categorical, column: str) -> Floats:
        """Each row's seconds ahead of UTC, from the name of its zone; NaN where it has none."""
        distinct = list(names.categories)
        if self.one_session or self.guess:
            ahead = np.array([zones.seconds_ahead(name) for name in distinct])
        else:
            ahead = zones.offsets(distinct, column, self.zone)
        return np.asarray(np.append(ahead, np.nan)[names.codes])


@dataclass(frozen=True)
class Stamps:
    """Times as the clock showed them, except that those which state their zone are in UTC."""

    values: Times
    zoned: Mask | bool = False


def from_seconds(seconds: Floats) -> Times:
    """Seconds since 1970 as times. What is no time in any calendar becomes NaT."""
    known = np.abs(seconds) < 9e9
    micros = np.round(np.where(known, seconds, 0) * 1e6).astype(np.int64)
    return np.where(known, micros.view("datetime64[us]"), NO_TIME)


def later(times: Times, seconds: Floats) -> Times:
    return np.asarray(times + (from_seconds(seconds) - np.datetime64(0, "us")))


def parse_dates(column: pd.Series, notation: Notation) -> Stamps:
    """Dates, with or without a time of day. A value that is none becomes NaT."""
    if column.dtype.kind == "M":
        if isinstance(column.dtype, pd.ArrowDtype):
            column = pa.array(column).to_pandas(date_as_object=False)
        aware = isinstance(column.dtype, pd.DatetimeTZDtype)
        return Stamps(column.to_numpy(dtype="datetime64[us]"), aware)
    time_format, name = notation.format, str(column.name)
    if time_format and "%" in time_format:
        return _by_format(text(column), time_format, notation, name)
    counts = numbers(column, small=True)
    seconds, zoned = _from_counts(counts, time_format)
    rest = np.flatnonzero(np.isnan(seconds))
    if len(rest) and not time_format:
        typed = text(column.iloc[rest])
        if column.dtype.kind in "fiu":  # a number has lost the zero that began its year
            typed = pc.utf8_lpad(typed, 6, "0")
        written, clock, zone_names = split_clock(typed)
        guess = notation.guess or notation.one_session
        days = parse_days(written, name, order=notation.order, guess=guess)
        # A word in a cell that is no time is no zone.
        zone_names[np.isnan(days)] = None
        offset = notation.offsets(zone_names.remove_unused_categories(), name)
        seconds[rest] = days * DAY + np.nan_to_num(clock, posinf=np.nan) - np.nan_to_num(offset)
        zoned[rest] = ~np.isnan(offset)
    return Stamps(from_seconds(seconds), zoned)


def _by_format(values: pa.Array, time_format: str, notation: Notation, name: str) -> Stamps:
    # pandas knows places, such as Europe/London, but few abbreviations.
    if time_format.endswith("%Z") and not matches(values, "[a-z]/[A-Z]").any():
        bare = pc.replace_substring_regex(values, " *[A-Za-z]+$", "")
        local = _by_format(bare, time_format[:-2].rstrip(), notation, name).values
        offset = notation.offsets(split_clock(values)[2], name)
        return Stamps(later(local, -np.nan_to_num(offset)), ~np.isnan(offset))
    try:
        parsed = pd.to_datetime(values.to_pandas(), format=time_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"--time-format {time_format!r} can't be used: {error}.") from None
    return Stamps(parsed.to_numpy(dtype="datetime64[us]"), "%z" in time_format.lower())


def _from_counts(counts: Floats, kind: str | None) -> tuple[Floats, Mask]:
    """Unix times and spreadsheet days, told apart by their size unless `kind` says."""
    known = counts[np.isfinite(counts)]
    middle = np.median(known) if len(known) else 0
    if kind in ("unix", "unix_ms"):
        return counts / (1 if kind == "unix" else 1e3), np.ones(len(counts), dtype=bool)
    for low, high, per_second in _UNIX_COUNTS:
        if kind is None and low < middle < high:
            fits = (counts > low) & (counts < high)
            return np.where(fits, counts / per_second, np.nan), fits
    fits = (counts > 15_000) & (counts < 70_000) & (15_000 < middle < 70_000) | (kind == "excel")
    seconds = np.where(fits, (counts - _SPREADSHEET_EPOCH) * DAY, np.nan)
    return without_rounding_noise(seconds), np.zeros(len(counts), dtype=bool)


def is_count_of_dates(column: pd.Series) -> bool:
    """Whether a session's numbers are Unix times or a spreadsheet's days, not a stopwatch's."""
    counts = numbers(column.iloc[:: len(column) // 200 + 1], small=True)
    counts = counts[np.isfinite(counts)]
    if not len(counts):
        return False
    low, high = counts.min(), counts.max()
    if 30_000 < low <= high < 70_000:
        # Seconds of the day are as large, but no device logs a thousand times a second.
        steps = np.abs(np.diff(numbers(column.iloc[:2000], small=True)))
        return bool(high - low < 1 or 2 * np.sum(steps[steps > 0] < 1e-3) > np.sum(steps > 0))
    # Below 1e9, Unix seconds would date from before 2001: it is a device's own milliseconds.
    return bool(low > 1e9) and any(first < low <= high < last for first, last, _ in _UNIX_COUNTS)


def is_dates_only(times: Times) -> bool:
    """Whether every time is a midnight."""
    parts = (times[:50], times)
    return not any((part[~np.isnat(part)].view(np.int64) % (DAY * 10**6)).any() for part in parts)


def runs_through_nights(seconds: Floats) -> bool:
    """Whether times go on from one date to the next at the pace that they keep within a day."""
    times = np.unique(seconds[np.isfinite(seconds)])
    steps, overnight = np.diff(times), np.diff(times // DAY) > 0
    if not overnight.any() or np.count_nonzero(~overnight) < 3:
        return False
    return bool(np.mean(steps[overnight] <= 3 * np.percentile(steps[~overnight], 95)) > 0.5)


def to_utc(stamps: Stamps, zone: tzinfo) -> Times:
    """Move the times that state no zone from `zone` to UTC."""
    if zone is UTC or np.all(stamps.zoned):
        return stamps.values
    local = pd.DatetimeIndex(np.where(stamps.zoned, NO_TIME, stamps.values))
    summer, winter = (
        local.tz_localize(zone, ambiguous=np.full(len(local), dst), nonexistent=pd.Timedelta("1h"))
        .tz_convert(None)
        .to_numpy(dtype="datetime64[us]", copy=True)
        for dst in (True, False)
    )
    # In the hour that autumn repeats, the second pass begins where the clock runs backwards.
    for row in np.flatnonzero(summer < winter):
        if row and summer[row] <= summer[row - 1] < winter[row]:
            summer[row] = winter[row]
    return np.where(stamps.zoned, stamps.values, summer)
