"""Questions put to finished ranges. Each answer is a DataFrame that `hr.charts` can draw."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import geopandas
import pandas as pd

from homerange.analysis.overlap import overlap_table, shared_polygons
from homerange.analysis.places import polygon_use, raster_use
from homerange.analysis.sufficiency import METHODS, area_by_count, held_out, schoener_ratio
from homerange.animals.boundaries import open_raster
from homerange.api.ranges import HomeRanges, required
from homerange.core.errors import InputError
from homerange.geometry.projection import parse_crs
from homerange.geometry.reprojection import reprojected
from homerange.options.estimating import Estimating, Running
from homerange.options.fields import items
from homerange.reading.polygons import read_polygons

RASTERS = (".tif", ".tiff", ".img", ".asc", ".grd", ".adf")


def overlap(ranges: HomeRanges, *, level: float = 95) -> pd.DataFrame:
    """One row per ordered pair: `id_a`, `id_b` and six indices. Hulls have `hr` alone.

    hr: the share of a's isopleth that b's covers.
    phr: b's mass within a's isopleth.
    vi, ba, hd: the surfaces' volume of intersection, Bhattacharyya's affinity and Hellinger's
        distance. These take the whole surfaces, whatever the level.
    udoi: the isopleths' shared area times the integral of the densities' product.
    """
    (level,) = required(ranges).levels([level])
    return overlap_table(list(ranges.values()), level)


def shared(ranges: HomeRanges, *, level: float = 95, crs: Any = None) -> geopandas.GeoDataFrame:
    """The ground that each pair's isopleths share, in the input's CRS unless `crs` is given."""
    (level,) = required(ranges).levels([level])
    target = ranges.run.crs if crs is None else parse_crs(crs)
    rows = [
        (a.id, b.id, level, shape.area, reprojected(shape, a.crs, target))
        for a, b, shape in shared_polygons(list(ranges.values()), level)
    ]
    columns = ["id_a", "id_b", "level", "area_m2", "geometry"]
    return geopandas.GeoDataFrame(rows, columns=columns, crs=target)


def use(
    ranges: HomeRanges,
    zones: Any,
    *,
    column: str | None = None,
    levels: Sequence[float] | None = None,
) -> pd.DataFrame:
    """Each range's `mass`, and each isopleth's `area_m2` and `area_share`, in each zone.

    `zones` is polygons, as a file or a GeoDataFrame, named by `column`; or a raster of classes.
    """
    levels = required(ranges).levels(levels)
    if isinstance(zones, str | PathLike) and Path(zones).suffix.lower() in RASTERS:
        with open_raster(zones) as raster:
            return raster_use(list(ranges.values()), levels, raster, ranges.run.crs)
    return polygon_use(list(ranges.values()), levels, read_polygons(zones, ranges.run.crs), column)


def area_curve(ranges: HomeRanges) -> pd.DataFrame:
    """The summary again for growing parts of each track. A curve still rising needs more fixes."""
    run = required(ranges).run
    return area_by_count(list(ranges.values()), run.option_set(Estimating), run.option_set(Running))


def schoener(ranges: HomeRanges) -> pd.DataFrame:
    """Schoener's ratio t²/r² by id: 2 for independent fixes, less for autocorrelated ones."""
    rows = [(id, each.n, schoener_ratio(each.track)) for id, each in required(ranges).items()]
    return pd.DataFrame(rows, columns=["id", "n", "schoener"])


def compare(
    ranges: HomeRanges, *, methods: Sequence[str] | Mapping[str, Mapping[str, Any]] = tuple(METHODS)
) -> pd.DataFrame:
    """Fit methods on the first half of each track: their areas, and the second half's share `held`.

    `methods` names some of auto, href, mcp, locoh and bridge, or maps your own names to
    `estimate`'s options.
    """
    if not isinstance(methods, Mapping):
        if unknown := set(items(methods)) - set(METHODS):
            raise InputError(f"There is no method {unknown.pop()!r}. Use {', '.join(METHODS)}.")
        methods = {name: METHODS[name] for name in items(methods)}
    run = required(ranges).run
    levels = tuple(min(level, 99.9) for level in run.levels)
    return held_out(list(ranges.values()), methods, levels, run.option_set(Running))
