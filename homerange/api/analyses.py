"""Questions put to finished ranges."""

from collections.abc import Mapping, Sequence

import geopandas
import pandas as pd

from homerange.analysis import tabular
from homerange.analysis.base import Analysis
from homerange.analysis.catalogue import ANALYSERS, analysis_plan, options_of
from homerange.analysis.habitat import use_table
from homerange.analysis.overlap import overlap_table
from homerange.analysis.population import Population
from homerange.analysis.sufficiency import METHODS, USUAL
from homerange.api.ranges import HomeRanges, levels_of, study_in
from homerange.api.types import CRSLike, Levels, Polygons, Table
from homerange.core.errors import InputError
from homerange.core.progress import Listener
from homerange.geometry.projection import parse_crs
from homerange.options.analysing import Zoning, parse_level
from homerange.options.choices import AnalysisName, ComparedName
from homerange.options.fields import items, one_of, parsed
from homerange.run.bar import watched

PerAnimal = str | Mapping[str, object] | pd.Series


def analyse(
    ranges: HomeRanges,
    analysis: AnalysisName,
    *,
    level: float | None = None,
    between: PerAnimal | None = None,
    animal_weights: PerAnimal | None = None,
    shares: Levels | None = None,
    zones: Polygons | None = None,
    zone_column: str | None = None,
    legend: Table | None = None,
    breaks: Sequence[float] | None = None,
    study_area: Polygons | None = None,
    progress: bool | Listener = True,
) -> Analysis:
    """Do what the command of that name does, and keep all its findings as one value.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    analysis : {"overlap", "population", "use", "enough", "compare"}
        Which analysis.
    level : float, optional
        For overlap and population: the isopleth to compare. By default, the estimate's highest.
    between, animal_weights : str or mapping, optional
        For population: its `between` and `weights`.
    shares : sequence of float, optional
        For population: its `shares`.
    zones, zone_column, legend, breaks, study_area : optional
        For use: its `zones`, `column` and the rest.
    progress : bool or function, default True
        See `estimate`.

    Returns
    -------
    Analysis
        It has `tables` and `plot`, and `HomeRanges.save` writes it as the command would.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1), bandwidth="href")
    >>> list(hr.analyse(ranges, "enough").tables)
    ['area_curve', 'schoener', 'animal_curve']
    """
    given = dict(locals())
    name = parsed("analysis", analysis, one_of(*ANALYSERS))
    for option, value in given.items():
        takers = [other for other in ANALYSERS if option in options_of(other)]
        if value is not None and takers and name not in takers:
            raise InputError(f"{option} is for {' and '.join(takers)}, not {name}. Leave it out.")
    with watched(progress):
        return ANALYSERS[name](study_in(ranges), analysis_plan(name, given))


def overlap(ranges: HomeRanges, *, level: float = 95) -> pd.DataFrame:
    """Measure the overlap of every pair of ranges.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    level : float, default 95
        The isopleth, in percent.

    Returns
    -------
    pandas.DataFrame
        One row per ordered pair, `id_a` and `id_b`. `hr` is the share of a's isopleth that b's
        covers, and the only index that hulls have. `phr` is b's probability within a's isopleth.
        `vi`, `ba` and `hd` are the whole densities' volume of intersection, Bhattacharyya's
        affinity and Hellinger's distance. `udoi` is the utilisation distribution overlap index.
        `ba_low` and `ba_high` are 95% confidence limits, where there is a movement model.
        `days_together` is how long both were tracked at the same time.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> hr.overlap(ranges)[["id_a", "id_b"]].values.tolist()
    [['simulated_1', 'simulated_2'], ['simulated_2', 'simulated_1']]
    """
    return overlap_table(study_in(ranges).ranges, parsed("level", level, parse_level))


def shared(
    ranges: HomeRanges, *, level: float = 95, crs: CRSLike | None = None
) -> geopandas.GeoDataFrame:
    """The ground that each pair's isopleths share.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    level : float, default 95
        The isopleth, in percent.
    crs : pyproj.CRS, str or int, optional
        The polygons' coordinate system. By default, the input's.

    Returns
    -------
    geopandas.GeoDataFrame
        One row for each pair that meets.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> list(hr.shared(ranges))
    ['id_a', 'id_b', 'level', 'area_m2', 'geometry']
    """
    study = study_in(ranges)
    target = study.run.crs if crs is None else parse_crs(crs)
    return tabular.shared_layer(study, parsed("level", level, parse_level), target)


