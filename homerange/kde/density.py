"""Arrays in, surface out."""

import math

import numpy as np
from numpy.typing import ArrayLike

from homerange.core.errors import InputError
from homerange.geometry.grid import Bounds, Grid, extent
from homerange.geometry.place import Place
from homerange.geometry.surface import Surface
from homerange.kde.gridding import COMFORTABLE_CELLS, Gridder, gridder_for
from homerange.kde.kernels import GAUSSIAN, Lengths, kernel_named
from homerange.kde.parzen import normalised, numbers
from homerange.kde.selectors import choose_bandwidth
from homerange.options.choices import KernelName, Rule
from homerange.tracks.track import Track

FEW_POINTS = 10_000


def density(
    x: ArrayLike,
    y: ArrayLike,
    *,
    bandwidth: Rule | Lengths = "href",
    kernel: KernelName = "gaussian",
    weights: ArrayLike | None = None,
    bounds: Bounds | None = None,
    cell_size: float | None = None,
) -> Surface:
    """Compute the kernel density of points on a plane, as a grid of cells.

    The points are taken as they are: nothing is projected or screened, and times play no part.
    For the home ranges of tracked animals, use `estimate`.

    Parameters
    ----------
    x, y : array_like, shaped (n,)
        The coordinates, in metres or another unit of length, and not in degrees.
    bandwidth : {"href", "adhoc", "lscv", "bcv", "plugin"}, float or array_like, default "href"
        A rule that chooses the kernel's width from the points, or the width itself: one
        distance, a distance for each axis, or a 2 × 2 matrix in squared units.
    kernel : {"gaussian", "epanechnikov", "biweight", "cauchy", "picard"}, default "gaussian"
        The shape of the kernel.
    weights : array_like, shaped (n,), optional
        How much each point counts. Only their ratios matter. By default all count equally.
    bounds : (minx, miny, maxx, maxy), optional
        The outer edge of the grid. Points beyond it still count, and the density that falls
        beyond it is left out. By default the grid reaches well beyond all the points.
    cell_size : float, optional
        The side of a cell, in the units of `x` and `y`. By default it suits the bandwidth.

    Returns
    -------
    Surface
        The probability density in each cell. The first row of its `values` is the northernmost.

    Examples
    --------
    One point in the north-east cell of a grid with two rows and three columns:

    >>> surface = density([2.5], [1.5], bandwidth=0.01, bounds=(0, 0, 3, 2), cell_size=1)
    >>> surface.values.round().tolist()
    [[0.0, 0.0, 1.0], [0.0, 0.0, 0.0]]
    """
    east, north = numbers(x, "x"), numbers(y, "y")
    if east.ndim != 1 or east.shape != north.shape or not len(east):
        raise InputError(
            f"x has the shape {east.shape} and y has the shape {north.shape}. Give two flat lists "
            "or arrays of the same length, with at least one point."
        )
    spread = extent(east, north)
    if not np.isfinite(spread).all():
        raise InputError("x and y must be finite numbers. Leave out the points with no position.")
    if cell_size is not None and not 0 < cell_size < math.inf:
        raise InputError(f"cell_size is {cell_size!r}. Give a distance above zero.")
    shape, shares = kernel_named(kernel), normalised(weights, len(east))
    matrix = choose_bandwidth(Track(east, north, weights=shares), bandwidth, shape)
    if bounds is None:
        gridder = gridder_for(east, north, shape, matrix, Place(), cell_size=cell_size)
        values = gridder.spread(east, north, shares, shape, matrix, spread)
        return gridder.delivered(gridder.surface(values))
    finest = shape.cell * math.sqrt(np.linalg.eigvalsh(matrix)[0])
    grid = _grid_of(bounds, cell_size, finest).checked()
    # Among few points, binning's errors at a kernel's corners don't average out.
    rough = shape is not GAUSSIAN and len(east) <= FEW_POINTS and grid.dx < 4 * finest
    split = 2 if rough and grid.size <= COMFORTABLE_CELLS // 4 else 1
    gridder = Gridder(_split(grid, split), Place())
    values = gridder.spread(east, north, shares, shape, matrix, spread)
    return Surface(np.ascontiguousarray(values[::split, ::split]), grid)


def _split(grid: Grid, parts: int) -> Grid:
    """Finer cells, of which every `parts`-th has the centre of one of the grid's."""
    dx, dy = grid.dx / parts, grid.dy / parts
    west, north = grid.west + (grid.dx - dx) / 2, grid.north - (grid.dy - dy) / 2
    return Grid(west, north, dx, dy, grid.rows * parts, grid.columns * parts)


def _grid_of(bounds: Bounds, cell_size: float | None, finest: float) -> Grid:
    box = numbers(bounds, "bounds")
    if box.shape != (4,) or not (np.isfinite(box).all() and (box[2:] > box[:2]).all()):
        raise InputError(
            f"bounds is {bounds!r}. Give four numbers, with each maximum above its minimum, as in "
            "bounds=(minx, miny, maxx, maxy)."
        )
    west, south, east, north = box.tolist()
    if cell_size is None:
        side = max(east - west, north - south)
        return Grid.filling((west, south, east, north), min(finest, side / 256))
    return Grid(west, north, cell_size, cell_size, 0, 0).window((west, south, east, north))
