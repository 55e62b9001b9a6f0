"""Dates written as text, with the order of day, month and year settled from the whole column."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import numpy as np
import pyarrow as pa

from homerange.core.arrays import Floats
from homerange.core.errors import InputError

MONTHS = (
    "jan ene gen", "feb fev", "mar mrz mrt", "apr avr abr", "may mai mei mag", "jun juin giu",
    "jul juil lug", "aug aou ago", "sep set", "oct okt out ott", "nov", "dec dez dic",
)  # fmt: skip


class TwoOrders(InputError):
    """Dates that can be read with their day, month and year in more than one order."""

    orders: Sequence[str] = ()
    customary: str | None = None
    """The order that their punctuation suggests."""


def parse_days(values: pa.Array, name: str, *, order: str | None, guess: bool) -> Floats:
    """Days since 1970, NaN where a value is no date. `name` is the column's, for messages.

    Where the values leave the order open, it is `order`; or with `guess`, the likeliest.
    """
    encoded = values.dictionary_encode()
    written, codes = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    fields = [_fields(value) for value in written]
    readings = {
        each: np.array([_day(parts, each) for parts in fields], dtype=float)
        for each in ("dmy", "mdy", "ymd")
    }
    counts = np.bincount(codes, minlength=len(written))
    valid = {each: counts[~np.isnan(days)].sum() for each, days in readings.items()}
    orders = [each for each in readings if valid[each] == max(valid.values())]
    if not valid[orders[0]]:
        return np.full(len(codes), np.nan)
    if guess:  # the wrong order would put a month or a year between one day and the next
        return np.asarray(min((readings[each] for each in orders), key=_span)[codes])
    order = order or _order_in_name(name)
    days = readings[order if order in orders else _settle(orders, readings, written, name)]
    _refuse_half_converted(fields, days, name)
    return np.asarray(days[codes])


def _order_in_name(name: str) -> str | None:
    stated = re.search(r"(dd|mm|yy)[\W_]?(dd|mm)[\W_]?(dd|yy)", name.lower())
    return "".join(part[0] for part in stated.groups()) if stated else None


def _span(days: Floats) -> float:
    return float(np.nanmax(days) - np.nanmin(days))


def _settle(orders: list[str], readings: dict[str, Floats], written: list[str], name: str) -> str:
    """Choose among orders that read equally many rows."""
    if "ymd" in orders and len(orders) > 1:
        # Days taken for years scatter a track over decades.
        span = {order: _span(readings[order]) for order in orders}
        year_last = min(span[order] for order in orders[:-1])
        if span["ymd"] * 3 < year_last:
            return "ymd"
        if year_last * 3 < span["ymd"] or any(re.search(r"[/.a-z]", day) for day in written):
            orders = orders[:-1]
    first = readings[orders[0]]
    for order in orders[1:]:
        differ = np.flatnonzero(np.nan_to_num(first) != np.nan_to_num(readings[order]))
        if len(differ):
            doubt = TwoOrders(
                f"In column {name!r}, dates such as {written[differ[0]].strip()!r} could have the "
                "day or the month first. Say which: `--time-format dmy` for day first, or "
                "`--time-format mdy` for month first."
            )
            dotted = orders[0] == "dmy" and "." in written[differ[0]]
            doubt.orders, doubt.customary = orders, "dmy" if dotted else None
            raise doubt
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
        months = [f"m{n}" for n, s in enumerate(MONTHS, 1) if word.startswith(tuple(s.split()))]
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
