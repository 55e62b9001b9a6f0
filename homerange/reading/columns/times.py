"""Which columns of a table hold the time of each row, and that time in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, tzinfo

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from homerange.core.arrays import Floats, Times
from homerange.core.errors import InputError
from homerange.options.reading import time_zone
from homerange.reading.parse import cells, dates
from homerange.reading.parse.dates import DAY, NO_TIME, Stamps
from homerange.reading.table import Table

_STATED_ZONE = re.compile(r"(utc|gmt)(\s*[+-][01]?\d(:?[0-5]\d)?)?", re.IGNORECASE)


@dataclass(frozen=True)
class FoundTimes:
    """A table's times, and where they came from."""

    values: Times
    """UTC, NaT where a row has none."""
    columns: tuple[str, ...]
    assumed: tzinfo | None
    """The zone that was taken for times that state none."""


def read_times(
    table: Table, *, time_format: str | None = None, timezone: tzinfo | None = None
) -> FoundTimes | None:
    """The times of a table loaded with `TIME_ROLES`. None if it has none."""
    found = _best_columns(table, time_format)
    if found is None:
        if name := table.first("time"):
            column = table.cells[name]
            example = cells.cell_text(column[cells.filled(column)].iloc[0])
            raise InputError(
                f"Column {name!r} holds values such as {example[:40]!r}, which can't be read as "
                "dates. Give --time-format, name another column with --time, or give --time none."
            )
        return None
    stamps, names = found
    stated = _STATED_ZONE.search(" ".join(names))
    zone = time_zone(stated[0]) if stated else timezone or UTC
    assumed = None if stated or np.all(stamps.zoned | np.isnat(stamps.values)) else zone
    return FoundTimes(to_utc(stamps, zone), names, assumed)


def _best_columns(table: Table, time_format: str | None) -> tuple[Stamps, tuple[str, ...]] | None:
    """The first column that gives most rows a time of day; failing that, the fullest."""
    lesser: list[tuple[int, Stamps, tuple[str, ...]]] = []
    doubt = None
    for name in [*table.candidates("time"), None]:
        try:
            found = _from_parts(table) if name is None else _from_column(table, name, time_format)
        except InputError as error:
            doubt = doubt or error
            continue
        if found is None:
            continue
        count = len(table) - int(np.count_nonzero(np.isnat(found[0].values)))
        if count * 2 > len(table) and not is_dates_only(found[0].values):
            return found
        if count and (name is None or count * 2 >= cells.filled(table.cells[name]).sum()):
            lesser.append((count, *found))
    if doubt:
        raise doubt
    return max(lesser, key=lambda found: found[0])[1:] if lesser else None


def _from_column(
    table: Table, name: str, time_format: str | None
) -> tuple[Stamps, tuple[str, ...]]:
    column = table.cells[name]
    stamps = dates.parse_dates(column, time_format=time_format)
    if time_format and np.isnat(stamps.values).all():
        # The format may cover a date and a clock that stand in two columns.
        date_format = re.split(r"[ T]*%[HI]", time_format)[0]
        stamps = dates.parse_dates(column, time_format=date_format)
    if np.isnat(stamps.values).all() or not is_dates_only(stamps.values):
        return stamps, (name,)
    return _with_clock(table, stamps, (name,))


def _from_parts(table: Table) -> tuple[Stamps, tuple[str, ...]] | None:
    """Dates from columns of year, month and day, or of year and day of the year."""
    year, month, day, count = map(table.first, ("year", "month", "day", "day_of_year"))
    if year is None or not ((month and day) or count):
        return None
    years = table.numbers(year)
    years = np.where(years < 100, years + np.where(years > 68, 1900, 2000), years)
    if month and day:
        names: tuple[str, ...] = (year, month, day)
        digits = years * 10_000 + table.numbers(month) * 100 + table.numbers(day)
        days = dates.parse_dates(pd.Series(digits, name=year)).values
    else:
        names = (year, str(count))
        days = dates.parse_dates(pd.Series(years * 10_000 + 101, name=year)).values
        days = _later(days, (table.numbers(str(count)) - 1) * DAY)
    return _with_clock(table, Stamps(days), names)


def _with_clock(
    table: Table, days: Stamps, names: tuple[str, ...]
) -> tuple[Stamps, tuple[str, ...]]:
    """Add the time of day, from a column in the same zone as the dates."""
    clocks = [name for name in table.candidates("clock") if name not in names]
    for clock in sorted(clocks, key=lambda name: _zone_word(name) != _zone_word(names[0])):
        if {_zone_word(clock), _zone_word(names[0])} == {"utc", "local"}:
            continue
        seconds, offset = _clock_seconds(table.cells[clock])
        if np.isfinite(seconds).sum() * 2 > cells.filled(table.cells[clock]).sum():
            values = _later(days.values, seconds - np.nan_to_num(offset))
            return Stamps(values, ~np.isnan(offset)), (*names, clock)
        if cells.matches(cells.text(table.cells[clock]), r"^\d\d?[.,]\d\d$").mean() > 0.5:
            raise InputError(
                f"Column {clock!r} could hold hours and minutes, or decimal hours. Write its times "
                f"as 16:25, or give --time '{names[0]},none' for dates alone."
            )
    if table.first("hour"):
        parts = {table.first(r): n for r, n in (("hour", 3600), ("minute", 60), ("second", 1))}
        sizes = {name: size for name, size in parts.items() if name}
        seconds = np.sum([table.numbers(name) * size for name, size in sizes.items()], axis=0)
        if np.isnan(seconds).all():  # the hour column holds whole clock times
            seconds = _clock_seconds(table.cells[next(iter(sizes))])[0]
        if (seconds <= DAY).any():
            return Stamps(_later(days.values, seconds)), (*names, *sizes)
    return days, names


def _zone_word(name: str) -> str:
    if _STATED_ZONE.search(name):
        return "utc"
    return "local" if re.search("local|lmt", name, re.IGNORECASE) else ""


def _clock_seconds(column: pd.Series) -> tuple[Floats, Floats]:
    """Seconds into the day and the UTC offset, from text, fractions of a day, or 1630."""
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(), np.full(len(column), np.nan)
    typed = pc.replace_substring_regex(cells.text(column), r"^(\d+)\.(\d+)\.(\d+)$", r"\1:\2:\3")
    _, seconds, offset = dates.split_clock(typed)
    counts = cells.numbers(column, small=True)
    known = counts[np.isfinite(counts)]
    if len(known) > np.isfinite(seconds).sum():
        if known.max() <= 1:
            seconds = dates.without_rounding_noise(counts * DAY)
        elif not (known % 1).any():
            digits = counts * (10_000 if known.max() <= 24 else 100 if known.max() <= 2400 else 1)
            hour, minute, second = digits // 10_000, digits // 100 % 100, digits % 100
            fits = (hour >= 0) & (hour <= 24) & (minute < 60) & (second < 60)
            seconds = np.where(fits, hour * 3600 + minute * 60 + second, np.nan)
    return seconds, offset


def _later(times: Times, seconds: Floats) -> Times:
    return np.asarray(times + (dates.from_seconds(seconds) - np.datetime64(0, "us")))


def is_dates_only(times: Times) -> bool:
    """Whether every time is a midnight."""
    parts = (times[:50], times)
    return not any((part[~np.isnat(part)].view(np.int64) % (DAY * 10**6)).any() for part in parts)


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
