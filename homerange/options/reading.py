"""Options for reading and screening fixes."""

import codecs
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from homerange.options.fields import Options, column, number, option, positive

NUMERIC_TIMES = ("unix", "unix_ms", "excel")
DATE_ORDERS = ("dmy", "mdy", "ymd")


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


def text_encoding(value: Any) -> str:
    """Python's own name for an encoding, from any of its usual names."""
    try:
        "a".encode(name := codecs.lookup(str(value).strip()).name)
    except LookupError:
        raise ValueError("give the name of a text encoding, such as utf-8 or cp1250") from None
    return name


def layer_option() -> Any:
    what = "The sheet of a workbook, layer of a GIS file or file in an archive to read."
    return option(None, what, "NAME", str)


def encoding_option() -> Any:
    return option(
        None,
        "The encoding of text files, if names come out misspelt: cp1250 for Central European, "
        "cp1251 for Cyrillic, and so on. Default: Unicode, or else Western European.",
        "NAME",
        text_encoding,
    )


def _time_format(value: Any) -> str:
    text = str(value).strip()
    if text.lower() in (words := (*DATE_ORDERS, *NUMERIC_TIMES)):
        return text.lower()
    if "%" not in text:
        raise ValueError(f"give codes such as '%d/%m/%Y %H:%M', or {', '.join(words)}")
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
        None,
        "The column of times; or a date column and a time column, as DATE,TIME; or "
        "YEAR,MONTH,DAY,HOUR,MINUTE; or none to ignore times.",
        "COLUMN",
        str,
    )
    id: str | None = option(
        None,
        "The column that names the animal, or none to name each animal after its file.",
        "COLUMN",
        str,
    )
    crs: Any = option(
        None,
        "The coordinate system of a file that states none, such as EPSG:32633, "
        "or local for local coordinates in metres.",
        "CRS",
    )
    timezone: Any = option(
        None,
        "The time zone of times that state none, or an ambiguous one like CST. Give a name such "
        "as Europe/Berlin or an offset such as +02:00. Default: UTC.",
        "ZONE",
        time_zone,
    )
    time_format: str | None = option(
        None,
        "How times are written: dmy, mdy or ymd for the order of day, month and year; unix, "
        "unix_ms or excel for numbers; or codes such as '%d/%m/%Y %H:%M'.",
        "FORMAT",
        _time_format,
    )
    layer: str | None = layer_option()
    encoding: str | None = encoding_option()
    location_error: float | str | None = option(
        None,
        "How far off a fix may be, in metres (one standard deviation along each axis): a number, "
        "a column, or none. "
        "Default: from the file's DOP, Argos or error columns.",
        "METRES",
        _location_error,
    )
    screen: bool = option(
        True,
        "Leave out outliers (up to three fixes that the track leaps far out to), time in "
        "an office or a car at the start or end of a track, and a tag that lies still to the end.",
    )
    max_speed: float | None = option(
        None,
        "Leave out fixes that the animal could only reach at a higher speed. Give metres per "
        "second, or a speed such as 5km/h.",
        "SPEED",
        _speed,
    )
    max_dop: float | None = option(
        None,
        "Leave out fixes whose DOP (dilution of precision) is higher than this.",
        "DOP",
        positive,
    )
    start: Any = option(
        None, "Leave out fixes before this day or time, such as 2024-01-31.", "TIME", _moment
    )
    end: Any = option(
        None, "Leave out fixes after this day or time. The day itself is kept.", "TIME", _moment
    )
    deployments: Any = option(
        None,
        "A table of which animal wore which tag, with columns such as tag, animal, start, end and "
        "sex. Fixes from other times are left out. The dates are optional.",
        "FILE",
    )
    edits: Any = option(
        None,
        "A table of the time to keep of each track, animals to leave out, and fixes to exclude "
        "or restore. The app writes one from what you trim by eye.",
        "FILE",
    )

    @property
    def date_order(self) -> str | None:
        """The order of day, month and year, if `time_format` is nothing more than that."""
        return self.time_format if self.time_format in DATE_ORDERS else None
