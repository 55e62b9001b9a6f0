"""GeoTIFFs, which are encoded in memory so that a worker can do it and send the bytes."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from pyproj import CRS

from homerange.analysis.base import Raster
from homerange.geometry.grid import Grid
from homerange.geometry.surface import Surface
from homerange.reading.formats.rasters import open_raster

PLANE = "plane"
"""The tag with a window's exact coordinate system, which a GeoTIFF's own keys only approach."""


def geotiff(content: Raster) -> bytes:
    surface, bands, tags = content
    with rasterio.MemoryFile() as memory:
        with memory.open(
            driver="GTiff",
            height=surface.grid.rows,
            width=surface.grid.columns,
            count=len(bands),
            dtype="float32",
            crs=None if surface.crs is None else _crs(surface.crs.srs),
            transform=surface.transform,
            nodata=np.nan,
            compress="deflate",
            zlevel=1,
            predictor=3,
            interleave="band",
            blockysize=64,
        ) as raster:
            raster.descriptions, raster.units = zip(*bands, strict=True)
            raster.update_tags(**tags)
            raster.write(np.array(list(bands.values()), dtype=np.float32))
        return bytes(memory.getbuffer())


def read_density(path: Path, crs: CRS | None) -> Surface:
    """Band 1 of one of our own rasters. It is on the plane `crs`, unless it names its own."""
    with open_raster(path) as raster:
        dx, _, west, _, dy, north = raster.transform[:6]
        grid = Grid(west, north, dx, -dy, *raster.shape)
        own = raster.tags().get(PLANE)
        plane = crs if own is None or (crs and own == crs.srs) else CRS(own)
        return Surface(raster.read(1, out_dtype=float), grid, plane)


@lru_cache(maxsize=64)
def _crs(text: str) -> Any:
    return rasterio.CRS.from_user_input(text)
