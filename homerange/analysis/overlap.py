"""Overlap of all pairs of ranges (Fieberg and Kochanny 2005).

The plane is cut into tiles, and the animals on one tile are compared all at once by matrix
products. A pair that shares no tile is never looked at.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import shapely
from scipy.spatial.distance import pdist, squareform

from homerange.analysis.combining import circle_around, moved, resampled
from homerange.arrays import Floats, Ints
from homerange.errors import LimitError
from homerange.grid import Grid
from homerange.results import HomeRange
from homerange.shapes import coverage, polygonal

INDICES = ("hr", "phr", "vi", "ba", "udoi", "hd")
MAX_RANGES = 3000
TILE = 48
FEWEST_ACROSS = 48


def overlap_table(ranges: Sequence[HomeRange], level: float) -> pd.DataFrame:
    """One row per ordered pair. An index that a pair's method or status doesn't give is NaN."""
    count = len(ranges)
    if count > MAX_RANGES:
        raise LimitError(f"Overlap takes at most {MAX_RANGES:,} ranges, not {count:,}. Split them.")
    area = np.array([each.area(level) for each in ranges])
    dense = np.array([each.surface is not None for each in ranges])
    sums = np.zeros((5, count, count))
    for members, hosts, here in by_plane(ranges, level):
        found = _surface_sums(here, level) if dense.any() else _hull_sums(here, level)
        sums[:, members[:hosts, None], members] = found[:, :hosts]
        sums[:, members[:, None], members[:hosts]] = found[:, :, :hosts]
    sums[0][~np.isfinite(area[:, None] + area)] = np.nan
    sums[1:, ~(dense[:, None] & dense)] = np.nan
    a, b = np.nonzero(~np.eye(count, dtype=bool))
    shared, mass, least, roots, products = sums[:, a, b]
    ids, ba = pd.Series([each.id for each in ranges]).array, np.minimum(roots, 1)
    values = (
        np.minimum(shared / area[a], 1),
        mass,
        least,
        ba,
        shared * products,
        np.sqrt(2 - 2 * ba),
    )
    return pd.DataFrame(
        {"id_a": ids.take(a), "id_b": ids.take(b), **dict(zip(INDICES, values, strict=True))}
    )


def shared_polygons(
    ranges: Sequence[HomeRange], level: float
) -> Iterator[tuple[HomeRange, HomeRange, shapely.MultiPolygon]]:
    """Each pair whose isopleths meet, once, with the ground they share in the first one's CRS."""
    for _, hosts, here in by_plane(ranges, level):
        for a, b, shape in zip(*_intersections(here, level), strict=True):
            if a < hosts and shape.area > 0:
                yield here[a], here[b], polygonal(shape)


def by_plane(
    ranges: Sequence[HomeRange], level: float
) -> Iterator[tuple[Ints, int, list[HomeRange]]]:
    """Each plane's own ranges, then those of later planes that reach them, moved onto it.

    Yields their places in `ranges`, how many are the plane's own, and the ranges themselves.
    """
    planes = defaultdict(list)
    for index, each in enumerate(ranges):
        if each.has_area:
            planes[each.crs.srs].append(index)
    later = [index for members in planes.values() for index in members]
    circles = {index: circle_around(ranges[index], level) for index in later if len(planes) > 1}
    for hosts in planes.values():
        later, guests = later[len(hosts) :], []
        if later:
            centres, radii = (
                np.array(part) for part in zip(*(circles[i] for i in hosts), strict=True)
            )
            guests = [
                index
                for index in later
                if (
                    np.linalg.norm(centres - circles[index][0], axis=1) < radii + circles[index][1]
                ).any()
            ]
        here = [moved(ranges[index], ranges[hosts[0]].crs, [level]) for index in hosts + guests]
        yield np.array(hosts + guests), len(hosts), here


def _intersections(ranges: Sequence[HomeRange], level: float) -> tuple[Ints, Ints, np.ndarray]:
    shapes = np.array([each.shapes([level])[level] for each in ranges])
    a, b = shapely.STRtree(shapes).query(shapes)
    a, b = a[a < b], b[a < b]
    order = np.lexsort((b, a))
    return a[order], b[order], shapely.intersection(shapes[a[order]], shapes[b[order]])


