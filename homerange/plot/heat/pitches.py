"""The pitch on matplotlib axes, lying or upright."""

from functools import lru_cache

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.path import Path

from homerange.core.arrays import Floats
from homerange.plot.heat.themes import THEMES, paper
from homerange.sport.pitch import Pitch
from homerange.sport.sports import WIDEST_SPOT

LINES = 3
"""The markings' place in the order of drawing: over the heat, and under the isopleths."""
MARGIN = 0.04
ARROW_ROOM = 0.025
"""Both as shares of the pitch's longer side."""


def placed(points: Floats, pitch: Pitch) -> Floats:
    """Points in the axes' coordinates. Upright, x and y swap, and the horizontal axis runs back."""
    return points[..., ::-1] if pitch.style.vertical else points


def rings(shape: shapely.Geometry, pitch: Pitch) -> list[Floats]:
    found = shapely.get_rings(shapely.get_parts(shape))
    return [placed(shapely.get_coordinates(ring), pitch) for ring in found]


def outline(pitch: Pitch) -> Path:
    area = pitch.region or shapely.box(*pitch.bounds)
    return Path.make_compound_path(*(Path(ring, closed=True) for ring in rings(area, pitch)))


def shown(pitch: Pitch) -> Floats:
    """The low and the high corner of the ground in view. A half pitch comes before a crop."""
    corners = np.array(pitch.bounds, float).reshape(2, 2)
    if pitch.style.half_pitch:
        corners[0, 0] = corners[:, 0].mean()
        return corners
    return np.reshape(pitch.crop, (2, 2)) if pitch.crop else corners


def view(pitch: Pitch) -> Floats:
    """The low corner and the high corner of the picture, in the axes' coordinates."""
    size = max(pitch.length, pitch.width)
    corners = shown(pitch) + np.array([[-1], [1]]) * MARGIN * size
    corners[0, 1] -= ARROW_ROOM * size * pitch.directed
    return placed(corners, pitch)


def draw_pitch(ax: Axes, pitch: Pitch, *, weight: float = 1) -> None:
    """The markings, the limits and the arrow of attack. `weight` scales lines and letters."""
    theme = THEMES[pitch.style.theme]
    lines, spots = _markings(pitch)
    ax.add_collection(
        LineCollection(lines, colors=theme.lines, linewidths=0.9 * weight, zorder=LINES)
    )
    ax.add_collection(PolyCollection(spots, facecolors=theme.lines, linewidths=0, zorder=LINES))
    (left, bottom), (right, top) = view(pitch)
    ax.set(xlim=(right, left) if pitch.style.vertical else (left, right), ylim=(bottom, top))
    ax.set(aspect="equal", facecolor=paper(pitch.style), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if pitch.directed and not pitch.crop:
        _draw_arrow(ax, pitch, weight)


@lru_cache(maxsize=4)
def _markings(pitch: Pitch) -> tuple[list[Floats], list[Floats]]:
    """The lines, and those of them that are filled. Every panel of a folder has the same."""
    lines = [placed(line, pitch) for line in pitch.lines()]
    return lines, [line for line in lines if _is_spot(line)]


def _is_spot(line: Floats) -> bool:
    return bool(np.ptp(line, axis=0).max() <= WIDEST_SPOT and np.allclose(line[0], line[-1]))


def _draw_arrow(ax: Axes, pitch: Pitch, weight: float) -> None:
    colour, size = THEMES[pitch.style.theme].faint, max(pitch.length, pitch.width)
    beside = pitch.bounds[1] - (MARGIN + ARROW_ROOM) * size / 2
    start = 0.72 if pitch.style.half_pitch else 0.47
    tail, head = placed(
        np.array([[start, beside], [start + 0.15, beside]]) * (pitch.length, 1), pitch
    )
    arrow = {
        "arrowstyle": "-|>",
        "color": colour,
        "linewidth": weight,
        "mutation_scale": 12 * weight,
    }
    upright = pitch.style.vertical
    ax.annotate("", tuple(head), tuple(tail), arrowprops=arrow)
    ax.text(
        tail[0],
        tail[1],
        "Attack ",
        color=colour,
        size=3 + 6 * weight,
        ha="center" if upright else "right",
        va="top" if upright else "center",
        rotation=90 * upright,
    )
