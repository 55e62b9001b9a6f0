"""Which columns of a table hold the time of each row, for animals and players alike."""

import re
from dataclasses import dataclass, replace
from datetime import UTC
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Times
from homerange.core.errors import InputError
from homerange.reading.columns.names import Vocabulary, spellings
from homerange.reading.columns.vocabulary import MOVEBANK, TIME_ROLES
from homerange.reading.parse import clocks, dates, zones
from homerange.reading.parse.clocks import DAY
from homerange.reading.parse.dates import Notation, Stamps
from homerange.reading.parse.days import TwoOrders
from homerange.reading.parse.labels import labels
from homerange.reading.parse.text import MISSING, cell_text, filled, matches, text
from homerange.reading.table import Table

_FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}
_SECONDS_IN = {"hour": 3600, "minute": 60, "second": 1}


@dataclass(frozen=True)
class FoundTimes:
    """A table's times, and where they came from."""

    columns: tuple[str, ...]
    times: Stamps | Floats
    """Dated times; or, in a session that has no dates, the seconds on its clock."""
    remark: str = ""
    """How they were settled, in words for the user."""
    stated: bool = False
    """Whether the table says which zone they are in."""
    from_maker: bool = False
    """Whether the format's makers say that this is the time of the fix."""
    counted: bool = False
    """Whether the time of day comes from plain numbers, which might be anything."""

    def remarking(self, remark: str) -> Self:
        return replace(self, remark="; ".join(filter(None, [self.remark, remark])))

    @property
    def dated(self) -> Times:
        """As `utc`, with a session's clock counted from 1970."""
        return (
            self.times.values if isinstance(self.times, Stamps) else dates.from_seconds(self.times)
        )

    @property
    def utc(self) -> Times | None:
        """NaT where a row has no time. None if there are no dates."""
        return self.times.values if isinstance(self.times, Stamps) else None

    @cached_property
    def seconds(self) -> Floats:
        """Since 1970 if there are dates. NaN where a row has no time."""
        if not isinstance(self.times, Stamps):
            return self.times
        return np.asarray((self.times.values - np.datetime64(0, "us")) / np.timedelta64(1, "s"))

    @property
    def count(self) -> int:
        """How many rows have a time."""
        known = np.isfinite(self.times.values if isinstance(self.times, Stamps) else self.times)
        return int(np.count_nonzero(known))

    @property
    def dates_only(self) -> bool:
        return self.utc is not None and dates.is_dates_only(self.utc)


def naming_times(vocabulary: Vocabulary, time: str | None) -> Vocabulary:
    """The vocabulary under the user's --time: a column, several with commas, or `none`."""
    if time is None:
        return vocabulary
    names = [name.strip() for name in time.split(",")]
    if len(names) > 2:
        roles = ("year", "month", "day", "hour", "minute", "second")
        given = {role: [name] for role, name in zip(roles, names, strict=False)}
        return vocabulary.naming(**dict.fromkeys(TIME_ROLES, ()) | given)
    date, clock = names[0], "".join(names[1:])
    if date.lower() == "none":
        return vocabulary.naming(**dict.fromkeys(TIME_ROLES, ()))
    return vocabulary.naming(time=date, clock=clock or None, year=())


def read_times(table: Table, notation: Notation) -> FoundTimes | None:
    """The times of a table loaded with some of `TIME_ROLES`. None if it has none."""
    found = _best_columns(table, notation)
    if found is None and (name := table.first("time")):
        column = table.cells[name]
        example = cell_text(column[filled(column)].iloc[0])
        spelling = "" if notation.one_session else "Say how they are written with --time-format. "
        raise InputError(
            f"Column {name!r} holds values such as {example[:40]!r}, which can't be read as "
            f"times. {spelling}To use another column, name it with --time; to do without times, "
            "give `--time none`."
        )
    return found and _in_utc(found, table, notation)


