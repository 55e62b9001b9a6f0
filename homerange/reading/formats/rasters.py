"""Raster files: templates, zones, and those of a results folder."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyproj import CRS

from homerange.core.errors import InputError
from homerange.reading.formats.aliases import for_reading
from homerange.reading.formats.files import local_path

_OWN_DATA = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"EHFA")
"""How TIFF and IMG files begin."""


@contextmanager
def open_raster(path: Any) -> Iterator[Any]:
    """Open a raster file on this machine. Formats that only point at other files are refused."""
    import rasterio

    path = local_path(path)
    with for_reading(path.resolve()) as plain:
        try:
            with warnings.catch_warnings(action="ignore"), rasterio.Env():
                raster = rasterio.io.DatasetReader(
                    plain.as_posix(), driver=["GTiff", "HFA", "AAIGrid", "AIG", "RRASTER"]
                )
        except rasterio.errors.RasterioError:
            raise InputError(
                f"{path.name} is not a GeoTIFF, IMG, ASCII or ESRI grid. Save it as a GeoTIFF."
            ) from None
        with raster:
            try:
                yield raster
            except rasterio.errors.RasterioIOError:
                raise InputError(
                    f"Some of the cells of {path.name} can't be read: the file is damaged or cut "
                    "short. Copy, download or export it again."
                ) from None


@contextmanager
def open_users_raster(path: Any) -> Iterator[Any]:
    """For reading through masks and overviews, which GDAL would follow to any address."""
    with open_raster(path) as raster:
        if "OVERVIEW_FILE" in map(str.upper, raster.tags(ns="OVERVIEWS")) or any(
            map(_links_elsewhere, _masks_and_overviews(Path(raster.name)))
        ):
            raise InputError(
                f"The overviews or the mask of {Path(path).name} link to data elsewhere, which "
                "homerange doesn't follow. Copy it without its .ovr, .msk and .aux.xml files, or "
                "save it as a new GeoTIFF."
            )
        yield raster


def _masks_and_overviews(path: Path) -> Iterator[Path]:
    own = re.compile(re.escape(path.name) + r"(\.ovr|\.msk)+(\.aux\.xml)?", re.IGNORECASE)
    return (each for each in path.parent.iterdir() if own.fullmatch(each.name) and each.is_file())


def _links_elsewhere(companion: Path) -> bool:
    with companion.open("rb") as stream:
        if companion.suffix.lower() == ".xml":
            return b"OVERVIEW_FILE" in stream.read().upper()
        return stream.read(4) not in (*_OWN_DATA, b"")


def raster_crs(raster: Any, fixes: CRS) -> CRS:
    """A raster that states no coordinate system is taken to share the fixes', if it can."""
    if raster.crs:
        return CRS.from_wkt(raster.crs.to_wkt())
    if fixes.is_geographic and max(map(abs, raster.bounds)) > 360:
        raise InputError(
            f"{Path(raster.name).name} states no coordinate system. Assign it one in a GIS."
        )
    return fixes
