"""Choose the grid for a density, and spread points over it."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from homerange.core.arrays import Floats
from homerange.geometry.grid import Bounds, Grid, common, enclosing, extent, grown, resampled
from homerange.geometry.place import Place
from homerange.geometry.polygons import polygonal
from homerange.geometry.surface import Surface
from homerange.kde.binning import added_variance, around, bin_points
from homerange.kde.confined import Confinement
from homerange.kde.kernels import Kernel
from homerange.kde.smoothing import narrowed, smooth

FEWEST_ACROSS = 160
COMFORTABLE_CELLS = 4_000_000
LADDER_RATIO = math.sqrt(2)
"""Between the variances of neighbouring rungs."""


@dataclass
class Gridder:
    grid: Grid
    place: Place
    confinement: Confinement | None = None
    wanted: Grid | None = None
    """The user's grid, if it is too coarse to work on."""
    widened: bool = False
    """Whether the cells are wider than the narrowest kernel needs, to keep them few."""

    def spread(
        self,
        x: Floats,
        y: Floats,
        weights: Floats | None,
        kernel: Kernel,
        bandwidth: Floats,
        bounds: Bounds | None = None,
    ) -> Floats:
        """The sum of the points' kernels, each of weight 1/n unless `weights` are given.

        `bounds` is the points' extent, where the caller already has it.
        """
        grid, share = self.grid, 1 / len(x) if weights is None else 1
        bandwidth = narrowed(bandwidth, added_variance(x, y, weights, grid), kernel)
        if self.confinement is not None:
            counts = self.confinement.bin(x, y, np.ones(len(x)) if weights is None else weights)
            return self.confinement.smooth(counts * share, kernel, bandwidth)
        bounds = bounds or extent(x, y)
        near = common(bounds, grown(grid.bounds, *kernel.reach * np.sqrt(np.diag(bandwidth))))
        if near is None:
            return np.zeros(grid.shape)
        if near != bounds:
            kept = (x >= near[0]) & (y >= near[1]) & (x <= near[2]) & (y <= near[3])
            x, y, weights = x[kept], y[kept], None if weights is None else weights[kept]
        source = around(near, grid).checked()
        counts = bin_points(x, y, weights, source)
        counts *= share
        return smooth(counts, source, grid, kernel, bandwidth)

    def spread_mixture(
        self, x: Floats, y: Floats, weights: Floats, kernel: Kernel, base: Floats, scales: Floats
    ) -> Floats:
        """As `spread`, where each point's bandwidth matrix is `base` times its scale.

        A point is shared between the two nearest rungs of a geometric ladder, in the way that
        keeps its variance, and each rung is smoothed once.
        """
        least = float(scales.min())
        rung = (np.log(scales / least) / math.log(LADDER_RATIO)).astype(np.int16)
        upper = np.clip((scales / (least * LADDER_RATIO**rung) - 1) / (LADDER_RATIO - 1), 0, 1)
        order = np.argsort(rung, kind="stable")
        edges = np.searchsorted(rung[order], np.arange(-1, rung.max() + 3))
        values = np.zeros(self.grid.shape)
        for step in range(len(edges) - 2):
            rows = order[edges[step] : edges[step + 2]]
            shares = weights[rows] * np.where(rung[rows] == step, 1 - upper[rows], upper[rows])
            if shares.any():
                bandwidth = base * least * LADDER_RATIO**step
                values += self.spread(x[rows], y[rows], shares, kernel, bandwidth)
        return values

    def surface(self, values: Floats) -> Surface:
        if self.confinement is None:
            return Surface(values, self.grid, self.place.crs)
        return self.confinement.surface(values, self.place.crs)

    def delivered(self, surface: Surface) -> Surface:
        """A finished surface, on the grid that the user asked for."""
        if self.wanted is None:
            return surface
        values = resampled(surface.values, self.grid, self.wanted)
        return Surface(values, self.wanted, surface.crs, windows=(surface,))


def gridder_for(
    x: Floats,
    y: Floats,
    kernel: Kernel,
    bandwidth: Floats,
    place: Place,
    *,
    level: float = 95,
    cell_size: float | None = None,
    scales: tuple[float, float] = (1, 1),
    most: int | None = None,
) -> Gridder:
    """A grid that holds these points' isopleth at `level`.

    `scales` are the least and greatest multiples of `bandwidth` that will be spread on it. A grid
    that the user has not chosen is widened to have at `most` that many cells.
    """
    bounds, widths = extent(x, y), np.sqrt(np.diag(bandwidth) * scales[1])
    needed = grown(bounds, *kernel.margin(level) * widths)
    finest = kernel.cell * math.sqrt(np.linalg.eigvalsh(bandwidth)[0] * scales[0])
    region = place.region
    if region is not None:
        reach = _reach(x, y, bandwidth * scales[1], kernel.margin(level))
        region = None if region.contains(reach) else polygonal(region.intersection(reach))
    if region is not None:
        needed = common(needed, region.bounds) or needed
        finest = _finest_within(region, finest, needed)
    if place.template is None:
        cell = cell_size or nesting_cell(needed, finest)
        grid = Grid.aligned(enclosing(needed, grown(bounds, cell, cell)), cell)
    elif _holds(place.template, bounds, kernel.radius(1 - level / 100) * widths):
        grid = place.template
    else:
        grid = place.template.window(enclosing(needed, place.template.bounds))
    wanted, widened, own = None, False, Grid.aligned(needed, nesting_cell(needed, finest))
    if most and not (cell_size or place.template) and grid.size > most:
        grid, widened = grid.within(grid.bounds, most), True
    elif min(grid.checked().dx, grid.dy) > 3.5 * finest and own.size < 4 * COMFORTABLE_CELLS:
        wanted, grid = grid, own
    confinement = None if region is None else Confinement(region, grid)
    return Gridder(grid, place, confinement, wanted, widened)


def nesting_cell(bounds: Bounds, finest: float) -> float:
    """A power of two, so that any two grids on one plane nest."""
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    wanted = min(finest, max(width, height) / FEWEST_ACROSS)
    cell = 2.0 ** math.floor(math.log2(max(wanted, 1e-6)))
    # On a very large grid many kernels overlap, which evens out the errors of wider cells.
    while width * height / cell**2 > COMFORTABLE_CELLS and cell <= finest * 1.25:
        cell *= 2
    return cell


def _holds(grid: Grid, bounds: Bounds, margins: Floats) -> bool:
    needed = grown(bounds, *margins * 1.2)
    return common(needed, grid.bounds) == needed


def _reach(x: Floats, y: Floats, bandwidth: Floats, margin: float) -> shapely.Polygon:
    """A rectangle along the bandwidth's axes that holds every kernel: thin for a thin range."""
    variances, axes = np.linalg.eigh(bandwidth)
    box = shapely.box(*grown(extent(*axes.T @ [x, y]), *margin * np.sqrt(variances)))
    return shapely.transform(box, lambda corners: corners @ axes.T)


def _finest_within(region: shapely.MultiPolygon, finest: float, needed: Bounds) -> float:
    """Finer cells, where those that suit the bandwidth would not fit across a river."""
    river = 2 * region.area / region.length
    box = (needed[2] - needed[0]) * (needed[3] - needed[1])
    return float(min(finest, max(river / 6, 2 * math.sqrt(box / COMFORTABLE_CELLS))))