def population(
    ranges: HomeRanges,
    *,
    between: PerAnimal | None = None,
    weights: PerAnimal | None = None,
    level: float | None = None,
    shares: Levels | None = None,
) -> Population:
    """Pool the ranges. ``unbounded`` ones count in the mean area, and are left out of the maps.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    between : str or mapping, optional
        The groups to compare, such as the sexes: a mapping from id, or a column that `estimate` had
        in `carry` or `by`.
    weights : str or mapping, optional
        What each animal counts for in the mean density, given in the same way.
    level : float, optional
        The isopleth whose overlaps are counted. By default, the estimate's highest.
    shares : sequence of float, optional
        Percentages of the animals. The result's `sites` is the ground that at least so many use.

    Returns
    -------
    Population

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> hr.population(ranges).areas["animals"].tolist()
    [2, 2]
    """
    given = {"between": between, "animal_weights": weights, "level": level, "shares": shares}
    return Population.of(study_in(ranges), analysis_plan(Population.name, given))


def use(
    ranges: HomeRanges,
    zones: Polygons,
    *,
    column: str | None = None,
    levels: Levels | None = None,
    legend: Table | None = None,
    breaks: Sequence[float] | None = None,
    study_area: Polygons | None = None,
) -> pd.DataFrame:
    """Measure each animal's selection of zones, and how much of its range lies in each.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    zones : path, GeoDataFrame or shapely geometry
        Polygons, or a raster.
    column : str, optional
        The column that names the zones. By default, the polygons' first text column, or the
        legend's most detailed.
    levels : sequence of float, optional
        The isopleths, in percent. By default, those of the estimate.
    legend : path or DataFrame, optional
        A table of a raster's values and their names. By default, the raster's own.
    breaks : sequence of float, optional
        Cut a continuous raster into classes at these values. By default, at round ones.
    study_area : path, GeoDataFrame or shapely geometry, optional
        The ground that is available. By default, each animal's widest isopleth.

    Returns
    -------
    pandas.DataFrame
        A row for each id, zone and level. `used` is the share of the fixes' time, `available` that
        of the ground, and `ratio` the first over the second, with 95% limits. `mass`, `area_m2` and
        `area_share` are the range's make-up.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> list(hr.use(ranges, ranges.isopleths([50])))[-5:]
    ['used', 'available', 'ratio', 'ratio_low', 'ratio_high']
    """
    zoning = Zoning.pick(locals() | {"zone_column": column})
    return use_table(study_in(ranges), zoning, levels_of(ranges, levels))[0]


def area_curve(ranges: HomeRanges, *, progress: bool | Listener = True) -> pd.DataFrame:
    """Estimate again from growing parts of each track. A curve that still rises needs more fixes.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    progress : bool or function, default True
        See `estimate`.

    Returns
    -------
    pandas.DataFrame
        The summary for the first tenth of each track, the first two tenths, and so on.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> hr.area_curve(ranges)["n"].unique().tolist()
    [5, 10, 15, 20, 25, 30, 35, 40, 45, 50]
    """
    with watched(progress):
        return tabular.area_curve_table(study_in(ranges))


def schoener(ranges: HomeRanges) -> pd.DataFrame:
    """Schoener's ratio t²/r²: 2 for independent fixes, and less for autocorrelated ones.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.

    Returns
    -------
    pandas.DataFrame
        One row per id.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> hr.schoener(ranges)["schoener"].round().tolist()
    [2.0, 2.0]
    """
    return tabular.schoener_table(study_in(ranges))


def compare(
    ranges: HomeRanges,
    *,
    methods: Sequence[ComparedName] | Mapping[str, Mapping[str, object]] | None = None,
    progress: bool | Listener = True,
) -> pd.DataFrame:
    """Fit methods to the first half of each track, and see how much of the second each holds.

    Parameters
    ----------
    ranges : HomeRanges
        The result of `estimate` or `open`.
    methods : sequence of str, or mapping, optional
        Some of "auto", "href", "mcp", "locoh" and "bridge", which are the default, and "akde". Or a
        mapping from your own names to keywords of `estimate`.
    progress : bool or function, default True
        See `estimate`.

    Returns
    -------
    pandas.DataFrame
        For each id, method and level: the `area_m2`, and the share of the later fixes `held`.

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(50, animals=2, seed=1))
    >>> hr.compare(ranges, methods=["href", "mcp"])["method"].unique().tolist()
    ['href', 'mcp']
    """
    if not isinstance(methods, Mapping):
        names = [parsed("methods", name, one_of(*METHODS)) for name in items(methods or USUAL)]
        methods = {name: METHODS[name] for name in names}
    with watched(progress):
        return tabular.comparison_table(study_in(ranges), methods)
