"""Time zones, as they are written after a time or in a column's name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.options.reading import time_zone
from homerange.reading.parse.days import MONTHS
from homerange.reading.parse.labels import labels
from homerange.reading.parse.text import filled

HOURS = {
    "z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "mez": 1,
    "mesz": 2, "eet": 2, "eest": 3, "msk": 3, "wat": 1, "cat": 2, "sast": 2, "eat": 3, "pkt": 5,
    "npt": 5.75, "ict": 7, "wib": 7, "wita": 8, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "awst": 8,
    "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "brt": -3,
    "art": -3, "nst": -3.5, "ndt": -2.5, "adt": -3, "est": -5, "edt": -4, "mst": -7, "mdt": -6,
    "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10,
}  # fmt: skip
AMBIGUOUS = {
    "ast": ("America/Halifax", "Asia/Riyadh"),
    "bst": ("Europe/London", "Asia/Dhaka"),
    "cdt": ("America/Chicago", "America/Havana"),
    "cst": ("America/Chicago", "Asia/Shanghai"),
    "gst": ("Asia/Dubai", "Atlantic/South_Georgia"),
    "ist": ("Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"),
    "sst": ("Pacific/Pago_Pago", "Asia/Singapore"),
}
OFFSET = r"[+-][01]?\d(?::?[0-5]\d)?"
_WORD = re.compile(r"(?:[a-z]+ )+time\b|\b[a-z]+/[a-z_/]+|\b[^\W\d_]{1,5}\b")
# What else may follow a clock time: a month, a weekday, a word for hours, or a word that joins.
_NO_ZONE = re.compile(
    "|".join(f"{start}.*" for names in MONTHS for start in names.split())
    + "|f.v.*|m.r.*|ao.t|d.c|mon|tues?|wed|thu(rs?)?|fri|sat|sun|h|hr?s?|hours|u[hu]r"
    + "|[ap]m?|m|at|on|of|the|de[ln]?|le|el"
)
_ALSO_WORDS = {"z", "ut", "wet", "west", "cat", "eat", "art"}
_ZONE = re.compile(
    r"(africa|america|antarctica|arctic|asia|atlantic|australia|europe|indian|pacific|etc|us)/\S+"
    rf"|(utc|gmt) ?{OFFSET}|[+-][01]\d:[0-5]\d"
)
_UTC_IN_NAME = re.compile(rf"(utc|gmt)(\s*{OFFSET})?", re.IGNORECASE)
_WORD_IN_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# LMT is the vendors' word for local time.
_UNKNOWN_IN_NAME = re.compile(r"[(\[](?!LMT)([A-Z]{2,4}T|[A-Z][a-z]+/[A-Z][a-z]\w+)[)\]]")


def zone_after_time(written: str) -> str:
    """The offset or the zone's name in the lower-case text that follows a time, if there is one.

    >>> [zone_after_time(text) for text in ("gmt+0100 (cet)", " (bst)", " 31 jan 2024")]
    ['+0100', 'bst', '']
    """
    if offset := re.match(rf" *(?:utc|gmt)? ?({OFFSET})(?![\d-])", written):
        return offset[1]
    return next((word for word in _WORD.findall(written) if not _NO_ZONE.fullmatch(word)), "")


def offsets(zones: Sequence[str], column: str, given: tzinfo | None) -> Floats:
    """Each zone's seconds ahead of UTC. NaN leaves a time to be read in the user's zone.

    A name that doesn't tell its offset needs that zone, `given`, to settle it.
    """
    known = HOURS | _abbreviations(given, unless=HOURS)
    unclear = sorted({zone for zone in zones if zone[:1].isalpha() and zone not in HOURS})
    # Two names, such as CST and CDT, can't both be a zone that goes by neither.
    if unclear and (given is None or (len(unclear) > 1 and not set(unclear) <= set(known))):
        raise _unclear(next(zone for zone in unclear if zone not in known), column)
    return np.array([seconds_ahead(zone, known) for zone in zones], dtype=float)


def seconds_ahead(zone: str, hours: dict[str, float] = HOURS) -> float:
    """The offset from UTC of a zone such as `+02:00` or `cet`; NaN if it is not known."""
    if zone.startswith(("+", "-")):
        return (time_zone(zone).utcoffset(None) or timedelta()).total_seconds()
    return hours.get(zone, np.nan) * 3600


def _abbreviations(zone: tzinfo | None, *, unless: dict[str, float]) -> dict[str, float]:
    """A zone's names for winter and summer time. A logger may keep to one of them all year."""
    seasons = [datetime(2024, month, 15, tzinfo=UTC).astimezone(zone or UTC) for month in (1, 7)]
    named = {str(day.tzname()).lower(): day.utcoffset() or timedelta() for day in seasons}
    return {name: span / timedelta(hours=1) for name, span in named.items() if name not in unless}


def zone_in_name(name: str) -> str:
    """The zone that a column's name states, in lower case, if it states one.

    >>> [zone_in_name(name) for name in ("Time (UTC+2)", "timestamp_AEST", "Time (GMT/BST)", "t")]
    ['+2', 'aest', 'bst', '']
    """
    words = [word.lower() for word in _WORD_IN_NAME.findall(name)[1:]]
    if ambiguous := [word for word in words if word in AMBIGUOUS]:
        return str(ambiguous[0])
    if utc := _UTC_IN_NAME.search(name):
        return (utc[2] or "utc").strip()
    unknown = _UNKNOWN_IN_NAME.findall(name)
    return str([*(word for word in words if word in HOURS), *unknown, ""][0]).lower()


def zone_of_columns(names: Sequence[str], given: tzinfo | None) -> tzinfo:
    """The zone of times that state none: the one in their columns' names, the user's, or UTC."""
    for name in names:
        if not (zone := zone_in_name(name)):
            continue
        if not np.isnan(seconds := seconds_ahead(zone)):
            return timezone(timedelta(seconds=seconds)) if seconds else UTC
        if given is None:
            raise _unclear(zone, name)
    return given or UTC


def are_zones(cells: pd.Series) -> bool:
    """Whether a column holds zones' names or offsets such as +02:00, and nothing else."""
    names = {name.lower() for name in labels(cells[filled(cells)]).categories}
    return bool(names) and all(
        name in {*HOURS, *AMBIGUOUS} - _ALSO_WORDS or _ZONE.fullmatch(name) for name in names
    )


def zone_in_cell(written: str, column: str, given: tzinfo | None) -> tzinfo:
    """The zone that a cell gives by its name, or in hours ahead of UTC."""
    if re.fullmatch(r"[+-]?(1[0-4]|0?\d)([.,]\d+)?", written):
        return timezone(timedelta(hours=float(written.replace(",", "."))))
    if written.lower() not in HOURS | AMBIGUOUS:
        with suppress(ValueError):
            return time_zone(written)
    name = written.lower()
    seconds = offsets([name if name[:1].isalpha() else "zone " + name], column, given)[0]
    return (given or UTC) if np.isnan(seconds) else timezone(timedelta(seconds=seconds))


def _unclear(zone: str, column: str) -> InputError:
    shown = zone.upper() if zone.isalpha() else zone.title()
    if zone in AMBIGUOUS:
        trouble = f"which could mean {' or '.join(AMBIGUOUS[zone])}"
    else:
        trouble = "which homerange can't convert to UTC unaided"
    example = AMBIGUOUS.get(zone, (shown if "/" in zone else "Europe/Berlin",))[0]
    return InputError(
        f"The times in column {column!r} are in the zone {shown!r}, {trouble}. "
        f"Name the time zone, as in `--timezone {example}`."
    )
