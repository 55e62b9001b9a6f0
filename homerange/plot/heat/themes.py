"""Colours. Each scale runs evenly in lightness, so it reads without colour vision too."""

from dataclasses import dataclass

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, to_rgba

from homerange.core.errors import InputError
from homerange.options.sport import Drawing


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    faint: str
    lines: str
    heat: str
    difference: tuple[str, ...]
    """From the second map's excess, through none, to the first's."""


THEMES = {
    "light": Theme(
        paper="#ffffff",
        ink="#1c1f24",
        faint="#62676f",
        lines="#7d838c",
        heat="YlOrRd",
        difference=("#14508f", "#7fb6da", "#ffffff", "#f5a862", "#a63603"),
    ),
    "dark": Theme(
        paper="#12151c",
        ink="#f2f3f5",
        faint="#a3a9b3",
        lines="#8b929e",
        heat="inferno",
        difference=("#a8dcff", "#2b74b3", "#12151c", "#b8571a", "#ffd29c"),
    ),
}


def paper(style: Drawing) -> str:
    return "none" if style.transparent else THEMES[style.theme].paper


def on_figure(ax: Axes) -> Theme:
    """For text that stands on the figure, whose colour may be the user's own."""
    *colour, opacity = to_rgba(ax.figure.get_facecolor())
    return THEMES["dark" if opacity and sum(colour) < 1.5 else "light"]


def heat_colours(style: Drawing, *, clear: bool = False) -> Colormap:
    """The user's scale as it is, or the theme's, starting from the colour of the paper.

    A `clear` scale starts from no colour at all, and lets whatever is beneath it show.
    """
    theme, clear = THEMES[style.theme], clear or style.transparent
    if (name := style.colours or theme.heat) not in matplotlib.colormaps:
        raise InputError(f"matplotlib has no colour map {name!r}. Try `--colours viridis`.")
    if style.colours is not None and not clear:
        return matplotlib.colormaps[name]
    steps = np.linspace(0, 1, 256)
    colours, fade = matplotlib.colormaps[name](steps), np.minimum(steps / 0.12, 1)
    if clear:
        colours[:, 3] *= fade
    else:
        colours = fade[:, None] * colours + (1 - fade[:, None]) * to_rgba(theme.paper)
    return ListedColormap(colours, "heat")


def difference_colours(style: Drawing) -> Colormap:
    """With no background, no difference has no colour."""
    colours = [to_rgba(each) for each in THEMES[style.theme].difference]
    if style.transparent:
        colours[2] = to_rgba(colours[2], 0)
    return LinearSegmentedColormap.from_list("difference", colours)
