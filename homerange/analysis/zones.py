"""The zones whose use is measured: named polygons, or the classes of a raster."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.animals.boundaries import onto_plane
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError, LimitError
from homerange.geometry.grid import extent
from homerange.geometry.projection import transform
from homerange.options.analysing import Zoning
from homerange.reading.formats.rasters import raster_crs
from homerange.reading.legends import class_names, legend_table
from homerange.run.grouping import text_labels

NO_CLASS = "none"
MAX_CLASSES = 1000
MANY_VALUES = 30
"""A raster with more under the ranges is a measurement, if they also change from cell to cell."""
BANDS = 6
"""About how many classes a measurement is cut into."""
WIDEST_READ, FEW_POINTS = 4000, 200_000
"""Cells along a side. More points than that share a thinned read, and fewer get exact ones."""


@dataclass
class PolygonZones:
    """Polygons that share a name are one zone. Zones may overlap."""

    layer: Any
    names: np.ndarray
    _trees: dict[str, shapely.STRtree] = field(default_factory=dict)

    @classmethod
    def of(cls, layer: Any, column: str | None) -> Self:
        return cls(layer, _zone_names(layer, column))

    @property
    def count(self) -> int:
        return len(set(self.names))

    def tree(self, plane: CRS) -> shapely.STRtree:
        if plane.srs not in self._trees:
            self._trees[plane.srs] = shapely.STRtree(onto_plane(self.layer, plane))
        return self._trees[plane.srs]

    def locate(self, x: Floats, y: Floats, plane: CRS) -> tuple[Ints, pd.Categorical]:
        """The points that are in a zone, once for each zone, and those zones."""
        tree = self.tree(plane)
        near = tree.query(shapely.box(*extent(x, y)))
        codes, names = pd.factorize(self.names)
        inside = zip(_points_in(tree.geometries[near], x, y), codes[near], strict=True)
        pairs = np.concatenate([near[:0], *(rows * len(names) + code for rows, code in inside)])
        points, zones = np.divmod(np.unique(pairs), len(names))
        return points, pd.Categorical.from_codes(zones, pd.Index(names))

    def ordered(self, found: Collection[str]) -> list[str]:
        return list(dict.fromkeys(self.names))


def _points_in(shapes: np.ndarray, x: Floats, y: Floats) -> Iterator[Ints]:
    """For each shape. Making geometries of the points would take far longer than testing them."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    shapely.prepare(shapes)
    west, south, east, north = shapely.bounds(shapes).T
    strips = zip(x.searchsorted(west), x.searchsorted(east, "right"), south, north, strict=True)
    for shape, (start, end, low, high) in zip(shapes, strips, strict=True):
        rows = start + np.flatnonzero((y[start:end] >= low) & (y[start:end] <= high))
        yield order[rows[shapely.intersects_xy(shape, x[rows], y[rows])]]


