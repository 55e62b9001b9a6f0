"""One heat map, or one difference between two, on matplotlib axes."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, Colormap, Normalize
from matplotlib.ticker import MaxNLocator

from homerange.geometry.surface import Surface
from homerange.plot.heat.pitches import LINES, draw_pitch, outline, placed, rings
from homerange.plot.heat.themes import THEMES, difference_colours, heat_colours
from homerange.results import HomeRange
from homerange.sport import Pitch

MOST_POINTS = 300
"""More would hide the map that they make."""
DASHES: tuple[Any, ...] = ("solid", (0, (4, 2.5)), (0, (1, 2)))


def heat_scale(ranges: Iterable[HomeRange], pitch: Pitch) -> ScalarMappable:
    """One scale for these maps, in multiples of an even spread.

    A keeper, or a substitute with two touches, peaks so high that the rest would be left pale.
    """
    drawn = [(each.surface.values.max(), each.n) for each in ranges if each.surface is not None]
    peaks, counts = np.array(drawn or [(1 / pitch.area, 1)]).T
    usual = np.quantile(peaks, 0.5, weights=counts, method="inverted_cdf")
    top = min(peaks.max(), 1.3 * usual) * pitch.area
    return _scale(0, top, heat_colours(pitch.style), pitch)


def difference_scale(surface: Surface, pitch: Pitch) -> ScalarMappable:
    top = float(np.abs(surface.values).max()) * pitch.area or 1
    return _scale(-top, top, difference_colours(pitch.style), pitch)


def _scale(low: float, high: float, colours: Colormap, pitch: Pitch) -> ScalarMappable:
    if not pitch.style.banded:
        return ScalarMappable(Normalize(low, high), colours)
    edges = np.asarray(MaxNLocator(10, steps=[1, 2, 2.5, 5, 10]).tick_values(0, high))
    if low:  # no difference is the middle of a band
        outward = edges[1] * np.arange(1, len(edges) + 1, 2)
        edges = np.r_[-outward[::-1], outward]
    return ScalarMappable(BoundaryNorm(edges, colours.N), colours)


def draw_surface(ax: Axes, surface: Surface, pitch: Pitch, scale: ScalarMappable) -> None:
    values, grid = surface.extended()[::-1] * pitch.area, surface.grid
    west, south, east, north = grid.bounds
    x, y = np.r_[west, grid.x, east], np.r_[south, grid.y[::-1], north]
    if pitch.style.vertical:
        values, x, y = values.T, y, x
    if isinstance(scale.norm, BoundaryNorm):
        edges = scale.norm.boundaries
        values = np.pad(values, 1, mode="edge").clip(edges[0], edges[-1])
        colours = scale.to_rgba((edges[1:] + edges[:-1]) / 2)
        layer = ax.contourf(x, y, values, edges, colors=colours, zorder=1)
        layer.set_clip_path(outline(pitch), ax.transData)
        return
    image = ax.imshow(
        values,
        cmap=scale.cmap,
        norm=cast(Normalize, scale.norm),
        origin="lower",
        extent=(x[0], x[-1], y[0], y[-1]),
        interpolation="bilinear",
        interpolation_stage="data",
        zorder=1,
    )
    if pitch.region is not None:
        image.set_clip_path(outline(pitch), ax.transData)


def draw_map(
    ax: Axes,
    home_range: HomeRange,
    pitch: Pitch,
    levels: Sequence[float],
    scale: ScalarMappable,
    *,
    show_fixes: bool = False,
    weight: float = 1,
) -> None:
    ink = THEMES[pitch.style.theme].ink
    if home_range.surface is not None:
        draw_surface(ax, home_range.surface, pitch, scale)
    shapes = home_range.shapes(levels) if pitch.style.outlines else {}
    for rank, shape in enumerate(reversed(shapes.values())):
        lines = LineCollection(
            _open_lines(shape, pitch),
            colors=ink,
            alpha=0.8,
            linewidths=0.9 * weight,
            linestyles=[DASHES[min(rank, 2)]],
            zorder=LINES + 1,
        )
        ax.add_collection(lines)
    if show_fixes and home_range.n <= MOST_POINTS:
        x, y = placed(np.column_stack([home_range.track.x, home_range.track.y]), pitch).T
        ax.scatter(x, y, s=7 * weight**2, color=ink, alpha=0.55, linewidths=0, zorder=LINES + 2)
    draw_pitch(ax, pitch, weight=weight)


def _open_lines(shape: shapely.MultiPolygon, pitch: Pitch) -> list[np.ndarray]:
    """An isopleth's rings, without the stretches that run along the pitch's edge."""
    if shape.is_empty:
        return rings(shape, pitch)
    within = (pitch.region or shapely.box(*pitch.bounds)).buffer(-1e-4 * pitch.length)
    parts = shapely.get_parts(shapely.line_merge(shape.boundary.intersection(within)))
    return [placed(shapely.get_coordinates(part), pitch) for part in parts]
