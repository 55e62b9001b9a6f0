"""Ranges that are specks at their map's scale: finding them, and room to enlarge them."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import shapely
from matplotlib.axes import Axes
from shapely import MultiPolygon

from homerange.core.arrays import Floats
from homerange.geometry.grid import Bounds
from homerange.plot.layers import INK, view_of
from homerange.results.home_range import Shapes

SPECK, INSET, EDGE = 0.05, 0.27, 0.015
"""Shares of the map's side."""
MOST_INSETS = 4


def specks(ax: Axes, shapes: Shapes) -> list[Bounds]:
    """The clusters of patches that are too small to read, largest first.

    Where a range mostly shows, its outlying crumbs count only if they hold some of its core.
    """
    if not shapes:
        return []
    shape, core = shapes[max(shapes)], shapes[min(shapes)]
    west, _, east, _ = view_of(ax)
    side, patches = east - west, shapely.get_parts(shape)
    halos = shapely.buffer(shapely.envelope(patches), side * SPECK / 4, join_style="mitre")
    clusters = [
        shapely.MultiPolygon(list(patches[shapely.intersects(halos, halo)]))
        for halo in shapely.get_parts(shapely.union_all(halos))
    ]
    small = [each for each in clusters if np.ptp(_corners(each), axis=0).max() < side * SPECK]
    if shape.area > (side * SPECK * 2) ** 2:
        small = [each for each in small if len(shapes) > 1 and each.intersects(core)]
    return [each.bounds for each in sorted(small, key=lambda each: -each.area)]


def _corners(shape: MultiPolygon) -> Floats:
    return np.reshape(shape.bounds, (2, 2))


def centres(boxes: list[Bounds]) -> Floats:
    return np.asarray(np.reshape(boxes, (-1, 2, 2)).mean(axis=1))


def draw_rings(ax: Axes, boxes: list[Bounds], colour: str) -> None:
    if boxes:
        x, y = centres(boxes).T
        ax.scatter(x, y, s=75, facecolors="none", edgecolors=colour, linewidths=1.2, zorder=4)


def insets(ax: Axes, boxes: list[Bounds], content: Floats) -> Iterator[tuple[Axes, Bounds]]:
    """New axes for the first few boxes, each joined to its place and covering no `content`."""
    west, south, east, north = view_of(ax)
    origin, size = np.array([west, south]), np.array([east - west, north - south])
    spots = (centres(boxes) - origin) / size
    taken = (content - origin) / size
    steps = np.linspace(EDGE + INSET / 2, 1 - EDGE - INSET / 2, 11)
    free = np.array([at for at in product(steps, steps) if {*at} & {steps[0], steps[-1]}])
    free = free[(free[:, 0] > 0.32 + INSET / 2) | (free[:, 1] > 0.11 + INSET / 2)]  # the scale bar
    free = _clear_of(_clear_of(free, taken, INSET / 2 + EDGE), spots, INSET / 2 + SPECK)
    for box, spot in zip(boxes[:MOST_INSETS], spots, strict=False):
        if not len(free):
            return
        place = free[np.linalg.norm(free - spot, axis=1).argmin()]
        free = _clear_of(free, place[None], INSET)
        edge = spot.clip(place - INSET / 2, place + INSET / 2)
        leader = {"arrowstyle": "-", "color": INK, "lw": 0.5, "shrinkA": 0, "shrinkB": 5}
        ax.annotate("", tuple(spot), tuple(edge), "axes fraction", arrowprops=leader, zorder=4)
        yield ax.inset_axes((place[0] - INSET / 2, place[1] - INSET / 2, INSET, INSET)), box


def _clear_of(places: Floats, points: Floats, reach: float) -> Floats:
    near = np.abs(places[:, None] - points).max(axis=2) < reach
    return places[np.flatnonzero(~near.any(axis=1))]
