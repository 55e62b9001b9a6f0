"""A probability density on a grid."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import shapely
from affine import Affine
from numpy.typing import ArrayLike
from pyproj import CRS
from scipy import ndimage
from shapely import MultiPolygon

from homerange.core.arrays import Floats, Ints
from homerange.core.extras import optional
from homerange.geometry.grid import Grid, common, resampled
from homerange.geometry.projection import transform, transform_shapes
from homerange.geometry.ranking import Cells, Ranking

if TYPE_CHECKING:
    import xarray


@dataclass(frozen=True)
class Shore:
    """How a boundary cuts a grid. Cells whose centres are outside it hold zero."""

    shape: MultiPolygon
    room: Floats
    """The ground that each cell stands for, in cells: one in the open, zero outside."""
    beyond: Ints
    nearest: Ints
    """Flat indices of the cells just outside, and of the inside cell nearest to each."""


@dataclass(frozen=True, eq=False)
class Surface:
    """A probability density on a grid.

    Attributes
    ----------
    values : ndarray
        Probability per m² at the cells' centres. Row 0 is north.
    grid : Grid
        The cells: their `x`, `y`, `bounds` and `cell_area`.
    crs : pyproj.CRS or None
        The grid's coordinate system.
    windows : tuple of Surface
        Where the cells are too wide for the density: the finer surfaces that `values` averages.
        They don't overlap, their masses add up to the whole, and each has its own `crs`.
    """

    values: Floats
    grid: Grid
    crs: CRS | None = None
    shore: Shore | None = None
    windows: "tuple[Surface, ...]" = ()

    def __repr__(self) -> str:
        return f"Surface({self.grid.rows} × {self.grid.columns} cells of {self.grid.dx:.3g} m)"

    @property
    def parts(self) -> "tuple[Surface, ...]":
        """The density in all its detail: the windows, or else the surface itself."""
        return self.windows or (self,)

    @property
    def transform(self) -> Affine:
        return self.grid.transform

    @property
    def mass(self) -> float:
        """The probability on the grid. A Cauchy kernel always leaves some beyond it."""
        return float(self.values.sum(dtype=float)) * self.grid.cell_area

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The density at any points, interpolated between the cells' centres.

        Parameters
        ----------
        x, y : array-like
            The points, in the surface's coordinate system.

        Returns
        -------
        ndarray
            Probability per m², and zero off the grid.

        Examples
        --------
        >>> import homerange as hr
        >>> surface = hr.density([0.0], [0.0], bandwidth=1)
        >>> surface.at([0, 50], [0, 0]).round(2).tolist()
        [0.16, 0.0]
        """
        x, y = np.asarray(x), np.asarray(y)
        if self.windows:
            found = [each.at(*_between(x, y, self.crs, each.crs)) for each in self.windows]
            return np.asarray(np.max(found, axis=0))
        row, column = self.grid.index(x, y)
        rows, columns = self.grid.shape
        on_grid = (row >= -0.5) & (row <= rows - 0.5) & (column >= -0.5) & (column <= columns - 0.5)
        values = ndimage.map_coordinates(self.extended(), [row, column], order=1, mode="nearest")
        return np.where(on_grid, values, 0)

    def extended(self) -> Floats:
        """The values carried just past a boundary, so that interpolation holds up to it."""
        if self.shore is None:
            return self.values
        values = self.values.copy()
        values.flat[self.shore.beyond] = values.flat[self.shore.nearest]
        return values

    def ranking(self) -> Ranking:
        """The cells in order of density, across the windows."""
        return Ranking([part._cells() for part in self.parts])

    def _cells(self) -> Cells:
        used, area = self.values > 0, self.grid.cell_area
        values = self.values[used].astype(float, copy=False)
        if self.shore is None:
            return Cells(used, values, np.full(len(values), area, float), values * area)
        ground = self.shore.room[used] * area
        mass = values * ground
        return Cells(used, values, ground, mass * (self.mass / (mass.sum() or 1)))

    def volume(self) -> Floats:
        """The smallest isopleth that holds each cell, as band 2 of its GeoTIFF has it.

        Returns
        -------
        ndarray
            Percentages, shaped as `values` is.

        Examples
        --------
        >>> import homerange as hr
        >>> surface = hr.density([0.0], [0.0], bandwidth=1)
        >>> round(float(surface.volume().max()))
        100
        """
        return Ranking([self._cells()]).volume(self.values).astype(np.float32)

    def coarsened(self, factor: int) -> Self:
        """Average blocks of `factor` × `factor` cells, counted from the north-west corner."""
        if factor == 1:
            return self
        rows, columns = (np.arange(0, size, factor) for size in self.grid.shape)
        sums = np.add.reduceat(np.add.reduceat(self.values, rows, axis=0), columns, axis=1)
        grid = self.grid
        grid = Grid(grid.west, grid.north, grid.dx * factor, grid.dy * factor, *sums.shape)
        return replace(self, values=sums / factor**2, grid=grid, shore=None, windows=())

    def onto(self, plane: CRS | None) -> "Surface":
        """The same density, with all its windows on that plane."""
        windows = tuple(each.onto(plane) for each in self.windows)
        if self.crs is None or plane is None or self.crs.srs == plane.srs:
            return replace(self, windows=windows) if windows else self
        outline = shapely.box(*self.grid.bounds)
        outline = transform_shapes(outline.segmentize(outline.length / 64), self.crs, plane)
        grid = Grid.aligned(outline.bounds, self.grid.dx).checked()
        x, y = (axis.ravel() for axis in np.meshgrid(grid.x, grid.y))
        values = replace(self, windows=()).at(*transform(x, y, plane, self.crs))
        values *= self.mass / (values.sum() * grid.cell_area or 1)
        return Surface(values.reshape(grid.shape), grid, plane, windows=windows)

    def add_to(self, values: Floats, grid: Grid, weight: float = 1) -> None:
        """Add each cell's mean of this density to `values`, which are on its plane."""
        for part in self.parts:
            if box := common(part.grid.bounds, grid.bounds):
                window = grid.window(box)
                means = resampled(part.values, part.grid, window)
                values[grid.shared(window)] += weight * means[window.shared(grid)]

    def to_xarray(self) -> "xarray.DataArray":
        """The values with their cells' centres for coordinates. This needs the ``xarray`` extra.

        Returns
        -------
        xarray.DataArray

        Examples
        --------
        >>> import homerange as hr
        >>> surface = hr.density([0.0], [0.0], bandwidth=1)
        >>> surface.to_xarray().dims
        ('y', 'x')
        """
        wkt = "" if self.crs is None else self.crs.to_wkt()
        array: xarray.DataArray = optional("xarray").DataArray(
            self.values,
            coords={
                "y": self.grid.y,
                "x": self.grid.x,
                "spatial_ref": ((), 0, {"crs_wkt": wkt}),
            },
            dims=("y", "x"),
            name="density",
            attrs={"units": "m-2", "grid_mapping": "spatial_ref"},
        )
        return array


def _between(x: Floats, y: Floats, source: CRS | None, target: CRS | None) -> tuple[Floats, Floats]:
    if source is None or target is None:
        return x, y
    east, north = transform(x.ravel(), y.ravel(), source, target)
    return east.reshape(x.shape), north.reshape(x.shape)
