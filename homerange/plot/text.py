"""Users' text in pictures, and the saving of pictures that hold it."""

import warnings
from collections.abc import Callable
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

DPI = 200


def plain(text: str, longest: int = 40) -> str:
    r"""Text that matplotlib draws as it stands: no mathematics, and on one short line.

    >>> print(plain("$a^$\n"))
    \$a^\$
    """
    text = "".join(letter if letter.isprintable() else " " for letter in str(text)).strip()
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    # A legend leaves out labels that begin with an underscore.
    return " " * text.startswith("_") + text.replace("$", r"\$")


def save_figure(figure: Figure, path: Path, dpi: float = DPI) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        extra = {"pil_kwargs": {"compress_level": 2}} if path.suffix == ".png" else {}
        figure.savefig(path, dpi=dpi, **extra)  # type: ignore[arg-type]


def save_chart(draw: Callable[[Axes], object], path: Path) -> None:
    """Draw on a figure of its own, which pyplot never hears of."""
    figure = Figure((6.4, 4.8), layout="constrained")
    draw(figure.add_subplot())
    save_figure(figure, path)
