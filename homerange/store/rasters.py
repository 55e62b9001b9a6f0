"""GeoTIFFs, encoded in memory so that a worker can do it and send the bytes."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import rasterio

from homerange.core.arrays import Floats
from homerange.geometry.surface import Surface


class Band(NamedTuple):
    name: str
    unit: str
    values: Floats


def surface_bands(surface: Surface) -> list[Band]:
    return [
        Band("probability density", "1/m2", surface.values),
        Band("isopleth", "percent", surface.volume()),
    ]


def geotiff(surface: Surface, bands: list[Band], tags: Mapping[str, Any]) -> bytes:
    """The bands on the surface's grid, in its CRS."""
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
            raster.descriptions = [band.name for band in bands]
            raster.units = [band.unit for band in bands]
            raster.update_tags(**tags)
            raster.write(np.array([band.values for band in bands], dtype=np.float32))
        return bytes(memory.getbuffer())


@lru_cache(maxsize=64)
def _crs(text: str) -> Any:
    return rasterio.CRS.from_user_input(text)