@dataclass(frozen=True)
class RasterZones:
    """The first band of an open raster."""

    raster: Any
    crs: CRS
    names: Mapping[float, str] = field(default_factory=dict)
    breaks: Sequence[float] = ()
    notes: tuple[str, ...] = ()
    count: int = 0
    """How many classes there are at least."""

    @classmethod
    def of(cls, raster: Any, path: Path, crs: CRS, options: Zoning, x: Floats, y: Floats) -> Self:
        """The points are spread over the ranges. They are in `crs`, as is a raster with none."""
        zones = cls(raster, raster_crs(raster, crs), breaks=options.breaks or ())
        x, y = transform(x, y, crs, zones.crs)
        values, beside = (_sampled(raster, x + step, y) for step in (0, raster.res[0]))
        classes = np.unique(values[np.isfinite(values)]).tolist()
        if options.breaks or not classes:
            return zones
        if (table := legend_table(options.legend, path)) is not None:
            # A raster's own table often holds only counts, which is no fault of the user's.
            with suppress(*[InputError] * (options.legend is None and not options.zone_column)):
                return zones._with_names(classes, class_names(table, classes, options.zone_column))
        known = np.isfinite(values + beside)
        patchy = np.mean(values[known] == beside[known]) > 0.7 and not np.any(np.mod(classes, 1))
        if len(classes) <= MANY_VALUES or patchy:
            return zones._with_names(classes, {})
        note = "The raster is continuous, so it was cut into classes. Choose others with --breaks."
        return replace(zones, breaks=_round_breaks(values[np.isfinite(values)]), notes=(note,))

    def _with_names(self, classes: Sequence[float], names: Mapping[float, str]) -> Self:
        return replace(self, names=names, count=len({names.get(code, code) for code in classes}))

    def locate(self, x: Floats, y: Floats, plane: CRS) -> tuple[Ints, pd.Categorical]:
        values = _sampled(self.raster, *transform(x, y, plane, self.crs))
        if self.breaks:
            values = np.where(
                np.isnan(values), values, np.searchsorted(self.breaks, values, "right")
            )
        member, classes = pd.factorize(values, use_na_sentinel=False)
        if len(classes) > MAX_CLASSES:
            raise LimitError(
                f"The raster has over {MAX_CLASSES:,} different values. Cut it into classes, as "
                "with `--breaks 500,1000,1500`."
            )
        known = self._known()
        labels = [NO_CLASS if np.isnan(c) else known.get(c, f"{c:.15g}") for c in classes.tolist()]
        codes, names = pd.factorize(np.array(labels, dtype=object))
        return np.arange(len(x)), pd.Categorical.from_codes(codes[member], pd.Index(names))

    def ordered(self, found: Collection[str]) -> list[str]:
        values = {NO_CLASS: math.inf} | {name: code for code, name in self._known().items()}
        return sorted(found, key=lambda zone: values[zone] if zone in values else float(zone))

    def _known(self) -> Mapping[float, str]:
        if not self.breaks:
            return self.names
        edges = [f"{edge:.10g}" for edge in self.breaks]
        between = (f"{low} to {high}" for low, high in pairwise(edges))
        return dict(enumerate([f"under {edges[0]}", *between, f"{edges[-1]} and over"]))


Zones = PolygonZones | RasterZones


def _round_breaks(values: Floats) -> list[float]:
    low, high = np.quantile(values, [0.02, 0.98]).tolist()
    if low == high:
        low, high = float(values.min()), float(values.max())
    power = 10 ** math.floor(math.log10((high - low) / BANDS))
    step = min(power * k for k in (1, 2, 5, 10) if power * k >= (high - low) / BANDS)
    return [round(step * k, 12) for k in range(math.floor(low / step) + 1, math.ceil(high / step))]


def _sampled(raster: Any, x: Floats, y: Floats) -> Floats:
    """The first band at these points, and NaN where it has no data."""
    inverse = ~raster.transform
    with np.errstate(invalid="ignore"):
        column = inverse.a * x + inverse.b * y + inverse.c
        row = inverse.d * x + inverse.e * y + inverse.f
    on = (row >= 0) & (row < raster.height) & (column >= 0) & (column < raster.width)
    values = np.full(len(x), np.nan)
    if on.any():
        values[on] = _read(raster, np.column_stack([row[on], column[on]]).astype(int))
    return values


def _read(raster: Any, cells: Ints) -> Floats:
    first, size = cells.min(axis=0), np.ptp(cells, axis=0) + 1
    if size.max() > WIDEST_READ and len(cells) < FEW_POINTS:
        side, values = (cells - first)[:, size.argmax()] < size.max() / 2, np.empty(len(cells))
        values[side], values[~side] = _read(raster, cells[side]), _read(raster, cells[~side])
        return values
    shape = np.minimum(size, WIDEST_READ)
    window = tuple(zip(first.tolist(), (first + size).tolist(), strict=True))
    band = raster.read(1, window=window, out_shape=tuple(shape), masked=True)
    return np.asarray(band[*((cells - first) * shape // size).T].astype(float).filled(np.nan))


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
