"""Files to GeoDataFrames."""

import gc
from typing import Any

import geopandas
import numpy as np
import pandas as pd
import shapely

from homerange.animals.reading import read_fixes
from homerange.core.arrays import Floats
from homerange.options.fields import refuse_unknown
from homerange.options.reading import Reading


def read(
    path: Any,
    *,
    x: str | None = None,
    y: str | None = None,
    time: str | None = None,
    id: str | None = None,
    crs: Any = None,
    **options: Any,
) -> geopandas.GeoDataFrame:
    """Every data row of a file, of several files, or of a DataFrame.

    The columns are `id`, `time` (UTC), `excluded`, `location_error` if there is one, the file's
    others, and the geometry. A row that can't be used has its reason in `excluded`; a usable row
    has null there. `attrs["notes"]` says which columns were taken and what was assumed.

    `x`, `y`, `time` and `id` name columns, and `crs` the coordinate system, where the file doesn't
    make them plain. The other options are those of `homerange inspect --help`.
    """
    refuse_unknown(options, Reading)
    fixes = read_fixes(path, Reading(x=x, y=y, time=time, id=id, crs=crs, **options))
    moments = np.full(len(fixes), "NaT", "M8[us]") if fixes.time is None else fixes.time
    columns = {
        "id": _text(fixes.id),
        "time": pd.DatetimeIndex(moments, tz="UTC"),
        "excluded": _text(fixes.excluded),
    }
    if fixes.error is not None:
        columns["location_error"] = fixes.error
    for name, column in fixes.columns.reset_index(drop=True).items():
        while name in columns or name in ("geometry", "location_error"):
            name = f"{name}_file"
        columns[name] = column
    points = _points(fixes.x, fixes.y)
    points[~(np.isfinite(fixes.x) & np.isfinite(fixes.y))] = None
    columns["geometry"] = geopandas.array.GeometryArray(points, fixes.crs)
    frame = geopandas.GeoDataFrame(columns, copy=False)
    frame.attrs["notes"] = fixes.notes
    return frame


def _points(x: Floats, y: Floats) -> Any:
    """With the garbage collector running, most of the time goes on its looking them over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return shapely.points(x, y)
    finally:
        if collecting:
            gc.enable()


def _text(labels: pd.Categorical) -> Any:
    """Plain text, since a categorical would refuse a new id or reason that the user assigns."""
    names = pd.Series([*labels.categories, "", None])
    return names.array.take(np.where(labels.codes < 0, len(names) - 1, labels.codes))
