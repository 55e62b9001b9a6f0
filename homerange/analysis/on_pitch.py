"""What the analyses of heat maps share: a picture on the pitch, which can be restyled."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from homerange.analysis.base import Analysis
from homerange.core.errors import InputError
from homerange.core.paths import typed_path
from homerange.core.replacing import replaced
from homerange.options.choices import ThemeName
from homerange.sport.pitch import Pitch

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from homerange.plot.heat.comparisons import Picture


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PitchAnalysis(Analysis):
    pitch: Pitch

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
        """Draw it on the pitch.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.
        theme, banded, vertical, outlines, colours : optional
            As in `heatmap`, whose choices are the defaults. A comparison has no isopleths, and one
            between two maps has its own colours.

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
        return self._picture().on_axes(ax, pitch)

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
        """Write its picture alone. ``maps.save(folder, analyses=[...])`` adds its other files.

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
        pitch = self.pitch.styled(locals())
        from homerange.plot.album import Page

        if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(
                f"{path} must end in .png, .svg or .pdf. To write a results folder, use "
                f"maps.save(folder, analyses=[{self.name}])."
            )
        with replaced(typed_path(path)) as draft:
            Page(self._picture().figure(pitch)).save(draft)

    def _picture(self) -> "Picture":
        raise NotImplementedError

    def _figures(self) -> "dict[str, Figure]":
        return {self.name: self._picture().figure(self.pitch)}
