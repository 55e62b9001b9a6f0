"""Isopleths: the smallest regions that hold given shares of a surface's mass.

Summing the densest cells gives an isopleth's area far more exactly than it gives its
threshold, since an error in the threshold cancels to first order. So the area is found first,
and the threshold is then tuned until the polygon has it.
"""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from scipy.optimize import brentq
from shapely import MultiPolygon

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.contours import contour
from homerange.geometry.polygons import polygonal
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
    tracer = _Tracer(surface.finest)
    shapes, ceiling = {}, math.inf
    for level in sorted(levels):
        cells = scale * tracer.cells_holding(level)
        shapes[level], ceiling = tracer.outline(cells, ceiling)
        if cells >= tracer.ground[-1]:
            shapes[level] = _widened(shapes[level], cells * surface.finest.grid.cell_area, region)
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
    return grown(brentq(lambda d: grown(d).area - area, 0, far, xtol=math.sqrt(area) * 1e-5))


def isopleth_area(surface: Surface, level: float) -> float:
    """The area that the polygon would have, without tracing it."""
    return _Tracer(surface.finest).cells_holding(level) * surface.finest.grid.cell_area


class _Tracer:
    def __init__(self, surface: Surface) -> None:
        self.surface, self.values = surface, surface.extended()
        room: Floats | float = 1.0
        if surface.shore is None:
            self.density = np.sort(self.values[self.values > 0])[::-1]
            self.ground: Floats = np.arange(1.0, len(self.density) + 1)
        else:
            cells, room = surface.ranked()
            self.density, self.ground = surface.values.ravel()[cells], np.cumsum(room)
        self.mass = surface.cumulative(self.density, room)

    def cells_holding(self, level: float) -> float:
        held = self.mass[-1] if len(self.mass) else 0.0
        if level / 100 >= held:
            raise InputError(
                f"The {level:g}% isopleth reaches beyond the raster, which holds "
                f"{100 * held:.6g}% of the probability. Estimate again with `--levels {level:g}`."
            )
        if level / 100 < self.mass[0]:
            return float(self.ground[0] * level / 100 / self.mass[0])
        return float(np.interp(level / 100, self.mass, self.ground))

    def outline(self, cells: float, ceiling: float) -> tuple[MultiPolygon, float]:
        """The polygon of that many cells' area, and its threshold, which is under `ceiling`."""
        area = cells * self.surface.grid.cell_area
        if cells >= self.ground[-1]:
            floor = float(self.density[-1]) / 2
            return self._trace(floor), floor
        low, high = 0.0, min(ceiling, float(self.density[0]))
        threshold, slope = self._guess(cells)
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

    def _guess(self, cells: float) -> tuple[float, float]:
        """A threshold, and its change per relative change in area, from the nearby ranks."""
        rank = int(np.searchsorted(self.ground, cells))
        reach = 2 + math.isqrt(rank)
        first, last = max(rank - reach, 0), min(rank + reach, len(self.density) - 1)
        span = max(self.ground[last] - self.ground[first], 1)
        slope = (self.density[last] - self.density[first]) / span * cells
        # Just off the mean, since a threshold equal to a cell's value breaks rings.
        return float(self.density[first : last + 1].mean()) * (1 - 1e-9), float(slope)

    def _trace(self, threshold: float) -> MultiPolygon:
        shape = contour(self.values, self.surface.grid, threshold)
        if self.surface.shore is None:
            return shape
        parts = shapely.get_parts(polygonal(shapely.intersection(shape, self.surface.shore.shape)))
        kept = [part for part in parts if self._holds_a_cell(part, threshold)]
        return MultiPolygon(kept)

    def _holds_a_cell(self, part: shapely.Polygon, threshold: float) -> bool:
        """False for a sliver that interpolation has put beyond a barrier thinner than a cell."""
        grid = self.surface.grid
        rows, columns = grid.shared(grid.window(part.bounds))
        row, column = np.nonzero(self.surface.values[rows, columns] > threshold)
        x, y = grid.x[columns][column], grid.y[rows][row]
        shapely.prepare(part)
        return any(shapely.intersects_xy(part, x[::step], y[::step]).any() for step in (101, 1))
