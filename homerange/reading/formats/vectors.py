"""Files that GDAL reads. Only formats that hold their own data are handed to it."""

import json
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.core.errors import InputError
from homerange.geometry.projection import parse_crs
from homerange.reading.formats.aliases import for_reading
from homerange.reading.formats.frames import point_coordinates
from homerange.reading.parse.text import decode
from homerange.reading.table import Request, Table

# GDAL picks a driver by content, and some drivers open other files or addresses. So a file must
# begin as its suffix promises.
_XML = rb"(?s)\s*(<\?.*?\?>\s*|<!--.*?-->\s*)*+<(\w+:)?"
_BEGINNINGS = {
    ".shp": rb"\0\0\x27\x0a",
    ".dbf": rb"(?s)[^<{\s].{0,15}\0",
    ".gpkg": rb"SQLite format 3\0",
    ".fgb": rb"fgb",
    ".geojson": rb"\s*\{",
    ".json": rb"\s*\{",
    ".gpx": _XML + rb"gpx\b",
    ".kml": _XML + rb"kml\b",
    ".gml": _XML + rb"FeatureCollection\b",
    ".mif": rb"(?i)\s*version",
    ".dxf": rb"\s*(0|999)\s",
}
_POINTS_ELSEWHERE = re.compile(rb"(?i)<OGRVRT|<OGRWFS|WFS_Capabilities|gdal_streamed_alg")
_OPEN_OPTIONS = {".gml": {"DOWNLOAD_SCHEMA": "NO", "WRITE_GFS": "NO"}}
_GPX_LAYERS = ("track_points", "waypoints", "route_points")


def read_vectors(path: Path, request: Request) -> Iterator[Table]:
    """A table for each layer of points or of plain attributes."""
    layers = list_layers(path)
    gpx = path.suffix.lower() == ".gpx" and request.layer is None
    for layer in _GPX_LAYERS if gpx else layers:
        if re.search("LineString|Polygon", layers[layer] or ""):
            continue
        columns, shapes, crs = read_layer(path, layer, request.encoding)
        points = None if shapes is None else point_coordinates(shapes)
        length = len(next(iter(columns.values()), ())) if shapes is None else len(shapes)
        if (shapes is not None and points is None) or (gpx and not length):
            continue
        if gpx:  # GDAL lists every field that GPX allows
            columns = {name: column for name, column in columns.items() if column.notna().any()}
        yield Table(
            header=list(columns),
            cells={name: columns[name] for name in request.columns(list(columns))},
            rows=np.arange(1, length + 1, dtype=np.int32),
            layer=layer if len(layers) > 1 and not gpx else "",
            points=points,
            crs=crs,
        )
        if gpx:
            return


def list_layers(path: Path) -> dict[str, str | None]:
    """Each layer's type of geometry, once the file is known to be safe to open."""
    import pyogrio

    _check(path)
    with _source(path) as source:
        return dict(pyogrio.list_layers(source).tolist())


def read_layer(
    path: Path, layer: str, encoding: str | None = None
) -> tuple[dict[str, pd.Series], Any, CRS | None]:
    """The columns, shapes and CRS of one of the layers that `list_layers` gave."""
    import pyogrio.raw

    options = _OPEN_OPTIONS.get(path.suffix.lower(), {})
    if encoding and path.suffix.lower() in (".shp", ".dbf"):  # the others state their own
        options = {"encoding": encoding}
    read = partial(pyogrio.raw.read, layer=layer, force_2d=True, datetime_as_string=True, **options)
    with _source(path) as source:
        try:
            about, _, wkb, fields = read(source)
        except UnicodeDecodeError:  # text that states no encoding is taken to be in the system's
            about, _, wkb, fields = read(source, encoding="UTF-8")
        shapes = None if wkb is None else shapely.from_wkb(wkb, on_invalid="fix")
    columns = {name: pd.Series(field) for name, field in zip(about["fields"], fields, strict=True)}
    crs = parse_crs(about["crs"]) if about["crs"] else None
    # A GeoPackage with no CRS has a placeholder for one.
    return columns, shapes, None if crs and crs.name.lower().startswith("undefined") else crs


@contextmanager
def _source(path: Path) -> Iterator[Path | bytes]:
    with warnings.catch_warnings(action="ignore"), for_reading(path) as plain:
        # As bytes, a GML file has no neighbours, whose schemas could name addresses.
        yield path.read_bytes() if path.suffix.lower() == ".gml" else plain


def _check(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".gdb" and path.is_dir():
        return
    with path.open("rb") as stream:
        head = stream.read(1 << 16).removeprefix(b"\xef\xbb\xbf")
    if not re.match(_BEGINNINGS.get(suffix, rb"(?!)"), head) or _POINTS_ELSEWHERE.search(head):
        raise InputError(
            f"It is not a valid {suffix} file, or it only links to data elsewhere. Open it in a "
            "GIS and save it as a GeoPackage."
        )
    if suffix == ".shp":
        for part in (".dbf", ".shx"):
            if not any(path.with_suffix(each).exists() for each in (part, part.upper())):
                raise InputError(f"Its {part} file is missing. Keep a shapefile's parts together.")
        _check_whole(path)
    if suffix in (".json", ".geojson"):
        json.loads(decode(path.read_bytes())[0], object_pairs_hook=_no_links)


def _check_whole(shapefile: Path) -> None:
    """Each part states its own length. GDAL would read a short one as far as it goes."""
    for suffix in (".shp", ".shx", ".dbf", ".SHP", ".SHX", ".DBF"):
        if not (part := shapefile.with_suffix(suffix)).exists():
            continue
        with part.open("rb") as stream:
            head = stream.read(32).ljust(32, b"\xff")
        rows, start, width = struct.unpack_from("<IHH", head, 4)
        is_table = suffix.lower() == ".dbf"
        stated = start + rows * width if is_table else 2 * int.from_bytes(head[24:28])
        if part.stat().st_size < stated:
            raise InputError(
                f"The shapefile is truncated: {part.name} is shorter than it says it is. Copy, "
                "download or export it again."
            )


def _no_links(members: list[tuple[str, Any]]) -> Any:
    """Reduce a JSON object to its type. GDAL would fetch a CRS that is given as a link."""
    for name, value in members:
        if name.lower() == "crs" and isinstance(value, set) and value & {"link", "url"}:
            raise InputError(
                "Its coordinate system is given as a web link, which homerange doesn't follow. "
                "Remove the file's crs entry, and give the system with --crs."
            )
    kinds = (str(value).lower() for name, value in members if name.lower() == "type")
    return {"link" if kind.startswith("link") else kind[:3] for kind in kinds}
