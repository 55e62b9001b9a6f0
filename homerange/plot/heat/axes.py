"""Heat maps on the user's own axes, or on new ones that pyplot shows."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties

from homerange.core.errors import InputError
from homerange.plot.heat.figures import MOST_ON_A_SHEET
from homerange.plot.heat.overlays import check_pitch, draw_on_pitch, view_kept
from homerange.plot.heat.pages import fill_colour_bar
from homerange.plot.heat.panels import draw_heat, draw_map
from homerange.plot.heat.pitches import view
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.themes import THEMES, on_figure, paper
from homerange.plot.layers import new_axes
from homerange.plot.text import fitted
from homerange.results.home_range import HomeRange
from homerange.sport.pitch import Pitch


def draw_maps(
    given: Axes | None, ranges: Sequence[HomeRange], showing: Showing, *, show_fixes: bool
) -> Axes:
    """One map on the axes themselves, or several on insets that share their room."""
    pitch, words = showing.pitch, showing.words
    scale = showing.scale(ranges[0] if len(ranges) == 1 else None)
    ax = _prepared(given, pitch)
    if ax.has_data():
        _draw_over(ax, _only(ranges), showing, show_fixes=show_fixes)
        return ax
    notes = []
    if len(ranges) == 1:
        draw_map(ax, ranges[0], showing, scale, show_fixes=show_fixes)
        named = [words.title(ranges[0])] * bool(pitch.style.title)
        notes.append(" · ".join([*named, words.caption(ranges[0])]))
    else:
        _draw_insets(ax, ranges[:MOST_ON_A_SHEET], showing)
    if given is None:
        bar = ax.inset_axes((0.25, -0.11, 0.5, 0.025))
        fill_colour_bar(bar, scale, pitch, showing.key, open_ended=True, room=5)
    else:  # a colour bar would take room that the user has planned
        notes.append(f"Full colour: {scale.get_clim()[1]:.3g} {showing.unit}".replace(" %", "%"))
    title = pitch.style.title or (words.title(ranges[0]) if len(ranges) == 1 else "")
    text, size = _fitted(ax, title, 12)
    ax.set_title(text, size=size, color=on_figure(ax).ink)
    lines = [_fitted(ax, note, 9) for note in notes]
    size = min((size for _, size in lines), default=9)
    ax.set_xlabel("\n".join(text for text, _ in lines), size=size, color=on_figure(ax).faint)
    return ax


def draw_on_mplsoccer(
    given: Axes | None, ranges: Sequence[HomeRange], showing: Showing, theirs: Any
) -> Axes:
    check_pitch(theirs, showing.pitch)
    each, ax = _only(ranges), new_axes(given)
    if not ax.has_data():
        theirs.draw(ax=ax)
    draw_on_pitch(ax, each, showing, theirs)
    return ax


def _only(ranges: Sequence[HomeRange]) -> HomeRange:
    if len(ranges) != 1:
        raise InputError(
            f"One map can go on a drawing, and there are {len(ranges)}. Choose one, as in "
            f"ids={ranges[0].id if ranges else 'name'!r}."
        )
    return ranges[0]


def _draw_over(ax: Axes, each: HomeRange, showing: Showing, *, show_fixes: bool) -> None:
    """In metres, which a pitch that is drawn upside down or too large can't be in."""
    ours, theirs = view(showing.pitch), np.array([ax.get_xlim(), ax.get_ylim()]).T
    slack = np.ptp(ours, axis=0).max() / 10
    beyond = (theirs < ours[0] - slack).any() or (theirs > ours[1] + slack).any()
    if beyond or ax.yaxis_inverted() or ax.xaxis_inverted() != showing.pitch.style.vertical:
        warnings.warn(
            "The map is drawn in metres from a corner, and the drawing on these axes seems to be "
            "in other coordinates. If it is an mplsoccer pitch, pass that too, as in "
            "maps.plot(ax, pitch=pitch).",
            stacklevel=4,
        )
    with view_kept(ax):
        draw_heat(ax, each, showing, showing.scale(each, clear=True), show_fixes=show_fixes)


def _draw_insets(ax: Axes, shown: Sequence[HomeRange], showing: Showing) -> None:
    pitch, scale = showing.pitch, showing.scale()
    theme = on_figure(ax) if pitch.style.transparent else THEMES[pitch.style.theme]
    ax.set(xticks=[], yticks=[], facecolor=paper(pitch.style))
    ax.spines[:].set_visible(False)
    columns = math.ceil(math.sqrt(len(shown) * (2 if pitch.style.vertical else 1))) or 1
    rows, weight = math.ceil(len(shown) / columns), 1 / math.sqrt(columns)
    for at, each in enumerate(shown):
        row, column = divmod(at, columns)
        inset = ax.inset_axes((column / columns, 1 - (row + 0.88) / rows, 1 / columns, 0.74 / rows))
        draw_map(inset, each, showing, scale, weight=weight)
        text, size = _fitted(ax, showing.words.title(each), 13 * weight, columns)
        inset.set_title(text, size=size, color=theme.ink, pad=1)
        text, size = _fitted(ax, showing.words.amounts(each)[-1], 11 * weight, columns)
        inset.set_xlabel(text, size=size, color=theme.faint, labelpad=0)


def _fitted(ax: Axes, text: str, size: float, columns: int = 1) -> tuple[str, float]:
    return fitted(text, FontProperties(), size, 72 * ax.bbox.width / ax.figure.dpi / columns)


def _prepared(given: Axes | None, pitch: Pitch) -> Axes:
    ax = new_axes(given)
    if given is None:
        ax.figure.set_facecolor(paper(pitch.style))
    return ax
