"""What tells a reader where a map is: a graticule, coasts and lakes, and the user's own layers."""

from collections.abc import Sequence
from dataclasses import dataclass

import shapely
from matplotlib.axes import Axes
from pyproj import CRS

from homerange.core.errors import InputError
from homerange.geometry.grid import Bounds, grown
from homerange.geometry.land import land
from homerange.geometry.projection import on_map
from homerange.plot.graticule import degrees_shown, draw_graticule
from homerange.plot.layers import draw_polygons, view_of
from homerange.plot.underlays import Underlay

WATER, GROUND, COAST = "#dfebf3", "#fbfaf6", "#5f7685"
KM_PER_DEGREE = 111.2
LEAST_KM, WIDE_KM = 40, 1500
"""A coast true to 1 km misleads on a smaller map, and one true to 5 km serves a wider one."""


@dataclass(frozen=True)
class Context:
    """Maps that must not give their site away have none."""

    underlays: Sequence[Underlay] = ()

    def draw(self, ax: Axes, crs: CRS, *, graticule: bool = True) -> None:
        """Fill the view that the axes have now."""
        window = degrees_shown(ax, crs) if on_map(crs) else None
        if window is not None:
            _draw_coast(ax, crs, window)
            if graticule:
                draw_graticule(ax, crs, window)
        west, south, east, north = view_of(ax)
        for underlay in self.underlays:
            underlay.draw(ax, crs)
        ax.set(xlim=(west, east), ylim=(south, north))


def _draw_coast(ax: Axes, crs: CRS, window: Bounds) -> None:
    km = (window[3] - window[1]) * KM_PER_DEGREE
    if km < LEAST_KM:
        return
    try:
        ground = land(window, crs, "l" if km > WIDE_KM else "i", least_lake=(km / 120) ** 2)
    except InputError:  # the extra is not installed
        return
    view = view_of(ax)
    if not ground.contains(shapely.box(*view)):
        margin = (view[2] - view[0]) / 200
        sea = shapely.box(*grown(view, margin, margin))
        draw_polygons(ax, sea, facecolor=WATER, linewidth=0, zorder=-3)
        draw_polygons(ax, ground, facecolor=GROUND, linewidth=0, zorder=-2)
        _draw_over_density(ax, ground, close=km <= WIDE_KM)


def _draw_over_density(ax: Axes, ground: shapely.MultiPolygon, *, close: bool) -> None:
    """The shoreline, and a wash on islets, since a colony's would be lost under its peak."""
    if close:
        parts = shapely.get_parts(ground)
        islets = parts[shapely.area(parts) < shapely.box(*view_of(ax)).area / 20]
        draw_polygons(ax, islets, facecolor=GROUND, alpha=0.6, linewidth=0, zorder=1)
    draw_polygons(ax, ground, edgecolor=COAST, linewidth=0.5 if close else 0.25, zorder=1)
