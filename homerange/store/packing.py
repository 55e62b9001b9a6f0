"""Shrink a result to what the folder needs, in the process that made it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from homerange.movement.timing import Timing
from homerange.movement.variogram import Variogram
from homerange.results import LIMITS, HomeRange
from homerange.store.rasters import geotiff, surface_bands
from homerange.version import __version__

MOST_PICTURED = 240
"""Groups after these are in the tables, polygons and rasters, but not the maps or report."""
PICTURE_CELLS = 320
PICTURE_FIXES = 5000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Packed(HomeRange):
    """Unless it was packed `whole`, its surface and track are only fit for pictures."""

    raster: bytes | None
    timing: Timing | None
    full_variogram: Variogram | None


@dataclass(frozen=True, kw_only=True)
class Packer:
    levels: tuple[float, ...]
    tags: dict[str, str]
    limits: bool
    pictures: bool
    variograms: bool
    whole: bool

    def __call__(self, result: HomeRange) -> Packed:
        for limit in (None, *LIMITS * self.limits):
            result.shapes(self.levels, limit)
        packed = Packed(
            **vars(result),
            raster=self._raster(result),
            timing=Timing.of(result.track.time) if self.pictures else None,
            full_variogram=result.variogram if self.variograms else None,
        )
        if self.whole:
            return packed
        surface = result.surface.finest if self.pictures and result.surface else None
        if surface is not None:
            surface = replace(surface, values=surface.extended().astype(np.float32), shore=None)
            surface = surface.coarsened(math.ceil(max(surface.grid.shape) / PICTURE_CELLS))
        track = result.track.thinned(PICTURE_FIXES if self.pictures else 1)
        return replace(packed, surface=surface, hulls=None, track=track)

    def _raster(self, result: HomeRange) -> bytes | None:
        if result.surface is None:
            return None
        tags = {**self.tags, "id": result.id, "n": result.n, "status": result.status}
        tags["TIFFTAG_SOFTWARE"] = f"homerange {__version__}"
        if result.bandwidth is not None:
            tags |= {"h_m": result.h, "bandwidth_m2": result.bandwidth.tolist()}
        return geotiff(result.surface, surface_bands(result.surface), {**tags, **result.fitted})
