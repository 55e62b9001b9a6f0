"""Users' text in pictures, and the saving of pictures that hold it."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from homerange.core.units import shortened
from homerange.plot.fonts import fit_fonts

DPI, PRINT_DPI = 200, 300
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
        with _any_letters():
            width = text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]
        return float(room * font.get_size_in_points() / (width or 1))

    text = plain(text, LONGEST_TITLE)
    if size * len(text) * 1.1 < room:  # no letter is much wider than it is high
        return text, size
    spaces = [at for at, letter in enumerate(text) if letter == " "]
    if (one_line := most(text)) >= SMALLEST * size or not spaces:
        return text, min(size, one_line)
    middle = min(spaces, key=lambda at: abs(2 * at - len(text)))
    lines = text[:middle], text[middle + 1 :]
    return "\n".join(lines), min(SMALLEST * size, *map(most, lines))


@contextmanager
def _any_letters() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def save_figure(figure: Figure, path: Path, dpi: float = DPI) -> None:
    # Journals ask for TrueType in a PDF, but many East Asian fonts can only be embedded as Type 3.
    embedding = 3 if fit_fonts(figure) else 42
    with _any_letters(), rc_context({"pdf.fonttype": embedding}):
        extra = {"pil_kwargs": {"compress_level": 2}} if path.suffix == ".png" else {}
        figure.savefig(path, dpi=dpi, **extra)  # type: ignore[arg-type]


def save_picture(
    figure: Figure, folder: Path, stem: str, formats: Iterable[str] = (), dpi: float = DPI
) -> None:
    """As PNG, and in any further formats."""
    for suffix in dict.fromkeys(("png", *formats)):
        save_figure(figure, folder / f"{stem}.{suffix}", dpi if suffix == "png" else PRINT_DPI)


def figure_of(draw: Callable[[Axes], object]) -> Figure:
    """Draw on a figure of its own, which pyplot never hears of."""
    figure = Figure((6.4, 4.8), layout="constrained")
    draw(figure.add_subplot())
    return figure