def _hull_sums(ranges: Sequence[HomeRange], level: float) -> Floats:
    a, b, shared = _intersections(ranges, level)
    sums = np.zeros((5, len(ranges), len(ranges)))
    sums[0, a, b] = sums[0, b, a] = shapely.area(shared)
    return sums


@dataclass
class _Layer:
    """A range's density and the share of each cell in its isopleth."""

    home_range: HomeRange
    level: float
    _inside: Floats | None = None

    def __post_init__(self) -> None:
        assert self.home_range.surface is not None
        self.density, self.grid = self.home_range.surface.values, self.home_range.surface.grid
        # Cells as wide as the bandwidth change no index in its second decimal.
        bandwidth = self.home_range.bandwidth
        widest = 0 if bandwidth is None else math.sqrt(np.linalg.eigvalsh(bandwidth)[0]) / 1.5
        widest = min(widest, self.grid.dx * max(self.grid.shape) / FEWEST_ACROSS)
        self.cell = 2.0 ** math.floor(math.log2(max(widest, self.grid.dx)))

    def on(self, tile: Grid) -> tuple[Floats, Floats]:
        shape = self.home_range.shapes([self.level])[self.level]
        outline = self.grid.window(shape.bounds)
        if self._inside is None:
            self._inside = coverage(shape, outline)
        return resampled(self.density, self.grid, tile), resampled(self._inside, outline, tile)


def _surface_sums(ranges: Sequence[HomeRange], level: float) -> Floats:
    """By pair: the shared area, b's mass in a's isopleth, ∫min(a, b), ∫√(ab) and ∫ab."""
    layers = [_Layer(each, level) for each in ranges]
    cells = np.array([layer.cell for layer in layers])
    boxes = shapely.STRtree([shapely.box(*layer.grid.bounds) for layer in layers])
    sums = np.zeros((5, len(ranges), len(ranges)))
    # A pair is compared on the finer of its two grids.
    for cell in np.unique(cells):
        tiles = _tiles([layer.grid for layer in layers if layer.cell == cell], cell)
        for tile in tiles:
            members = np.sort(boxes.query(shapely.box(*tile.bounds)))
            members = members[cells[members] >= cell]
            if len(members) > 1:
                density, inside = np.array([layers[i].on(tile) for i in members]).swapaxes(0, 1)
                fine = cells[members] == cell
                found = _tile_sums(*(part.reshape(len(members), -1) for part in (density, inside)))
                sums[:, members[:, None], members] += found * (
                    tile.cell_area * (fine[:, None] | fine)
                )
    return sums


def _tiles(grids: Sequence[Grid], cell: float) -> list[Grid]:
    side = TILE * cell
    places: set[tuple[int, int]] = set()
    for west, south, east, north in (np.array(grid.bounds) / side for grid in grids):
        columns = range(math.floor(west), math.ceil(east))
        places.update(product(columns, range(math.floor(south), math.ceil(north))))
    return [Grid(i * side, (j + 1) * side, cell, cell, TILE, TILE) for i, j in sorted(places)]


def _tile_sums(density: Floats, inside: Floats) -> Floats:
    wanted = np.count_nonzero(density, axis=0) > 1
    density, inside = density.compress(wanted, axis=1), inside.compress(wanted, axis=1)
    roots = np.sqrt(density)
    shared = _summed_minima(inside.compress(np.count_nonzero(inside, axis=0) > 1, axis=1))
    return np.array(
        [shared, inside @ density.T, _summed_minima(density), roots @ roots.T, density @ density.T]
    )


def _summed_minima(rows: Floats) -> Floats:
    """Σ min(a, b) = (Σa + Σb − Σ|a − b|) / 2 for every pair of rows."""
    totals = rows.sum(axis=1)
    live, result = np.flatnonzero(totals), np.zeros((len(rows), len(rows)))
    if len(live) > 1:
        both = totals[live, None] + totals[live]
        least = (both - squareform(pdist(rows[live], "cityblock"))) / 2
        result[live[:, None], live] = least * (least > 1e-12 * both)
    return result
