"""Polygons with their table: as a GeoDataFrame, and as a file."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import pyogrio
import shapely
from pyproj import CRS

from homerange.core.errors import InputError
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import DEGREES, on_map, parse_crs
from homerange.geometry.reprojection import reprojected
from homerange.options.saving import Saving
from homerange.reading.formats.aliases import for_reading, for_writing
from homerange.reading.formats.files import opening
from homerange.reading.formats.vectors import list_layers, read_layer
from homerange.results.home_range import HomeRange, Limit
from homerange.results.summary import summary

DRIVERS = {"shp": "ESRI Shapefile", "gpkg": "GPKG", "geojson": "GeoJSON", "kml": "KML"}
DEGREES_ONLY = ("geojson", "kml")


def isopleth_frame(
    ranges: Iterable[HomeRange], levels: Sequence[float], crs: CRS, limit: Limit | None = None
) -> geopandas.GeoDataFrame:
    """The summary, with each row's polygon or None."""
    ranges = list(ranges)
    shapes = [
        reprojected(made[level], home_range.crs, crs) if made else None
        for home_range in ranges
        for made in [home_range.shapes(levels, limit)]
        for level in levels
    ]
    return geopandas.GeoDataFrame(
        summary(ranges, levels), geometry=np.array(shapes, object), crs=crs
    )


def polygon_crs(saving: Saving, source: CRS) -> CRS:
    """The CRS to write in. Refuses, before any work is done, what the format can't hold."""
    asked = None if saving.to_crs is None else parse_crs(saving.to_crs)
    if saving.format in DEGREES_ONLY:
        if not on_map(source) or (asked and not asked.equals(DEGREES, ignore_axis_order=True)):
            raise InputError(
                f"A {saving.format} file can only hold longitude and latitude. "
                "Use `--format gpkg` or `--format shp`."
            )
        return DEGREES
    if asked is not None and on_map(source) and not on_map(asked):
        raise InputError(
            f"The polygons can't be drawn in {asked.name}, which is no map of the Earth. Give "
            "another system, such as `--to-crs EPSG:4326`."
        )
    if asked is not None and on_map(asked) != on_map(source):
        raise InputError(
            "Local coordinates have no place on the map, so --to-crs can't convert to or from "
            "them. Give the input's real coordinate system with --crs."
        )
    return asked or source


def layer_in(layer: geopandas.GeoDataFrame, crs: CRS) -> geopandas.GeoDataFrame:
    shapes = [
        shape and reprojected(polygonal(shape), layer.crs or crs, crs) for shape in layer.geometry
    ]
    return geopandas.GeoDataFrame(layer.drop(columns="geometry"), geometry=shapes, crs=crs)


def read_frame(path: Path, crs: CRS) -> geopandas.GeoDataFrame:
    """One of our own files of polygons, without the rows that have none."""
    with opening(path.name):
        if path.suffix == ".parquet":
            with for_reading(path) as plain:
                frame = geopandas.read_parquet(plain).set_crs(crs, allow_override=True)
        else:
            layers = list_layers(path)
            columns, shapes, _ = read_layer(path, next(iter(layers))) if layers else ({}, [], None)
            frame = geopandas.GeoDataFrame(columns, geometry=shapes, crs=crs)
    return frame[shapely.area(np.asarray(frame.geometry)) > 0]


def write_polygons(frame: Any, folder: Path, name: str, format: str) -> None:
    path = folder / f"{name}.{format}"
    if format == "parquet":
        with path.open("wb") as stream:
            frame.to_parquet(stream)
        return
    if format != "gpkg":
        frame = frame.replace(np.inf, np.nan)
    options: dict[str, Any] = {
        "kml": {"dataset_options": {"NameField": frame.columns[0]}},
        # Without this, readers take the `id` column for the feature's number.
        "geojson": {"layer_options": {"ID_GENERATE": "YES", "COORDINATE_PRECISION": 10}},
    }.get(format, {})
    with warnings.catch_warnings(), for_writing(path) as plain:
        # A shapefile keeps 254 bytes of text, and drops spare decimals from large numbers.
        warnings.filterwarnings("ignore", ".*(truncated|not successfully written)")
        try:
            pyogrio.write_dataframe(
                frame,
                plain,
                layer=name,
                driver=DRIVERS[format],
                geometry_type="MultiPolygon",
                encoding="UTF-8",
                **options,
            )
            # GDAL can run out of disk while closing a file, and say nothing.
            written = len(pyogrio.raw.read(plain, columns=[])[2])
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise OSError(f"{path.name}: {error}") from None
    if written < (shapely.area(np.asarray(frame.geometry)) > 0).sum():
        raise OSError(f"{path.name} was cut short")
