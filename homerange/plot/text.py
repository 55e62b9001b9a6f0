"""Users' text in pictures."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from homerange.core.units import shortened

LONGEST_TITLE = 160
SMALLEST = 0.7
"""Text shrinks to this share of its size before it takes a second line."""


def plain(text: object, longest: int = 40) -> str:
    r"""Text that matplotlib draws as it stands: no mathematics, and on one short line.

    >>> print(plain("$a^$\n"))
    \$a^\$
    """
    line = "".join(letter if letter.isprintable() else " " for letter in str(text)).strip()
    line = shortened(line, longest)
    # A legend leaves out labels that begin with an underscore.
    return " " * line.startswith("_") + line.replace("$", r"\$")


def fitted(text: str, font: FontProperties, size: float, room: float) -> tuple[str, float]:
    """Plain text and its size, so that all of it fits a width. Both are in points."""

    def most(line: str) -> float:
        return room / (ems(line, font) or 1)

    text = plain(text, LONGEST_TITLE)
    if size * len(text) * 1.1 < room:  # no letter is much wider than it is high
        return text, size
    spaces = [at for at, letter in enumerate(text) if letter == " "]
    if (one_line := most(text)) >= SMALLEST * size or not spaces:
        return text, min(size, one_line)
    middle = min(spaces, key=lambda at: abs(2 * at - len(text)))
    lines = text[:middle], text[middle + 1 :]
    return "\n".join(lines), min(SMALLEST * size, *map(most, lines))


def ems(line: str, font: FontProperties) -> float:
    """Its width, as a multiple of the font's size."""
    with any_letters():
        width = text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]
    return float(width / font.get_size_in_points())


@contextmanager
def any_letters() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def figure_of(draw: Callable[[Axes], object]) -> Figure:
    """Draw on a figure of its own, which pyplot never hears of."""
    figure = Figure((6.4, 4.8), layout="constrained")
    draw(figure.add_subplot())
    return figure
