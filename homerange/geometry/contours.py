"""The polygons inside which a grid of values is above a threshold."""

from typing import cast

import numpy as np
import shapely
from contourpy import contour_generator
from shapely import MultiPolygon

from homerange.core.arrays import Floats, Ints
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import clipped, multipolygon, polygonal

Offsets = tuple[list[Floats | None], list[Ints], list[Ints]]
"""The points, where each ring starts among them, and where each polygon starts among the rings."""


def contour(values: Floats, grid: Grid, threshold: float) -> MultiPolygon:
    """Where `values` exceed a positive `threshold`, closed along the grid's edge."""
    above = values > threshold
    rows, columns = np.flatnonzero(above.any(axis=1)), np.flatnonzero(above.any(axis=0))
    if not len(rows):
        return MultiPolygon()
    top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    window = values[top : rows[-1] + 2, left : columns[-1] + 2]
    at_edge = above[0].any() or above[-1].any() or above[:, 0].any() or above[:, -1].any()
    if at_edge:
        # Repeating the edge carries the lines straight out.
        window, top, left = np.pad(window, 1, mode="edge"), top - 1, left - 1
    row, column = (np.arange(size, dtype=float) for size in window.shape)
    tracer = contour_generator(
        *grid.position(row + top, column + left), window, fill_type="ChunkCombinedOffsetOffset"
    )
    (points,), (rings,), (polygons,) = cast(Offsets, tracer.filled(threshold, np.inf))
    if points is None:
        return MultiPolygon()
    pieces = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, (rings, polygons))
    shape = polygonal(multipolygon(pieces))
    return clipped(shape, grid) if at_edge else shape
