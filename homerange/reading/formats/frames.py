"""DataFrames, GeoDataFrames and trajectories, which are read and never changed."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.reading.columns.names import distinct
from homerange.reading.table import Request, Table

_POINT, _MULTIPOINT = 0, 4


def as_frame(source: Any) -> pd.DataFrame | None:
    """The DataFrame that `source` is or holds, if any."""
    if hasattr(source, "to_point_gdf"):  # movingpandas
        parts = getattr(source, "trajectories", [source])
        frames = [part.to_point_gdf(return_orig_tz=True).assign(id=str(part.id)) for part in parts]
        return pd.concat(frames) if frames else pd.DataFrame()
    if isinstance(source, pd.Series):
        return source.to_frame("geometry")
    return source if isinstance(source, pd.DataFrame) else None


def frame_table(frame: pd.DataFrame, request: Request) -> Table:
    """A frame's columns, with its index where that is named or holds times."""
    shapes = frame.geometry if getattr(frame, "active_geometry_name", None) else None
    positions = [at for at, name in enumerate(frame) if shapes is None or name != shapes.name]
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    levels = [level for level in levels if level.name is not None or level.dtype.kind == "M"]
    names = [*(frame.columns[at] for at in positions), *(level.name or "time" for level in levels)]
    header = distinct(map(str, names))
    columns = {}
    for name in request.columns(header):
        at = header.index(name)
        if at >= len(positions):
            columns[name] = pd.Series(levels[at - len(positions)])
        else:
            unique = frame.columns.is_unique
            columns[name] = frame[names[at]] if unique else frame.iloc[:, positions[at]]
    points = None if shapes is None else point_coordinates(np.asarray(shapes.array))
    if shapes is not None and points is None:
        raise InputError(
            "Its geometry holds lines or polygons, not points. Give one point for each fix."
        )
    return Table(
        header=header,
        cells=columns,
        rows=np.arange(1, len(frame) + 1, dtype=np.int32),
        points=points,
        crs=None if shapes is None else shapes.array.crs,
    )


def point_coordinates(shapes: Any) -> tuple[Floats, Floats] | None:
    """The x and y of points, NaN for other shapes; None if there are only other shapes."""
    kinds = shapely.get_type_id(shapes)
    if (kinds == _POINT).all():
        pairs = shapely.get_coordinates(shapes)
        if len(pairs) == len(shapes):
            return pairs[:, 0].copy(), pairs[:, 1].copy()
    single = np.isin(kinds, (_POINT, _MULTIPOINT)) & (shapely.get_num_coordinates(shapes) == 1)
    if not single.any() and (kinds > _POINT).any():
        return None
    x, y = np.full((2, len(shapes)), np.nan)
    x[single], y[single] = shapely.get_coordinates(shapes[single]).T
    return x, y
