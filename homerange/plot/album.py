"""Figures into files."""

from base64 import b64encode
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from homerange.plot.fonts import fit_fonts
from homerange.plot.png import Pixels, png
from homerange.plot.text import any_letters
from homerange.results.home_range import HomeRange

DPI, PRINT_DPI = 200, 300
MOST_WAITING = 4
"""Pictures that are drawn, and not yet compressed."""
_OURS: Any = {
    "text.usetex": False,
    "text.parse_math": True,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
"""Whatever the user's own style is: TeX takes "95%" for a comment, and the pages are laid out."""


@dataclass
class Page:
    """A figure that may serve for many pictures. All that they share becomes pixels only once."""

    figure: Figure
    changing: Sequence[Artist] = ()
    """What is this picture's own, and whatever must lie over that."""
    _backdrop: Any = None

    def pixels(self, dpi: float) -> Pixels:
        # Hinting takes a third of the time of drawing text, and is for coarser pixels than these.
        with any_letters(), rc_context({"text.hinting": "no_hinting"}):
            if self._backdrop is None or dpi != self.figure.dpi:
                self._draw_backdrop(dpi)
            canvas: Any = self.figure.canvas  # matplotlib gives no types for Agg's methods
            canvas.restore_region(self._backdrop)
            for artist in sorted(self.changing, key=Artist.get_zorder):
                fit_fonts(artist)
                self.figure.draw_artist(artist)
        return np.array(canvas.buffer_rgba())

    def save(self, path: Path, dpi: float = DPI) -> None:
        """In the format of the path's suffix."""
        if path.suffix.lower() == ".png":
            _write(path, self.pixels(dpi), dpi)
            return
        self._backdrop = None  # another format lays the figure out anew
        # Journals ask for TrueType in a PDF, but many East Asian fonts embed only as Type 3.
        embedding = 3 if fit_fonts(self.figure) else 42
        with any_letters(), rc_context({"pdf.fonttype": embedding}):
            self.figure.savefig(path, dpi=dpi)

    def _draw_backdrop(self, dpi: float) -> None:
        fit_fonts(self.figure)
        self.figure.set_dpi(dpi)
        canvas: Any = FigureCanvasAgg(self.figure)
        for artist in self.changing:
            artist.set_visible(False)
        canvas.draw()
        for artist in self.changing:
            artist.set_visible(True)
        self._backdrop = canvas.copy_from_bbox(self.figure.bbox)


@dataclass(frozen=True)
class Album:
    """A folder's pictures. Each is compressed on another thread while the next is drawn."""

    folder: Path
    formats: Iterable[str]
    _threads: Executor
    _waiting: deque[Future[None]] = field(default_factory=deque)

    def add(self, picture: Figure | Page, name: str, dpi: float = DPI) -> None:
        """As PNG, and in any further formats. `name` is a path in the folder, with no suffix."""
        page = picture if isinstance(picture, Page) else Page(picture)
        path = self.folder / f"{name}.png"
        path.parent.mkdir(exist_ok=True)
        self._waiting.append(self._threads.submit(_write, path, page.pixels(dpi), dpi))
        for suffix in set(self.formats) - {"png"}:
            try:
                page.save(path.with_suffix(f".{suffix}"), PRINT_DPI)
            except Exception:  # matplotlib leaves what it had written so far
                path.with_suffix(f".{suffix}").unlink(missing_ok=True)
                raise
        self.wait(MOST_WAITING)

    def wait(self, left: int = 0) -> None:
        while len(self._waiting) > left:
            self._waiting.popleft().result()


Load = Callable[[HomeRange], HomeRange]
"""Gives a result its surface, which is only read when its picture is drawn."""


@dataclass(frozen=True)
class Commission:
    """Some pictures to add to an album. It holds all that it needs, so any process can do it."""

    name: str
    """What a message calls them."""
    draw: Callable[[Album, Load], None]
    parts: Sequence["Commission"] = ()
    """The same pictures one by one, to try if they fail together."""


@contextmanager
def album_in(folder: Path, formats: Iterable[str]) -> Iterator[Album]:
    """Nothing is written once the block has ended, however it ends."""
    with ThreadPoolExecutor(MOST_WAITING) as threads, rc_context(_OURS):
        yield (album := Album(folder, formats, threads))
        album.wait()


def thumbnail(draw: Callable[[Axes], object]) -> str:
    """A small picture as a data URL, for a notebook."""
    figure, dpi = Figure((5.2, 3.6), layout="constrained"), 90
    draw(figure.add_subplot())
    return "data:image/png;base64," + b64encode(png(Page(figure).pixels(dpi), dpi)).decode()


def _write(path: Path, pixels: Pixels, dpi: float) -> None:
    path.write_bytes(png(pixels, dpi))
