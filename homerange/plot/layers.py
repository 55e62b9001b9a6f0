"""The things that maps are made of: densities, polygons, fixes and a scale bar."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap, PowerNorm
from matplotlib.path import Path
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.grid import Bounds
from homerange.geometry.surface import Surface

INK = "#1b2a34"
# Okabe and Ito's, which people with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b6b6b", "#7b3294")
GAMMA = 0.6
MOST_CELLS, MOST_FIXES = 640, 5000
"""Along a side of one map, and in it. More would not show."""
HEAT = LinearSegmentedColormap.from_list(
    "range", ["#ffffff", "#fff3c4", "#fdd17a", "#f9a04f", "#e8692f", "#bd3a22"]
)


def new_axes(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    if isinstance(ax, Axes):
        return ax
    if ax is not None:
        raise InputError(
            "The first argument is the matplotlib Axes to draw on. Give ids as ids=[...]."
        )
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=size, layout="constrained")[1]


def draw_density(ax: Axes, surface: Surface, colours: Colormap) -> None:
    """Shaded by the share of the surface's own peak."""
    parts = [
        replace(part, values=part.extended()).coarsened(
            math.ceil(max(part.grid.shape) / MOST_CELLS)
        )
        for part in surface.onto(surface.crs).parts
    ]
    peak = max(part.values.max() for part in parts)
    for part in parts:
        west, south, east, north = part.grid.bounds
        ax.imshow(
            part.values / peak,
            extent=(west, east, south, north),
            origin="upper",
            cmap=colours,
            norm=PowerNorm(GAMMA, 0, 1),
            interpolation="bilinear",
            interpolation_stage="data",
        )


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


def draw_fixes(ax: Axes, x: Floats, y: Floats, colour: str = INK) -> None:
    size = float(np.clip(14 / len(x) ** 0.33, 0.9, 3)) if len(x) else 1
    alpha = 0.7 if len(x) < 300 else 0.35
    ax.plot(x, y, "o", color=colour, markersize=size, markeredgewidth=0, alpha=alpha, zorder=2)


def frame(ax: Axes, bounds: Bounds) -> None:
    """Show a square about `bounds` with no ticks, and a scale bar in metres."""
    west, south, east, north = bounds
    half = max(east - west, north - south, 1e-3) * 0.58
    x, y = (west + east) / 2, (south + north) / 2 - half * 0.04
    ax.set(xlim=(x - half, x + half), ylim=(y - half, y + half), xticks=[], yticks=[], aspect=1)
    for spine in ax.spines.values():
        spine.set(color="#b8c0c6", linewidth=0.6)
    power = 10 ** math.floor(math.log10(half / 2))
    length = max(step * power for step in (1, 2, 5) if step * power <= half / 2 * 1.001)
    label = f"{length / 1000:,g} km" if length >= 1000 else f"{length:g} m"
    bar = AnchoredSizeBar(
        ax.transData,
        length,
        label,
        "lower left",
        size_vertical=half / 90,
        color=INK,
        frameon=False,
        label_top=True,
        borderpad=0.6,
    )
    bar.txt_label.get_children()[0].set_fontsize(8)
    ax.add_artist(bar)
