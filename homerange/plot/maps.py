"""The folder's range maps: sheets of panels, all animals together, and the population."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from pyproj import CRS

from homerange.geometry.grid import Bounds, enclosing, extent, grown
from homerange.geometry.projection import DEGREES, equal_area, transform, unit_vectors
from homerange.geometry.reprojection import reprojected
from homerange.geometry.surface import Surface
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.plot.album import Album, Commission, Load
from homerange.plot.charts import areas
from homerange.plot.context import Context
from homerange.plot.layers import (
    COLOURS,
    GAMMA,
    HEAT,
    INK,
    draw_polygons,
    frame,
    level_keys,
    level_line,
    new_axes,
)
from homerange.plot.panels import JOURNEY, Marks, draw_panel, ring_key
from homerange.plot.text import any_letters, figure_of
from homerange.plot.together import draw_together
from homerange.plot.underlays import read_underlays
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.results.summary import summary

PANELS_PER_PAGE = 20
PANEL, HEADING, GAP, FOOTER = 3.0, 0.66, 0.28, 0.8
"""Inches."""


def commissions(run: Run, ranges: Sequence[HomeRange]) -> Iterator[Commission]:
    """map.png, and map-2.png and so on; map-all.png for several; areas.png for split animals."""
    show_fixes, pictured = run.plan[Saving].show_fixes, ranges[:MOST_PICTURED]
    context = context_of(run) if show_fixes else None
    frames = shared_frames(pictured, run.levels, show_fixes=show_fixes)
    for page, start in enumerate(range(0, len(pictured), PANELS_PER_PAGE)):
        name, some = f"map-{page + 1}" if page else "map", pictured[start:][:PANELS_PER_PAGE]
        draw = partial(_add_sheet, name, some, run.levels, context, frames)
        yield Commission(f"{name}.png", draw)
    if len(found := [each for each in pictured if each.has_area]) > 1:
        yield _single("map-all", partial(overview, found, run.levels, context))
    if ranges and "group" in ranges[0].extras:
        yield _single("areas", partial(figure_of, partial(areas, summary(ranges, run.levels))))


def _single(name: str, figure: Callable[[], Figure]) -> Commission:
    return Commission(f"{name}.png", partial(_add, name, figure))


def _add(name: str, figure: Callable[[], Figure], album: Album, load: Load) -> None:
    album.add(figure(), name)


def _add_sheet(
    name: str,
    ranges: Sequence[HomeRange],
    levels: Sequence[float],
    context: Context | None,
    frames: Mapping[str, Bounds],
    album: Album,
    load: Load,
) -> None:
    dpi = 300 if len(ranges) == 1 else 200 if len(ranges) <= 9 else 130
    album.add(sheet(list(map(load, ranges)), levels, context, frames), name, dpi=dpi)


def context_of(run: Run) -> Context:
    return Context(read_underlays(run.plan[Saving].underlay, run.crs))


def add_context(figures: Iterable[Figure], crs: CRS, context: Context) -> None:
    """To those of an analysis's figures that are maps."""
    for ax in (figure.axes[0] for figure in figures):
        if ax.images:
            context.draw(ax, crs)


def shared_frames(
    ranges: Sequence[HomeRange], levels: Sequence[float], *, show_fixes: bool
) -> dict[str, Bounds]:
    """One scale for each animal's months or seasons, and one view if they lie near each other."""
    animals: dict[str, dict[str, tuple[str, Bounds]]] = defaultdict(dict)
    for each in (each for each in ranges if "group" in each.extras):
        if boxes := Marks.of(each, levels, each.crs, show_fixes=show_fixes).boxes:
            animals[each.extras["animal"]][each.id] = each.crs.srs, enclosing(*boxes)
    frames = {}
    for parts in animals.values():
        planes, own = zip(*parts.values(), strict=True)
        whole, side = enclosing(*own), max(map(_side, own))
        together = len(set(planes)) == 1 and _side(whole) <= 2 * side
        for id, (west, south, east, north) in zip(parts, own, strict=True):
            x, y = (west + east) / 2, (south + north) / 2
            frames[id] = whole if together else grown((x, y, x, y), side / 2, side / 2)
    return frames


