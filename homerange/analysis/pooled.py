"""Many animals on one grid: their mean density, and how many use each cell."""

from collections.abc import Sequence

import numpy as np
import shapely

from homerange.analysis.combining import covering
from homerange.core.arrays import Floats
from homerange.geometry.polygons import coverage
from homerange.geometry.surface import Surface
from homerange.results.home_range import HomeRange

NOTABLE = 0.01
"""A patch with this share of its isopleth's area counts in one cell at least."""


def mean_surface(ranges: Sequence[HomeRange], weights: Floats, level: float) -> Surface | None:
    """Of ranges on one plane. None for hulls."""
    surfaces = [each.surface for each in ranges if each.surface is not None]
    if not surfaces:
        return None
    grid = covering(ranges, level)
    values = np.zeros(grid.shape)
    for surface, weight in zip(surfaces, weights / weights.sum(), strict=True):
        surface.add_to(values, grid, weight)
    return Surface(values, grid, ranges[0].crs)


def cover_count(ranges: Sequence[HomeRange], level: float) -> Surface:
    """How many of the isopleths cover most of each cell, on the grid of `mean_surface`."""
    grid = covering(ranges, level)
    counts = np.zeros(grid.shape, np.float32)
    for each in ranges:
        shape = each.shapes([level])[level]
        window = grid.window(shape.bounds)
        covered = coverage(shape, window) > 0.5
        # On a grid that spans a migration, a whole seasonal range can be smaller than a cell.
        patches = shapely.get_parts(shape)
        patches = patches[shapely.area(patches) > NOTABLE * shape.area]
        x, y = shapely.get_coordinates(shapely.point_on_surface(patches)).T
        covered[*np.round(window.index(x, y)).astype(int)] = True
        counts[grid.shared(window)] += covered[window.shared(grid)]
    return Surface(counts, grid, ranges[0].crs)
