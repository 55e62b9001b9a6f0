"""Polygons from a working plane into any other system, whole across 180° and the poles."""

import numpy as np
import shapely
from pyproj import CRS
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from homerange.core.errors import InputError
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import DEGREES, EARTH_RADIUS, on_map, transform, transform_shapes

WHOLE_EARTH = shapely.Point(0, 0).buffer(1.98 * EARTH_RADIUS, 256)


def reprojected(shape: MultiPolygon, source: CRS, target: CRS) -> MultiPolygon:
    if source.srs == target.srs or shape.is_empty:
        return shape
    if not (on_map(source) and on_map(target)):
        return polygonal(transform_shapes(shape, source, target))
    if shapely.get_num_coordinates(shape) < 400:  # a hull's long edges must be free to curve
        shape = shapely.segmentize(shape, shape.length / 400)
    geographic = target if target.is_geographic else DEGREES
    degrees = transform_shapes(shape, source, geographic)
    if not np.isfinite(degrees.bounds).all():  # a wide limit can pass the plane's own rim
        shape = polygonal(shape.intersection(WHOLE_EARTH))
        degrees = transform_shapes(shape, source, geographic)
    west, _, east, _ = degrees.bounds
    if east - west > 180 and (target.is_geographic or _has_seam(target, degrees)):
        degrees = _cut_at_180(shapely.segmentize(shape, shape.length / 4000), source, geographic)
    moved = transform_shapes(degrees, geographic, target)
    if not np.isfinite(moved.bounds).all():
        raise InputError(
            f"The ranges lie outside the area that the coordinate system {target.name} can show. "
            "Choose one that covers them, such as `--to-crs EPSG:4326`."
        )
    return polygonal(moved)


def _has_seam(target: CRS, degrees: MultiPolygon) -> bool:
    latitude = np.full(2, (degrees.bounds[1] + degrees.bounds[3]) / 2)
    x, y = transform(np.array([-179.99999, 179.99999]), latitude, DEGREES, target)
    with np.errstate(invalid="ignore"):  # the target may have no place for 180°
        return bool(np.hypot(x[0] - x[1], y[0] - y[1]) > 1000)


def _cut_at_180(shape: MultiPolygon, source: CRS, target: CRS) -> MultiPolygon:
    parts = []
    for polygon in shapely.get_parts(shape):
        shell, *holes = (_filled(ring, source, target) for ring in shapely.get_rings(polygon))
        parts.append(shell.difference(shapely.union_all(holes)) if holes else shell)
    return polygonal(shapely.union_all(parts))


def _filled(ring: shapely.LinearRing, source: CRS, target: CRS) -> BaseGeometry:
    """The inside of one ring, between −180° and 180°."""
    x, y = shapely.get_coordinates(ring).T
    longitude, latitude = transform(x, y, source, target)
    turns = np.round((np.unwrap(longitude, period=360) - longitude) / 360)
    if turns[-1]:
        # It goes round a pole: lay it out three times over, and close it along the pole.
        laps = np.repeat([-1, 0, 1], len(x)) * turns[-1]
        longitude = np.tile(longitude, 3) + 360 * (np.tile(turns, 3) + laps)
        pole = np.copysign(90, latitude.mean())
        latitude = np.append(np.tile(latitude, 3), [pole, pole])
        outlines = [np.append(longitude, longitude[[-1, 0]])]
    else:
        outlines = [longitude + 360 * (turns + lap) for lap in (-1, 0, 1)]
    world = shapely.box(-180, -90, 180, 90)
    pieces = [polygonal(shapely.Polygon(np.column_stack([east, latitude]))) for east in outlines]
    return shapely.union_all([polygonal(piece.intersection(world)) for piece in pieces])
