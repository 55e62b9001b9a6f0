"""The difference between two heat maps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from homerange.analysis.base import Analysis, Raster, subjects
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.options.analysing import Subtracting
from homerange.options.choices import ThemeName
from homerange.options.estimating import names
from homerange.reading.columns.names import listed
from homerange.results.home_range import HomeRange
from homerange.sport.pitch import Pitch

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Difference(Analysis):
    """One heat map minus another.

    Attributes
    ----------
    surface : Surface
        Per m², positive where `first` was more often. It sums to zero.
    first, second : str
        The two maps' ids.
    pitch : Pitch
        What it is drawn on.
    """

    name = "difference"
    title = "Difference"
    about = "Orange shows where the first map's player was more often, and blue the second's."
    stems = ("difference",)

    surface: Surface
    first: str
    second: str
    pitch: Pitch

    @classmethod
    def of(cls, first: HomeRange, second: HomeRange, pitch: Pitch) -> Self:
        if first.surface is None or second.surface is None:
            lacking = first if first.surface is None else second
            raise InputError(f"{lacking.id!r} has no map to compare. {lacking.message}")
        if first.surface.grid != second.surface.grid:
            raise InputError(
                "The two maps have different cells. Make both with one --pitch and --cell-size."
            )
        return cls(
            surface=replace(first.surface, values=first.surface.values - second.surface.values),
            first=first.id,
            second=second.id,
            pitch=pitch,
            _subjects=subjects((first, second)),
            options=(Subtracting(difference=(first.id, second.id)),),
        )

    def __repr__(self) -> str:
        return f"Difference({self.first!r}, {self.second!r})"

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        theme: ThemeName | None = None,
        banded: bool | None = None,
        vertical: bool | None = None,
        outlines: bool | None = None,
        colours: str | None = None,
    ) -> "Axes":
        """Draw the difference on the pitch.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.
        theme, banded, vertical, outlines, colours : optional
            As in `heatmap`, whose choices are the defaults. A difference has its own colours and
            no isopleths, so the last two change nothing.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import pandas as pd, homerange as hr
        >>> maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
        >>> ax = maps.difference("A", "B").plot(theme="dark")
        """
        pitch = self.pitch.styled(locals())
        from homerange.plot.heat.axes import draw_contrast

        return draw_contrast(ax, self.surface, self.first, self.second, pitch)

    def save(
        self,
        path: str | PathLike[str],
        *,
        theme: ThemeName | None = None,
        banded: bool | None = None,
        vertical: bool | None = None,
        outlines: bool | None = None,
        colours: str | None = None,
    ) -> None:
        """Write its picture alone. ``maps.save(folder, analyses=[...])`` adds its GeoTIFF.

        Parameters
        ----------
        path : str or path
            A name that ends in .png, .svg or .pdf.
        theme, banded, vertical, outlines, colours : optional
            As in `plot`.

        Examples
        --------
        >>> import pandas as pd, homerange as hr
        >>> maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
        >>> maps.difference("A", "B").save("a_minus_b.png")
        """
        styled = replace(self, pitch=self.pitch.styled(locals()))
        from homerange.plot.text import save_figure

        if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(
                f"{path} must end in .png, .svg or .pdf. To write a results folder, use "
                "maps.save(folder, analyses=[difference])."
            )
        save_figure(styled._figures()[self.name], Path(path))

    def _figures(self) -> "dict[str, Figure]":
        from homerange.plot.heat.figures import contrast

        return {self.name: contrast(self.surface, self.first, self.second, self.pitch)}

    def _rasters(self) -> dict[str, Raster]:
        bands = {("difference in probability density", "1/m2"): self.surface.values}
        return {
            self.name: Raster(self.surface, bands, {"first": self.first, "second": self.second})
        }


def two_maps(typed: tuple[str, ...], ranges: Sequence[HomeRange]) -> tuple[HomeRange, HomeRange]:
    """An id may hold commas itself, so each comma is tried as the one between the two."""
    known = {names(each.id): each for each in ranges}
    for at in range(1, len(typed)):
        if typed[:at] in known and typed[at:] in known:
            return known[typed[:at]], known[typed[at:]]
    ids = listed(each.id for each in ranges)
    raise InputError(f"--difference takes two ids with a comma between. Choose from {ids}.")
