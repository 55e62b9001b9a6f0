"""Overlap of all pairs of ranges (Fieberg and Kochanny 2005).

The plane is cut into tiles, and the animals on one tile are compared all at once by matrix
products. A pair that shares no tile is never looked at.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd
import scipy
import shapely

from homerange.analysis.affinity import affinity_limits
from homerange.analysis.combining import circle_around, moved
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import LimitError
from homerange.geometry.grid import Grid, common, resampled
from homerange.geometry.polygons import clipped, coverage, polygonal
from homerange.geometry.surface import Surface
from homerange.results.home_range import (
    HomeRange,
    narrowest_kernel,
    periods_at_hand,
    require_detail,
)

INDICES = ("hr", "phr", "vi", "ba", "udoi", "hd", "ba_low", "ba_high", "days_together")
MAX_RANGES = 3000
TILE = 48
NEGLIGIBLE = 1e-7
"""The mass in one cell."""
FEWEST_ACROSS = 48


def check_ranges(count: int) -> None:
    if count > MAX_RANGES:
        raise LimitError(
            f"Overlap takes at most {MAX_RANGES:,} ranges, and there are {count:,}. "
            "Take one site or season at a time."
        )


def overlap_table(ranges: Sequence[HomeRange], level: float) -> pd.DataFrame:
    """One row per ordered pair. An index that a pair's method or status doesn't give is NaN."""
    check_ranges(count := len(ranges))
    require_detail(ranges)
    area = np.array([each.area(level) for each in ranges])
    dense = np.array([each.surface is not None for each in ranges])
    sums, limits = np.zeros((5, count, count)), np.zeros((2, count, count))
    for members, hosts, here in by_plane(ranges, level):
        found = _surface_sums(here, level) if dense.any() else _hull_sums(here, level)
        sums[:, members[:hosts, None], members] = found[:, :hosts]
        sums[:, members[:, None], members[:hosts]] = found[:, :, :hosts]
        if len(fitted := np.flatnonzero([each.model is not None for each in here])):
            first, second = np.nonzero(np.triu(found[3][np.ix_(fitted, fitted)], 1)[fitted < hosts])
            a, b = fitted[first], fitted[second]
            both = affinity_limits([here[i] for i in fitted], first, second, found[3, a, b])
            limits[:, members[a], members[b]] = limits[:, members[b], members[a]] = both
    modelled = np.array([each.has_area and each.model is not None for each in ranges])
    limits[:, ~(modelled[:, None] & modelled)] = np.nan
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
        *limits[:, a, b],
        _days_together(ranges)[a, b],
    )
    return pd.DataFrame(
        {"id_a": ids.take(a), "id_b": ids.take(b), **dict(zip(INDICES, values, strict=True))}
    )


def _days_together(ranges: Sequence[HomeRange]) -> Floats:
    """For each pair, the time that is in both their periods of tracking. NaN without times."""
    periods = [periods_at_hand(each) for each in ranges]
    edges = np.unique(np.concatenate([[], *(own.ravel() for own in periods)]))
    starts, lengths = edges[:-1], np.diff(edges) / 86_400
    tracked = np.array(
        [np.searchsorted(own.ravel(), starts, "right") % 2 for own in periods], float
    )
    timed = np.array([len(own) > 0 for own in periods])
    return np.where(timed[:, None] & timed, tracked * lengths @ tracked.T, np.nan)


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


class _Layer:
    """A window of a range's density, and the share of each cell that is in its isopleth."""

    def __init__(self, part: Surface, home_range: HomeRange, level: float) -> None:
        self.surface, self.shape = part, home_range.shapes([level])[level]
        self.grid = part.grid
        if part is not home_range.surface:
            self.shape = clipped(self.shape, self.grid)
        # Cells as wide as the bandwidth change no index in its second decimal.
        widest = min(
            narrowest_kernel(home_range), self.grid.dx * max(self.grid.shape) / FEWEST_ACROSS
        )
        self.cell = 2.0 ** math.floor(math.log2(max(widest, self.grid.dx)))
        self._held: tuple[Grid, Floats] | None = None

    def paint(self, tile: Grid, out: Floats) -> None:
        """Write the mass and the share inside for those of the tile's cells that it reaches."""
        if self._held is None or self._held[0].dx != tile.dx:
            self._held = None
            window = tile.window(self.grid.bounds)
            if window.size > max(4 * self.grid.size, 100_000):
                out[:] = self._on(tile)
                return
            self._held = window, self._on(window)
        window, values = self._held
        out[:, *tile.shared(window)] = values[:, *window.shared(tile)]

    def _on(self, grid: Grid) -> Floats:
        mass = resampled(self.surface.values, self.grid, grid) * grid.cell_area
        whole = common(grid.bounds, self.shape.bounds) == self.shape.bounds
        inside = coverage(self.shape if whole else clipped(self.shape, grid), grid)
        return np.array([mass, inside], dtype=np.float32)


