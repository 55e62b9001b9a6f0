"""What every analysis gives, so that all are saved, drawn and reported in one way."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pandas as pd

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.options.fields import Options
from homerange.results.home_range import HomeRange

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Subject = tuple[str, str, int, float]
Chart = Callable[["Axes | None"], "Axes"]


class Raster(NamedTuple):
    """A GeoTIFF's bands, each with its name and unit, on the grid of `surface`."""

    surface: Surface
    bands: Mapping[tuple[str, str], Floats]
    tags: Mapping[str, Any]

    @classmethod
    def of_density(
        cls, surface: Surface, tags: Mapping[str, Any], volume: Floats | None = None
    ) -> "Raster":
        """`volume` is for a window, whose cells are ranked among those of all the others."""
        volume = surface.volume() if volume is None else volume
        density, isopleth = ("probability density", "1/m2"), ("isopleth", "percent")
        return cls(surface, {density: surface.values, isopleth: volume}, tags)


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
    stems: ClassVar[tuple[str, ...]]
    """The names of its files, without their suffixes."""

    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    layers: Mapping[str, Any] = field(default_factory=dict)
    highlights: tuple[pd.DataFrame, ...] = ()
    notes: tuple[str, ...] = ()
    options: tuple[Options, ...] = ()
    _subjects: frozenset[Subject] = frozenset()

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


def subjects(ranges: Iterable[HomeRange]) -> frozenset[Subject]:
    """What tells the results that an analysis was made from apart from any others."""
    found = (each for each in ranges if each.has_area)
    return frozenset((each.id, each.method, each.n, _size(each)) for each in found)


def _size(each: HomeRange) -> float:
    """A figure that any change of method or option moves, and that costs nothing to get."""
    return (
        each.h
        if each.bandwidth is not None
        else sum(v for v in each.fitted.values() if v < math.inf)
    )


def is_of(analysis: Analysis, ranges: Iterable[HomeRange]) -> bool:
    return analysis._subjects <= subjects(ranges)


def figures_of(analysis: Analysis) -> "dict[str, Figure]":
    """Its pictures, by the name of their file."""
    return analysis._figures()


def rasters_of(analysis: Analysis) -> dict[str, Raster]:
    """Its GeoTIFFs, by the name of their file."""
    return analysis._rasters()
