"""Smoothing that keeps its mass inside a polygon.

The cells whose centres are inside are the nodes of a graph, linked wherever the straight line
between two of them stays inside. A Gaussian kernel is heat flowing along those links, which
keeps the mass, keeps a flat density flat, and goes round obstacles.
"""

import math
from functools import cached_property

import numpy as np
import scipy
import shapely
from pyproj import CRS
from scipy import ndimage, sparse

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import NoEstimate
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import clipped, coverage, edge_pieces
from homerange.geometry.surface import Shore, Surface
from homerange.kde.binning import bin_within
from homerange.kde.diffusion import diffused
from homerange.kde.kernels import GAUSSIAN, Kernel
from homerange.kde.smoothing import smooth

EVEN_AFTER = 50
"""Diagonals. That is twice the length of a river that winds across its box 25 times."""


class Confinement:
    def __init__(self, region: shapely.MultiPolygon, grid: Grid) -> None:
        self.grid, self.shape = grid, clipped(region, grid)
        self._edge = self.shape.boundary
        shapely.prepare([self.shape, self._edge])
        self._cut = np.zeros(grid.shape, dtype=bool)
        self._cut.flat[edge_pieces(self.shape, grid)[0]] = True
        covered = coverage(self.shape, grid)
        self.inside = covered > 0.5
        cut = np.flatnonzero(self._cut)
        self.inside.flat[cut] = shapely.contains_xy(self.shape, *self._centres(cut).T)
        if not self.inside.any():
            raise NoEstimate(
                "boundary_too_narrow",
                "The boundary is narrower than one cell. Give a smaller --cell-size.",
            )
        self._near = _widened(self._cut, 1)
        self._coast = np.flatnonzero(_widened(self._near, 1) & self.inside)
        self._tree = scipy.spatial.KDTree(self._centres(self._coast))
        beyond = np.flatnonzero(self._near & ~self.inside)
        distance, found = self._tree.query(self._centres(beyond))
        nearest = self._coast[found]
        # A cell whose centre is outside lends its ground to the nearest node.
        lent = covered.flat[beyond] * (distance < 2 * max(grid.dx, grid.dy))
        room = covered * self.inside + np.bincount(nearest, lent, grid.size).reshape(grid.shape)
        room[self.inside] = np.maximum(room[self.inside], 0.05)
        self.shore = Shore(self.shape, room, beyond, nearest)
        self._flows: dict[tuple[int, int], tuple[Ints, Ints]] = {}

    def bin(self, x: Floats, y: Floats, weights: Floats) -> Floats:
        """Bin linearly in the open. A point by the edge goes to the nearest node that it sees."""
        grid = self.grid
        row, column = (np.rint(part).astype(int) for part in grid.index(x, y))
        near = self._near[row.clip(0, grid.rows - 1), column.clip(0, grid.columns - 1)]
        near |= ~self.inside[row.clip(0, grid.rows - 1), column.clip(0, grid.columns - 1)]
        counts = bin_within(x[~near], y[~near], weights[~near], grid)
        nodes = self._seen_from(np.column_stack([x[near], y[near]]))
        return counts + np.bincount(nodes, weights[near], grid.size).reshape(grid.shape)

    def gathered(self, counts: Floats) -> Floats:
        """Counts by cell, with those of cells outside moved to the edge and binned there."""
        cells = np.flatnonzero((counts > 0) & ~self.inside)
        lines = shapely.shortest_line(self.shape, shapely.points(self._centres(cells)))
        nodes = self._coast[self._tree.query(shapely.get_coordinates(lines)[::2])[1]]
        moved = np.bincount(nodes, counts.flat[cells], self.grid.size).reshape(self.grid.shape)
        return np.asarray(counts * self.inside + moved)

    def surface(self, values: Floats, crs: CRS | None) -> Surface:
        """The values as a density whose whole mass is inside."""
        return Surface(values / (values.sum() * self.grid.cell_area), self.grid, crs, self.shore)

    def smooth(self, counts: Floats, kernel: Kernel, bandwidth: Floats) -> Floats:
        """The density of the counts, which must be on nodes."""
        if kernel is not GAUSSIAN:
            return self._balanced(counts, kernel, bandwidth)
        start = counts[self.inside] / (self._room * self.grid.cell_area)
        heat = diffused(self._generator(self._no_wider_than_needed(bandwidth)), start)
        values = np.zeros(self.grid.shape)
        values[self.inside] = heat * (heat > 1e-9 * heat.max())
        return np.abs(values)

    def _no_wider_than_needed(self, bandwidth: Floats) -> Floats:
        """A kernel that has evened the density out does no more, and a wider one loses digits."""
        variances, axes = np.linalg.eigh(bandwidth)
        most = (EVEN_AFTER * self.diagonal) ** 2
        return bandwidth if variances[1] <= most else axes * np.minimum(variances, most) @ axes.T

    @property
    def diagonal(self) -> float:
        """Of the box round the part of the region that is on the grid."""
        west, south, east, north = self.shape.bounds
        return math.hypot(east - west, north - south)

    @cached_property
    def _room(self) -> Floats:
        return self.shore.room[self.inside]

    def _centres(self, cells: Ints) -> Floats:
        row, column = np.divmod(cells, self.grid.columns)
        return np.column_stack([self.grid.x[column], self.grid.y[row]])

    def _blocked(self, starts: Floats, ends: Floats) -> Mask:
        lines = shapely.linestrings(np.stack([starts, ends], axis=1))
        return np.asarray(shapely.intersects(self._edge, lines), dtype=bool)

    def _seen_from(self, points: Floats) -> Ints:
        nodes = self._coast[self._tree.query(points)[1]]
        lost = np.flatnonzero(self._blocked(points, self._centres(nodes)))
        for rank in range(2, min(9, len(self._coast) + 1)):
            if not len(lost):
                break
            other = self._coast[np.ravel(self._tree.query(points[lost], k=[rank])[1])]
            blocked = self._blocked(points[lost], self._centres(other))
            nodes[lost[~blocked]] = other[~blocked]
            lost = lost[blocked]
        return np.asarray(nodes)

    def _links(self, down: int, across: int) -> tuple[Ints, Ints]:
        """The pairs of nodes that are this far apart and see each other."""
        if (down, across) not in self._flows:
            grid = self.grid
            row, column = np.nonzero(self.inside)
            row, column = row + down, column + across
            first = np.flatnonzero(
                (row >= 0) & (row < grid.rows) & (column >= 0) & (column < grid.columns)
            )
            cell = row[first] * grid.columns + column[first]
            wet = self.inside.ravel()[cell]
            first, cell = first[wet], cell[wet]
            origin = cell - (down * grid.columns + across)
            risky = _widened(self._cut, max(abs(down), abs(across), abs(down * across) + 1) // 2)
            doubt = np.flatnonzero(risky.ravel()[cell] | risky.ravel()[origin])
            free = np.ones(len(cell), dtype=bool)
            free[doubt] = ~self._blocked(self._centres(origin[doubt]), self._centres(cell[doubt]))
            self._flows[down, across] = first[free], (np.cumsum(self.inside) - 1)[cell[free]]
        return self._flows[down, across]

    def _generator(self, bandwidth: Floats) -> sparse.csr_array:
        """The matrix whose exponential smooths by `bandwidth`."""
        to_cells = np.diag([1 / self.grid.dx, -1 / self.grid.dy])
        room, count = self._room, len(self._room)
        sources, targets, rates = [], [], []
        for (across, down), variance in lattice_steps(to_cells @ bandwidth @ to_cells):
            first, second = self._links(down, across)
            # No link is wider than the smaller of its nodes, which bounds the eigenvalues.
            rate = variance / 2 * np.minimum(np.minimum(room[first], room[second]), 1)
            sources += [first, second]
            targets += [second, first]
            rates += [rate / room[first], rate / room[second]]
        leaving = np.bincount(np.concatenate(sources), np.concatenate(rates), count)
        every = np.arange(count)
        places = np.concatenate([*sources, every]), np.concatenate([*targets, every])
        return sparse.csr_array((np.concatenate([*rates, -leaving]), places), shape=(count, count))

    def _balanced(self, counts: Floats, kernel: Kernel, bandwidth: Floats) -> Floats:
        """Scale the kernel at both ends (Sinkhorn) so that it keeps mass and keeps flat flat."""
        grid, scale = self.grid, self.inside.astype(float)
        ground = self.shore.room * grid.cell_area
        for _ in range(12):
            gathered = smooth(scale * ground, grid, grid, kernel, bandwidth)
            scale = np.sqrt(np.divide(scale, gathered, out=scale, where=self.inside))
        return np.asarray(scale * smooth(scale * counts, grid, grid, kernel, bandwidth))


def lattice_steps(matrix: Floats) -> list[tuple[tuple[int, int], float]]:
    """Write a covariance as a positive sum of whole-cell steps (Selling's decomposition).

    >>> sorted(lattice_steps(np.array([[3.0, 1.0], [1.0, 2.0]])), key=lambda step: step[1])[-1]
    ((-1, 0), 2.0)
    """
    basis = [np.array([1, 0]), np.array([0, 1]), np.array([-1, -1])]
    triples = [(0, 1, 2), (0, 2, 1), (1, 2, 0)]
    tiny = 1e-9 * np.trace(matrix)
    while acute := [(i, j) for i, j, _ in triples if basis[i] @ matrix @ basis[j] > tiny]:
        first, second = (basis[index] for index in acute[0])
        basis = [-first, second, first - second]
    steps = [
        ((-int(basis[k][1]), int(basis[k][0])), -float(basis[i] @ matrix @ basis[j]))
        for i, j, k in triples
    ]
    return [(step, variance) for step, variance in steps if variance > tiny]


def _widened(mask: Mask, cells: int) -> Mask:
    size = 2 * min(cells, max(mask.shape)) + 1
    return np.asarray(ndimage.maximum_filter(mask, size)) if cells else mask
