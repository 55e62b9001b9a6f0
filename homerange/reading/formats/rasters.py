"""Raster files: templates, zones, and those of a results folder."""

import warnings
from pathlib import Path
from typing import Any

from pyproj import CRS

from homerange.core.errors import InputError
from homerange.reading.formats.files import local_path


def open_raster(path: Any) -> Any:
    """Open a raster file on this machine. Formats that only point at other files are refused."""
    import rasterio

    path = local_path(path)
    try:
        with warnings.catch_warnings(action="ignore"), rasterio.Env():
            return rasterio.io.DatasetReader(
                path.resolve().as_posix(),
                driver=["GTiff", "HFA", "AAIGrid", "AIG", "RRASTER"],
            )
    except rasterio.errors.RasterioError:
        raise InputError(
            f"{path.name} is not a GeoTIFF, IMG, ASCII or ESRI grid. Save it as a GeoTIFF."
        ) from None


def raster_crs(raster: Any, fixes: CRS) -> CRS:
    """A raster that states no coordinate system is taken to share the fixes', if it can."""
    if raster.crs:
        return CRS.from_wkt(raster.crs.to_wkt())
    if fixes.is_geographic and max(map(abs, raster.bounds)) > 360:
        raise InputError(
            f"{Path(raster.name).name} states no coordinate system. Assign it one in a GIS."
        )
    return fixes
