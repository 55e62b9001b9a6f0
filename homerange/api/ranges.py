"""The results of a study, held in memory."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING
from warnings import warn

import geopandas
import pandas as pd

from homerange.analysis.base import Analysis, is_of
from homerange.analysis.combining import stacked
from homerange.api.types import CRSLike, File, Layers, Levels, Names
from homerange.core.errors import InputError, with_keywords
from homerange.core.extras import optional
from homerange.core.paths import typed_path
from homerange.core.progress import Listener
from homerange.core.units import shortened
from homerange.geometry.projection import parse_crs, shared_plane
from homerange.options.choices import FormatName, PictureFormat
from homerange.options.estimating import parse_levels
from homerange.options.fields import items, parsed, truth
from homerange.options.saving import Saving, parse_layers
from homerange.reading.columns.names import listed
from homerange.results.home_range import HomeRange, Limit
from homerange.results.record import Run
from homerange.results.summary import journey_table, model_table, stay_table, summary, trip_table
from homerange.run.bar import watched
from homerange.run.study import FinishedStudy, excluded_table
from homerange.store.folder import write_results
from homerange.store.vectors import isopleth_frame

if TYPE_CHECKING:
    import xarray
    from matplotlib.axes import Axes


class HomeRanges(Mapping[str, HomeRange]):
    """A mapping from id to `HomeRange`, as `estimate` and `open` give it."""

    def __init__(self, study: FinishedStudy, analyses: Sequence[Analysis] = ()) -> None:
        self._study, self._analyses = study, tuple(analyses)
        self._ranges = {each.id: each for each in study.ranges}

    def __getitem__(self, id: str) -> HomeRange:
        return self._ranges[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ranges)

    def __len__(self) -> int:
        return len(self._ranges)

    def __repr__(self) -> str:
        ids = [shortened(id, 20) for id in islice(self, 4)]
        rest = f" and {len(self) - len(ids):,} more" * (len(self) > len(ids))
        return f"{type(self).__name__}({listed(ids)}{rest})"

    def __str__(self) -> str:
        return self.summary().to_string(index=False, max_rows=40)

    def _repr_html_(self) -> str:
        from homerange.plot.album import thumbnail

        source = thumbnail(lambda ax: self.plot(ax, show_fixes=False))
        table = self.summary().to_html(
            index=False, max_rows=24, na_rep="", float_format="{:,.1f}".format
        )
        return f'{table}<img alt="Map of the results" src="{source}">'

    @property
    def run(self) -> Run:
        """How they were made. `notes` says what was assumed, and `rows_read` counts the input."""
        return self._study.run

    @property
    def analyses(self) -> dict[str, Analysis]:
        """Those that an opened folder held, by name. Saving again keeps them."""
        return {each.name: each for each in self._analyses}

    def summary(self, levels: Levels | None = None) -> pd.DataFrame:
        """The areas with their confidence limits, as in summary.csv.

        Parameters
        ----------
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.

        Returns
        -------
        pandas.DataFrame
            One row per id and level.

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ranges.summary([50, 80, 95])["level"].tolist()
        [50, 80, 95, 50, 80, 95]
        """
        return summary(self.values(), levels_of(self, levels))

    def isopleths(
        self,
        levels: Levels | None = None,
        *,
        limit: Limit | None = None,
        crs: CRSLike | None = None,
    ) -> geopandas.GeoDataFrame:
        """The summary with its polygons.

        Parameters
        ----------
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.
        limit : {"low", "high"}, optional
            Give the polygons of that confidence limit instead.
        crs : pyproj.CRS, str or int, optional
            The polygons' coordinate system. By default, the input's.

        Returns
        -------
        geopandas.GeoDataFrame
            One row per id and level. A row with no area has no geometry.

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ranges.isopleths([95], crs=4326).crs.name
        'WGS 84'
        """
        target = self.run.crs if crs is None else parse_crs(crs)
        return isopleth_frame(self.values(), levels_of(self, levels), target, limit)

    def excluded(self) -> pd.DataFrame:
        """The input's rows that were left out, each with its reason, as in excluded.csv.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> list(ranges.excluded())
        ['file', 'row', 'id', 'time', 'x', 'y', 'reason']
        """
        return excluded_table(self._study.excluded())

    def models(self) -> pd.DataFrame:
        """Every movement model that was tried for each id, best first, as in models.csv.

        Returns
        -------
        pandas.DataFrame
            Empty unless the bandwidth came from a movement model.

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> float(ranges.models()["delta_aicc"][0])
        0.0
        """
        return model_table(self.values())

    def stays(self) -> pd.DataFrame:
        """Where and when each animal settled or stopped over, as in stays.csv.

        Returns
        -------
        pandas.DataFrame
            One row per visit, in time order. A return has the same `stay`, and a resident has one
            row. Times are UTC, `x` and `y` are in the input's coordinate system, and `area_m2` is
            the range's 95% area, with the limits `low_m2` and `high_m2`.

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(600, tau_position="6h", seed=1))
        >>> ranges.stays()[["stay", "kind", "n"]].values.tolist()
        [[1, 'range', 600]]
        """
        return stay_table(self.values())

    def journeys(self) -> pd.DataFrame:
        """Each journey of the animals that shifted their ranges, as in journeys.csv.

        Returns
        -------
        pandas.DataFrame
            One row per journey, from the last fix in `from_stay` to the first in `to_stay`, in UTC.
            `distance_m` is the straight line between them, or the furthest distance of a journey
            that returns, and `length_m` is that of the path.

        Examples
        --------
        >>> import homerange as hr
        >>> list(hr.estimate(hr.simulate(50, seed=1)).journeys())
        ['id', 'from_stay', 'to_stay', 'start', 'end', 'distance_m', 'length_m']
        """
        return journey_table(self.values())

    def trips(self) -> pd.DataFrame:
        """Each trip from a central place, as in trips.csv.

        Returns
        -------
        pandas.DataFrame
            One row per trip. Times are UTC, and a `complete` trip was seen to leave and to return.

        Examples
        --------
        >>> import homerange as hr
        >>> list(hr.estimate(hr.simulate(50, seed=1)).trips())
        ['id', 'trip', 'start', 'end', 'n', 'max_distance_m', 'length_m', 'complete']
        """
        return trip_table(self.values())

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        ids: Names | None = None,
        levels: Levels | None = None,
        crs: CRSLike | None = None,
        show_fixes: bool = True,
        underlay: Layers = (),
    ) -> "Axes":
        """Map the ranges.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.
        ids : str or sequence of str, optional
            Which to draw. By default, all.
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.
        crs : pyproj.CRS, str or int, optional
            The axes' coordinate system. By default, the one that the ranges were measured in.
        show_fixes : bool, default True
            Draw the fixes, where they are at hand, and what places the map: a graticule, coasts,
            the boundary and `underlay`.
        underlay : path, GeoDataFrame or list of them, optional
            Your own layers or GeoTIFFs, to draw beneath the ranges.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ax = ranges.plot(ids="simulated_1")
        """
        from homerange.plot.context import Context
        from homerange.plot.layers import new_axes
        from homerange.plot.panels import draw_panel
        from homerange.plot.together import draw_together
        from homerange.plot.underlays import read_underlays

        layers = read_underlays(parsed("underlay", underlay, parse_layers), self.run.crs)
        context = Context(layers) if parsed("show_fixes", show_fixes, truth) else None
        ranges, levels, ax = self._chosen(ids), levels_of(self, levels), new_axes(ax)
        if len(ranges) == 1 and crs is None:
            draw_panel(ax, ranges[0], levels, context)
        else:
            planes = [each.crs for each in ranges if each.n]
            target = shared_plane(planes or [self.run.crs]) if crs is None else parse_crs(crs)
            densities = [each.surface for each in ranges if len(ranges) <= 20]
            draw_together(ax, ranges, levels, target, context, densities)
        return ax

    def plot_variogram(self, id: str, ax: "Axes | None" = None) -> "Axes":
        """Draw one animal's variogram and model. It levels off once the range has been shown.

        Parameters
        ----------
        id : str
            Whose.
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ax = ranges.plot_variogram("simulated_1")
        """
        from homerange.plot.charts import variogram

        return variogram(self._chosen(id)[0], ax)

    def to_xarray(self) -> "xarray.DataArray":
        """The densities on one grid that covers them all. This needs the ``xarray`` extra.

        Returns
        -------
        xarray.DataArray
            Probability per m².

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ranges.to_xarray().dims
        ('id', 'y', 'x')
        """
        concat = optional("xarray").concat
        found = {id: each for id, each in self.items() if each.surface is not None}
        arrays = [each.to_xarray() for each in stacked(list(found.values()), self.run.levels[-1])]
        joined: xarray.DataArray = concat(arrays, "id", coords="minimal", compat="override")
        return joined.assign_coords(id=list(found))

    def save(
        self,
        folder: File,
        *,
        analyses: Analysis | Sequence[Analysis] = (),
        format: FormatName = "shp",
        to_crs: CRSLike | None = None,
        limit_polygons: bool = False,
        overwrite: bool = False,
        pictures: bool = True,
        picture_formats: PictureFormat | Sequence[PictureFormat] = (),
        underlay: Layers = (),
        show_fixes: bool = True,
        progress: bool | Listener = True,
    ) -> None:
        """Write the folder that the command writes. `open` reads it back.

        Parameters
        ----------
        folder : str or path
            It is made if it is not there.
        analyses : Analysis or list of them, optional
            Results of `analyse`, `population` or `HeatMaps.difference`. Each adds its tables,
            rasters and pictures, and a section of the report.
        format : {"shp", "gpkg", "geojson", "kml", "parquet"}, default "shp"
            The polygons' file format.
        to_crs : pyproj.CRS, str or int, optional
            The polygons' coordinate system. By default, the input's.
        limit_polygons : bool, default False
            Also write the 95% confidence limits as polygons.
        overwrite : bool, default False
            Replace an earlier run's files in the folder. Your own files there are kept.
        pictures : bool, default True
            Draw the PNG files and the report.
        picture_formats : sequence of {"svg", "pdf"}, optional
            Also save each picture in these formats.
        underlay : path, GeoDataFrame or list of them, optional
            Your own layers or GeoTIFFs, to draw beneath animals' maps.
        show_fixes : bool, default True
            Draw the fixes, and keep the positions from which hulls are drawn at new levels. Turn
            this off for sensitive species.
        progress : bool or function, default True
            See `estimate`.

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
        >>> ranges.save("pair", analyses=[hr.analyse(ranges, "overlap")], pictures=False)
        """
        saving, found = Saving.pick(locals()), items(analyses)
        if not all(isinstance(each, Analysis) for each in found):
            raise InputError(
                "analyses takes the results of hr.analyse, hr.population or maps.difference, as in "
                'analyses=[hr.analyse(ranges, "overlap")].'
            )
        for each in found:
            if not is_of(each, self.values()):
                raise InputError(
                    f"That {each.name} was made from other results. Save it with those."
                )
        # A folder that was saved without its fixes is not given them by being saved again.
        saving = replace(saving, show_fixes=saving.show_fixes and self.run.plan[Saving].show_fixes)
        kept = [each for each in self._analyses if each.name not in {new.name for new in found}]
        with watched(progress):
            written = write_results(self._study, typed_path(folder), saving, [*kept, *found])
        for message in written.undrawn:
            warn(with_keywords(message), stacklevel=2)

    def _chosen(self, ids: Names | None) -> list[HomeRange]:
        names = list(self) if ids is None else [ids] if isinstance(ids, str) else ids
        for name in names:
            if name not in self:
                raise InputError(f"There is no id {name!r}. Use one of {listed(self)}.")
        return [self[name] for name in names]


def levels_of(ranges: HomeRanges, levels: Levels | None) -> tuple[float, ...]:
    """The estimate's levels, or the given ones checked and in order."""
    return ranges.run.levels if levels is None else tuple(parsed("levels", levels, parse_levels))


def study_in(ranges: HomeRanges) -> FinishedStudy:
    """Refuses anything else, such as the fixes themselves."""
    if not isinstance(ranges, HomeRanges):
        raise InputError(
            f"This takes the result of hr.estimate or hr.open, and was given a "
            f"{type(ranges).__name__}. Estimate the ranges first."
        )
    return ranges._study
