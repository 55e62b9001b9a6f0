"""A range's make-up: how much of its probability and of its area lies in each zone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from homerange.analysis.combining import bounds_of
from homerange.analysis.zones import PolygonZones, RasterZones, Zones
from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import clipped, coverage, polygonal
from homerange.geometry.surface import Surface
from homerange.results.home_range import HomeRange

SAMPLES = 1_000_000

MakeUp = dict[str, Floats]
"""By zone: the mass, and then the area of each isopleth."""


def make_up(home_range: HomeRange, levels: Sequence[float], zones: Zones) -> MakeUp:
    surface = home_range.surface and home_range.surface.onto(home_range.crs)
    if isinstance(zones, PolygonZones):
        return dict(_in_polygons(surface, home_range, levels, zones))
    totals: MakeUp = {}
    for part in surface.parts if surface else [None]:
        for name, found in _in_classes(part, home_range, levels, zones):
            totals[name] = totals.get(name, 0) + found
    return totals


def _in_polygons(
    surface: Surface | None, home_range: HomeRange, levels: Sequence[float], zones: PolygonZones
) -> Iterator[tuple[str, Floats]]:
    tree, shapes = zones.tree(home_range.crs), home_range.shapes(levels).values()
    box = shapely.box(*bounds_of(home_range, levels[-1]))
    near = tree.query(box)
    for name, rows in pd.Series(near).groupby(zones.names[near]):
        zone = polygonal(shapely.union_all(shapely.intersection(tree.geometries[rows], box)))
        areas = [shape.intersection(zone).area for shape in shapes]
        yield str(name), np.array([mass_within(surface, zone), *areas])


def mass_within(surface: Surface | None, shape: shapely.MultiPolygon) -> float:
    if surface is None:
        return math.nan
    return min(sum(_mass_on(part, shape) for part in surface.parts), 1)


def _mass_on(surface: Surface, shape: shapely.MultiPolygon) -> float:
    total = 1.0
    if surface.shore is not None:
        shape = polygonal(shape.intersection(surface.shore.shape))
        total = float((surface.values * surface.shore.room).sum() / surface.values.sum())
    shape = clipped(shape, surface.grid)
    if shape.is_empty:
        return 0.0
    window = surface.grid.window(shape.bounds)
    values = surface.extended()[surface.grid.shared(window)]
    return float((coverage(shape, window) * values).sum()) * window.cell_area / total


def _in_classes(
    surface: Surface | None, home_range: HomeRange, levels: Sequence[float], zones: RasterZones
) -> Iterator[tuple[str, Floats]]:
    """The classes are read under a grid that is finer than the surface's."""
    bounds = bounds_of(home_range, levels[-1])
    grid = (
        surface.grid
        if surface
        else Grid.filling(bounds, (bounds[2] - bounds[0] + bounds[3] - bounds[1]) / 500)
    )
    split = max(math.isqrt(SAMPLES // grid.size), 1)
    grid = replace(grid, dx=grid.dx / split, dy=grid.dy / split).window(grid.bounds)
    x, y = (axis.ravel() for axis in np.meshgrid(grid.x, grid.y))
    classes = zones.locate(x, y, home_range.crs)[1]
    mass = np.full(grid.shape, np.nan)
    if surface is not None:
        mass = surface.values.repeat(split, 0).repeat(split, 1)
    inside = (coverage(clipped(shape, grid), grid) for shape in home_range.shapes(levels).values())
    sums = np.array([np.bincount(classes.codes, each.ravel()) for each in (mass, *inside)])
    yield from zip(classes.categories, sums.T * grid.cell_area, strict=True)
