"""Bring surfaces onto one plane and one grid."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.errors import InputError, LimitError
from homerange.geometry.grid import MAX_CELLS, Bounds, Grid, enclosing
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import (
    DEGREES,
    EARTH_RADIUS,
    transform,
    transform_shapes,
    unit_vectors,
)
from homerange.geometry.surface import Surface
from homerange.results.home_range import HomeRange, redrawn

COMBINED_CELLS = 8_000_000
FURTHEST_APART = 6_000_000.0
"""Metres. Beyond this, no one plane shows two ranges fairly."""


def bounds_of(home_range: HomeRange, level: float) -> Bounds:
    surface = home_range.surface
    return surface.grid.bounds if surface else home_range.shapes([level])[level].bounds


def circle_around(home_range: HomeRange, level: float) -> tuple[Floats, float]:
    """A ball that holds the range: its centre in metres from the Earth's, and its radius."""
    west, south, east, north = bounds_of(home_range, level)
    x, y = np.array([(west + east) / 2]), np.array([(south + north) / 2])
    centre = unit_vectors(*transform(x, y, home_range.crs, DEGREES))[0] * EARTH_RADIUS
    return centre, 0.55 * math.hypot(east - west, north - south)


def moved(home_range: HomeRange, plane: CRS, levels: Sequence[float]) -> HomeRange:
    """The range's surface and isopleths on another plane."""
    source, surface = home_range.crs, home_range.surface
    surface = surface and surface.onto(plane)
    if source.srs == plane.srs:
        return replace(home_range, surface=surface)
    shapes = home_range.shapes(levels)
    shapes = {level: polygonal(transform_shapes(s, source, plane)) for level, s in shapes.items()}
    if model := home_range.model:
        centre = np.ravel(transform(model.mean[:1], model.mean[1:], source, plane))
        home_range = replace(home_range, model=replace(model, mean=centre))
    return redrawn(home_range, shapes, surface, plane)


def on_one_plane(ranges: Sequence[HomeRange], levels: Sequence[float]) -> list[HomeRange]:
    """The ranges, which must have areas, on the plane that most of them use."""
    counts = Counter(each.crs.srs for each in ranges)
    host = next(each for each in ranges if each.crs.srs == counts.most_common(1)[0][0])
    if len(counts) > 1:
        centres = np.array([circle_around(each, levels[-1])[0] for each in (host, *ranges)])
        if np.linalg.norm(centres - centres[0], axis=1).max() > FURTHEST_APART:
            raise InputError("These ranges are continents apart. Take one region at a time.")
    return [moved(each, host.crs, levels) for each in ranges]


def covering(ranges: Sequence[HomeRange], level: float, most: int = COMBINED_CELLS) -> Grid:
    """One grid over ranges on one plane: the finest of theirs, coarsened if it must be."""
    bounds = enclosing(*(bounds_of(each, level) for each in ranges))
    side = max(bounds[2] - bounds[0], bounds[3] - bounds[1])
    grids = [each.surface.grid for each in ranges if each.surface is not None]
    fallback = Grid.aligned(bounds, 2 ** math.floor(math.log2(side / 500)))
    finest = min(grids, key=lambda grid: grid.dx, default=fallback)
    return finest.within(bounds, most)


def stacked(ranges: Sequence[HomeRange], level: float) -> list[Surface]:
    """Every surface on one grid."""
    if not ranges:
        raise InputError("None of these results has a density. Estimate with `--method kde`.")
    if len(ranges) > MAX_CELLS // 10_000:
        raise LimitError(
            f"At most {MAX_CELLS // 10_000:,} densities fit on one grid. Estimate fewer at a time."
        )
    ranges = on_one_plane(ranges, [level])
    grid = covering(ranges, level, min(COMBINED_CELLS, MAX_CELLS // len(ranges)))
    stack = [Surface(np.zeros(grid.shape), grid, each.crs) for each in ranges]
    for each, layer in zip(ranges, stack, strict=True):
        if each.surface is not None:
            each.surface.add_to(layer.values, grid)
    return stack
