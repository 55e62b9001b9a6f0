"""Files to GeoDataFrames."""

import gc
from collections.abc import Iterator, Sequence
from datetime import date, tzinfo
from typing import Any

import geopandas
import numpy as np
import pandas as pd
import shapely

from homerange.animals.reading import read_fixes
from homerange.api.types import CRSLike, File, Relocations, Table
from homerange.core.arrays import Floats
from homerange.core.progress import Listener
from homerange.options.reading import Reading
from homerange.run.bar import watched


def read(
    path: Relocations | Sequence[Relocations] | Iterator[File],
    *,
    x: str | None = None,
    y: str | None = None,
    time: str | None = None,
    id: str | None = None,
    crs: CRSLike | None = None,
    timezone: str | tzinfo | None = None,
    time_format: str | None = None,
    layer: str | None = None,
    encoding: str | None = None,
    location_error: float | str | None = None,
    screen: bool = True,
    max_speed: float | str | None = None,
    max_dop: float | None = None,
    start: str | date | None = None,
    end: str | date | None = None,
    deployments: Table | None = None,
    edits: File | None = None,
    progress: bool | Listener = True,
) -> geopandas.GeoDataFrame:
    """Read tracking files, and say of each row whether it can be used.

    Parameters
    ----------
    path : path, DataFrame, movingpandas trajectories, or a list of those
        Files, or a folder of them. Most need none of the other keywords.
    x, y : str, optional
        The columns of longitude and latitude, or of easting and northing.
    time : str, optional
        The column of times, two columns as "DATE,TIME", or "none" for independent points.
    id : str, optional
        The column that names the animal, or "none" to use the file's name.
    crs : pyproj.CRS, str or int, optional
        The coordinate system of a file that states none, such as "EPSG:32633". Give "local" for
        metres that are not tied to a map.
    timezone : str or tzinfo, optional
        The zone of times that state none, such as "Europe/Berlin". The default is UTC.
    time_format : str, optional
        How times are written: "dmy", "mdy" or "ymd" for the order of day, month and year; "unix",
        "unix_ms" or "excel" for numbers; or codes such as "%d/%m/%Y %H:%M".
    layer : str, optional
        The sheet, layer or file in an archive.
    encoding : str, optional
        The encoding of a text file whose names come out misspelt, such as "cp1250".
    location_error : float or str, optional
        Metres (one standard deviation per axis), a column of them, or "none". By default it comes
        from the file's DOP, Argos or error columns.
    screen : bool, default True
        Leave out outliers, time in an office or a car at either end of a track, and a tag that
        lies still to the end.
    max_speed : float or str, optional
        Leave out fixes that need a higher speed than this, in m/s or as "5km/h".
    max_dop : float, optional
        Leave out fixes with a higher dilution of precision.
    start, end : str, date or datetime, optional
        Leave out fixes before and after these days or times.
    deployments : path or DataFrame, optional
        A table of tag, animal, start and end, any of which may be absent. Fixes go to the animal
        that wore their tag and get its other columns. Those from other times are left out.
    edits : path, optional
        A table of time windows, animals to leave out and single fixes, as the app writes it.
    progress : bool or function, default True
        See `estimate`.

    Returns
    -------
    geopandas.GeoDataFrame
        Every data row, with `id`, `time` (UTC), `excluded`, `location_error` if there is one, and
        the file's other columns. `excluded` is null in a usable row, and otherwise gives the
        reason. ``attrs["notes"]`` says which columns were taken and what was assumed.

    Examples
    --------
    >>> import homerange as hr
    >>> import pandas as pd
    >>> table = pd.DataFrame({"animal": "F1", "lon": [13.9, None], "lat": [48.9, 48.9]})
    >>> hr.read(table)["excluded"].fillna("usable").tolist()
    ['usable', 'no_position']
    """
    options = Reading.pick(locals())
    with watched(progress):
        fixes = read_fixes(path, options)
    moments = np.full(len(fixes), "NaT", "M8[us]") if fixes.time is None else fixes.time
    columns: dict[str, Any] = {
        "id": _text(fixes.id),
        "time": pd.DatetimeIndex(moments, tz="UTC"),
        "excluded": _text(fixes.excluded),
    }
    if fixes.error is not None:
        columns["location_error"] = fixes.error
    for label, column in fixes.columns.reset_index(drop=True).items():
        name = str(label)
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
