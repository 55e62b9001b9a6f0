"""Many animals as one population: its mean surface, and its mean area with limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from homerange.analysis.combining import covering, resampled
from homerange.arrays import Floats
from homerange.movement.limits import Z
from homerange.results import HomeRange
from homerange.shapes import coverage
from homerange.surface import Surface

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


def mean_area(areas: Floats, n_eff: Floats) -> Mean:
    """The plain mean: weights by precision would favour the areas that came out too small.

    The areas' own scatter holds both the differences between animals and each one's error. A
    small sample can show less than those errors alone imply, so they set a floor.
    """
    count = len(areas)
    if count < 2:
        return Mean(float(areas[0]) if count else math.nan, math.nan)
    scatter = stdtrit(count - 1, 0.975) * areas.std(ddof=1) / math.sqrt(count)
    floor = Z * math.sqrt(np.nansum(areas**2 / n_eff)) / count
    return Mean(float(areas.mean()), max(scatter, floor) / areas.mean())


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
            areas, n_eff = (
                np.array(v) for v in ([e.area(level) for e in some], [e.n_eff for e in some])
            )
            found.append(mean_area(areas, n_eff))
            means.append((name, level, len(some), *found[-1].with_limits))
        for (a, first), (b, second) in permutations(zip(named, found[1:], strict=True), 2):
            ratio = Mean(first.value / second.value, math.hypot(first.margin, second.margin))
            ratios.append((a, b, level, *ratio.with_limits))
    return (
        pd.DataFrame(means, columns=["group", "level", "animals", "mean_m2", "low_m2", "high_m2"]),
        pd.DataFrame(ratios, columns=["group_a", "group_b", "level", "ratio", "low", "high"]),
    )