def _in_utc(found: FoundTimes, table: Table, notation: Notation) -> FoundTimes:
    stamps = found.times
    if not isinstance(stamps, Stamps):
        return found
    if notation.one_session:
        return replace(found, remark="converted to UTC" if np.any(stamps.zoned) else "")
    if table.has_any(MOVEBANK) and [spellings(n)[0] for n in found.columns] == ["timestamp"]:
        found = replace(found, stated=True, from_maker=True)
        return found.remarking("" if np.all(stamps.zoned) else "UTC, as always in Movebank")
    if np.all(stamps.zoned | np.isnat(stamps.values)):
        return replace(found, stated=True)
    stated = any(map(zones.zone_in_name, found.columns))
    if not stated and (column := _zone_column(table)):
        stamps = _by_zone_column(stamps, table.cells[column], notation)
        found = replace(found, times=stamps, stated=True).remarking(f"in the zones of {column}")
        if np.all(stamps.zoned):
            return found
    zone = UTC if notation.guess else zones.zone_of_columns(found.columns, notation.zone)
    found = replace(found, times=Stamps(dates.to_utc(stamps, zone), zoned=True), stated=stated)
    return found.remarking("" if stated and zone is UTC else f"taken as {zone}")


def _zone_column(table: Table) -> str | None:
    """A column called just zone must show that it is not UTM's, or a habitat's."""
    name = table.first("zone")
    if name and spellings(name)[0] == "zone" and not zones.are_zones(table.cells[name]):
        return None
    return name


def _by_zone_column(stamps: Stamps, column: pd.Series, notation: Notation) -> Stamps:
    names, values = labels(column), stamps.values.copy()
    zoned = np.broadcast_to(stamps.zoned, len(values)).copy()
    for code, name in enumerate(() if notation.guess else names.categories):
        if name not in MISSING:
            rows = (names.codes == code) & ~zoned
            zone = zones.zone_in_cell(name, str(column.name), notation.zone)
            values[rows], zoned[rows] = dates.to_utc(Stamps(values[rows]), zone), True
    return Stamps(values, zoned)


def _best_columns(table: Table, notation: Notation) -> FoundTimes | None:
    """The first column that gives most rows a time of day; failing that, the fullest."""
    lesser: list[FoundTimes] = []
    doubt = None
    for name in [*table.candidates("time"), None]:
        try:
            found = _in_order(table, name, notation) if name else _from_parts(table, notation)
        except InputError as error:
            doubt = doubt or error
            continue
        if found is None or not (count := found.count):
            continue
        if count * 2 > len(table) and not found.dates_only:
            return found
        if notation.one_session and found.dates_only:
            continue
        if name is None or count * 2 >= filled(table.cells[name]).sum():
            lesser.append(found)
    if doubt:
        raise doubt
    return max(lesser, key=lambda found: found.count, default=None)


def _in_order(table: Table, name: str, notation: Notation) -> FoundTimes:
    """Where the dates leave the order of day and month open, the schedule may settle it."""
    try:
        return _from_column(table, name, notation)
    except TwoOrders as doubt:
        found = {o: _from_column(table, name, replace(notation, order=o)) for o in doubt.orders}
        steady = [order for order in found if dates.runs_through_nights(found[order].seconds)]
        order = steady[0] if len(steady) == 1 else doubt.customary
        if order is None:
            raise
        why = "by the schedule" if len(steady) == 1 else "as is usual with dots"
        return found[order].remarking(f"{_FIRST[order]} first, {why}")


def _from_column(table: Table, name: str, notation: Notation) -> FoundTimes:
    column = table.cells[name]
    undated = notation.one_session and column.dtype.kind != "M" and "clock" not in table.roles
    if undated and not dates.is_count_of_dates(column):
        seconds = clocks.stopwatch(column, decimal=table.decimal)
        if np.isfinite(seconds).any():
            return FoundTimes((name,), clocks.past_midnight(seconds))
    stamps = dates.parse_dates(column, notation)
    if notation.format and np.isnat(stamps.values).all():
        # The format may cover a date and a clock that stand in two columns.
        date_format = re.split(r"[ T]*%[HI]", notation.format)[0]
        stamps = dates.parse_dates(column, replace(notation, format=date_format))
    if undated and np.isnat(stamps.values).all():
        seconds, zone_names = clocks.time_of_day(column)
        seconds = seconds - np.nan_to_num(notation.offsets(zone_names, name))
        seconds = np.where(np.isfinite(seconds), seconds, np.nan) % DAY
        return FoundTimes((name,), clocks.past_midnight(seconds))
    if np.isnat(stamps.values).all() or not dates.is_dates_only(stamps.values):
        return FoundTimes((name,), stamps)
    return _with_clock(table, stamps, (name,), notation)


