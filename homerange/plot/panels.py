"""One animal on its axes, or all of them on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.units import area_unit, figure
from homerange.estimators import estimator_named
from homerange.geometry.grid import Bounds, enclosing, extent, grown
from homerange.geometry.projection import transform
from homerange.geometry.reprojection import reprojected
from homerange.geometry.surface import Surface
from homerange.plot.context import Context
from homerange.plot.fonts import fit_fonts
from homerange.plot.insets import draw_rings, insets, specks
from homerange.plot.itinerary import journey_lines
from homerange.plot.layers import (
    HEAT,
    INK,
    MOST_FIXES,
    density_parts,
    draw_density,
    draw_fixes,
    draw_polygons,
    frame,
    level_line,
    sample_of,
    view_of,
)
from homerange.plot.text import plain
from homerange.results.home_range import HomeRange, Shapes, positions_at_hand
from homerange.results.summary import summary_rows

WARNING, RING = "#b3261e", "#d1431f"
LAND, JOURNEY = "#dcdcd6", "#0072b2"
SLENDER = 1 / 40
"""A mean width, as a share of the map's side."""


@dataclass(frozen=True)
class Marks:
    """What is drawn of one animal, on one plane."""

    shapes: Shapes
    fixes: Floats
    journeys: Floats

    @classmethod
    def of(
        cls,
        home_range: HomeRange,
        levels: Sequence[float],
        crs: CRS,
        *,
        show_fixes: bool,
        most: int = MOST_FIXES,
    ) -> Self:
        shapes = home_range.shapes(levels)
        fixes = journeys = np.zeros((2, 0))
        if show_fixes:
            x, y = sample_of(positions_at_hand(home_range), most)
            fixes = np.array(transform(x, y, home_range.crs, crs))
            x, y = journey_lines(home_range, max(most, 200))
            journeys = np.array(transform(x, y, home_range.crs, crs))
        moved = {level: reprojected(each, home_range.crs, crs) for level, each in shapes.items()}
        return cls(moved, fixes[:, np.isfinite(fixes).all(axis=0)], journeys)

    @property
    def outermost(self) -> shapely.MultiPolygon:
        return self.shapes[max(self.shapes)] if self.shapes else shapely.MultiPolygon()

    @property
    def boxes(self) -> list[Bounds]:
        found = [shape.bounds for shape in self.shapes.values() if not shape.is_empty]
        return found + ([extent(*self.fixes)] if self.fixes.size else [])

    def points(self, spacing: float) -> Floats:
        """Places that an inset must not cover."""
        legs = np.linspace(self.journeys[:, :-1], self.journeys[:, 1:], 6).transpose(0, 2, 1)
        outline = shapely.get_coordinates(shapely.segmentize(self.outermost, spacing))
        points = np.vstack([self.fixes.T, *legs, outline])
        cells = np.round(points[np.isfinite(points).all(axis=1)] / spacing)
        return np.asarray(np.unique(cells, axis=0) * spacing)


def draw_panel(
    ax: Axes,
    home_range: HomeRange,
    levels: Sequence[float],
    context: Context | None,
    bounds: Bounds | None = None,
) -> bool:
    """One animal in its working CRS, with its areas above it. Says whether ranges are ringed.

    With no `context`, the fixes are left out, and so is all else that would place the range.
    """
    marks = Marks.of(home_range, levels, home_range.crs, show_fixes=context is not None)
    _heading(ax, home_range, levels)
    if not marks.boxes:
        ax.set(xticks=[], yticks=[])
        return False
    density = [] if home_range.surface is None else density_parts(home_range.surface)

    def fill(axes: Axes, box: Bounds) -> None:
        frame(axes, box, small=axes is not ax)
        _draw_range(axes, marks, density, levels, inset=axes is not ax)
        if context is not None:
            context.draw(axes, home_range.crs, graticule=axes is ax)
            _draw_beyond(axes, home_range)

    fill(ax, bounds or enclosing(*marks.boxes))
    if small := specks(ax, marks.shapes):
        draw_rings(ax, small, RING)
        for inset, box in insets(ax, small, marks.points(np.ptp(ax.get_xlim()) / 100)):
            fill(inset, box)
    return bool(small)


def _draw_range(
    ax: Axes, marks: Marks, density: Sequence[Surface], levels: Sequence[float], *, inset: bool
) -> None:
    view, outermost = view_of(ax), marks.outermost
    # Shading can't be seen in a corridor, and the usual lines and dots would cover it.
    slender = not inset and 2 * outermost.area < outermost.length * (view[2] - view[0]) * SLENDER
    if marks.fixes.size:
        draw_fixes(ax, marks.fixes[0], marks.fixes[1], largest=1.3 if slender else 3)
    if marks.journeys.size:
        ax.plot(*marks.journeys, color=JOURNEY, linewidth=0.5, alpha=0.8, zorder=1.9)
    if shaded := bool(density) and not slender:
        draw_density(ax, density, HEAT, view)
    for level, shape in reversed(marks.shapes.items()):
        look = level_line(level, levels)
        look["linewidth"] *= 0.3 if slender else 0.6 if inset else 1
        draw_polygons(ax, shape, edgecolor=INK, **look)
        if not shaded:
            fill = to_rgba(HEAT(0.75), 0.6 if slender else 0.3)
            draw_polygons(ax, shape, facecolor=fill, linewidth=0, zorder=1.2)


def ring_key(colour: str = RING) -> Line2D:
    return Line2D([], [], ls="", marker="o", ms=7, mfc="none", mec=colour, label="Small range")


def _heading(ax: Axes, home_range: HomeRange, levels: Sequence[float]) -> None:
    title = ax.set_title(
        plain(home_range.id, 24), loc="left", y=1, pad=15, fontsize=10, weight="bold"
    )
    fit_fonts(title)
    text = status = home_range.status.replace("_", " ")
    if home_range.has_area:
        *_, row = summary_rows(home_range, levels)
        size, unit = area_unit([row["area_m2"]])
        kind = estimator_named(home_range.method).quantity
        text = f"{row['level']:g}% {kind} {figure(row['area_m2'] / size)} {unit}"
        if home_range.limits is not None:
            text += f" ({figure(row['low_m2'] / size)} to {figure(row['high_m2'] / size)})"
    style: dict[str, Any] = {
        "xycoords": "axes fraction",
        "textcoords": "offset points",
        "fontsize": 8,
    }
    ax.annotate(f"{text}, n = {home_range.n:,}", (0, 1), (0, 4), color=INK, **style)
    if home_range.status == "unbounded":
        ax.annotate(status, (0, 1), (4, -12), color=WARNING, weight="bold", zorder=6, **style)
    elif home_range.has_area and home_range.status != "ok":
        room = len(home_range.id) + len(status) < 30
        place, offset, side = ((1, 1), (0, 15), "right") if room else ((0, 1), (4, -12), "left")
        ax.annotate(status, place, offset, color=INK, ha=side, zorder=6, **style)


def _draw_beyond(ax: Axes, home_range: HomeRange) -> None:
    """Grey out what lies beyond the boundary."""
    if home_range.region is not None:
        view = view_of(ax)
        box = grown(view, *[view[2] - view[0]] * 2)
        land = shapely.orient_polygons(shapely.box(*box).difference(home_range.region))
        draw_polygons(ax, land, facecolor=LAND, edgecolor="#8d8d85", linewidth=0.5, zorder=0.5)
