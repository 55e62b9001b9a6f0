"""Polygons: tidying them, and the exact share of each cell that they cover."""

from typing import cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from homerange.core.arrays import Floats, Ints
from homerange.geometry.grid import Grid


def polygonal(shape: BaseGeometry) -> MultiPolygon:
    """The areas in any geometry as one valid MultiPolygon, with anticlockwise shells."""
    if not shape.is_valid:
        shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    if not isinstance(shape, MultiPolygon):
        parts = shapely.get_parts(shapely.get_parts(shape))
        shape = multipolygon(parts[shapely.area(parts) > 0])
    return shapely.orient_polygons(shape)


def multipolygon(polygons: NDArray[np.object_]) -> MultiPolygon:
    """One geometry from a flat array of polygons, which may be empty."""
    return cast(MultiPolygon, shapely.multipolygons(polygons)) if len(polygons) else MultiPolygon()


def clipped(shape: BaseGeometry, grid: Grid) -> MultiPolygon:
    """The part of a polygon that lies on the grid."""
    return polygonal(shapely.intersection(shape, shapely.box(*grid.bounds)))


def coverage(shape: MultiPolygon, grid: Grid) -> Floats:
    """The share of each cell inside `shape`, which must come from `clipped`.

    By Green's theorem, each piece of an edge adds its height to every cell east of it.

    >>> triangle = polygonal(shapely.Polygon([(0, 0), (2, 0), (0, 2)]))
    >>> coverage(triangle, Grid.aligned((0, 0, 2, 2), 1)).tolist()
    [[0.5, 0.0], [1.0, 0.5]]
    """
    cell, height, inset = edge_pieces(shape, grid)
    own = np.bincount(cell, height * inset, grid.size).reshape(grid.shape)
    eastward = np.bincount(cell, height, grid.size).reshape(grid.shape).cumsum(axis=1)
    return np.asarray(np.abs(np.round(eastward - own, 9).clip(0, 1)))


def edge_pieces(shape: MultiPolygon, grid: Grid) -> tuple[Ints, Floats, Floats]:
    """Cut the edges at the grid's lines: each piece's cell, fall and place across the cell."""
    points, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(shape)), return_index=True
    )
    corners = np.array(grid.index(points[:, 0], points[:, 1])) + 0.5
    edges = np.flatnonzero(ring[1:] == ring[:-1])
    start, step = corners[:, edges], corners[:, edges + 1] - corners[:, edges]
    every = np.arange(len(edges))
    owners, cuts = [every, every], [np.zeros(len(edges)), np.ones(len(edges))]
    for origin, change in zip(start, step, strict=True):
        first = np.floor(np.minimum(origin, origin + change)) + 1
        lines = np.maximum(np.ceil(np.maximum(origin, origin + change)) - first, 0).astype(int)
        owner = np.repeat(every, lines)
        line = first[owner] + np.arange(len(owner)) - (lines.cumsum() - lines)[owner]
        owners.append(owner)
        cuts.append((line - origin[owner]) / change[owner])
    owner, cut = np.concatenate(owners), np.concatenate(cuts)
    order = np.lexsort((cut, owner))
    owner, cut = owner[order], cut[order]
    piece = np.flatnonzero(owner[1:] == owner[:-1])
    owner = owner[piece]
    row, column = start[:, owner] + step[:, owner] * (cut[piece] + cut[piece + 1]) / 2
    top = np.clip(row.astype(int), 0, grid.rows - 1)
    left = np.clip(column.astype(int), 0, grid.columns - 1)
    return top * grid.columns + left, step[0, owner] * (cut[piece + 1] - cut[piece]), column - left
