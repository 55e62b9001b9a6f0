"""Options for reading and screening fixes."""

# `option` returns a dataclass field, which the linter takes for a shared default.

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from homerange.options.fields import Options, column, number, option, positive

NUMERIC_TIMES = ("unix", "unix_ms", "excel")


def time_zone(value: Any) -> tzinfo:
    """A zone from its name in any letter case, or from an offset such as `+02:00`."""
    if isinstance(value, tzinfo):
        return value
    text = str(value).strip().lower()
    if text in ("utc", "gmt", "z"):
        return UTC
    if offset := re.fullmatch(r"(?:utc|gmt)?\s*([+-])([01]?\d)(?::?([0-5]\d))?", text):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-span if offset[1] == "-" else span)
    for name in available_timezones():
        if name.lower() == text.replace(" ", "_"):
            return ZoneInfo(name)
    raise ValueError("give a name such as Europe/Berlin, or an offset such as +02:00")


def _time_format(value: Any) -> str:
    text = str(value).strip()
    if text.lower() in NUMERIC_TIMES:
        return text.lower()
    if "%" not in text:
        raise ValueError(f"give codes such as '%d/%m/%Y %H:%M', or {', '.join(NUMERIC_TIMES)}")
    return text


def _moment(value: Any) -> date:
    """A day or an instant. A day stays a day, because as an end it includes all its hours."""
    text = str(value).strip().upper().replace("/", "-")
    try:
        return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("write it year first, as 2024-01-31 or '2024-01-31 16:25'") from None


def _speed(value: Any) -> float:
    text = str(value).strip().lower()
    if text.endswith("km/h"):
        return positive(text.removesuffix("km/h")) / 3.6
    return positive(text.removesuffix("m/s"))


def _location_error(value: Any) -> float | str:
    try:
        metres = float(value)
    except (ValueError, TypeError):
        return "none" if column(value).strip().lower() == "none" else str(value)
    if number(metres) < 0:
        raise ValueError("it must not be negative")
    return metres or "none"


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    """What a file doesn't make plain, and the user's own rules for leaving fixes out."""

    x: str | None = option(None, "The column of longitudes or eastings.", "COLUMN", str)
    y: str | None = option(None, "The column of latitudes or northings.", "COLUMN", str)
    time: str | None = option(
        None, "The column of times, two as DATE,TIME, or `none`.", "COLUMN", str
    )
    id: str | None = option(
        None, "The column that names the animal, or `none` for the file's name.", "COLUMN", str
    )
    crs: Any = option(
        None,
        "The coordinate system of a file that states none, such as EPSG:32633; "
        "`local` for metres on no map.",
        "CRS",
    )
    timezone: Any = option(
        None,
        "The zone of times that state none, such as Europe/Berlin. Default: UTC.",
        "ZONE",
        time_zone,
    )
    time_format: str | None = option(
        None,
        "How times are written: codes such as '%d/%m/%Y %H:%M', or unix, unix_ms or excel.",
        "FORMAT",
        _time_format,
    )
    layer: str | None = option(None, "The sheet, layer or file in an archive.", "NAME", str)
    location_error: float | str | None = option(
        None,
        "Metres (one standard deviation per axis), a column of them, or `none`. "
        "Default: from the file's DOP, Argos or error columns.",
        "METRES",
        _location_error,
    )
    screen: bool = option(True, "Leave out spikes, and far runs at the ends of a track.")
    max_speed: float | None = option(
        None, "Leave out fixes that need a higher speed, in m/s or as 5km/h.", "SPEED", _speed
    )
    max_dop: float | None = option(None, "Leave out fixes with a higher DOP.", "DOP", positive)
    start: Any = option(None, "Leave out fixes before this day or time.", "TIME", _moment)
    end: Any = option(None, "Leave out fixes after this day or time.", "TIME", _moment)
    deployments: Any = option(
        None, "A table of id, start and end: fixes outside these spans are left out.", "FILE"
    )
