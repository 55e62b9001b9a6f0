"""The things that maps are made of: densities, polygons, fixes and a scale bar."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, PowerNorm
from matplotlib.lines import Line2D
from matplotlib.path import Path
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from homerange.core.arrays import Floats
from homerange.core.colours import COLOURS as COLOURS
from homerange.core.colours import FAINT as FAINT
from homerange.core.colours import INK as INK
from homerange.core.colours import SHADES
from homerange.core.errors import InputError
from homerange.geometry.grid import Bounds, common
from homerange.geometry.surface import Surface
from homerange.plot.shading import shade

GAMMA = 0.6
MOST_CELLS, MOST_FIXES = 640, 5000
"""Along a side of one map, and in it. More would not show."""
HEAT = LinearSegmentedColormap.from_list("range", SHADES)


def new_axes(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    if isinstance(ax, Axes):
        return ax
    if ax is not None:
        raise InputError(
            "The first argument is the matplotlib Axes to draw on. Give ids as ids=[...]."
        )
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=size, layout="constrained")[1]


def view_of(ax: Axes) -> Bounds:
    (west, east), (south, north) = ax.get_xlim(), ax.get_ylim()
    return west, south, east, north


def density_parts(surface: Surface) -> list[Surface]:
    """As much of its detail as a map can show."""
    return [
        replace(part, values=part.extended()).coarsened(
            math.ceil(max(part.grid.shape) / MOST_CELLS)
        )
        for part in surface.onto(surface.crs).parts
    ]


def draw_density(ax: Axes, parts: Sequence[Surface], colours: Colormap, view: Bounds) -> None:
    """Shaded by the share of the peak of those parts that are in view."""
    parts = [part for part in parts if common(part.grid.bounds, view)]
    peak = max((part.values.max() for part in parts), default=0)
    for part in parts if peak else ():
        shade(ax, part.values[::-1] / peak, part.grid.bounds, colours, PowerNorm(GAMMA, 0, 1))


def level_line(level: float, levels: Sequence[float]) -> dict[str, Any]:
    """The outermost level is solid, and the rest are told apart by their dashes."""
    depth = len(levels) - 1 - list(levels).index(level)
    dashes = ("-", (0, (3, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)))
    return {"linestyle": dashes[depth % 4], "linewidth": 1.1 if depth == 0 else 0.9}


def level_keys(levels: Sequence[float]) -> list[Line2D]:
    return [Line2D([], [], color=INK, label=f"{lv:g}%", **level_line(lv, levels)) for lv in levels]


def draw_polygons(ax: Axes, shape: Any, **style: Any) -> PathCollection:
    rings = shapely.get_rings(shapely.get_parts(shape))
    paths = [Path(shapely.get_coordinates(ring), closed=True) for ring in rings]
    outline = [Path.make_compound_path(*paths)] if paths else []
    collection = PathCollection(outline, **{"facecolor": "none", "zorder": 3, **style})
    ax.add_collection(collection, autolim=False)
    return collection


def sample_of(points: Floats, most: int = MOST_FIXES) -> Floats:
    """The x and the y of at most that many of the points, evenly picked."""
    return points[:: max(1, -(-len(points) // most))].T


def draw_fixes(ax: Axes, x: Floats, y: Floats, colour: str = INK, largest: float = 3) -> None:
    size = float(np.clip(14 / len(x) ** 0.33, 0.9, largest)) if len(x) else 1
    alpha = 0.7 if len(x) < 300 else 0.35
    ax.plot(x, y, "o", color=colour, markersize=size, markeredgewidth=0, alpha=alpha, zorder=2)


def frame(ax: Axes, bounds: Bounds, *, small: bool = False) -> None:
    """Show a square about `bounds` with no ticks, and a scale bar in metres."""
    west, south, east, north = bounds
    half = max(east - west, north - south, 1e-3) * (0.72 if small else 0.58)
    x, y = (west + east) / 2, (south + north) / 2 - half * (0.14 if small else 0.04)
    ax.set(xlim=(x - half, x + half), ylim=(y - half, y + half), xticks=[], yticks=[], aspect=1)
    for spine in ax.spines.values():
        spine.set(color=FAINT, linewidth=0.6)
    power = 10 ** math.floor(math.log10(half / 2))
    length = max(step * power for step in (1, 2, 5) if step * power <= half / 2 * 1.001)
    label = f"{length / 1000:,g} km" if length >= 1000 else f"{length:g} m"
    bar = AnchoredSizeBar(
        ax.transData,
        length,
        label,
        "lower left",
        size_vertical=half / (36 if small else 90),
        color=INK,
        frameon=False,
        label_top=True,
        borderpad=0.15 if small else 0.6,
    )
    bar.txt_label.get_children()[0].set_fontsize(6 if small else 8)
    ax.add_artist(bar)
