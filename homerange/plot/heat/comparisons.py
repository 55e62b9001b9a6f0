"""Pictures that compare heat maps: a difference, similar players and success rates."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from homerange.geometry.surface import Surface
from homerange.options.saving import MOST_POINTS
from homerange.plot.heat.content import difference_scale
from homerange.plot.heat.panels import draw_surface
from homerange.plot.heat.pitches import LINES, draw_pitch, outline, placed, view
from homerange.plot.heat.themes import THEMES, difference_colours, heat_colours, on_figure, paper
from homerange.plot.layers import new_axes
from homerange.plot.text import LONGEST_TITLE, plain
from homerange.sport.pitch import Pitch
from homerange.tracks.track import Track

SIZE = 7.5
"""Inches, along the pitch."""
HALF_STRENGTH = 8
"""The attempts nearby at which a success rate's colour is half faded."""
Key = tuple[ScalarMappable, dict[float, str]]
"""A colour scale, and the words at places along it."""


class Picture(ABC):
    @abstractmethod
    def words(self) -> tuple[str, str]:
        """The title, and a line of facts."""

    @abstractmethod
    def draw(self, ax: Axes, pitch: Pitch) -> Key | None: ...

    def _titled(self, pitch: Pitch) -> tuple[str, str]:
        """Its words, after the user's own title."""
        (title, facts), own = self.words(), pitch.style.title
        return f"{plain(own, LONGEST_TITLE)}: {title}" if own else title, facts

    def shape(self, pitch: Pitch) -> tuple[float, float]:
        """The drawing's width and height in inches."""
        extent = np.ptp(view(pitch), axis=0)
        width, height = np.maximum(extent / extent.max(), (0.7, 0.2)) * SIZE
        return float(width), float(height)

    def on_axes(self, given: Axes | None, pitch: Pitch) -> Axes:
        ax = new_axes(given)
        if given is None:
            ax.figure.set_facecolor(paper(pitch.style))
        self.draw(ax, pitch)
        title, facts = self._titled(pitch)
        text = f"{fill(title, 60)}\n{fill(facts, 85)}"
        ax.set_title(text, color=on_figure(ax).ink, size=9)
        return ax

    def figure(self, pitch: Pitch) -> Figure:
        theme, (width, height) = THEMES[pitch.style.theme], self.shape(pitch)
        title, facts = self._titled(pitch)
        title, facts = fill(title, int(7.6 * width)), fill(facts, int(12.5 * width))
        tall, short = 0.26 * len(title.splitlines()), 0.18 * len(facts.splitlines())
        down = height + tall + short + 0.95
        figure = Figure((width, down), facecolor=paper(pitch.style))
        key = self.draw(figure.add_axes((0, 0.7 / down, 1, height / down)), pitch)
        figure.text(0.04, 1 - 0.18 / down, title, va="top", size=14, weight="bold", color=theme.ink)
        figure.text(0.04, 1 - (0.22 + tall) / down, facts, va="top", size=10, color=theme.faint)
        if key is not None:
            ax = figure.add_axes((0.15, 0.56 / down, 0.7, 0.1 / down))
            bar = figure.colorbar(key[0], ax, orientation="horizontal")
            bar.set_ticks(list(key[1]), labels=list(key[1].values()))
            ax.minorticks_off()
            ax.spines[:].set(edgecolor=theme.faint, linewidth=0.4)
            ax.tick_params(colors=theme.faint, labelsize=9, length=2, width=0.4)
        return figure


@dataclass(frozen=True)
class Contrast(Picture):
    surface: Surface
    first: str
    second: str
    verdict: str

    def words(self) -> tuple[str, str]:
        return f"{plain(self.first, 60)} against {plain(self.second, 60)}", self.verdict

    def draw(self, ax: Axes, pitch: Pitch) -> Key | None:
        scale, theme = difference_scale(self.surface, pitch), THEMES[pitch.style.theme]
        # The mask's edge would else show every cell as a step.
        softened = replace(self.surface, values=gaussian_filter(self.surface.values, 0.8))
        draw_surface(ax, softened, pitch, scale)
        draw_pitch(ax, pitch)
        if not self.surface.values.any():
            box = {"facecolor": theme.paper, "edgecolor": theme.lines, "boxstyle": "round,pad=0.6"}
            words = ax.text(0.5, 0.52, "No clear difference", transform=ax.transAxes, bbox=box)
            words.set(ha="center", va="center", size=15, color=theme.ink, zorder=LINES + 1)
            return None
        low, high = scale.get_clim()
        ends = [fill(f"More often: {plain(name, 50)}", 24) for name in (self.second, self.first)]
        return scale, {0.8 * low: ends[0], 0: "No clear\ndifference", 0.8 * high: ends[1]}


