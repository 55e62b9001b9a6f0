"""Ranges pooled into a population."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from homerange.analysis.combining import on_one_plane
from homerange.analysis.population import animal_of, area_tables, cover_count, mean_surface
from homerange.api.ranges import HomeRanges, required
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.kde.parzen import normalised
from homerange.results import HomeRange

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PerAnimal = str | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Population:
    surface: Surface | None
    """The animals' mean density. None for hulls."""
    count: Surface
    """Its values are the number of animals whose isopleth at `level` covers each cell."""
    level: float
    areas: pd.DataFrame
    """The mean area, with 95% limits, of all the animals and of each group."""
    ratios: pd.DataFrame
    """The ratio of each group's mean area to each other's, with 95% limits."""
    left_out: dict[str, str]
    """The status of each animal that is not in the mean areas."""

    def plot(self, ax: "Axes | None" = None, *, count: bool = False) -> "Axes":
        """Map the mean surface, or with `count` the number of animals."""
        from homerange.plot.charts import population_map

        if count or self.surface is None:
            return population_map(self.count, f"Animals ({self.level:g}% ranges)", ax, whole=True)
        return population_map(self.surface, "Mean density, per km²", ax)


def population(
    ranges: HomeRanges,
    *,
    between: PerAnimal | None = None,
    weights: PerAnimal | None = None,
    level: float | None = None,
) -> Population:
    """Pool the ranges. Those with the status `unbounded` are in the maps, not the mean areas.

    `between` puts the animals in groups to compare, and `weights` says what each counts for in
    the mean surface. Each is a mapping from id, or a column that `estimate` had in `carry` or `by`.
    """
    (level,) = required(ranges).levels([level or ranges.run.levels[-1]])
    mapped = [each for each in ranges.values() if each.has_area]
    if not mapped:
        raise InputError("No animal has a range, so there is no population.")
    bounded = [each for each in mapped if each.status == "ok"]
    groups = None if between is None else [_label(each, between) for each in bounded]
    shares = None if weights is None else [_label(each, weights) for each in mapped]
    mapped = on_one_plane(mapped, [level])
    parts = Counter(map(animal_of, mapped))
    share = np.array([1 / parts[animal_of(each)] for each in mapped])
    given = normalised(shares, len(mapped))
    return Population(
        mean_surface(mapped, share if given is None else share * given, level),
        cover_count(mapped, level),
        level,
        *area_tables(bounded, groups, ranges.run.levels),
        {id: each.status for id, each in ranges.items() if each.status != "ok"},
    )


def _label(home_range: HomeRange, source: PerAnimal) -> str:
    if isinstance(source, str):
        labels = {**home_range.extras, **home_range.labels}
        if source not in labels:
            raise InputError(f"The ranges have no {source!r}. Estimate with carry=[{source!r}].")
        return str(labels[source])
    for key in (home_range.id, animal_of(home_range)):
        if key in source:
            return "" if pd.isna(source[key]) else str(source[key])
    raise InputError(f"Give a mapping from id to value, with one for {home_range.id!r}.")
