"""Isopleths: the smallest regions that hold given shares of a surface's mass.

Summing the densest cells gives an isopleth's area far more exactly than it gives its
threshold, since an error in the threshold cancels to first order. So the area is found first,
and the threshold is then tuned until the polygon has it.
"""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from pyproj import CRS
from shapely import MultiPolygon

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.contours import contour
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import transform_shapes
from homerange.geometry.surface import Surface

AREA_TOLERANCE = 1e-3
MAX_ATTEMPTS = 6


def isopleths(
    surface: Surface,
    levels: Sequence[float],
    *,
    scale: float = 1.0,
    region: MultiPolygon | None = None,
) -> dict[float, MultiPolygon]:
    """Nested polygons by level, in percent.

    `scale` multiplies every area, for limits. One that outgrows the surface stays in `region`.
    """
    tracer = _Tracer(surface)
    shapes, ceiling = {}, math.inf
    for level in sorted(levels):
        area = scale * tracer.area_holding(level)
        shapes[level], ceiling = tracer.outline(area, ceiling)
        if area >= tracer.ranking.ground[-1]:
            shapes[level] = _widened(shapes[level], area, region)
    return shapes


def _widened(shape: MultiPolygon, area: float, region: MultiPolygon | None) -> MultiPolygon:
    """Grow the outermost contour evenly until it has that area, or fills the region."""
    if region is not None and region.area <= area * (1 + AREA_TOLERANCE):
        return region
    if shape.area >= area * (1 - AREA_TOLERANCE):
        return shape
    plain = shape.simplify(math.sqrt(shape.area) * AREA_TOLERANCE)

    def grown(distance: float) -> MultiPolygon:
        wider = plain.buffer(distance)
        return polygonal(wider if region is None else wider.intersection(region))

    far = math.sqrt(area)
    while grown(far).area < area:
        far *= 2
    if grown(0).area >= area:
        return shape
    from scipy.optimize import brentq

    return grown(brentq(lambda d: grown(d).area - area, 0, far, xtol=math.sqrt(area) * 1e-5))


def isopleth_area(surface: Surface, level: float) -> float:
    """The area that the polygon would have, without tracing it."""
    return _Tracer(surface).area_holding(level)


class _Tracer:
    def __init__(self, surface: Surface) -> None:
        self.ranking = surface.ranking()
        self.crs, self.parts = surface.crs, [(part, part.extended()) for part in surface.parts]

    def area_holding(self, level: float) -> float:
        held = self.ranking.mass[-1]
        if level / 100 >= held:
            raise InputError(
                f"The {level:g}% isopleth reaches beyond the raster, which holds "
                f"{100 * held:.6g}% of the probability. Estimate again with `--levels {level:g}`."
            )
        return self.ranking.area(level / 100)

    def outline(self, area: float, ceiling: float) -> tuple[MultiPolygon, float]:
        """The polygon of that area, and its threshold, which is under `ceiling`."""
        if area >= self.ranking.ground[-1]:
            floor = self.ranking.least / 2
            return self._trace(floor), floor
        low, high = 0.0, min(ceiling, self.ranking.most)
        threshold, slope = self._guess(area)
        attempts: list[tuple[float, float, MultiPolygon]] = []
        for _ in range(MAX_ATTEMPTS):
            if not low < threshold < high:
                threshold = (low + high) / 2
            shape = self._trace(threshold)
            excess = shape.area / area - 1
            if attempts and (excess - attempts[-1][0]) * (threshold - attempts[-1][1]) < 0:
                slope = (threshold - attempts[-1][1]) / (excess - attempts[-1][0])
            attempts.append((excess, threshold, shape))
            if abs(excess) < AREA_TOLERANCE:
                break
            low, high = (threshold, high) if excess > 0 else (low, threshold)
            threshold -= slope * excess
        _, threshold, shape = min(attempts, key=lambda attempt: abs(attempt[0]))
        return shape, threshold

    def _guess(self, area: float) -> tuple[float, float]:
        """A threshold, and its change per relative change in area, from the nearby ranks."""
        density, ground = self.ranking.rim(area)
        slope = (density[-1] - density[0]) / ((ground[-1] - ground[0]) or area) * area
        # Just off the mean, since a threshold equal to a cell's value breaks rings.
        return float(density.mean()) * (1 - 1e-9), float(slope)

    def _trace(self, threshold: float) -> MultiPolygon:
        if len(self.parts) == 1 and self.parts[0][0].crs is self.crs:
            return _above(*self.parts[0], threshold)
        planes: dict[CRS | None, list[MultiPolygon]] = {}
        for part, values in self.parts:
            planes.setdefault(part.crs, []).append(_above(part, values, threshold))
        # Pieces meet exactly along their windows' edges, so they are joined before they are moved.
        joined = ((plane, shapely.union_all(pieces)) for plane, pieces in planes.items())
        moved = [
            transform_shapes(shape, plane, self.crs) if plane and self.crs else shape
            for plane, shape in joined
        ]
        return polygonal(shapely.union_all([polygonal(shape) for shape in moved]))


def _above(part: Surface, values: Floats, threshold: float) -> MultiPolygon:
    shape = contour(values, part.grid, threshold)
    if part.shore is None:
        return shape
    pieces = shapely.get_parts(polygonal(shapely.intersection(shape, part.shore.shape)))
    return MultiPolygon([piece for piece in pieces if _holds_a_cell(piece, part, threshold)])


def _holds_a_cell(piece: shapely.Polygon, part: Surface, threshold: float) -> bool:
    """False for a sliver that interpolation has put beyond a barrier thinner than a cell."""
    grid = part.grid
    rows, columns = grid.shared(grid.window(piece.bounds))
    row, column = np.nonzero(part.values[rows, columns] > threshold)
    x, y = grid.x[columns][column], grid.y[rows][row]
    shapely.prepare(piece)
    return any(shapely.intersects_xy(piece, x[::step], y[::step]).any() for step in (101, 1))
