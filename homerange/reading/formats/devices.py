"""What GPS receivers and sports watches write: NMEA, TCX and FIT."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from homerange.core.errors import InputError
from homerange.reading.parse.text import as_cells, decode
from homerange.reading.table import Request, Table

NMEA_FIX = r"\$[A-Z]{2}(?:RMC|GGA|GLL|GNS),"
_SENTENCE = re.compile(rf"(?:{NMEA_FIX}|\$[A-Z]{{2}}ZDA,)[^$*\s]*(?:\*[0-9A-Fa-f]{{2}})?")
_TCX_FIELDS = {
    "timestamp": "{*}Time",
    "longitude": "{*}Position/{*}LongitudeDegrees",
    "latitude": "{*}Position/{*}LatitudeDegrees",
    "altitude": "{*}AltitudeMeters",
    "heart_rate": "{*}HeartRateBpm/{*}Value",
    "speed": ".//{*}Speed",
}
_FIT_FIELDS = ("altitude", "heart_rate", "speed")
_DEGREES_PER_SEMICIRCLE = 180 / 2**31

Record = dict[str, Any]


def read_tcx(path: Path, request: Request) -> Iterator[Table]:
    """The track points of a Training Center file's activities and courses."""
    # Some sites put spaces before the XML declaration, where a parser allows none.
    points = ElementTree.fromstring(path.read_bytes().lstrip()).iterfind(".//{*}Trackpoint")
    records = [{name: each.findtext(at) for name, at in _TCX_FIELDS.items()} for each in points]
    return _table(records, request)


def read_fit(path: Path, request: Request) -> Iterator[Table]:
    """The records of a FIT activity."""
    import fitdecode

    checks = {"check_crc": fitdecode.CrcCheck.RAISE}
    with fitdecode.FitReader(path, error_handling=fitdecode.ErrorHandling.IGNORE, **checks) as file:
        messages = (frame for frame in file if isinstance(frame, fitdecode.FitDataMessage))
        records = [_fit_record(message) for message in messages if message.name == "record"]
    return _table(records, request)


def _fit_record(message: Any) -> Record:
    values = {field.name: field.value for field in message.fields if field.value is not None}
    # A watch that has not yet been told the date counts seconds from being switched on.
    when = values.get("timestamp")
    record: Record = {"timestamp": when.isoformat() if isinstance(when, datetime) else None}
    for name, field in (("longitude", "position_long"), ("latitude", "position_lat")):
        record[name] = values[field] * _DEGREES_PER_SEMICIRCLE if field in values else None
    return record | {name: values.get(f"enhanced_{name}", values.get(name)) for name in _FIT_FIELDS}


@dataclass
class _Epoch:
    """What a receiver's several sentences say of one instant."""

    line: int
    clock: time
    values: Record
    day: date | None = None


def read_nmea(path: Path, request: Request) -> Iterator[Table]:
    """A row for each instant in a log of NMEA 0183 sentences, numbered by its first line."""
    epochs, damaged = _epochs(decode(path.read_bytes(), request.encoding or "latin-1")[0])
    epochs = [epoch for epoch in epochs if epoch.values]
    records = [
        {"timestamp": f"{day or ''} {epoch.clock.isoformat()}".strip()} | epoch.values
        for epoch, day in zip(epochs, _days(epochs), strict=True)
    ]
    rows = np.array([epoch.line for epoch in epochs], dtype=np.int32)
    notes = (f"Damaged NMEA sentences were skipped: {damaged:,}.",) if damaged else ()
    return (replace(table, rows=rows, notes=notes) for table in _table(records, request))


def _epochs(text: str) -> tuple[list[_Epoch], int]:
    """The instants, and how many sentences were damaged."""
    import pynmea2

    epochs: list[_Epoch] = []
    # Where sentences have checksums, one that has none was cut short.
    damaged, checked = 0, bool(re.search(rf"{NMEA_FIX}[^$*\s]*\*", text))
    for number, line in enumerate(text.splitlines(), start=1):
        for written in _SENTENCE.findall(line):
            try:
                sentence = pynmea2.parse(written, check=checked)
                dated = sentence.sentence_type in ("RMC", "ZDA")
                clock, day = sentence.timestamp, sentence.datestamp if dated else None
                values = {} if sentence.sentence_type == "ZDA" else _nmea_values(sentence)
            except (ValueError, TypeError):
                damaged += 1
                continue
            if not isinstance(clock, time):
                continue
            day = day if isinstance(day, date) else None
            last = epochs[-1] if epochs else None
            if not last or last.clock != clock or (day and last.day and day != last.day):
                epochs.append(last := _Epoch(number, clock, {}))
            last.values, last.day = last.values | values, last.day or day
    return epochs, damaged


def _nmea_values(sentence: Any) -> Record:
    values: Record = {"fix_status": "valid" if getattr(sentence, "is_valid", True) else "invalid"}
    if sentence.lat and sentence.lon and sentence.lat_dir and sentence.lon_dir:
        values |= {"longitude": sentence.longitude, "latitude": sentence.latitude}
    if sentence.sentence_type == "GGA":
        values |= {"hdop": sentence.horizontal_dil, "altitude": sentence.altitude}
    return values


def _days(epochs: list[_Epoch]) -> list[date | None]:
    """An instant with no date takes its neighbour's, or the next day's if midnight has passed."""
    days = [epoch.day for epoch in epochs]
    for step in (1, -1):
        for at in range(len(days))[::step][1:]:
            if days[at] is None and (known := days[at - step]):
                earlier, later = sorted((at, at - step))
                days[at] = known + timedelta(step * (epochs[later].clock < epochs[earlier].clock))
    return days


def _table(records: list[Record], request: Request) -> Iterator[Table]:
    filled = (name for record in records for name, value in record.items() if value is not None)
    header = list(dict.fromkeys(filled))
    if "latitude" not in header:
        raise InputError(
            "It holds no positions, as when a device is used indoors or with its GPS off. Give a "
            "recording that was made with GPS."
        )
    yield Table(
        header=header,
        cells={
            name: _cells(each.get(name) for each in records) for name in request.columns(header)
        },
        rows=np.arange(1, len(records) + 1, dtype=np.int32),
        typed=False,
        decimal=".",
    )


def _cells(values: Iterable[object]) -> Any:
    return as_cells(["" if value is None else str(value) for value in values])
