"""The polygons inside which a grid of values is above a threshold."""

import numpy as np
import shapely
from shapely import MultiPolygon
from skimage.measure import find_contours

from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import clipped, multipolygon, polygonal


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
        # Repeating the edge carries the lines straight out; zeros beyond it close them.
        window = np.pad(np.pad(window, 1, mode="edge"), 1)
        top, left = top - 2, left - 2
    lines = find_contours(window, threshold, fully_connected="high", positive_orientation="high")
    lines = [line for line in lines if len(line) > 3]
    if not lines:
        return MultiPolygon()
    row, column = np.concatenate(lines).T
    rings = shapely.linearrings(
        *grid.position(row + top, column + left),
        indices=np.repeat(np.arange(len(lines)), [len(line) for line in lines]),
    )
    shape = polygonal(_assemble(np.asarray(rings)))
    return clipped(shape, grid) if at_edge else shape


def _assemble(rings: np.ndarray) -> MultiPolygon:
    """Give each hole to the smallest shell around it. Shells run anticlockwise."""
    is_shell = shapely.is_ccw(rings)
    shells, holes = rings[is_shell], rings[~is_shell]
    filled = np.asarray(shapely.polygons(shells))
    if len(holes) and len(shells):
        tree = shapely.STRtree(shapely.get_point(holes, 0))
        shell, hole = tree.query(filled, predicate="contains")
        order = np.argsort(shapely.area(filled)[shell])
        hole, first = np.unique(hole[order], return_index=True)
        owners = np.concatenate([np.arange(len(shells)), shell[order][first]])
        order = np.argsort(owners, kind="stable")
        rings = np.concatenate([shells, holes[hole]])[order]
        filled = np.asarray(shapely.polygons(rings, indices=owners[order]))
    return multipolygon(filled)
