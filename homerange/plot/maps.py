"""Range maps: a panel for each animal, or all of them on one axes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.progress import counted
from homerange.core.units import area_unit, figure
from homerange.estimators import estimator_named
from homerange.geometry.grid import Bounds, enclosing, extent, grown
from homerange.geometry.projection import DEGREES, on_map, transform
from homerange.geometry.reprojection import reprojected
from homerange.geometry.surface import Surface
from homerange.options.saving import MOST_PICTURED
from homerange.plot.charts import areas
from homerange.plot.itinerary import journey_lines
from homerange.plot.layers import (
    COLOURS,
    GAMMA,
    HEAT,
    INK,
    draw_density,
    draw_fixes,
    draw_polygons,
    frame,
    new_axes,
    sample_of,
)
from homerange.plot.text import figure_of, plain, save_figure, save_picture
from homerange.results.home_range import SPLIT, HomeRange, positions_at_hand
from homerange.results.record import Run
from homerange.results.summary import summary, summary_rows

PANELS_PER_PAGE = 20
PANEL, HEADING, GAP, FOOTER = 3.0, 0.52, 0.14, 0.62
"""Inches."""
WARNING = "#b3261e"
LAND, JOURNEY = "#dcdcd6", "#0072b2"


def write_pictures(
    folder: Path,
    run: Run,
    ranges: Sequence[HomeRange],
    pictured: Iterator[HomeRange],
    stems: Mapping[str, str],
    *,
    show_fixes: bool,
) -> None:
    """map.png, and map-2.png and so on for a large study; and areas.png for split animals."""
    if ranges and "group" in ranges[0].extras:
        save_picture(figure_of(partial(areas, summary(ranges, run.levels))), folder, "areas")
    pages = iter(lambda: list(islice(pictured, PANELS_PER_PAGE)), [])
    count = math.ceil(min(len(ranges), MOST_PICTURED) / PANELS_PER_PAGE)
    for page, some in enumerate(counted(pages, "drawing", count), 1):
        name = "map.png" if page == 1 else f"map-{page}.png"
        dpi = 300 if len(some) == 1 else 200 if len(some) <= 9 else 130
        save_figure(sheet(some, run.levels, show_fixes=show_fixes), folder / name, dpi)


def sheet(ranges: Sequence[HomeRange], levels: Sequence[float], *, show_fixes: bool) -> Figure:
    columns = math.ceil(math.sqrt(len(ranges))) if len(ranges) != 3 else 3
    rows = math.ceil(len(ranges) / columns)
    side = PANEL * (1.8 if len(ranges) == 1 else 1)
    width, height = columns * (side + GAP) + GAP, rows * (side + HEADING) + FOOTER
    page = Figure((width, height))
    for index, home_range in enumerate(ranges):
        row, column = divmod(index, columns)
        left, bottom = GAP + column * (side + GAP), height - (row + 1) * (side + HEADING)
        ax = page.add_axes((left / width, bottom / height, side / width, side / height))
        draw_panel(ax, home_range, levels, show_fixes=show_fixes)
    keys = [
        Line2D([], [], color=INK, label=f"{level:g}%", **_line(level, levels)) for level in levels
    ]
    keys += [Line2D([], [], color=INK, ls="", marker="o", ms=2.5, label="Fixes")] * show_fixes
    if show_fixes and any(each.status in SPLIT for each in ranges):
        keys.append(Line2D([], [], color=JOURNEY, linewidth=0.7, label="Travel"))
    page.legend(
        handles=keys,
        loc="lower left",
        bbox_to_anchor=(0, 0.12 / height),
        ncols=5,
        frameon=False,
        fontsize=8,
        columnspacing=1.2,
    )
    if any(home_range.surface is not None for home_range in ranges):
        ax = page.add_axes((1 - (1.8 + 2 * GAP) / width, 0.4 / height, 1.8 / width, 0.08 / height))
        scale = ScalarMappable(PowerNorm(GAMMA, 0, 100), HEAT)
        page.colorbar(scale, ax, orientation="horizontal", ticks=[0, 10, 25, 50, 100])
        ax.tick_params(labelsize=7, length=2, pad=1)
        ax.set_xlabel("Density, % of the panel's peak", fontsize=7, labelpad=1)
    return page


def draw_panel(
    ax: Axes, home_range: HomeRange, levels: Sequence[float], *, show_fixes: bool
) -> None:
    """One animal in its working CRS, with its areas above it."""
    shapes = home_range.shapes(levels)
    _heading(ax, home_range, levels)
    boxes = [shape.bounds for shape in shapes.values() if not shape.is_empty]
    x, y = sample_of(positions_at_hand(home_range)) if show_fixes else np.zeros((2, 0))
    if len(x) and np.isfinite(x).all():
        draw_fixes(ax, x, y)
        _draw_lines(ax, *journey_lines(home_range), JOURNEY)
        boxes.append(extent(x, y))
    if not boxes:
        ax.set(xticks=[], yticks=[])
        return
    if home_range.surface is not None:
        draw_density(ax, home_range.surface, HEAT)
    for level, shape in reversed(shapes.items()):
        fill = "none" if home_range.surface else to_rgba(HEAT(0.75), 0.3)
        draw_polygons(ax, shape, edgecolor=INK, facecolor=fill, **_line(level, levels))
    bounds = enclosing(*boxes)
    _draw_land(ax, home_range, bounds)
    frame(ax, bounds)
    if show_fixes and on_map(home_range.crs):
        centre = np.array([bounds[:2], bounds[2:]]).mean(axis=0)
        (east,), (north,) = transform(centre[:1], centre[1:], home_range.crs, DEGREES)
        place = f"{abs(north):.2f}°{'NS'[int(north < 0)]} {abs(east):.2f}°{'EW'[int(east < 0)]}"
        ax.text(0.98, 0.02, place, transform=ax.transAxes, ha="right", fontsize=7, color="#5c6a73")


def draw_together(
    ax: Axes, ranges: Sequence[HomeRange], levels: Sequence[float], crs: CRS, *, show_fixes: bool
) -> None:
    """Every animal in its own colour, in `crs`."""
    boxes, keys = [], []
    for home_range, colour in zip(ranges, cycle(COLOURS)):
        if home_range.surface is not None and home_range.crs == crs and len(ranges) <= 20:
            fade = [to_rgba(colour, 0), to_rgba(colour, 0.75)]
            draw_density(ax, home_range.surface, LinearSegmentedColormap.from_list("fade", fade))
        for level, shape in home_range.shapes(levels).items():
            moved = reprojected(shape, home_range.crs, crs)
            draw_polygons(ax, moved, edgecolor=colour, **_line(level, levels))
            boxes += [] if moved.is_empty else [moved.bounds]
        if show_fixes:
            x, y = sample_of(positions_at_hand(home_range), max(20_000 // len(ranges), 50))
            draw_fixes(ax, *transform(x, y, home_range.crs, crs), colour)
            x, y = journey_lines(home_range, max(20_000 // len(ranges), 200))
            _draw_lines(ax, *transform(x, y, home_range.crs, crs), colour)
        status = "" if home_range.status == "ok" else f" ({home_range.status})"
        keys.append(Line2D([], [], color=colour, label=plain(home_range.id, 24) + status))
    if boxes and crs.axis_info[0].unit_conversion_factor == 1:
        frame(ax, enclosing(*boxes))
    elif boxes:
        west, south, east, north = enclosing(*boxes)
        west, south, east, north = grown((west, south, east, north), *[(east - west) / 20] * 2)
        aspect = 1 / math.cos(math.radians((south + north) / 2)) if crs.is_geographic else 1
        ax.set(xlim=(west, east), ylim=(south, north), aspect=abs(aspect))
    keys = keys if len(keys) <= 16 else []
    keys += [Line2D([], [], color=INK, label=f"{lv:g}%", **_line(lv, levels)) for lv in levels]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)


def population_map(
    surface: Surface, label: str, ax: Axes | None, *, whole: bool = False, sites: Any = None
) -> Axes:
    """A mean density, or with `whole` a count. `sites` is a layer of shares to outline."""
    ax = new_axes(ax)
    if not whole:
        surface = surface.coarsened(math.ceil(max(surface.grid.shape) / 1000))
    values = surface.values if whole else surface.values * 1e6
    west, south, east, north = surface.grid.bounds
    top = max(values.max(), 1) if whole else values.max()
    image = ax.imshow(
        values,
        extent=(west, east, south, north),
        cmap=HEAT.resampled(int(top) + 1) if whole else HEAT,
        norm=PowerNorm(1, -0.5, top + 0.5) if whole else PowerNorm(GAMMA, 0, top),
        interpolation="nearest" if whole else "antialiased",
    )
    ax.figure.colorbar(image, ax=ax, label=label, shrink=0.8, ticks=MaxNLocator(6, integer=whole))
    row, column = np.nonzero(values > top / 500)
    x, y = surface.grid.x[column], surface.grid.y[row]
    frame(ax, extent(x, y) if len(x) else surface.grid.bounds)
    if sites is not None and surface.crs is not None:
        shares, keys = list(sites["share"])[::-1], []
        for share, shape in sites.dropna().set_index("share").geometry.items():
            look = _line(share, shares)
            draw_polygons(ax, reprojected(shape, sites.crs, surface.crs), edgecolor=INK, **look)
            keys.append(Line2D([], [], color=INK, label=f"{share:g}% of animals", **look))
        ax.legend(handles=keys, loc="upper left", frameon=False, fontsize=8)
    return ax


def _draw_lines(ax: Axes, x: Floats, y: Floats, colour: str) -> None:
    if len(x):
        ax.plot(x, y, color=colour, linewidth=0.7, zorder=2)


def _line(level: float, levels: Sequence[float]) -> dict[str, Any]:
    """The outermost level is solid, and the rest are told apart by their dashes."""
    depth = len(levels) - 1 - list(levels).index(level)
    dashes = ("-", (0, (3, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)))
    return {"linestyle": dashes[depth % 4], "linewidth": 1.1 if depth == 0 else 0.9}


def _heading(ax: Axes, home_range: HomeRange, levels: Sequence[float]) -> None:
    ax.set_title(plain(home_range.id, 24), loc="left", y=1, pad=15, fontsize=10, weight="bold")
    text = home_range.status.replace("_", " ")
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
        ax.annotate("unbounded", (0, 1), (4, -12), color=WARNING, weight="bold", **style)
    elif home_range.has_area and home_range.status != "ok":
        ax.annotate(home_range.status.replace("_", " "), (0, 1), (4, -12), color=INK, **style)


def _draw_land(ax: Axes, home_range: HomeRange, bounds: Bounds) -> None:
    """Grey out what lies beyond the boundary."""
    if home_range.region is not None:
        side = max(bounds[2] - bounds[0], bounds[3] - bounds[1])
        land = shapely.box(*grown(bounds, side, side)).difference(home_range.region)
        land = shapely.orient_polygons(land)
        draw_polygons(ax, land, facecolor=LAND, edgecolor="#8d8d85", linewidth=0.5, zorder=1)
