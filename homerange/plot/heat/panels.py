"""One heat map, or one difference between two, on matplotlib axes."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, Normalize
from matplotlib.patheffects import withStroke

from homerange.core.arrays import Floats
from homerange.geometry.surface import Surface
from homerange.plot.heat.content import heat, outlines, points, unseen_share, zones
from homerange.plot.heat.pitches import LINES, draw_pitch, outline, placed, shown
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.themes import THEMES
from homerange.plot.shading import shade
from homerange.results.home_range import HomeRange
from homerange.sport.pitch import Pitch


def draw_surface(
    ax: Axes, surface: Surface, pitch: Pitch, scale: ScalarMappable, factor: float | None = None
) -> None:
    values, x, y = heat(surface, pitch, factor)
    if isinstance(scale.norm, BoundaryNorm):
        edges = scale.norm.boundaries
        values = np.pad(values, 1, mode="edge").clip(edges[0], edges[-1])
        colours = scale.to_rgba((edges[1:] + edges[:-1]) / 2)
        layer = ax.contourf(x, y, values, edges, colors=colours, zorder=1)
        layer.set_clip_path(outline(pitch), ax.transData)
        return
    image = shade(ax, values, (x[0], y[0], x[-1], y[-1]), scale.cmap, cast(Normalize, scale.norm))
    image.set_zorder(1)
    if pitch.region is not None:
        image.set_clip_path(outline(pitch), ax.transData)


def draw_map(
    ax: Axes,
    each: HomeRange,
    showing: Showing,
    scale: ScalarMappable,
    *,
    show_fixes: bool = False,
    weight: float = 1,
) -> None:
    """`weight` scales lines and letters."""
    draw_heat(ax, each, showing, scale, show_fixes=show_fixes, weight=weight)
    draw_pitch(ax, showing.pitch, weight=weight)
    draw_notes(ax, each, showing, weight)


def draw_notes(ax: Axes, each: HomeRange, showing: Showing, weight: float = 1) -> None:
    _draw_zones(ax, showing.words.card(each).zones, showing.pitch, weight)
    _draw_warnings(ax, each, showing, weight)


def draw_heat(
    ax: Axes,
    each: HomeRange,
    showing: Showing,
    scale: ScalarMappable,
    *,
    show_fixes: bool,
    weight: float = 1,
) -> None:
    """The colours, the isopleths and the points, with no pitch."""
    pitch = showing.pitch
    if each.surface is not None:
        draw_surface(ax, each.surface, pitch, scale, showing.factor(each))
    for lines, dashes in outlines(each, pitch, showing.levels):
        draw_outlines(ax, lines, dashes, pitch, weight)
    if show_fixes and len(marked := points(each, pitch)):
        (x, y), ink = marked.T, THEMES[pitch.style.theme].ink
        ax.scatter(x, y, s=7 * weight**2, color=ink, alpha=0.55, linewidths=0, zorder=LINES + 2)


def draw_outlines(
    ax: Axes, lines: list[Floats], dashes: tuple[float, ...], pitch: Pitch, weight: float = 1
) -> None:
    drawn = LineCollection(
        lines,
        colors=THEMES[pitch.style.theme].ink,
        alpha=0.8,
        linewidths=0.9 * weight,
        linestyles=[(0, dashes)],
        zorder=LINES + 1,
    )
    ax.add_collection(drawn, autolim=False)


def _draw_zones(ax: Axes, shares: Sequence[float], pitch: Pitch, weight: float) -> None:
    lines, labels = zones(shares, pitch)
    theme = THEMES[pitch.style.theme]
    if lines:
        grid = LineCollection(lines, colors=theme.faint, linewidths=0.6 * weight, zorder=LINES)
        ax.add_collection(grid, autolim=False).set_linestyle(":")
    halo = withStroke(linewidth=2.5 * weight, foreground=theme.paper)
    size = 11 * weight * min(1, math.sqrt(30 / max(len(shares), 1)))
    for (x, y), text in labels:
        label = ax.text(x, y, text, color=theme.ink, size=size, ha="center", va="center")
        label.set(weight="bold", path_effects=[halo], zorder=LINES + 3)


def _draw_warnings(ax: Axes, each: HomeRange, showing: Showing, weight: float) -> None:
    """In the corner of the pitch where they hide least."""
    if each.surface is None:
        return
    pitch, notes = showing.pitch, ["Small sample"] * showing.words.is_thin(each)
    if (unseen := unseen_share(each.surface, pitch)) >= 0.005:
        notes.append(f"{unseen:.0%} in own half, not shown")
    if not notes:
        return
    theme, (near, far) = THEMES[pitch.style.theme], placed(shown(pitch), pitch)
    corners = [(x, y) for y in (far[1], near[1]) for x in (near[0], far[0])]
    reach = np.array([(0.1, 0.15), (0.4, 0.15), (0.7, 0.15)])[:, None]
    covered = placed(np.array(corners) * (1 - reach) + (near + far) / 2 * reach, pitch)
    x, y = corners[int(each.surface.at(*covered.T).sum(axis=1).round(5).argmin())]
    left, top = (x == near[0]) != pitch.style.vertical, y == far[1]
    offset = (7 * weight * (1 if left else -1), 7 * weight * (-1 if top else 1))
    tag = ax.annotate("\n".join(notes), (x, y), offset, textcoords="offset points")
    tag.set(ha="left" if left else "right", va="top" if top else "bottom", zorder=LINES + 4)
    tag.set(color=theme.paper, size=3 + 7 * weight)
    tag.set_bbox({"boxstyle": "round,pad=0.25", "facecolor": theme.faint, "linewidth": 0})
