"""Polygons for boundaries, barriers and zones."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.core.errors import InputError, MissingColumn
from homerange.core.paths import legible
from homerange.geometry.projection import on_map, transform_shapes
from homerange.reading.columns.names import Vocabulary
from homerange.reading.columns.positions import faults, read_positions
from homerange.reading.columns.vocabulary import ROLES, words
from homerange.reading.formats import files
from homerange.reading.formats.aliases import for_reading
from homerange.reading.formats.vectors import list_layers, read_layer
from homerange.reading.loading import in_layer, load_table
from homerange.reading.table import Table

_VERTICES = Vocabulary(
    {
        # Among fixes these could be a count or a hemisphere. An outline has little else.
        "x": (*ROLES["x"], *words("e ost este est oost rechts rw")),
        "y": (*ROLES["y"], *words("n nord norte noord hoch hw")),
        "geometry": ROLES["geometry"],
        "part": words("zone polygon polygon_id part name id"),
    },
    temporal=(),
)


def read_polygons(source: Any, crs_if_none: CRS, *, layer: str | None = None) -> Any:
    """A GeoDataFrame of valid polygons, from a file, a frame or shapely geometry.

    A table lists vertices in order; a column such as `zone` or `name` parts them into several
    polygons. Columns named as longitude and latitude are degrees.
    """
    import geopandas

    if isinstance(source, shapely.Geometry | list | tuple):
        shapes = np.atleast_1d(np.array(source, dtype=object))
        if not shapely.is_geometry(shapes).all():
            raise InputError("Give polygons as one file, a GeoDataFrame or shapely geometry.")
        source = geopandas.GeoSeries(shapes)
    if isinstance(source, geopandas.GeoSeries):
        source = geopandas.GeoDataFrame(geometry=source)
    if isinstance(source, geopandas.GeoDataFrame):
        name, frames = "The polygons", [source]
    elif isinstance(source, pd.DataFrame):
        name, frames = "data frame", [_from_table(source, crs_if_none, layer)]
    else:
        path = files.local_path(source)
        name, frames = path.name, _from_file(path, crs_if_none, layer)
    with files.blamed_on(name):
        kept = [areas for frame in frames if len(areas := _polygonal(frame, crs_if_none))]
        if not kept:
            raise InputError(
                "It holds no polygon. Give a file of polygons, or a table that lists the points of "
                "the outline in order."
            )
    return pd.concat([_moved(frame, kept[0].crs) for frame in kept], ignore_index=True)


def _moved(frame: Any, crs: CRS) -> Any:
    """As `to_crs`, which might fetch a datum grid."""
    shapes = transform_shapes(np.asarray(frame.geometry), frame.crs, crs)
    return frame.set_geometry(shapes, crs=crs)


def _from_file(path: Path, crs_if_none: CRS, layer: str | None) -> list[Any]:
    frames, layers = layers_in(path)
    if not frames:
        return [_from_table(path, crs_if_none, layer)]
    with files.opening(path.name):
        return frames if layer is None else in_layer(frames, layers, layer)


def layers_in(path: Path) -> tuple[list[Any], list[str]]:
    """A GeoDataFrame for each layer of a GIS file, and their names. A plain table has none."""
    import geopandas

    frames, layers = [], []
    with files.opening(path.name), files.unpacked(path) as members:
        for member in members:
            if member.suffix.lower() in files.PARQUET:
                with for_reading(member) as plain:
                    frames.append(geopandas.read_parquet(plain))
                layers.append(legible(member.stem))
            elif member.suffix.lower() in (*files.VECTORS, ".kml"):
                for name in list_layers(member):
                    columns, shapes, crs = read_layer(member, name)
                    if shapes is not None:
                        frames.append(geopandas.GeoDataFrame(columns, geometry=shapes, crs=crs))
                        layers.append(name)
    return frames, layers


def _from_table(source: Any, crs_if_none: CRS, layer: str | None) -> Any:
    import geopandas

    try:
        table = load_table(source, _VERTICES, keep=None, layer=layer)
    except MissingColumn as error:  # --x and --y are for the fixes, and would not help here
        raise InputError(
            f"{error.text.partition(' Name them')[0]} Call the outline's columns x and y, or "
            "longitude and latitude."
        ) from None
    with files.blamed_on(table.file):
        if "x" not in table.roles:
            name = table.candidates("geometry")[0]
            shapes = shapely.from_wkt(np.asarray(table.cells[name], str), on_invalid="ignore")
            return geopandas.GeoDataFrame(table.others(None, taken=[name]), geometry=shapes)
        found = read_positions(table, crs=crs_if_none, degrees_win=True)
        for rows, reason in faults(found.x, found.y, found.crs):
            if reason != "zero_position" and rows.any():
                raise InputError(
                    f"Row {table.rows[rows][0]} has no valid position. Correct or remove it."
                )
    parts = _parts(table)
    rings = [shapely.Polygon(np.column_stack([found.x[rows], found.y[rows]])) for rows in parts]
    attributes = table.others(None, taken=found.columns).iloc[[rows[0] for rows in parts]]
    return geopandas.GeoDataFrame(attributes.reset_index(drop=True), geometry=rings, crs=found.crs)


def _parts(table: Table) -> list[Any]:
    """The rows of each polygon. A column that names every vertex parts nothing."""
    for name in table.candidates("part"):
        codes = table.labels(name).codes
        parts = [np.flatnonzero(codes == code) for code in pd.unique(codes)]
        if all(len(rows) >= 3 for rows in parts):
            return parts
    return [np.arange(len(table))] if len(table) >= 3 else []


def _polygonal(frame: Any, crs_if_none: CRS) -> Any:
    """The rows that have an area, each as a valid polygon or multipolygon."""
    import geopandas

    shapes = np.array([_area(shape) for shape in frame.geometry], dtype=object)
    attributes = pd.DataFrame(frame.drop(columns=frame.geometry.name)).reset_index(drop=True)
    crs = frame.crs or crs_if_none
    result = geopandas.GeoDataFrame(attributes, geometry=shapes, crs=crs)[shapely.area(shapes) > 0]
    if len(result) and on_map(crs) and (crs.is_geographic or frame.crs is None):
        like_degrees = (np.abs(result.total_bounds) <= (360, 90, 360, 90)).all()
        if like_degrees != crs.is_geographic:
            seem = "seem to be" if like_degrees else "are not"
            raise InputError(
                f"Its coordinates {seem} longitude and latitude, which doesn't fit {crs.name}. "
                "Keep a shapefile's .prj beside it, or save it with its coordinate system, for "
                "example as a GeoPackage."
            )
    return result


def _area(shape: Any) -> Any:
    if shape is None:
        return shapely.Polygon()
    # An outline drawn as a closed line is meant as the area inside it.
    if shape.geom_type in ("LineString", "LinearRing", "MultiLineString"):
        shape = shapely.build_area(shape)
    valid = shapely.make_valid(shapely.force_2d(shape), method="structure", keep_collapsed=False)
    if valid.geom_type in ("Polygon", "MultiPolygon"):
        return valid
    return shapely.union_all([part for part in shapely.get_parts(valid) if part.area > 0])
