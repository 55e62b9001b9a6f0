"""Densities from binned counts, on a fixed grid whose edge lets no mass through."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import polygonal
from homerange.geometry.surface import Surface
from homerange.kde.confined import Confinement
from homerange.kde.kernels import GAUSSIAN, Kernel
from homerange.kde.smoothing import narrowed, reflected


@dataclass(frozen=True)
class Enclosure:
    grid: Grid
    crs: CRS
    region: shapely.MultiPolygon | None = None
    """The part of the grid that is open, if not all of it is."""

    def density(self, counts: Floats, kernel: Kernel, bandwidth: Floats) -> Surface:
        """Smooth counts that come from `bin_within`, allowing for what binning has smoothed."""
        grid, shares = self.grid, counts / counts.sum()
        bandwidth = narrowed(bandwidth, np.diag([grid.dx**2, grid.dy**2]) / 6, kernel)
        if self.region is None and kernel is GAUSSIAN and bandwidth[0, 1] == 0:
            return Surface(reflected(shares, grid, bandwidth), grid, self.crs)
        walls = self._confinement
        return walls.surface(walls.smooth(walls.gathered(shares), kernel, bandwidth), self.crs)

    @cached_property
    def _confinement(self) -> Confinement:
        return Confinement(self.region or polygonal(shapely.box(*self.grid.bounds)), self.grid)
