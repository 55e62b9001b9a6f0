"""One group's own files: encoded in the process that made its result, and read back."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from homerange.analysis.base import Raster
from homerange.core.arrays import Floats
from homerange.geometry.surface import Surface
from homerange.kde.confined import Confinement
from homerange.results.home_range import LIMITS, HomeRange, positions_at_hand, without_fixes
from homerange.store.rasters import geotiff, read_density
from homerange.version import __version__

RASTER, DETAIL, POSITIONS = "rasters/{}.tif", "reopen/{}.tif", "reopen/{}.npy"
"""Names in the folder, from a group's stem. Those in reopen/ are only for drawing new levels."""


@dataclass(frozen=True, kw_only=True)
class Encoder:
    """Turns a result into its files, and the result less what they now hold."""

    levels: tuple[float, ...]
    tags: dict[str, str]
    limit_polygons: bool
    positions: bool
    """Whether hulls' positions may be stored."""
    keep_fixes: bool

    def __call__(self, result: HomeRange) -> tuple[HomeRange, dict[str, bytes]]:
        for limit in (None, *LIMITS * self.limit_polygons):
            result.shapes(self.levels, limit)
        files = self._files(result)
        result = replace(result, surface=None)
        return result if self.keep_fixes else without_fixes(result), files

    def _files(self, result: HomeRange) -> dict[str, bytes]:
        if result.surface is None:
            wanted = result.has_area and self.positions
            if not (wanted and len(positions := positions_at_hand(result))):
                return {}
            np.save(stream := io.BytesIO(), positions)
            return {POSITIONS: stream.getvalue()}
        tags = {**self.tags, "id": result.id, "n": result.n, "status": result.status}
        tags["TIFFTAG_SOFTWARE"] = f"homerange {__version__}"
        if result.bandwidth is not None:
            tags |= {"h_m": result.h, "bandwidth_m2": result.bandwidth.tolist()}
        surfaces = {RASTER: result.surface, DETAIL: result.surface.detail}
        return {
            name: geotiff(Raster.of_density(surface, {**tags, **result.fitted}))
            for name, surface in surfaces.items()
            if surface is not None
        }


def with_surface(result: HomeRange, folder: Path, stem: str) -> HomeRange:
    """The result with the surface that the folder holds for it, if it holds one."""
    paths = (folder / name.format(stem) for name in (RASTER, DETAIL))
    surfaces = [read_density(path, result.crs) for path in paths if path.exists()]
    if not surfaces:
        return result
    finest = _with_shore(surfaces[-1], result.region)
    return replace(result, surface=replace(surfaces[0], detail=finest) if surfaces[1:] else finest)


def stored_positions(folder: Path, stem: str) -> Floats | None:
    path = folder / POSITIONS.format(stem)
    return np.load(path) if path.exists() else None


def _with_shore(surface: Surface, region: shapely.MultiPolygon | None) -> Surface:
    """A surface that met its boundary holds the whole mass. One that lost a tail never met it."""
    whole = abs(surface.mass - 1) < 1e-5
    if region is None or not whole or region.contains(shapely.box(*surface.grid.bounds)):
        return surface
    return replace(surface, shore=Confinement(region, surface.grid).shore)
