"""Points and tracks in KML. GDAL turns a track into a line, which loses its times."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from homerange.geometry.projection import DEGREES
from homerange.reading.parse.numbers import numbers
from homerange.reading.parse.text import as_cells
from homerange.reading.table import Request, Table

Record = tuple[list[str], dict[str, str]]
"""A fix's coordinates, and its other values."""


def read_kml(path: Path, request: Request) -> Iterator[Table]:
    """The file's points, if it has any. Links and external entities are never followed."""
    records = list(_records(ElementTree.parse(path).getroot(), ""))
    if not records:
        return
    header = list(dict.fromkeys(name for _, values in records for name in values))
    x, y = (
        numbers(as_cells([[*position, "", ""][axis] for position, _ in records])) for axis in (0, 1)
    )
    # One folder is no more telling than the file's name.
    if len({values["kml_folder"] for _, values in records}) == 1:
        header.remove("kml_folder")
    yield Table(
        header=header,
        cells={
            name: as_cells([values.get(name, "") for _, values in records])
            for name in request.columns(header)
        },
        rows=np.arange(1, len(records) + 1, dtype=np.int32),
        points=(x, y),
        crs=DEGREES,
        typed=False,
    )


def _records(parent: Element, folder: str) -> Iterator[Record]:
    for child in parent:
        tag = child.tag.rpartition("}")[2]
        name = child.findtext("{*}name", "").strip()
        if tag == "Placemark":
            yield from _placemark(child, {"name": name, "kml_folder": folder})
        elif tag in ("Folder", "Document"):
            generic = name.lower() in ("", "points", "waypoints", "locations", "fixes", "track")
            yield from _records(child, folder if generic else name)


def _placemark(placemark: Element, values: dict[str, str]) -> Iterator[Record]:
    for data in placemark.iterfind(".//{*}Data"):
        values[data.get("name", "data")] = data.findtext("{*}value", "")
    for data in placemark.iterfind(".//{*}SimpleData"):
        values[data.get("name", "data")] = data.text or ""
    for track in placemark.iterfind(".//{*}Track"):
        times = [when.text or "" for when in track.iterfind("{*}when")]
        for at, position in enumerate(track.iterfind("{*}coord")):
            yield (position.text or "").split(), values | {"when": "".join(times[at : at + 1])}
    when = placemark.findtext("{*}TimeStamp/{*}when") or placemark.findtext("{*}TimeSpan/{*}begin")
    for position in placemark.iterfind(".//{*}Point/{*}coordinates"):
        yield (position.text or "").split(","), values | ({"when": when} if when else {})
