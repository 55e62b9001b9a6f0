"""Heat maps on the user's own axes, or on new ones that pyplot shows."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from homerange.geometry.surface import Surface
from homerange.plot.heat.content import heat_scale
from homerange.plot.heat.figures import MOST_ON_A_SHEET, draw_difference
from homerange.plot.heat.panels import draw_map
from homerange.plot.heat.themes import THEMES
from homerange.plot.layers import new_axes
from homerange.plot.text import plain
from homerange.results.home_range import HomeRange
from homerange.sport.pitch import Pitch


def draw_maps(
    ax: Axes | None,
    ranges: Sequence[HomeRange],
    pitch: Pitch,
    levels: Sequence[float],
    *,
    show_fixes: bool,
) -> Axes:
    """One map on the axes themselves, or several on insets that share their room."""
    ax, shown, scale = _prepared(ax, pitch), ranges[:MOST_ON_A_SHEET], heat_scale(ranges, pitch)
    if len(shown) == 1:
        draw_map(ax, shown[0], pitch, levels, scale, show_fixes=show_fixes)
        _title(ax, plain(shown[0].id))
        return ax
    ax.set(xticks=[], yticks=[], facecolor=THEMES[pitch.style.theme].paper)
    ax.spines[:].set_visible(False)
    columns = math.ceil(math.sqrt(len(shown) * (2 if pitch.style.vertical else 1))) or 1
    rows, weight = math.ceil(len(shown) / columns), 1 / math.sqrt(columns)
    for at, each in enumerate(shown):
        row, column = divmod(at, columns)
        inset = ax.inset_axes((column / columns, 1 - (row + 1) / rows, 1 / columns, 0.85 / rows))
        draw_map(inset, each, pitch, levels, scale, weight=weight)
        ink = THEMES[pitch.style.theme].ink
        inset.set_title(plain(each.id, 18), size=13 * weight, color=ink, pad=1)
    return ax


def draw_contrast(ax: Axes | None, surface: Surface, first: str, second: str, pitch: Pitch) -> Axes:
    ax = _prepared(ax, pitch)
    draw_difference(ax, surface, pitch)
    _title(ax, f"{plain(first, 24)} (orange) − {plain(second, 24)} (blue)")
    return ax


def _prepared(given: Axes | None, pitch: Pitch) -> Axes:
    ax = new_axes(given)
    if given is None:
        ax.figure.set_facecolor(THEMES[pitch.style.theme].paper)
    return ax


def _title(ax: Axes, text: str) -> None:
    """The title stands on the figure, whose colour may be the user's own."""
    dark = sum(ax.figure.get_facecolor()[:3]) < 1.5  # type: ignore[arg-type]
    ax.set_title(text, color=THEMES["dark" if dark else "light"].ink)
