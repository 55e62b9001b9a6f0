"""How much of each range lies in each polygon of a layer, or in each class of a raster."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.analysis.combining import bounds_of
from homerange.animals.boundaries import onto_plane
from homerange.core.arrays import Floats
from homerange.core.errors import InputError, LimitError
from homerange.geometry.grid import Grid, extent
from homerange.geometry.polygons import clipped, coverage, polygonal
from homerange.geometry.projection import transform
from homerange.geometry.surface import Surface
from homerange.reading.formats.rasters import raster_crs
from homerange.results.home_range import HomeRange
from homerange.run.grouping import text_labels

MAX_ROWS = 5_000_000
MAX_CLASSES = 1000
SAMPLES = 1_000_000
NO_CLASS = "none"

Use = dict[str, tuple[float, list[float]]]
"""By zone: the mass, and the area of each isopleth."""


def polygon_use(
    ranges: Sequence[HomeRange], levels: Sequence[float], layer: Any, column: str | None
) -> pd.DataFrame:
    """Polygons that share a name are one zone. Zones may overlap."""
    names = _zone_names(layer, column)
    zones = list(dict.fromkeys(names))

    @cache
    def index(plane: str) -> shapely.STRtree:
        return shapely.STRtree(onto_plane(layer, CRS(plane)))

    def use(home_range: HomeRange) -> Use:
        tree, shapes = index(home_range.crs.srs), home_range.shapes(levels).values()
        box = shapely.box(*bounds_of(home_range, levels[-1]))
        surface = home_range.surface and home_range.surface.onto(home_range.crs)
        near = tree.query(box)
        found = {}
        for name, rows in pd.Series(near).groupby(names[near]):
            zone = polygonal(shapely.union_all(shapely.intersection(tree.geometries[rows], box)))
            areas = [shape.intersection(zone).area for shape in shapes]
            found[str(name)] = mass_within(surface, zone), areas
        return found

    return _table(ranges, levels, zones, [use(each) if each.has_area else {} for each in ranges])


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


def raster_use(
    ranges: Sequence[HomeRange], levels: Sequence[float], raster: Any, crs: CRS
) -> pd.DataFrame:
    """The first band of the open `raster` holds the classes. It is in `crs` if it states none."""
    crs = raster_crs(raster, crs)
    uses = [_by_class(each, levels, raster, crs) if each.has_area else {} for each in ranges]
    zones = {zone for use in uses for zone in use}
    order = sorted(zones, key=lambda zone: math.inf if zone == NO_CLASS else float(zone))
    return _table(ranges, levels, order, uses)


def _by_class(home_range: HomeRange, levels: Sequence[float], raster: Any, crs: CRS) -> Use:
    whole, totals = home_range.surface, dict[str, Floats]()
    for part in whole.onto(home_range.crs).parts if whole else [None]:
        for name, found in _classes_under(part, home_range, levels, raster, crs):
            totals[name] = totals.get(name, 0) + found
    return {name: (found[0], found[1:].tolist()) for name, found in totals.items()}


def _classes_under(
    surface: Surface | None, home_range: HomeRange, levels: Sequence[float], raster: Any, crs: CRS
) -> Iterator[tuple[str, Floats]]:
    """Each class's mass and areas, read under a grid that is finer than the surface's."""
    bounds = bounds_of(home_range, levels[-1])
    grid = (
        surface.grid
        if surface
        else Grid.filling(bounds, (bounds[2] - bounds[0] + bounds[3] - bounds[1]) / 500)
    )
    split = max(math.isqrt(SAMPLES // grid.size), 1)
    grid = replace(grid, dx=grid.dx / split, dy=grid.dy / split).window(grid.bounds)
    x, y = (axis.ravel() for axis in np.meshgrid(grid.x, grid.y))
    classes, member = np.unique(
        _sampled(raster, *transform(x, y, home_range.crs, crs)), return_inverse=True
    )
    if len(classes) > MAX_CLASSES:
        raise LimitError(
            f"The raster has over {MAX_CLASSES:,} different values. Reclassify it in a GIS first."
        )
    mass = np.full(len(classes), np.nan)
    if surface is not None:
        mass = np.bincount(member, surface.values.repeat(split, 0).repeat(split, 1).ravel())
    shapes = home_range.shapes(levels).values()
    areas = np.array(
        [np.bincount(member, coverage(clipped(s, grid), grid).ravel()) for s in shapes]
    )
    for value, found in zip(classes, np.vstack([mass, areas]).T * grid.cell_area, strict=True):
        yield NO_CLASS if np.isnan(value) else f"{value:.15g}", found


def _sampled(raster: Any, x: Floats, y: Floats) -> Floats:
    """The first band at these points, and NaN where it has no data."""
    inverse = ~raster.transform
    column, row = (
        inverse.a * x + inverse.b * y + inverse.c,
        inverse.d * x + inverse.e * y + inverse.f,
    )
    on = (row >= 0) & (row < raster.height) & (column >= 0) & (column < raster.width)
    values = np.full(len(x), np.nan)
    if on.any():
        left, top, right, bottom = map(int, extent(column[on], row[on]))
        size = np.array([bottom + 1 - top, right + 1 - left])
        shape = np.minimum(size, 4000)
        window = (top, bottom + 1), (left, right + 1)
        band = raster.read(1, window=window, out_shape=tuple(shape), masked=True)
        at = ((np.array([row[on] - top, column[on] - left]).T * shape) // size).astype(int)
        values[on] = band[at[:, 0], at[:, 1]].astype(float).filled(np.nan)
    return values


def _zone_names(layer: Any, column: str | None) -> np.ndarray:
    attributes = {
        str(name).casefold(): name for name in layer.columns if name != layer.geometry.name
    }
    if column is not None and column.casefold() not in attributes:
        raise InputError(
            f"The zones have no column {column!r}. They have {list(attributes.values())}."
        )
    text = [name for name in attributes.values() if layer[name].dtype.kind == "O"]
    chosen = attributes.get((column or "name").casefold(), text[0] if text else None)
    labels = pd.Series(range(1, len(layer) + 1)) if chosen is None else layer[chosen]
    return np.asarray(pd.Series(text_labels(labels)).astype(object).fillna(NO_CLASS))


def _table(
    ranges: Sequence[HomeRange], levels: Sequence[float], zones: list[str], uses: list[Use]
) -> pd.DataFrame:
    if len(ranges) * len(zones) * len(levels) > MAX_ROWS:
        raise LimitError(
            f"That makes over {MAX_ROWS:,} rows. Name the zones by a column with fewer different "
            "values."
        )
    rows = []
    for each, use in zip(ranges, uses, strict=True):
        nothing = (
            0.0 if each.surface else math.nan,
            [0.0 if each.has_area else math.nan] * len(levels),
        )
        for zone in zones:
            mass, areas = use.get(zone, nothing)
            rows += [
                (each.id, zone, level, mass, area, area / each.area(level))
                for level, area in zip(levels, areas, strict=True)
            ]
    return pd.DataFrame(rows, columns=["id", "zone", "level", "mass", "area_m2", "area_share"])
