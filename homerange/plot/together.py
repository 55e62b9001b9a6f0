"""Several animals on one map, each in its own colour."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, product

import shapely
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.lines import Line2D
from pyproj import CRS

from homerange.geometry.grid import Bounds, enclosing, grown
from homerange.geometry.projection import on_map
from homerange.geometry.surface import Surface
from homerange.plot.context import Context
from homerange.plot.fonts import fit_fonts
from homerange.plot.insets import draw_rings, specks
from homerange.plot.layers import (
    COLOURS,
    INK,
    density_parts,
    draw_density,
    draw_fixes,
    draw_polygons,
    frame,
    level_keys,
    level_line,
)
from homerange.plot.panels import Marks, ring_key
from homerange.plot.text import plain
from homerange.results.home_range import SPLIT, HomeRange

MARKERS = "os^"
"""They tell apart the animals that share a colour."""
MOST_NAMED = len(COLOURS) * len(MARKERS)


def draw_together(
    ax: Axes,
    ranges: Sequence[HomeRange],
    levels: Sequence[float],
    crs: CRS,
    context: Context | None,
    densities: Sequence[Surface | None] = (),
) -> None:
    """Every range in `crs`. An animal's months or seasons share its colour among other animals."""
    most = max(20_000 // len(ranges), 50)
    drawn = [
        Marks.of(each, levels, crs, show_fixes=context is not None, most=most) for each in ranges
    ]
    names = _names(ranges)
    looks = dict(zip(dict.fromkeys(names), cycle(product(MARKERS, COLOURS))))
    # An unbounded range can dwarf all the others, so only its fixes have a say in the view.
    framed = [
        replace(marks, shapes={}) if each.status == "unbounded" else marks
        for each, marks in zip(ranges, drawn, strict=True)
    ]
    framed = framed if any(marks.shapes for marks in framed) else drawn
    boxes = [box for marks in framed for box in marks.boxes]
    for name, surface in zip(names, densities, strict=False):
        if surface is not None and surface.crs == crs:
            fade = [to_rgba(looks[name][1], 0), to_rgba(looks[name][1], 0.75)]
            colours = LinearSegmentedColormap.from_list("fade", fade)
            draw_density(ax, density_parts(surface), colours, surface.grid.bounds)
    if boxes:
        _frame_in(ax, enclosing(*boxes), crs, context)
    ringed = False
    for name, marks in zip(names, drawn, strict=True):
        ringed |= _draw_among_others(ax, marks, levels, *looks[name], marked=len(looks) > 8)
    keys = [
        Line2D([], [], color=colour, marker=marker * (len(looks) > 8), ms=4, label=name)
        for name, (marker, colour) in looks.items()
    ]
    keys = (keys if len(keys) <= MOST_NAMED else []) + level_keys(levels)
    keys += [ring_key(INK)] * ringed
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)
    fit_fonts(ax)


def _names(ranges: Sequence[HomeRange]) -> list[str]:
    animals = [each.extras.get("animal", each.id) for each in ranges]
    if len(ranges) > len(COLOURS) and 1 < len(set(animals)) < len(ranges):
        return [plain(animal, 40) for animal in animals]
    usual = ("ok", *SPLIT)
    notes = (f" ({each.status.replace('_', ' ')})" * (each.status not in usual) for each in ranges)
    return [plain(each.id, 40) + note for each, note in zip(ranges, notes, strict=True)]


def _draw_among_others(
    ax: Axes, marks: Marks, levels: Sequence[float], marker: str, colour: str, *, marked: bool
) -> bool:
    if marks.fixes.size:
        draw_fixes(ax, marks.fixes[0], marks.fixes[1], colour, largest=2)
    if marks.journeys.size:
        ax.plot(*marks.journeys, color=colour, linewidth=0.5, alpha=0.8, zorder=1.9)
    for level, shape in marks.shapes.items():
        fill = to_rgba(colour, 0 if marked else 0.1)
        draw_polygons(ax, shape, edgecolor=colour, facecolor=fill, **level_line(level, levels))
    if marked and not marks.outermost.is_empty:
        outline = max(marks.outermost.geoms, key=lambda patch: patch.area).exterior
        x, y = shapely.get_coordinates(
            shapely.line_interpolate_point(outline, (0.2, 0.5, 0.8), normalized=True)
        ).T
        ax.scatter(x, y, s=16, c=colour, marker=marker, edgecolors="white", lw=0.5, zorder=5)
    draw_rings(ax, small := specks(ax, marks.shapes), colour)
    return bool(small)


def _frame_in(ax: Axes, bounds: Bounds, crs: CRS, context: Context | None) -> None:
    if crs.axis_info[0].unit_conversion_factor == 1:
        frame(ax, bounds)
    else:
        margin = max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / 20
        west, south, east, north = grown(bounds, margin, margin)
        aspect = 1 / math.cos(math.radians((south + north) / 2)) if crs.is_geographic else 1
        ax.set(xlim=(west, east), ylim=(south, north), aspect=abs(aspect))
    if context is not None:
        context.draw(ax, crs)
    elif on_map(crs):
        ax.set(xticks=[], yticks=[])
