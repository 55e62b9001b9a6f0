"""One heat map, or one difference between two, on matplotlib axes."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, Normalize

from homerange.geometry.surface import Surface
from homerange.plot.heat.content import heat, outlines, points
from homerange.plot.heat.pitches import LINES, draw_pitch, outline
from homerange.plot.heat.themes import THEMES
from homerange.results.home_range import HomeRange
from homerange.sport.pitch import Pitch


def draw_surface(ax: Axes, surface: Surface, pitch: Pitch, scale: ScalarMappable) -> None:
    values, x, y = heat(surface, pitch)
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
    for parts, dashes in outlines(home_range, pitch, levels):
        lines = LineCollection(
            parts,
            colors=ink,
            alpha=0.8,
            linewidths=0.9 * weight,
            linestyles=[(0, dashes)],
            zorder=LINES + 1,
        )
        ax.add_collection(lines)
    if show_fixes and len(marked := points(home_range, pitch)):
        x, y = marked.T
        ax.scatter(x, y, s=7 * weight**2, color=ink, alpha=0.55, linewidths=0, zorder=LINES + 2)
    draw_pitch(ax, pitch, weight=weight)
