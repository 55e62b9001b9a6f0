"""One column of dates or clock times, however they are written."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Floats, Mask, Times
from homerange.core.errors import InputError
from homerange.reading.parse import cells

DAY = 86_400
NO_TIME = np.datetime64("NaT", "us")
_SPREADSHEET_EPOCH = 25_569
# The sizes of number that each kind of count has in the years of animal tracking, and its
# units in a second.
_UNIX_COUNTS = ((1e8, 5e9, 1), (3e11, 5e12, 1e3), (1e14, 5e15, 1e6), (1e17, 5e18, 1e9))
_MONTHS = (
    "jan ene gen", "feb fev", "mar mrz mrt", "apr avr abr", "may mai mei mag", "jun juin giu",
    "jul juil lug", "aug aou ago", "sep set", "oct okt out ott", "nov", "dec dez dic",
)  # fmt: skip
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
    "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "akst": -9, "akdt": -8,
}  # fmt: skip
_CLOCK = (
    r"^(?P<before>|.*?[^\d:])(?P<hour>\d\d?):(?P<minute>[0-5]?\d)"
    r"(?::(?P<second>[0-6]?\d(?:[.,]\d+)?))? *(?P<half>[ap]\.? ?m\b\.?)? *"
    rf"(?P<zone>(?:utc|gmt)? ?[+-][01]?\d(?::?[0-5]\d)?|(?:{'|'.join(_ZONE_HOURS)})\b)?"
    r"(?P<after>|[ ,].*)$"
)
_WITHOUT_COLONS = (
    (r"^(\d{8}|\d{6}[t _])[t _]?(\d\d)(\d\d)(\d\d)", r"\1 \2:\3:\4"),
    (r"^(\d{8})[t _]?(\d\d)(\d\d)$", r"\1 \2:\3"),
    (r"(\d[t _])(\d\d?)[.-](\d\d)[.-](\d\d)$", r"\1\2:\3:\4"),
    (r"(\d[t _])(\d\d?)[.h](\d\d)$", r"\1\2:\3"),
)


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


def parse_dates(column: pd.Series, *, time_format: str | None = None) -> Stamps:
    """Dates, with or without a time of day. A value that is none becomes NaT."""
    if column.dtype.kind == "M":
        if isinstance(column.dtype, pd.ArrowDtype):
            column = pa.array(column).to_pandas(date_as_object=False)
        aware = isinstance(column.dtype, pd.DatetimeTZDtype)
        return Stamps(column.to_numpy(dtype="datetime64[us]"), aware)
    if time_format and "%" in time_format:
        return _by_format(cells.text(column), time_format)
    counts = cells.numbers(column, small=True)
    seconds, zoned = _from_counts(counts, time_format)
    rest = np.flatnonzero(np.isnan(seconds))
    if len(rest) and not time_format:
        typed = cells.text(column.iloc[rest])
        if column.dtype.kind in "fiu":  # a number has lost the zero that began its year
            typed = pc.utf8_lpad(typed, 6, "0")
        days, clock, offset = split_clock(typed)
        seconds[rest] = _days(days, str(column.name)) * DAY + np.nan_to_num(clock, posinf=np.nan)
        seconds[rest] -= np.nan_to_num(offset)
        zoned[rest] = ~np.isnan(offset)
    return Stamps(from_seconds(seconds), zoned)


def _by_format(values: pa.Array, time_format: str) -> Stamps:
    try:
        parsed = pd.to_datetime(values.to_pandas(), format=time_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"--time-format is {time_format!r}: {error}.") from None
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


def without_rounding_noise(seconds: Floats) -> Floats:
    """Seconds that were fractions of a day: whole if all nearly are, else to the millisecond."""
    whole = np.round(seconds)
    return np.round(seconds, 3) if (np.abs(seconds - whole) > 0.045).any() else whole


def split_clock(values: pa.Array) -> tuple[pa.Array, Floats, Floats]:
    """The text around the clock time; its seconds (NaN if absent, inf if bad); its UTC offset."""
    values = pc.utf8_lower(pc.utf8_normalize(values, "NFKC"))
    if not cells.matches(values, ":").all():
        for pattern, plain in _WITHOUT_COLONS:
            values = pc.replace_substring_regex(values, pattern, plain)
    parts = pc.extract_regex(values, _CLOCK)
    before, hour, minute, second, half, zone, after = (p.fill_null("") for p in parts.flatten())
    hours = cells.floats(hour)
    halves = np.where(cells.matches(half, "^p"), 12, 0)
    hours = np.where(cells.matches(half, "m") & (hours <= 12), hours % 12 + halves, hours)
    clock = hours * 3600 + cells.floats(minute) * 60
    clock += np.nan_to_num(cells.floats(pc.replace_substring(second, ",", ".")))
    clock[clock > DAY] = np.inf
    zones = zone.dictionary_encode()
    offsets = np.array([_offset(name) for name in zones.dictionary.to_pylist()], dtype=float)
    around = pc.binary_join_element_wise(before, after, pa.scalar(" ", before.type))
    return pc.if_else(parts.is_valid(), around, values), clock, offsets[np.asarray(zones.indices)]


def _offset(zone: str) -> float:
    if parts := re.search(r"([+-])(\d\d??):?(\d\d)?$", zone):
        return int(parts[1] + "1") * (int(parts[2]) * 3600 + int(parts[3] or 0) * 60)
    return _ZONE_HOURS.get(zone, np.nan) * 3600


def _days(values: pa.Array, name: str) -> Floats:
    """Days since 1970, with the order of day, month and year settled from the whole column."""
    encoded = values.dictionary_encode()
    written, codes = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    fields = [_fields(value) for value in written]
    readings = {
        order: np.array([_day(parts, order) for parts in fields], dtype=float)
        for order in ("dmy", "mdy", "ymd")
    }
    counts = np.bincount(codes, minlength=len(written))
    valid = {order: counts[~np.isnan(days)].sum() for order, days in readings.items()}
    orders = [order for order in readings if valid[order] == max(valid.values())]
    if not valid[orders[0]]:
        return np.full(len(codes), np.nan)
    days = readings[_settle(orders, readings, written, name)]
    _refuse_half_converted(fields, days, name)
    return np.asarray(days[codes])


def _settle(orders: list[str], readings: dict[str, Floats], written: list[str], name: str) -> str:
    """Choose among orders that read equally many rows."""
    if "ymd" in orders and len(orders) > 1:
        # Days taken for years scatter a track over decades.
        span = {order: np.nanmax(readings[order]) - np.nanmin(readings[order]) for order in orders}
        year_last = min(span[order] for order in orders[:-1])
        if span["ymd"] * 3 < year_last:
            return "ymd"
        if year_last * 3 < span["ymd"] or any(re.search(r"[/.a-z]", day) for day in written):
            orders = orders[:-1]
    first = readings[orders[0]]
    for order in orders[1:]:
        differ = np.flatnonzero(np.nan_to_num(first) != np.nan_to_num(readings[order]))
        # Dates with dots are written day first everywhere.
        if len(differ) and not (orders[0] == "dmy" and "." in written[differ[0]]):
            raise InputError(
                f"In column {name!r}, nothing settles which of {written[differ[0]].strip()!r} is "
                "the day and which the month. Give --time-format, such as '%d/%m/%Y %H:%M' for "
                "day first or '%m/%d/%Y %H:%M' for month first."
            )
    return orders[0]


def _refuse_half_converted(fields: list[list[str]], days: Floats, name: str) -> None:
    """A spreadsheet in another locale converts the dates it can, swapping day and month."""
    read = [parts for parts, day in zip(fields, days, strict=True) if not np.isnan(day)]
    numeric = [parts for parts in read if all(part.isdigit() for part in parts)]
    converted = [int(parts[2]) for parts in numeric if len(parts[0]) == 4]
    left = [max(int(parts[0]), int(parts[1])) for parts in numeric if len(parts[0]) < 4]
    if len(converted) > 1 and len(left) > 1 and max(converted) <= 12 < min(left):
        raise InputError(
            f"In column {name!r}, only days up to the 12th are written year first: a spreadsheet "
            "has probably swapped their day and month. Use the file as it was downloaded."
        )


def _fields(value: str) -> list[str]:
    """A date's numbers, with a month's name as `m` and its number."""
    plain = unicodedata.normalize("NFKD", value).encode("ascii", "replace").decode()
    if ":" in plain:
        return []
    parts: list[str] = []
    for word in re.findall(r"\d+|[a-z]+", re.sub(r"(?<=[a-z])\?", "", plain)):
        months = [f"m{n}" for n, s in enumerate(_MONTHS, 1) if word.startswith(tuple(s.split()))]
        parts += [word] if word.isdigit() else months
    return parts


def _day(parts: list[str], order: str) -> float:
    if len(parts) == 1 and len(digits := parts[0]) in (6, 8):
        cut = len(digits) - 4 if order == "ymd" else 2
        parts = [digits[:cut], digits[cut : cut + 2], digits[cut + 2 :]]
    if len(parts) != 3:
        return np.nan
    if len(parts[0]) == 4:
        order = "ymd"
    elif parts[0].startswith("m"):
        order = "mdy"
    elif parts[1].startswith("m") and order == "mdy":
        order = "dmy"
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    with suppress(ValueError, OverflowError):
        full = int(year) + {2: 1900 if int(year) > 68 else 2000}.get(len(year), 0)
        if 1900 < full < 2200 and len(day) <= 2:
            return (date(full, int(month.lstrip("m")), int(day)) - date(1970, 1, 1)).days
    return np.nan
