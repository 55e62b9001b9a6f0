"""What every analysis gives, so that all are saved, drawn and reported in one way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pandas as pd

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.options.fields import Options

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Chart = Callable[["Axes | None"], "Axes"]


class Raster(NamedTuple):
    """A GeoTIFF's bands, each with its name and unit, on the grid of `surface`."""

    surface: Surface
    bands: Mapping[tuple[str, str], Floats]
    tags: Mapping[str, Any]

    @classmethod
    def of_density(cls, surface: Surface, tags: Mapping[str, Any]) -> "Raster":
        density, isopleth = ("probability density", "1/m2"), ("isopleth", "percent")
        return cls(surface, {density: surface.values, isopleth: surface.volume()}, tags)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Analysis:
    """The findings of one analysis. ``ranges.save(folder, analyses=[...])`` writes them.

    Attributes
    ----------
    name, title, about : str
        Its command, its heading in the report, and a sentence on what it shows.
    tables : dict of pandas.DataFrame
        By the name of their CSV file.
    layers : dict of geopandas.GeoDataFrame
        Polygons, by the name of their file.
    highlights : list of pandas.DataFrame
        The rows that the command prints and the report shows.
    notes : tuple of str
        What a reader should be warned of.
    options : tuple
        The options that it was made with, for run.json.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    is_command: ClassVar[bool] = True
    """False where an option of the run's own command asks for it."""

    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    layers: Mapping[str, Any] = field(default_factory=dict)
    highlights: tuple[pd.DataFrame, ...] = ()
    notes: tuple[str, ...] = ()
    options: tuple[Options, ...] = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(tables={list(self.tables)})"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw its main chart.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ax = hr.analyse(ranges, "overlap").plot()
        """
        for chart in self._charts().values():
            return chart(ax)
        raise InputError(f"The table of {self.name} has no rows, so there is nothing to draw.")

    def _charts(self) -> dict[str, Chart]:
        return {}

    def _figures(self) -> "dict[str, Figure]":
        from homerange.plot.text import figure_of

        return {name: figure_of(chart) for name, chart in self._charts().items()}

    def _rasters(self) -> dict[str, Raster]:
        return {}


def figures_of(analysis: Analysis) -> "dict[str, Figure]":
    """Its pictures, by the name of their file."""
    return analysis._figures()


def rasters_of(analysis: Analysis) -> dict[str, Raster]:
    """Its GeoTIFFs, by the name of their file."""
    return analysis._rasters()
