"""Add densities that may lie far apart, or differ greatly in scale, and keep the detail of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from homerange.core.arrays import Floats
from homerange.geometry.grid import MAX_CELLS, Bounds, Grid, common, enclosing, resampled
from homerange.geometry.place import Place
from homerange.geometry.surface import Surface
from homerange.kde.confined import Confinement
from homerange.kde.gridding import COMFORTABLE_CELLS

WINDOW_CELLS = 1_000_000
"""A sum that needs more is cut into windows, and its overview has at most as many."""


def mixture(surfaces: Sequence[Surface], weights: Floats, place: Place, *, sized: bool) -> Surface:
    """Their weighted mean on the place's plane. Those on different planes must not overlap.

    `sized` says that the user chose the surfaces' cells, which the sum then keeps if it can.
    """
    if len(surfaces) == 1 and surfaces[0].crs is place.crs:
        return surfaces[0]
    planes: dict[str | None, list[Surface]] = {}
    for surface, weight in zip(surfaces, weights / weights.sum(), strict=True):
        for part in surface.parts:
            layer = replace(part, values=part.values * weight)
            planes.setdefault(part.crs.srs if part.crs else None, []).append(layer)
    windows = tuple(
        window
        for layers in planes.values()
        for grid in _tiles(enclosing(*(each.grid.bounds for each in layers)), layers)
        if (window := _summed(layers, grid, place.region)).values.any()
    )
    moved = [window.onto(place.crs) for window in windows]
    bounds = enclosing(*(each.grid.bounds for each in moved))
    own = (each.grid.bounds for each in surfaces if each.crs is place.crs)
    grid = surfaces[0].grid.window(enclosing(bounds, *own))
    if not sized or grid.size > MAX_CELLS:
        grid = min((each.grid for each in moved), key=_cell)
        grid = grid.within(bounds, max(WINDOW_CELLS, *(each.grid.size for each in moved)))
    if len(windows) == 1 and moved[0] is windows[0] and grid == windows[0].grid:
        return windows[0]
    values = np.zeros(grid.shape)
    for window in moved:
        window.add_to(values, grid)
    return Surface(values, grid, place.crs, windows=windows)


def _cell(grid: Grid) -> float:
    return grid.dx


def _tiles(box: Bounds, layers: Sequence[Surface]) -> Iterator[Grid]:
    """Grids that share out the box, each with cells as fine as the finest layer on it."""
    met = {each.grid: part for each in layers if (part := _overlap(each.grid.bounds, box))}
    if not met:
        return
    finest, coarsest = min(met, key=_cell), max(met, key=_cell)
    box = enclosing(*met.values())
    # Cuts follow the widest cells, so that no tile has to take a part of one.
    core = common(coarsest.window(met[finest]).bounds, box) or box
    if finest.window(box).size <= WINDOW_CELLS or core == box:
        yield finest.within(box, max(COMFORTABLE_CELLS, finest.size))
        return
    halves = [_cut(box, side, core[side]) for side in range(4)]
    for half in max(halves, key=lambda pair: shapely.box(*pair[0]).area):
        yield from _tiles(half, layers)


def _cut(box: Bounds, side: int, at: float) -> tuple[Bounds, Bounds]:
    """What lies between that side of the box and the line, and the rest."""
    outer, inner = list(box), list(box)
    outer[(side + 2) % 4] = inner[side] = at
    return (outer[0], outer[1], outer[2], outer[3]), (inner[0], inner[1], inner[2], inner[3])


def _overlap(a: Bounds, b: Bounds) -> Bounds | None:
    box = common(a, b)
    return box if box and min(box[2] - box[0], box[3] - box[1]) > 1e-6 else None


def _summed(layers: Sequence[Surface], grid: Grid, region: shapely.MultiPolygon | None) -> Surface:
    values, mass = np.zeros(grid.shape), 0.0
    layers = [each for each in layers if _overlap(each.grid.bounds, grid.bounds)]
    for each in layers:
        window = grid.window(common(each.grid.bounds, grid.bounds) or grid.bounds)
        means = resampled(each.extended(), each.grid, window, smoothly=True)
        values[grid.shared(window)] += means[window.shared(grid)]
        whole = Grid.filling(window.bounds, np.inf)
        mass += resampled(each.values, each.grid, whole).item() * whole.cell_area
    surface = with_shore(Surface(values, grid, layers[0].crs), region if mass else None)
    if surface.shore is not None:
        values *= surface.shore.room > 0
    values *= mass / (surface.mass or 1)
    return surface


def with_shore(surface: Surface, region: shapely.MultiPolygon | None) -> Surface:
    """The surface with the cut that the region makes in its grid, if it makes one."""
    if region is None or region.contains(shapely.box(*surface.grid.bounds)):
        return surface
    return replace(surface, shore=Confinement(region, surface.grid).shore)