def _surface_sums(ranges: Sequence[HomeRange], level: float) -> Floats:
    """By pair: the shared area, b's mass in a's isopleth, ∫min(a, b), ∫√(ab) and ∫ab."""
    parts = [each.surface.parts for each in ranges if each.surface is not None]
    layers = [_Layer(p, each, level) for each, own in zip(ranges, parts, strict=True) for p in own]
    cells = np.array([layer.cell for layer in layers])
    boxes = shapely.STRtree([shapely.box(*layer.grid.bounds) for layer in layers])
    sums = np.zeros((5, len(layers), len(layers)))
    # A pair is compared on the finer of its two grids.
    for cell in np.unique(cells):
        tiles = _tiles([layer.grid for layer in layers if layer.cell == cell], cell)
        for tile in tiles:
            near = np.sort(boxes.query(shapely.box(*tile.bounds)))
            fine, coarse = near[cells[near] == cell], near[cells[near] > cell]
            members = np.append(fine, coarse)
            if len(members) > 1:
                both = np.zeros((2, len(members), *tile.shape), dtype=np.float32)
                for place, index in enumerate(members):
                    layers[index].paint(tile, both[:, place])
                mass, inside = both.reshape(2, len(members), -1)
                shared, held, holds, least, roots, products = _tile_sums(mass, inside, len(fine))
                found = np.array([shared * cell**2, held, least, roots, products / cell**2])
                sums[:, fine[:, None], members] += found
                found[1] = holds
                sums[:, coarse[:, None], fine] += found[:, :, len(fine) :].swapaxes(1, 2)
    if len(layers) == len(ranges):
        return sums
    # A range's windows don't overlap, so each integral is the sum of those over the windows.
    starts = np.cumsum([0, *map(len, parts[:-1])])
    return np.add.reduceat(np.add.reduceat(sums, starts, axis=1), starts, axis=2)


def _tiles(grids: Sequence[Grid], cell: float) -> list[Grid]:
    side = TILE * cell
    places: set[tuple[int, int]] = set()
    for west, south, east, north in (np.array(grid.bounds) / side for grid in grids):
        columns = range(math.floor(west), math.ceil(east))
        places.update(product(columns, range(math.floor(south), math.ceil(north))))
    return [Grid(i * side, (j + 1) * side, cell, cell, TILE, TILE) for i, j in sorted(places)]


def _tile_sums(mass: Floats, inside: Floats, first: int) -> list[Floats]:
    """For each of the `first` rows with every row, the sums over one tile's cells."""
    wanted = np.count_nonzero(mass > NEGLIGIBLE, axis=0) > 1
    mass, inside = (part.compress(wanted, axis=1) for part in (mass, inside))
    roots = np.sqrt(mass)
    # min(a, b) is the share of the levels that both are above, which makes it a product too.
    levels = np.linspace(0, 1, 9, dtype=np.float32)[1::2, None]
    above = (inside[:, None, inside[:first].any(axis=0)] > levels).reshape(len(mass), -1)
    above = above.astype(np.float32)
    return [
        above[:first] @ above.T / len(levels),
        inside[:first] @ mass.T,
        mass[:first] @ inside.T,
        _summed_minima(mass, first),
        roots[:first] @ roots.T,
        mass[:first] @ mass.T,
    ]


def _summed_minima(mass: Floats, first: int) -> Floats:
    """Σ min(a, b) = (Σa + Σb − Σ|a − b|) / 2, leaving out the rows that hold next to nothing."""
    totals, result = mass.sum(axis=1, dtype=float), np.zeros((first, len(mass)))
    live = np.flatnonzero(totals > 100 * NEGLIGIBLE)
    own, others = live[live < first], live[live >= first]
    if len(own):
        rows = mass[own].astype(float)
        distance = scipy.spatial.distance
        gaps = [
            distance.squareform(distance.pdist(rows, "cityblock")),
            distance.cdist(rows, mass[others], "cityblock"),
        ]
        result[own[:, None], live] = (totals[own, None] + totals[live] - np.hstack(gaps)) / 2
    return np.maximum(result, 0)
