"""What the page draws fixes on: a plane, the coast and the user's boundaries."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from pyproj import CRS

from homerange.animals.boundaries import Boundaries, onto_plane
from homerange.animals.itineraries import centre_of
from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.geometry.land import land
from homerange.geometry.projection import DEGREES, equal_area, on_map, transform
from homerange.options.estimating import Placing
from homerange.tracks.track import Track

WIDE = 12
"""From this many degrees round the fixes' centre, a coarser coast will do."""


def plane_of(fixes: Fixes) -> tuple[CRS, tuple[float, float] | None]:
    """The map's plane, and where the fixes are in degrees. Edits move neither."""
    rows = np.flatnonzero(np.isfinite(fixes.x + fixes.y) & (fixes.x != 0))
    rows = rows[fixes.excluded[rows] != "impossible_position"]
    if not on_map(fixes.crs) or not len(rows):
        return fixes.crs, None
    middle = centre_of(Track(fixes.x[rows], fixes.y[rows]), fixes.crs)
    (east,), (north,) = transform(np.array(middle[:1]), np.array(middle[1:]), fixes.crs, DEGREES)
    if not np.isfinite(east + north):
        raise InputError(
            f"In {fixes.crs.name}, these positions are nowhere on the Earth. Choose another --crs."
        )
    centre = round(float(east), 2), round(float(north), 2)
    return equal_area(*centre), centre


def outlines(placing: Placing, crs: CRS, plane: CRS, middle: Floats) -> list[Any]:
    """Those of the user's own polygons."""
    read = Boundaries.read(placing, crs)
    layers = [each for each in (read.boundary, read.barrier) if hasattr(each, "geometry")]
    shapes = [shape for layer in layers for shape in onto_plane(layer, plane)]
    rings = shapely.get_rings(shapely.get_parts(np.array(shapes, dtype=object)))
    return [(shapely.get_coordinates(ring) - middle).round(1).tolist() for ring in rings]


def coast(centre: tuple[float, float] | None, x: Floats, y: Floats) -> list[Any]:
    """Enough to see whether the coordinate system put the fixes, at x and y, in the right place."""
    return [] if centre is None else _coast(*centre, _degrees_to_show(x, y))


def _degrees_to_show(x: Floats, y: Floats) -> int:
    reach = np.percentile(np.hypot(x[:: len(x) // 1000 + 1], y[:: len(y) // 1000 + 1]), 99)
    return int(np.clip(1.5 * reach / 100_000, 4, 30))


@lru_cache(maxsize=8)
def _coast(east: float, north: float, degrees: int) -> list[list[list[float]]]:
    across = (
        degrees / np.cos(np.radians(abs(north) + degrees)) if abs(north) + degrees < 90 else 180
    )
    across = min(across, 180)
    window = east - across, max(north - degrees, -90), east + across, min(north + degrees, 90)
    with suppress(InputError):  # the extra is not installed
        ground = land(window, equal_area(east, north), "i" if degrees < WIDE else "l", degrees**2)
        # Inside this circle, no edge of the window passes for a coast.
        near = ground.boundary & shapely.Point(0, 0).buffer(degrees * 100_000)
        return [shapely.get_coordinates(line).round().tolist() for line in shapely.get_parts(near)]
    return []