def _side(box: Bounds) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def sheet(
    ranges: Sequence[HomeRange],
    levels: Sequence[float],
    context: Context | None,
    frames: Mapping[str, Bounds],
) -> Figure:
    columns = math.ceil(math.sqrt(len(ranges))) if len(ranges) != 3 else 3
    rows = math.ceil(len(ranges) / columns)
    side = PANEL * (1.8 if len(ranges) == 1 else 1)
    width, height = columns * (side + GAP) + GAP / 2, rows * (side + HEADING) + FOOTER
    page, ringed = Figure((width, height)), False
    for index, each in enumerate(ranges):
        row, column = divmod(index, columns)
        left, bottom = GAP + column * (side + GAP), height - (row + 1) * (side + HEADING) + 0.14
        ax = page.add_axes((left / width, bottom / height, side / width, side / height))
        ringed |= draw_panel(ax, each, levels, context, frames.get(each.id))
    keys, drawn = level_keys(levels), {line.get_color() for ax in page.axes for line in ax.lines}
    keys += [Line2D([], [], color=INK, ls="", marker="o", ms=2.5, label="Fixes")] * (INK in drawn)
    keys += [Line2D([], [], color=JOURNEY, linewidth=0.7, label="Travel")] * (JOURNEY in drawn)
    page.legend(
        handles=keys + [ring_key()] * ringed,
        loc="center left",
        bbox_to_anchor=(GAP / 2 / width, 0.4 / height),
        ncols=6 if columns > 2 else 3,
        frameon=False,
        fontsize=8,
        columnspacing=1.2,
    )
    images = [im for ax in page.axes for each in (ax, *ax.child_axes) for im in each.images]
    if any(isinstance(image.norm, PowerNorm) for image in images):
        ax = page.add_axes((1 - (1.8 + GAP) / width, 0.45 / height, 1.8 / width, 0.08 / height))
        scale = ScalarMappable(PowerNorm(GAMMA, 0, 100), HEAT)
        page.colorbar(scale, ax, orientation="horizontal", ticks=[0, 10, 25, 50, 100])
        ax.tick_params(labelsize=7, length=2, pad=1)
        ax.set_xlabel("Density, % of each map's peak", fontsize=7, labelpad=1)
    return page


def overview(
    ranges: Sequence[HomeRange], levels: Sequence[float], context: Context | None
) -> Figure:
    levels = levels[-1:] if len(ranges) > len(COLOURS) else levels
    page = Figure((7.5, 5.6))
    ax = page.add_axes((0.04, 0.05, 0.695, 0.93))
    draw_together(ax, ranges, levels, common_plane(ranges, levels), context)
    if legend := ax.get_legend():  # the page widens for long ids, and the map keeps its size
        with any_letters():
            width = 5.7 + legend.get_window_extent().width / page.dpi
        page.set_figwidth(width)
        ax.set_position((0.3 / width, 0.05, 5.21 / width, 0.93))
    return page


def common_plane(ranges: Sequence[HomeRange], levels: Sequence[float]) -> CRS:
    """The ranges' own, or an equal-area one about them all, or degrees if they span the globe."""
    if len({each.crs.srs for each in ranges}) == 1:
        return ranges[0].crs
    corners = [
        unit_vectors(*transform(np.array(box[::2]), np.array(box[1::2]), each.crs, DEGREES))
        for each in ranges
        for box in Marks.of(each, levels, each.crs, show_fixes=False).boxes
    ]
    points = np.vstack(corners)
    x, y, z = middle = (points.min(axis=0) + points.max(axis=0)) / 2
    if not (points @ middle).min() > np.linalg.norm(middle) * math.cos(math.radians(50)):
        return DEGREES
    return equal_area(math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y))))


def _steps(top: int) -> ListedColormap:
    """None is clear, and one is dark enough to show on land and sea."""
    return ListedColormap([HEAT(0.0), *HEAT(np.linspace(0.35, 1, top))])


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
        cmap=_steps(int(top)) if whole else HEAT,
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
            look: dict[str, Any] = level_line(share, shares) | {"linewidth": 0.5}
            draw_polygons(ax, reprojected(shape, sites.crs, surface.crs), edgecolor=INK, **look)
            keys.append(Line2D([], [], color=INK, label=f"{share:g}% of animals", **look))
        ax.legend(handles=keys, loc="upper left", frameon=False, fontsize=8)
    return ax
