"""Boundaries, barriers and templates, brought onto each working plane."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import shapely
from pyproj import CRS

from homerange.core.errors import InputError
from homerange.geometry.grid import Bounds, Grid, common, enclosing, grown
from homerange.geometry.land import land
from homerange.geometry.place import Place
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import (
    DEGREES,
    Site,
    is_undistorted,
    on_map,
    transform,
    transform_shapes,
)
from homerange.options.estimating import Placing
from homerange.reading.formats.rasters import open_raster, raster_crs
from homerange.reading.polygons import read_polygons

EVERYWHERE = shapely.box(-1e8, -1e8, 1e8, 1e8)
LAND = "land"
LAND_NOTE = (
    "The coast of --barrier land is true to about 1 km. If fixes near the shore are left out, "
    "give --tolerance 1000, or a finer coast of your own as the barrier."
)
HORIZON = 70.0
"""Degrees from a plane's centre beyond which polygons are cut off: its far side tears."""


@dataclass
class Boundaries:
    boundary: Any = None
    barrier: Any = None
    template: tuple[Grid, CRS] | None = None
    _places: dict[str, Place] = field(default_factory=dict)
    _windows: dict[str, Bounds] = field(default_factory=dict)

    @classmethod
    def read(cls, options: Placing, crs: CRS) -> Self:
        """`crs` is the fixes', which polygons that state none are taken to share."""
        ashore = is_land(options.barrier)
        if ashore and not on_map(crs):
            raise InputError(
                "`--barrier land` needs to know where on the Earth the fixes are. Give their "
                "coordinate system, as in `--crs EPSG:32633`."
            )
        boundary, barrier = (
            None if source is None else read_polygons(source, crs)
            for source in (options.boundary, None if ashore else options.barrier)
        )
        template = None if options.template is None else _read_template(options.template, crs)
        return cls(boundary, LAND if ashore else barrier, template)

    def place(self, plane: CRS) -> Place:
        plane = plane if self.template is None else self.template[1]
        if plane.srs not in self._places:
            region = None
            if self.boundary is not None:
                region = shapely.union_all(onto_plane(self.boundary, plane))
            if self.barrier is not None:
                barrier = self._barrier_on(plane)
                region = (EVERYWHERE if region is None else region).difference(barrier)
            self._places[plane.srs] = Place(
                plane,
                None if region is None else polygonal(region),
                None if self.template is None else self.template[0],
                math.inf if self.boundary is None or region is None else region.area,
            )
        return self._places[plane.srs]

    def around(self, sites: Mapping[str, Site], planes: Mapping[str, CRS]) -> Self:
        """With a barrier of land kept to what the groups can reach: a hemisphere's takes long."""
        windows: dict[str, Bounds] = {}
        for id, site in sites.items() if isinstance(self.barrier, str) else ():
            plane = planes[id] if self.template is None else self.template[1]
            window = _within_reach(site, plane)
            windows[plane.srs] = enclosing(window, windows.get(plane.srs, window))
        return replace(self, _windows=windows)

    def _barrier_on(self, plane: CRS) -> shapely.Geometry:
        if not isinstance(self.barrier, str):
            return shapely.union_all(onto_plane(self.barrier, plane))
        near = _near_window(plane)
        west, south, east, north = common(near, self._windows.get(plane.srs, near)) or near
        return land((west, max(south, -90), east, min(north, 90)), plane)


def _within_reach(site: Site, plane: CRS) -> Bounds:
    """A range and its upper limit can spread several times as far as the fixes."""
    west, _, east, _ = _near_window(plane)
    x, y, z = site.centre
    middle, latitude = (west + east) / 2, math.degrees(math.atan2(z, math.hypot(x, y)))
    longitude = middle + (math.degrees(math.atan2(y, x)) - middle + 180) % 360 - 180
    up = 4 * site.reach + 5
    across = up / max(math.cos(math.radians(min(abs(latitude) + up, 90))), 1e-3)
    return grown((longitude, latitude, longitude, latitude), across, up)


def is_land(barrier: object) -> bool:
    """A file of that name is given as ./land."""
    return isinstance(barrier, str) and barrier.strip().lower() == LAND


def onto_plane(layer: Any, plane: CRS) -> list[shapely.MultiPolygon]:
    """The polygons of a GeoDataFrame, one for each row, in the working CRS."""
    shapes: Any = np.asarray(layer.geometry)
    crs = layer.crs
    if crs == plane or not on_map(plane):
        return [polygonal(shape) for shape in transform_shapes(shapes, crs, plane)]
    seamed = False
    if crs.is_geographic:
        west, _, east, _ = shapely.total_bounds(shapes)
        seamed = bool(west <= -180 and east >= 180)
        shapes = shapely.intersection(shapes, _near_side(plane))
    # An edge that is straight in one system curves in another.
    shapes = shapely.segmentize(shapes, 0.02 if crs.is_geographic else 2000)
    shapes = transform_shapes(shapes, crs, plane)
    if not np.isfinite(shapely.get_coordinates(shapes)).all():
        raise InputError(
            "Some polygons are too far from the fixes to map with them. Check their coordinate "
            "system."
        )
    shapes = [polygonal(shape) for shape in shapes]
    if seamed:  # the two sides of 180° must meet, or the cut would act as a barrier
        shapes = shapely.buffer(shapes, 0.05, join_style="mitre")
    return [polygonal(shape) for shape in shapes]


def _near_side(plane: CRS) -> Any:
    west, south, east, north = _near_window(plane)
    laps = (-360, 0, 360)
    return shapely.union_all([shapely.box(west + lap, south, east + lap, north) for lap in laps])


def _near_window(plane: CRS) -> Bounds:
    origin = {p.name: p.value for p in plane.coordinate_operation.params}  # type: ignore[union-attr]
    x, y = (np.array([origin.get(name, 0.0)]) for name in ("False easting", "False northing"))
    (longitude,), (latitude,) = transform(x, y, plane, DEGREES)
    if plane.area_of_use is not None:
        west, south, east, north = plane.area_of_use.bounds
        longitude, latitude = (west + east + 360 * (east < west)) / 2, (south + north) / 2
    reach = 180 if abs(latitude) > 60 else HORIZON
    return longitude - reach, latitude - HORIZON, longitude + reach, latitude + HORIZON


def _read_template(path: Any, default: CRS) -> tuple[Grid, CRS]:
    with open_raster(path) as raster:
        dx, skew, west, tilt, dy, north = raster.transform[:6]
        grid = Grid(west, north, dx, -dy, *raster.shape)
        crs = raster_crs(raster, default)
    if skew or tilt or dx <= 0 or dy >= 0:
        raise InputError(
            "The template is rotated or upside down. Warp it in a GIS so that north is up."
        )
    if on_map(crs) and not is_undistorted(
        grid.x[[grid.columns // 2]], grid.y[[grid.rows // 2]], crs
    ):
        raise InputError(
            f"The template's coordinate system, {crs.name}, does not give true areas in metres. "
            "Reproject it to UTM or an equal-area system, or use --cell-size."
        )
    return grid, crs
