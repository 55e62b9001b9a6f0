"""Times with no date: times of day, and readings of a stopwatch."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Floats
from homerange.reading.parse.labels import labels, uniform
from homerange.reading.parse.numbers import floats, numbers
from homerange.reading.parse.text import as_cells, matches, text
from homerange.reading.parse.zones import zone_after_time

DAY = 86_400
_NEAR_MIDNIGHT = 2 * 3600
_CLOCK = (
    r"^(?P<before>|.*?[^\d:])(?P<hour>\d\d?):(?P<minute>[0-5]?\d)"
    r"(?::(?P<second>[0-6]?\d(?:[.,]\d+)?))?(?: *(?P<half>[ap]\.? ?m\b\.?))?"
    r"(?P<after>|[ ,(\[a-z].*|[+-]\d.*)$"
)
_OFFSET_FIRST = r"^ *(utc|gmt)? ?[+-][01]?\d(:?[0-5]\d)?($|[ ,\[])"
_WITHOUT_COLONS = (
    (r"^(\d{8}|\d{6}[t _])[t _]?(\d\d)(\d\d)(\d\d)", r"\1 \2:\3:\4"),
    (r"^(\d{8})[t _]?(\d\d)(\d\d)$", r"\1 \2:\3"),
    (r"(\d[t _])(\d\d?)[.-](\d\d)[.-](\d\d)$", r"\1\2:\3:\4"),
    (r"(\d[t _])(\d\d?)[.h](\d\d)$", r"\1\2:\3"),
)
_STOPWATCH = r"^(?:0 days )?(?:(?P<hour>\d+):)?(?P<minute>\d+):(?P<second>\d+(?:[.,]\d*)?)$"
_MILLISECONDS = re.compile(r"(?i)(^|[\W_])(ms|millis\w*)(\W|$)")


def split_clock(values: pa.Array) -> tuple[pa.Array, Floats, pd.Categorical]:
    """The text around the clock time; its seconds (NaN if absent, inf if bad); its zone's name."""
    values = pc.utf8_lower(pc.utf8_normalize(values, "NFKC"))
    if not matches(values, ":").all():
        for pattern, plain in _WITHOUT_COLONS:
            values = pc.replace_substring_regex(values, pattern, plain)
    parts = pc.extract_regex(values, _CLOCK)
    before, hour, minute, second, half, after = (p.fill_null("") for p in parts.flatten())
    hours = floats(hour)
    halves = np.where(matches(half, "^p"), 12, 0)
    hours = np.where(matches(half, "m") & (hours <= 12), hours % 12 + halves, hours)
    clock = _in_seconds(hours, minute, second)
    clock[clock > DAY] = np.inf
    endings = after.dictionary_encode()
    zones = labels(as_cells([zone_after_time(end) for end in endings.dictionary.to_pylist()]))
    rest = pc.replace_substring_regex(endings.dictionary, _OFFSET_FIRST, " ").take(endings.indices)
    around = pc.binary_join_element_wise(before, rest, pa.scalar(" ", before.type))
    return pc.if_else(parts.is_valid(), around, values), clock, zones[np.asarray(endings.indices)]


def _in_seconds(hours: Floats, minute: pa.Array, second: pa.Array) -> Floats:
    seconds = np.nan_to_num(floats(pc.replace_substring(second, ",", ".")))
    return np.asarray(hours * 3600 + floats(minute) * 60 + seconds)


def without_rounding_noise(seconds: Floats) -> Floats:
    """Seconds that were fractions of a day: whole if all nearly are, else to the millisecond."""
    whole = np.round(seconds)
    return np.round(seconds, 3) if (np.abs(seconds - whole) > 0.045).any() else whole


def time_of_day(column: pd.Series) -> tuple[Floats, pd.Categorical]:
    """Seconds into the day and the zone's name, from text, fractions of a day, or 1630."""
    if column.dtype.kind == "m":
        return _total_seconds(column), uniform(len(column))
    typed = pc.replace_substring_regex(text(column), r"^(\d+)\.(\d+)\.(\d+)$", r"\1:\2:\3")
    _, seconds, zones = split_clock(typed)
    if np.isfinite(seconds).all():
        return seconds, zones
    counts = numbers(column, small=True)
    known = counts[np.isfinite(counts)]
    if len(known) > np.isfinite(seconds).sum():
        if known.max() <= 1:
            seconds = without_rounding_noise(counts * DAY)
        elif not (known % 1).any():
            digits = counts * (10_000 if known.max() <= 24 else 100 if known.max() <= 2400 else 1)
            hour, minute, second = digits // 10_000, digits // 100 % 100, digits % 100
            fits = (hour >= 0) & (hour <= 24) & (minute < 60) & (second < 60)
            seconds = np.where(fits, hour * 3600 + minute * 60 + second, np.nan)
    return seconds, zones


def _total_seconds(column: pd.Series) -> Floats:
    return np.asarray(column.dt.total_seconds().to_numpy(float, na_value=np.nan))


def stopwatch(column: pd.Series, *, decimal: str | None = None) -> Floats:
    """Seconds, from durations, from text such as `75:30` or `15:04:30`, or from plain numbers."""
    if column.dtype.kind == "m":
        return _total_seconds(column)
    if column.dtype.kind in "fiu" or not matches(text(column.iloc[:500]), ":").any():
        return _counted(numbers(column, decimal=decimal), str(column.name))
    parts = pc.extract_regex(text(column), _STOPWATCH)
    hour, minute, second = (part.fill_null("") for part in parts.flatten())
    return _in_seconds(np.nan_to_num(floats(hour)), minute, second)


def _counted(values: Floats, name: str) -> Floats:
    """Seconds, unless the column's name or the length of the count says milliseconds."""
    sample = values[:: len(values) // 200 + 1]
    sample = sample[np.isfinite(sample)]
    span = np.ptp(sample) if len(sample) else 0
    return values / 1000 if _MILLISECONDS.search(name) or span > 5 * DAY else values


def start_of_day(seconds: Floats) -> float:
    """The time of day at which to begin counting, so that no session is cut in two.

    It is midnight, unless the times come near that: then it is the middle of their longest gap.

    >>> start_of_day(np.array([15, 16]) * 3600.0), start_of_day(np.array([23, 1]) * 3600.0) / 3600
    (0.0, 12.0)
    """
    minutes = np.sort(pd.unique(seconds[np.isfinite(seconds)] % DAY // 60)) * 60
    if not len(minutes) or _NEAR_MIDNIGHT < minutes[0] <= minutes[-1] < DAY - _NEAR_MIDNIGHT:
        return 0.0
    gaps = np.diff(minutes, append=minutes[0] + DAY)
    longest = gaps.argmax()
    if gaps[longest] < 2 * _NEAR_MIDNIGHT:
        return 0.0
    return float((minutes[longest] + gaps[longest] / 2) % DAY)


def past_midnight(seconds: Floats) -> Floats:
    """Times of day, with those after a midnight that the session runs through a day later."""
    late = DAY - _NEAR_MIDNIGHT < np.fmax.reduce(seconds, initial=0) <= DAY
    if not (late and np.nanmin(seconds) < _NEAR_MIDNIGHT):
        return seconds
    return np.where(seconds < start_of_day(seconds), seconds + DAY, seconds)
