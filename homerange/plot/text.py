"""Users' text in pictures, and the saving of pictures that hold it."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from homerange.core.units import shortened

DPI = 200


def plain(text: object, longest: int = 40) -> str:
    r"""Text that matplotlib draws as it stands: no mathematics, and on one short line.

    >>> print(plain("$a^$\n"))
    \$a^\$
    """
    line = "".join(letter if letter.isprintable() else " " for letter in str(text)).strip()
    line = shortened(line, longest)
    # A legend leaves out labels that begin with an underscore.
    return " " * line.startswith("_") + line.replace("$", r"\$")


def save_figure(figure: Figure, path: Path, dpi: float = DPI) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        extra = {"pil_kwargs": {"compress_level": 2}} if path.suffix == ".png" else {}
        figure.savefig(path, dpi=dpi, **extra)  # type: ignore[arg-type]


def save_picture(figure: Figure, folder: Path, stem: str, formats: Iterable[str] = ()) -> None:
    """As PNG, and in any further formats."""
    for suffix in dict.fromkeys(("png", *formats)):
        save_figure(figure, folder / f"{stem}.{suffix}")


def figure_of(draw: Callable[[Axes], object]) -> Figure:
    """Draw on a figure of its own, which pyplot never hears of."""
    figure = Figure((6.4, 4.8), layout="constrained")
    draw(figure.add_subplot())
    return figure
