"""The parts of a page: its panels, headings and keys."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Annotation, Text

from homerange.plot.heat.content import dashes
from homerange.plot.heat.pitches import view
from homerange.plot.heat.themes import THEMES, paper
from homerange.plot.text import LONGEST_TITLE, ems, fitted, plain
from homerange.sport.pitch import Pitch

# In inches. The layout is worked out here, since matplotlib's own draws each picture twice.
EDGE, FOOTER, HEADING, BAND, TITLE = 0.2, 0.75, 0.6, 0.32, 0.45
LARGE, NARROWEST = 7.0, 5.6
INSET = 0.037
"""Where the touchline or goal line is, as a share of a panel's width."""
KEY_ROWS = 3
KEY_LINE = 3.8
"""A key's sample of line and the gaps on either side, as a multiple of the font's size."""
Place = tuple[int, int]
"""A row and a column."""


def page(
    pitch: Pitch,
    places: Sequence[Place],
    size: float,
    heading: float,
    bands: dict[int, str] | None = None,
    *,
    title: str | None = None,
    footer: float = FOOTER,
) -> tuple[Figure, list[Axes]]:
    """A figure with axes whose longer side is `size` inches. `bands` are headings above rows."""
    extent, bands, title = np.ptp(view(pitch), axis=0), bands or {}, title or pitch.style.title
    width, height = (np.maximum(extent / extent.max(), (0.55, 0.2)) * size).tolist()
    rows, columns = (max(axis) + 1 for axis in zip(*places, strict=True))
    steps = [heading + height + BAND * (row in bands) for row in range(rows)]
    depths = EDGE + TITLE * bool(title) + np.cumsum(steps)
    across, down = max(2 * EDGE + columns * width, NARROWEST), depths[-1] + footer
    figure = Figure((across, down), facecolor=paper(pitch.style))
    margin, axes = (across - columns * width) / 2, []
    for row, column in places:
        left, bottom = margin + column * width, down - depths[row]
        axes.append(figure.add_axes((left / across, bottom / down, width / across, height / down)))
        axes[-1].set_axis_off()
    left = margin + INSET * width
    if title:
        write(figure, title, (left, down - EDGE - 0.28), across - left - EDGE, pitch, 19, bold=True)
    for row, text in bands.items():
        place = left, down - depths[row] + height + heading + 0.06
        write(figure, text, place, across - left - EDGE, pitch, 12.5, bold=True, faint=True)
    return figure, axes


def write(
    figure: Figure,
    text: str,
    place: tuple[float, float],
    room: float,
    pitch: Pitch,
    size: float,
    *,
    bold: bool = False,
    faint: bool = False,
) -> Text:
    """Anyone's text, whole, from a place on the page and within `room`. Both are in inches."""
    theme, font = THEMES[pitch.style.theme], FontProperties(weight="bold" if bold else "normal")
    text, size = fitted(text, font, size, 72 * room)
    x, y = np.divide(place, figure.get_size_inches())
    colour = theme.faint if faint else theme.ink
    return figure.text(x, y, text, font=font, size=size, color=colour, linespacing=1)


def heading(ax: Axes, title: str, facts: Sequence[str], pitch: Pitch, *, size: float) -> None:
    """A title over a line for each of the facts."""
    figure = ax.figure
    assert isinstance(figure, Figure)
    inches, box = figure.get_size_inches(), ax.get_position(original=True)
    left, top = (box.x0 + INSET * box.width) * inches[0], box.y1 * inches[1]
    room, small = (1 - 2 * INSET) * box.width * inches[0], 3 + size / 2
    for line, fact in enumerate(reversed(facts)):
        write(figure, fact, (left, top + line * 1.25 * small / 72), room, pitch, small, faint=True)
    rise = (1.25 * len(facts) + 0.15) * small / 72
    write(figure, title, (left, top + rise), room, pitch, size, bold=True)


def colour_bar(
    figure: Figure, scale: ScalarMappable, pitch: Pitch, label: str, *, open_ended: bool
) -> None:
    across, down = figure.get_size_inches()
    length = min(3.0, across / 2 - 2 * EDGE) if open_ended else across - 4 * EDGE
    ax = figure.add_axes((2 * EDGE / across, 0.5 / down, length / across, 0.1 / down))
    fill_colour_bar(ax, scale, pitch, label, open_ended=open_ended, room=length + 2 * EDGE)


def fill_colour_bar(
    ax: Axes, scale: ScalarMappable, pitch: Pitch, label: str, *, open_ended: bool, room: float
) -> None:
    faint, extend = THEMES[pitch.style.theme].faint, "max" if open_ended else "neither"
    bar = ax.figure.colorbar(scale, ax, orientation="horizontal", extend=extend, format="{x:,.6g}")
    text, size = fitted(label, FontProperties(), 9.5, 72 * room)
    bar.set_label(text, color=faint, size=size)
    ax.spines[:].set(edgecolor=faint, linewidth=0.4)
    ax.tick_params(colors=faint, labelsize=8, length=2, width=0.4)


def outline_key(figure: Figure, labels: list[str], pitch: Pitch, after: str = "") -> list[Text]:
    """Returns the labels, each of which has room for the text `after` it."""
    if not pitch.style.outlines:
        return []
    theme, (across, down) = THEMES[pitch.style.theme], figure.get_size_inches()
    handles = [
        Line2D([], [], color=theme.ink, linewidth=0.9, linestyle=(0, dashes(rank)))
        for rank in reversed(range(len(labels)))
    ]
    texts, font = [plain(label, LONGEST_TITLE) for label in labels], FontProperties()
    columns, spare = math.ceil(len(labels) / KEY_ROWS), ems(after, font)
    column = max(ems(text, font) for text in texts) + spare + KEY_LINE
    size = min(9, 72 * (across / 2 - 2 * EDGE) / (columns * column))
    key = figure.legend(
        handles,
        texts,
        loc="upper right",
        bbox_to_anchor=(1 - (EDGE + spare * size / 72) / across, FOOTER / down),
        ncols=columns,
        columnspacing=1 + spare,
        frameon=False,
        fontsize=size,
        labelcolor=theme.faint,
    )
    return key.get_texts()


def continue_text(figure: Figure, label: Text, text: str) -> None:
    """Write on from the end of a key's label."""
    more = Annotation(text, (1, 0), xycoords=label, va="bottom", zorder=Legend.zorder + 1)
    more.set(font=label.get_fontproperties(), color=label.get_color())
    figure.add_artist(more)