@dataclass(frozen=True)
class Likenesses(Picture):
    maps: tuple[tuple[str, str, Surface], ...]
    """The player's and then the others', each with a name and a caption."""

    def words(self) -> tuple[str, str]:
        facts = "By where they play. Those from the opposite side are mirrored."
        return f"The players most like {plain(self.maps[0][0], 60)}", facts

    def _layout(self) -> tuple[int, int]:
        columns = 2 if len(self.maps) == 4 else min(len(self.maps), 3)
        return math.ceil(len(self.maps) / columns), columns

    def shape(self, pitch: Pitch) -> tuple[float, float]:
        (width, height), (rows, columns) = super().shape(pitch), self._layout()
        return max(0.45 * width * columns, 0.8 * SIZE), 0.45 * height * rows / 0.8

    def draw(self, ax: Axes, pitch: Pitch) -> Key:
        theme, (rows, columns) = THEMES[pitch.style.theme], self._layout()
        top = float(self.maps[0][2].values.max()) * pitch.area
        scale = ScalarMappable(Normalize(0, 1.2 * top), heat_colours(pitch.style))
        ax.set(xticks=[], yticks=[], facecolor=paper(pitch.style))
        ax.spines[:].set_visible(False)
        for at, (name, caption, surface) in enumerate(self.maps):
            row, column = divmod(at, columns)
            inset = ax.inset_axes((column / columns, 1 - (row + 1) / rows, 1 / columns, 0.8 / rows))
            draw_surface(inset, surface, pitch, scale)
            draw_pitch(inset, pitch, weight=0.6)
            title = f"{f'{at}. ' if at else ''}{plain(name, 32)}\n{plain(caption)}"
            inset.set_title(title, size=9.5, color=theme.ink, pad=1, weight=None if at else "bold")
        return scale, {0: "Seldom there", 1.2 * top: "Often there"}


@dataclass(frozen=True)
class Rates(Picture):
    excess: Surface
    attempts: Surface
    own: Track
    """The attempts, whose weights are 1 for a success and 0 for a failure."""
    usual: float
    name: str
    facts: str

    def words(self) -> tuple[str, str]:
        marks = " Dots are successes, and crosses failures." * (len(self.own) <= MOST_POINTS)
        return (
            f"{plain(self.name, 60)}: success rate",
            f"{self.facts} Faded where attempts are few.{marks}",
        )

    def draw(self, ax: Axes, pitch: Pitch) -> Key:
        # The scale is the same for every player: half of one attempt's standard deviation.
        top = 5 * math.ceil(10 * math.sqrt(self.usual * (1 - self.usual)))
        scale = ScalarMappable(Normalize(-top, top), difference_colours(pitch.style))
        colours, near = scale.to_rgba(100 * self.excess.values[::-1]), self.attempts.values[::-1]
        colours[..., 3] *= near**2 / (near**2 + HALF_STRENGTH**2)
        (left, bottom), (right, up) = placed(np.reshape(self.excess.grid.bounds, (2, 2)), pitch)
        colours = colours.swapaxes(0, 1) if pitch.style.vertical else colours
        image = ax.imshow(colours, origin="lower", extent=(left, right, bottom, up), zorder=1)
        image.set(interpolation="bilinear")
        image.set_clip_path(outline(pitch), ax.transData)
        if len(self.own) <= MOST_POINTS:
            points, ink = (
                placed(np.column_stack([self.own.x, self.own.y]), pitch),
                THEMES[pitch.style.theme].ink,
            )
            for outcome, marker, alpha in ((0, "x", 0.5), (1, "o", 0.9)):
                x, y = points[self.own.weights == outcome].T
                ax.scatter(
                    x, y, 10, ink, marker=marker, alpha=alpha, linewidths=0.6, zorder=LINES + 1
                )
        draw_pitch(ax, pitch)
        return scale, {-top: f"{top} points\nworse", 0: "As usual", top: f"{top} points\nbetter"}