def _from_parts(table: Table, notation: Notation) -> FoundTimes | None:
    """Dates from columns of year, month and day, or of year and day of the year.

    A session needs only its minutes and seconds.
    """
    year, month, day, count = map(table.first, ("year", "month", "day", "day_of_year"))
    if year is None or not ((month and day) or count):
        return _from_units(table) if notation.one_session else None
    years = table.numbers(year)
    years = np.where(years < 100, years + np.where(years > 68, 1900, 2000), years)
    if month and day:
        names: tuple[str, ...] = (year, month, day)
        digits = years * 10_000 + table.numbers(month) * 100 + table.numbers(day)
        days = dates.parse_dates(pd.Series(digits, name=year), Notation()).values
    else:
        names = (year, str(count))
        days = dates.parse_dates(pd.Series(years * 10_000 + 101, name=year), Notation()).values
        days = dates.later(days, (table.numbers(str(count)) - 1) * DAY)
    return _with_clock(table, Stamps(days), names, notation)


def _from_units(table: Table) -> FoundTimes | None:
    """Seconds, from whichever columns of hours, minutes and seconds there are."""
    sizes = {name: size for role, size in _SECONDS_IN.items() if (name := table.first(role))}
    if not sizes:
        return None
    seconds = np.sum([table.numbers(name) * size for name, size in sizes.items()], axis=0)
    return FoundTimes(tuple(sizes), seconds)


def _with_clock(
    table: Table, days: Stamps, names: tuple[str, ...], notation: Notation
) -> FoundTimes:
    """Add the time of day, from a column in the same zone as the dates."""
    own = _kind_of_zone(names[0])
    others = [name for name in table.candidates("clock") if name not in names]
    for clock in sorted(others, key=lambda name: _kind_of_zone(name) != own):
        if {_kind_of_zone(clock), own} == {"utc", "local"}:
            continue
        column = table.cells[clock]
        seconds, zone_names = clocks.time_of_day(column)
        if _is_overruled(table, column, seconds):
            continue
        if np.isfinite(seconds).sum() * 2 > filled(column).sum():
            offset = notation.offsets(zone_names, clock)
            values = dates.later(days.values, seconds - np.nan_to_num(offset))
            stamps = Stamps(values, ~np.isnan(offset))
            return FoundTimes((*names, clock), stamps, counted=_is_digits(column))
        if matches(text(column), r"^\d\d?[.,]\d\d$").mean() > 0.5:
            raise InputError(
                f"Column {clock!r} could hold hours and minutes, or decimal hours. Write its times "
                f"with a colon, as 16:25, or use the dates alone with `--time '{names[0]},none'`."
            )
    if (hour := table.first("hour")) and (units := _from_units(table)):
        # The column of hours may hold whole clock times.
        seconds = units.seconds if units.count else clocks.time_of_day(table.cells[hour])[0]
        if (seconds <= DAY).any():
            stamps = Stamps(dates.later(days.values, seconds))
            return FoundTimes((*names, *units.columns), stamps, counted=bool(units.count))
    return FoundTimes(names, days)


def _is_digits(column: pd.Series) -> bool:
    return column.dtype.kind != "m" and not matches(text(column.iloc[:200]), ":").any()


def _is_overruled(table: Table, column: pd.Series, seconds: Floats) -> bool:
    """Whether plain numbers disagree with a column of hours. ATS's FixTime is a duration."""
    hour = table.first("hour")
    if hour is None or not _is_digits(column):
        return False
    return bool(np.mean(seconds // 3600 == table.numbers(hour)) < 0.5)


def _kind_of_zone(name: str) -> str:
    if (zone := zones.zone_in_name(name)) in ("utc", "gmt", "z", "ut") or zone[:1] in ("+", "-"):
        return "utc"
    return "local" if zone or re.search("local|lmt", name, re.IGNORECASE) else ""
