"""Users' own layers and rasters, drawn beneath the ranges."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import shapely
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from pyproj import CRS
from rasterio.enums import ColorInterp
from rasterio.windows import Window

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.grid import extent
from homerange.geometry.projection import transform, transform_shapes
from homerange.plot.layers import FAINT, draw_polygons, view_of
from homerange.reading.formats import files
from homerange.reading.formats.rasters import open_raster, open_users_raster, raster_crs
from homerange.reading.polygons import layers_in

RASTERS = (".tif", ".tiff", ".img", ".asc", ".grd", ".adf")
PIXELS = 600
"""Along a side of one map."""
OPACITY = 0.55
"""The ranges must stand out from whatever is beneath them."""


@dataclass(frozen=True)
class Features:
    shapes: geopandas.GeoSeries
    crs: CRS

    def draw(self, ax: Axes, crs: CRS) -> None:
        x, y = transform(*_lattice(ax, 30), crs, self.crs)
        if not (known := np.isfinite(x + y)).any():
            return
        box = shapely.box(*extent(x[known], y[known]))
        seen = box.buffer(box.length / 80, join_style="mitre")
        near = shapely.intersection(np.asarray(self.shapes)[self.shapes.sindex.query(seen)], seen)
        parts = shapely.get_parts(shapely.get_parts(shapely.segmentize(near, seen.length / 400)))
        parts = transform_shapes(parts[~shapely.is_empty(parts)], self.crs, crs)
        points, lines, areas = (parts[shapely.get_dimensions(parts) == n] for n in range(3))
        look = {"linewidth": 0.5, "edgecolor": FAINT, "zorder": -1}
        draw_polygons(ax, shapely.orient_polygons(areas), facecolor="#5c6a7320", **look)
        paths = [shapely.get_coordinates(line) for line in lines]
        ax.add_collection(LineCollection(paths, colors=FAINT, linewidths=0.6, zorder=-1))
        x, y = shapely.get_coordinates(points).T
        ax.scatter(x, y, s=12, c=FAINT, marker="^", lw=0, zorder=2.5)


@dataclass(frozen=True)
class Picture:
    """A raster, of which only what each map shows is read."""

    path: Path
    crs: CRS
    stretch: Normalize
    """The same in every panel."""

    def draw(self, ax: Axes, crs: CRS) -> None:
        x, y = transform(*_lattice(ax, PIXELS), crs, self.crs)
        with open_raster(self.path) as raster, np.errstate(invalid="ignore"):
            if self.crs.is_geographic:  # its longitudes may run from 0° to 360°
                x = (x - raster.bounds.left) % 360 + raster.bounds.left
            column, row = np.reshape(~raster.transform, (3, 3))[:2] @ (x, y, np.ones(len(x)))
            on = (column >= 0) & (column < raster.width) & (row >= 0) & (row < raster.height)
            if not on.any():
                return
            pixels = np.zeros((len(x), 4))
            pixels[on] = self._colours(raster, row[on].astype(int), column[on].astype(int))
        west, south, east, north = view_of(ax)
        image = (255 * pixels * (1, 1, 1, OPACITY)).astype(np.uint8).reshape(PIXELS, PIXELS, 4)
        box = west, east, south, north
        ax.imshow(image, extent=box, origin="lower", aspect=ax.get_aspect(), zorder=-1.5)

    def _colours(self, raster: Any, row: Any, column: Any) -> Floats:
        height, width = np.ptp(row) + 1, np.ptp(column) + 1
        rows, columns = min(height, 2 * PIXELS), min(width, 2 * PIXELS)
        bands = _bands(raster)
        window = Window(column.min(), row.min(), width, height)
        block = raster.read(bands, window=window, out_shape=(rows, columns), masked=True)
        at = (row - row.min()) * rows // height, (column - column.min()) * columns // width
        values = np.ma.masked_invalid(block[:, at[0], at[1]])
        if raster.colorinterp[0] == ColorInterp.palette:
            table = raster.colormap(1)
            palette = np.array([table.get(code, (0,) * 4) for code in range(max(table) + 1)])
            colours = palette[values[0].filled(0).clip(0, max(table))] / 255
        elif len(bands) == 3:
            shades = self.stretch(values.filled(0).T).clip(0, 1)
            colours = np.column_stack([shades, np.ones(len(row))])
        else:
            colours = colormaps["gray"](0.25 + 0.75 * self.stretch(values[0].filled(0)).clip(0, 1))
        colours[np.ma.getmaskarray(values).all(axis=0)] = 0
        return np.asarray(colours)


Underlay = Features | Picture


def read_underlays(sources: Iterable[Any], crs: CRS) -> list[Underlay]:
    """`crs` is the fixes', which a layer that states none is taken to share."""
    found = [each for source in sources for each in _read(source, crs)]
    for each in found:  # a local plane and the Earth can't be combined, and this says so
        transform(np.zeros(0), np.zeros(0), crs, each.crs)
    return found


def _read(source: Any, crs: CRS) -> list[Underlay]:
    if isinstance(source, geopandas.GeoDataFrame | geopandas.GeoSeries):
        return [_features(source, crs)]
    path = files.local_path(source)
    if path.suffix.lower() in RASTERS:
        with open_users_raster(path) as raster:
            return [Picture(path, raster_crs(raster, crs), _stretch(raster))]
    if not (frames := layers_in(path)[0]):
        raise InputError(
            f"{path.name} holds no map layer. Give --underlay a GeoPackage, shapefile, GeoJSON, "
            "KML or GeoTIFF file."
        )
    return [_features(frame, crs) for frame in frames]


def _features(layer: Any, crs: CRS) -> Features:
    if layer.crs is None and crs.is_geographic and np.abs(layer.total_bounds).max() > 360:
        raise InputError(
            "A layer of --underlay states no coordinate system. Assign it one in a GIS."
        )
    return Features(layer.geometry.force_2d().make_valid(), layer.crs or crs)


def _bands(raster: Any) -> list[int]:
    primaries = ColorInterp.red, ColorInterp.green, ColorInterp.blue
    if set(primaries) <= set(raster.colorinterp):
        return [raster.colorinterp.index(each) + 1 for each in primaries]
    return [1]


def _stretch(raster: Any) -> Normalize:
    bands = _bands(raster)
    if len(bands) == 3 and raster.dtypes[0] == "uint8":
        return Normalize(0, 255)
    shape = min(raster.height, 256), min(raster.width, 256)
    values = np.ma.masked_invalid(raster.read(bands, out_shape=shape, masked=True)).compressed()
    return Normalize(*np.percentile(values, [2, 98])) if len(values) else Normalize(0, 1)


def _lattice(ax: Axes, count: int) -> tuple[Floats, Floats]:
    """The centres of that many cells each way across the view, from its south-west corner."""
    west, south, east, north = view_of(ax)
    shares = (np.arange(count) + 0.5) / count
    x, y = np.meshgrid(west + shares * (east - west), south + shares * (north - south))
    return x.ravel(), y.ravel()
