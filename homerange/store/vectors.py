"""Polygons with their table: as a GeoDataFrame, and as a file."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import pyogrio
from pyproj import CRS

from homerange.core.errors import InputError
from homerange.geometry.projection import DEGREES, on_map, parse_crs
from homerange.geometry.reprojection import reprojected
from homerange.options.saving import Saving
from homerange.results import HomeRange, summary

DRIVERS = {"shp": "ESRI Shapefile", "gpkg": "GPKG", "geojson": "GeoJSON", "kml": "KML"}
DEGREES_ONLY = ("geojson", "kml")


def isopleth_frame(
    ranges: Iterable[HomeRange], levels: Sequence[float], crs: CRS, limit: str | None = None
) -> geopandas.GeoDataFrame:
    """The summary, with each row's polygon or None."""
    ranges = list(ranges)
    shapes = [
        reprojected(made[level], home_range.crs, crs) if made else None
        for home_range in ranges
        for made in [home_range.shapes(levels, limit)]
        for level in levels
    ]
    return geopandas.GeoDataFrame(summary(ranges, levels), geometry=shapes, crs=crs)


def polygon_crs(saving: Saving, source: CRS) -> CRS:
    """The CRS to write in. Refuses, before any work is done, what the format can't hold."""
    asked = None if saving.to_crs is None else parse_crs(saving.to_crs)
    if saving.format in DEGREES_ONLY:
        if not on_map(source) or (asked and not asked.equals(DEGREES, ignore_axis_order=True)):
            raise InputError(
                f"{saving.format} holds longitude and latitude alone. Use --format gpkg or shp."
            )
        return DEGREES
    if asked is not None and on_map(asked) != on_map(source):
        raise InputError("--to-crs can't convert to or from metres on no map. Give the real --crs.")
    return asked or source


def write_polygons(frame: Any, folder: Path, name: str, format: str) -> None:
    path = folder / f"{name}.{format}"
    if format == "parquet":
        frame.to_parquet(path)
        return
    if format != "gpkg":
        frame = frame.replace(np.inf, np.nan)
    options: dict[str, Any] = {
        "kml": {"dataset_options": {"NameField": frame.columns[0]}},
        # Without this, readers take the `id` column for the feature's number.
        "geojson": {"layer_options": {"ID_GENERATE": "YES", "COORDINATE_PRECISION": 10}},
    }.get(format, {})
    with warnings.catch_warnings():
        # A shapefile keeps 254 bytes of text, and drops spare decimals from large numbers.
        warnings.filterwarnings("ignore", ".*(truncated|not successfully written)")
        try:
            pyogrio.write_dataframe(
                frame,
                path,
                layer=name,
                driver=DRIVERS[format],
                geometry_type="MultiPolygon",
                **options,
            )
            # GDAL can run out of disk while closing a file, and say nothing.
            written = len(pyogrio.raw.read(path, columns=[])[2])
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise OSError(f"{path.name}: {error}") from None
    if written < frame.geometry.notna().sum():
        raise OSError(f"{path.name} was cut short")
