"""Many animals as one population: its mean surface, and its mean area with limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from homerange.analysis.combining import covering
from homerange.core.arrays import Floats
from homerange.geometry.grid import resampled
from homerange.geometry.polygons import coverage
from homerange.geometry.surface import Surface
from homerange.movement.limits import Z
from homerange.results.home_range import HomeRange

EVERYONE = "all"


def mean_surface(ranges: Sequence[HomeRange], weights: Floats, level: float) -> Surface | None:
    """Of ranges on one plane. None for hulls."""
    surfaces = [each.surface for each in ranges if each.surface is not None]
    if not surfaces:
        return None
    grid = covering(ranges, level)
    values = np.zeros(grid.shape)
    for surface, weight in zip(surfaces, weights / weights.sum(), strict=True):
        window = grid.window(surface.grid.bounds)
        values[grid.shared(window)] += weight * resampled(surface.values, surface.grid, window)
    return Surface(values, grid, ranges[0].crs)


def cover_count(ranges: Sequence[HomeRange], level: float) -> Surface:
    """How many of the isopleths cover most of each cell, on the grid of `mean_surface`."""
    grid = covering(ranges, level)
    counts = np.zeros(grid.shape)
    for each in ranges:
        shape = each.shapes([level])[level]
        window = grid.window(shape.bounds)
        counts[grid.shared(window)] += coverage(shape, window) > 0.5
    return Surface(counts, grid, ranges[0].crs)


@dataclass(frozen=True)
class Mean:
    value: float
    margin: float
    """The 95% limits are the value divided and multiplied by exp(margin)."""

    @property
    def with_limits(self) -> tuple[float, float, float]:
        return self.value, self.value / math.exp(self.margin), self.value * math.exp(self.margin)


def unbiased_area(home_range: HomeRange, level: float) -> float:
    """The area, less the shortfall that a kernel estimate has from a small effective sample.

    That shortfall is small beside one animal's limits, but it does not average away over many.
    The formula is fitted to simulated IID, OU and OUF tracks (docs/mathematics.md).
    """
    if home_range.model is None:
        return home_range.area(level)
    shortfall = (0.01 - 0.022 * math.log1p(-level / 100)) * (25 / max(home_range.n_eff, 4)) ** 0.7
    return float(home_range.area(level) / home_range.fitted["allowance"] * (1 + shortfall))


def mean_area(areas: Floats, n_eff: Floats) -> Mean:
    """An unweighted mean: weights by precision would favour the areas that came out too small.

    The limits are Cox's for a log-normal mean. The areas' scatter holds both the differences
    between animals and each one's error; a small sample can show less than those errors alone
    imply, so they set a floor.
    """
    count = len(areas)
    if count < 2:
        return Mean(float(areas[0]) if count else math.nan, math.nan)
    spread = np.log(areas).var(ddof=1)
    scatter = stdtrit(count - 1, 0.975) * math.sqrt(spread / count + spread**2 / (2 * count - 2))
    floor = Z * math.sqrt(np.nansum(areas**2 / n_eff)) / areas.sum()
    return Mean(float(areas.mean()), float(min(max(scatter, floor), 50)))


def animal_of(home_range: HomeRange) -> str:
    return home_range.labels.get("animal", home_range.id)


def _by_animal(ranges: Sequence[HomeRange], level: float) -> pd.DataFrame:
    """An animal that was split, into months say, counts once, with the mean of its parts."""
    rows = [(unbiased_area(each, level), each.area(level), each.n_eff) for each in ranges]
    table = pd.DataFrame(rows, columns=["area", "plain", "n_eff"], dtype=float)
    animals = table.groupby(np.array([animal_of(each) for each in ranges]))
    return animals.mean().assign(n_eff=animals["n_eff"].sum(min_count=1))


def area_tables(
    ranges: Sequence[HomeRange], groups: Sequence[str] | None, levels: Sequence[float]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mean area of everyone and of each group, and the ratio of each pair of groups."""
    named = sorted(set(groups or ()) - {""})
    members = [(EVERYONE, list(ranges))] + [
        (name, [each for each, own in zip(ranges, groups or (), strict=True) if own == name])
        for name in named
    ]
    means, ratios = [], []
    for level in levels:
        found = []
        for name, some in members:
            table = _by_animal(some, level)
            found.append(mean_area(table["area"].to_numpy(), table["n_eff"].to_numpy()))
            means.append((name, level, len(table), *found[-1].with_limits, table["plain"].mean()))
        for (a, first), (b, second) in permutations(zip(named, found[1:], strict=True), 2):
            ratio = Mean(first.value / second.value, math.hypot(first.margin, second.margin))
            ratios.append((a, b, level, *ratio.with_limits))
    return (
        pd.DataFrame(
            means, columns=["group", "level", "animals", "mean_m2", "low_m2", "high_m2", "plain_m2"]
        ),
        pd.DataFrame(ratios, columns=["group_a", "group_b", "level", "ratio", "low", "high"]),
    )
