"""Many animals on one grid: their mean density, and how many use each cell."""

from collections.abc import Sequence

import numpy as np

from homerange.analysis.combining import covering
from homerange.core.arrays import Floats
from homerange.geometry.grid import resampled
from homerange.geometry.polygons import coverage
from homerange.geometry.surface import Surface
from homerange.results.home_range import HomeRange


def mean_surface(ranges: Sequence[HomeRange], weights: Floats, level: float) -> Surface | None:
    """Of ranges on one plane. None for hulls."""
    surfaces = [each.surface for each in ranges if each.surface is not None]
    if not surfaces:
        return None
    grid = covering(ranges, level)
    values = np.zeros(grid.shape)
    for surface, weight in zip(surfaces, weights / weights.sum(), strict=True):
        window = grid.window(surface.grid.bounds)
        values[grid.shared(window)] += weight * resampled(surface.values, surface.grid, window)
    return Surface(values, grid, ranges[0].crs)


def cover_count(ranges: Sequence[HomeRange], level: float) -> Surface:
    """How many of the isopleths cover most of each cell, on the grid of `mean_surface`."""
    grid = covering(ranges, level)
    counts = np.zeros(grid.shape)
    for each in ranges:
        shape = each.shapes([level])[level]
        window = grid.window(shape.bounds)
        counts[grid.shared(window)] += (coverage(shape, window) > 0.5)[window.shared(grid)]
    return Surface(counts, grid, ranges[0].crs)
