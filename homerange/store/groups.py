"""One group's own files: encoded in the process that made its result, and read back."""

import io
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from homerange.analysis.base import Raster
from homerange.core.arrays import Floats
from homerange.kde.mixture import with_shore
from homerange.results.home_range import (
    LIMITS,
    HomeRange,
    positions_at_hand,
    sample_of,
    without_fixes,
)
from homerange.results.sample import Sample
from homerange.store.rasters import PLANE, geotiff, read_density
from homerange.store.styles import density_style
from homerange.version import __version__

RASTER, WINDOW, POSITIONS = "rasters/{}.tif", "windows/{}.{}.tif", "reopen/{}.npy"
SAMPLE = "reopen/{}.npz"
"""Names in the folder, from a group's stem and a window's number."""


@dataclass(frozen=True, kw_only=True)
class Encoder:
    """Turns a result into its files, and the result less what they now hold."""

    levels: tuple[float, ...]
    tags: dict[str, str]
    limit_polygons: bool
    positions: bool
    """Whether hulls' positions and heat maps' samples may be stored."""
    keep_fixes: bool

    def __call__(self, result: HomeRange) -> tuple[HomeRange, dict[str, bytes]]:
        for limit in (None, *LIMITS * self.limit_polygons):
            result.shapes(self.levels, limit)
        files = self._files(result) | _sample_file(sample_of(result) if self.positions else None)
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
        tags |= result.fitted
        files = {RASTER: geotiff(Raster.of_density(result.surface, tags))}
        if result.surface.windows:
            ranking = result.surface.ranking()
            for number, window in enumerate(result.surface.windows, 1):
                own = tags | {PLANE: (window.crs or result.crs).srs}
                raster = Raster.of_density(window, own, ranking.volume(window.values))
                files[WINDOW.format("{}", number)] = geotiff(raster)
        return files | {name.removesuffix("tif") + "qml": density_style() for name in files}


def with_surface(result: HomeRange, folder: Path, stem: str) -> HomeRange:
    """The result with the surface that the folder holds for it, if it holds one."""
    if not (path := folder / RASTER.format(stem)).exists():
        return result
    surface = read_density(path, result.crs)
    paths = takewhile(Path.exists, (folder / WINDOW.format(stem, number) for number in count(1)))
    if windows := [read_density(path, result.crs) for path in paths]:
        windows = [with_shore(window, result.region) for window in windows]
        return replace(result, surface=replace(surface, windows=tuple(windows)))
    # A surface that met its boundary holds the whole mass. One that lost a tail never met it.
    met = abs(surface.mass - 1) < 1e-5
    return replace(result, surface=with_shore(surface, result.region if met else None))


def stored_positions(folder: Path, stem: str) -> Floats | None:
    path = folder / POSITIONS.format(stem)
    return np.load(path) if path.exists() else None


def _sample_file(sample: Sample | None) -> dict[str, bytes]:
    if sample is None:
        return {}
    # NumPy's own writer has no quick level of compression.
    with ZipFile(stream := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, values in vars(sample).items():
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, values)
    return {SAMPLE: stream.getvalue()}


def stored_sample(folder: Path, stem: str) -> Sample | None:
    if not (path := folder / SAMPLE.format(stem)).exists():
        return None
    with np.load(path) as stored:
        fields: dict[str, Any] = {k: v if v.ndim else v.item() for k, v in stored.items()}
    return Sample(**fields)
