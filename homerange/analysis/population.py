"""Ranges pooled into a population."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from homerange.analysis.base import Analysis, Chart, Raster, subjects
from homerange.analysis.combining import on_one_plane
from homerange.analysis.means import animal_of, area_tables
from homerange.analysis.pooled import cover_count, mean_surface
from homerange.analysis.sites import Overlay, bounded
from homerange.core.errors import InputError
from homerange.core.units import some
from homerange.geometry.surface import Surface
from homerange.kde.parzen import normalised
from homerange.options.analysing import Comparing, Pooling
from homerange.options.plan import Plan
from homerange.results.home_range import HomeRange
from homerange.results.summary import summary
from homerange.run.study import FinishedStudy

if TYPE_CHECKING:
    import geopandas
    from matplotlib.axes import Axes

ALL_UNBOUNDED = "No range is bounded. Map where the animals went with --method bridge."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Population(Analysis):
    """Many animals as one population.

    Attributes
    ----------
    areas : pandas.DataFrame
        The mean area, with 95% limits, of all the animals and of each group.
    ratios : pandas.DataFrame
        The ratio of each group's mean area to each other's, with 95% limits.
    left_out : dict
        The status of each animal that has no area, and so is not in the means.
    surface : Surface or None
        The animals' mean density. Hulls have none. This and the next two leave out ``unbounded``
        ranges, and are None if there are no others.
    sites : geopandas.GeoDataFrame or None
        For each of `shares`, the ground that at least so many of the animals use.
    count : Surface or None
        Its values are the number of animals whose isopleth at `level` covers each cell.
    level : float
        That isopleth, in percent.
    """

    name = "population"
    title = "Population"
    stems = ("population", "ratios", "population_count", "population_areas", "sites")
    about = "The mean area of the animals' ranges, with its 95% confidence limits."

    surface: Surface | None
    count: Surface | None
    level: float
    areas: pd.DataFrame
    ratios: pd.DataFrame
    left_out: dict[str, str]
    _summary: pd.DataFrame = field(repr=False)

    @classmethod
    def of(cls, study: FinishedStudy, plan: Plan) -> Self:
        level, pooling = plan[Comparing].level or study.run.levels[-1], plan[Pooling]
        mapped = [each for each in study.ranges if each.has_area]
        if not mapped:
            raise InputError("No animal has a range to pool. Their statuses say why.")
        between, weights = pooling.between, pooling.animal_weights
        groups = None if between is None else [_label(each, between) for each in mapped]
        shares = None if weights is None else [_weight(each, weights) for each in mapped]
        areas, ratios = area_tables(mapped, groups, study.run.levels)
        left_out = {each.id: each.status for each in study.ranges if not each.has_area}
        surface, count, layers = None, None, {}
        if drawn := bounded(mapped):
            given = normalised(shares, len(mapped))
            parts = Counter(map(animal_of, drawn))
            share = np.array([1 / parts[animal_of(each)] for each in drawn])
            share *= 1 if given is None else given[[each.status != "unbounded" for each in mapped]]
            drawn = on_one_plane(drawn, [level])
            surface, count = mean_surface(drawn, share, level), cover_count(drawn, level)
            if pooling.shares:
                layers["sites"] = Overlay.of(drawn, level).sites(pooling.shares, study.run.crs)
        sites = [pd.DataFrame(layer.drop(columns="geometry")) for layer in layers.values()]
        return cls(
            surface=surface,
            count=count,
            layers=layers,
            level=level,
            areas=areas,
            ratios=ratios,
            left_out=left_out,
            tables={"population": areas} | ({} if between is None else {"ratios": ratios}),
            highlights=(
                areas.drop(columns=["plain_m2", "note"]),
                ratios.drop(columns="note"),
                *sites,
            ),
            notes=tuple(_notes(mapped, left_out, areas, ratios)),
            options=plan.sets,
            _subjects=subjects(study.ranges),
            _summary=summary(study.ranges, study.run.levels),
        )

    @property
    def sites(self) -> "geopandas.GeoDataFrame | None":
        return self.layers.get("sites")

    def __repr__(self) -> str:
        return f"Population(animals={self.areas['animals'].iloc[0]}, level={self.level:g})"

    def plot(self, ax: "Axes | None" = None, *, count: bool = False) -> "Axes":
        """Map the mean density, or the number of animals.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default, on a new figure.
        count : bool, default False
            Map how many animals' ranges cover each cell. Hulls always give this.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import homerange as hr
        >>> ranges = hr.estimate(hr.simulate(200, tau_position="3h", animals=3, seed=1))
        >>> ax = hr.population(ranges).plot(count=True)
        """
        from homerange.plot.maps import population_map

        if self.count is None:
            raise InputError(f"There is no map of the population. {ALL_UNBOUNDED}")
        if count or self.surface is None:
            label = f"Animals ({self.level:g}% ranges)"
            return population_map(self.count, label, ax, whole=True, sites=self.sites)
        return population_map(self.surface, "Mean density, per km²", ax)

    def _charts(self) -> dict[str, Chart]:
        from homerange.plot.charts import areas

        charts: dict[str, Chart] = {} if self.surface is None else {"population": self.plot}
        if self.count is not None:
            charts["population_count"] = partial(self.plot, count=True)
        return charts | {"population_areas": partial(areas, self._summary)}

    def _rasters(self) -> dict[str, Raster]:
        if self.count is None:
            return {}
        tags = {"level": self.level}
        bands = {("animals", "count"): self.count.values}
        rasters = {"population_count": Raster(self.count, bands, tags)}
        if self.surface is not None:
            rasters["population"] = Raster.of_density(self.surface, tags)
        return rasters


def _notes(
    mapped: Sequence[HomeRange],
    left_out: Mapping[str, str],
    areas: pd.DataFrame,
    ratios: pd.DataFrame,
) -> Iterator[str]:
    if left_out:
        named = some([f"{id} ({status})" for id, status in left_out.items()])
        yield f"Left out, since they have no area: {named}."
    if unbounded := [each.id for each in mapped if each.status == "unbounded"]:
        yield (
            "Unbounded ranges are not in the maps. They count in the mean area, since leaving "
            "out the wide rangers would make the mean too "
            f"small: {some(unbounded)}. If any of those was dispersing, leave it out of the input."
        )
        yield from [ALL_UNBOUNDED] * (len(unbounded) == len(mapped))
    yield from dict.fromkeys(
        f"Mean of {g}: {n}" for g, n in areas[["group", "note"]].to_numpy() if n
    )
    yield from dict.fromkeys(f"Ratios: {note}" for note in ratios["note"] if note)


def _weight(home_range: HomeRange, source: str | Mapping[str, Any]) -> float:
    label = _label(home_range, source)
    if not 0 <= (weight := float(pd.to_numeric(label, errors="coerce"))) < np.inf:
        raise InputError(
            f"The weight of {home_range.id} is {label!r}. Give every animal a number, zero or more."
        )
    return weight


def _label(home_range: HomeRange, source: str | Mapping[str, Any]) -> str:
    if isinstance(source, str):
        labels = {**home_range.extras, **home_range.labels}
        if source not in labels:
            raise InputError(
                f"The ranges did not keep a column {source!r}. Estimate with carry=[{source!r}], "
                "or give a mapping from each id to its value."
            )
        return str(labels[source])
    for key in (home_range.id, animal_of(home_range)):
        if key in source:
            return "" if pd.isna(source[key]) else str(source[key])
    raise InputError(f"The mapping has no value for the id {home_range.id!r}. Add one.")
