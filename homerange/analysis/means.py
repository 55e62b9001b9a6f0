"""A population's mean area with its limits, and the ratios between groups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from homerange.core.arrays import Floats
from homerange.movement.limits import Z
from homerange.results.home_range import HomeRange
from homerange.results.summary import summary

EVERYONE = "all"
ONE_ANIMAL = "One animal says nothing of how animals differ"
TOO_SHORT = "The tracks that hold most of the area are too short to give an upper limit."


@dataclass(frozen=True)
class Mean:
    value: float
    below: float = math.nan
    above: float = math.nan
    """How far the 95% limits are from the value, in logarithms."""
    animals: int = 0

    @property
    def with_limits(self) -> tuple[float, float, float]:
        return self.value, self.value / math.exp(self.below), self.value * math.exp(self.above)


def mean_area(areas: Floats, errors: Floats) -> Mean:
    """An unweighted mean: weights by precision would favour the areas that came out too small.

    A track fixes the rate of crossing, and so 1/area, with an error that is close to normal even
    where the area has no upper limit. `errors` are those standard errors, relative and NaN where
    unknown. Pooled, they give the narrowest limits that the mean can have. The areas' scatter adds
    the differences between animals, by Cox's limits for a log-normal mean. Its spread comes from
    the areas themselves, since in logarithms one animal that hardly moved would decide it.
    """
    count, mean = len(areas), float(areas.mean())
    pooled = Z * math.sqrt(np.nansum((areas * errors) ** 2)) / areas.sum()
    below, above = math.log1p(pooled), -math.log1p(-pooled) if pooled < 1 else math.inf
    if count < 2:
        return Mean(mean, animals=count)
    spread = math.log1p(float(areas.var(ddof=1)) / mean**2)
    error = math.sqrt(math.expm1(spread) / count + spread**2 / (2 * count - 2))
    scatter = float(stdtrit(count - 1, 0.975)) * error
    return Mean(mean, max(scatter, below), max(scatter, above), count)


def animal_of(home_range: HomeRange) -> str:
    return home_range.labels.get("animal", home_range.id)


def _group_mean(ranges: Sequence[HomeRange], level: float) -> Mean:
    """An animal that was split, into months say, counts once, with the mean of its parts."""
    table = summary(ranges, [level])
    area, low, high = (table[name].to_numpy(float) for name in ("area_m2", "low_m2", "high_m2"))
    if len(table) == 1:
        return Mean(area[0], math.log(area[0] / low[0]), math.log(high[0] / area[0]), 1)
    animal = pd.factorize(np.array([animal_of(each) for each in ranges]))[0]
    totals = np.bincount(animal, area)
    errors = np.sqrt(np.bincount(animal, (area * (area / low - 1) / Z) ** 2)) / totals
    return mean_area(np.asarray(totals / np.bincount(animal), dtype=float), errors)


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
        found = [_group_mean(some, level) for _, some in members]
        for (name, _), mean in zip(members, found, strict=True):
            means.append((name, level, mean.animals, *mean.with_limits, mean.value, _note(mean)))
        for (a, first), (b, second) in permutations(zip(named, found[1:], strict=True), 2):
            ratios.append((a, b, level, *_ratio(a, first, b, second)))
    columns = ["group", "level", "animals", "mean_m2", "low_m2", "high_m2", "plain_m2", "note"]
    return (
        pd.DataFrame(means, columns=columns),
        pd.DataFrame(
            ratios, columns=["group_a", "group_b", "level", "ratio", "low", "high", "note"]
        ),
    )


def _note(mean: Mean) -> str:
    if mean.animals < 2:
        return ONE_ANIMAL + (
            ", so there are no limits." if math.isnan(mean.below) else ": these limits are its own."
        )
    return TOO_SHORT * math.isinf(mean.above)


def _ratio(a: str, first: Mean, b: str, second: Mean) -> tuple[float, float, float, str]:
    """The ratio, its limits, and why any is missing."""
    value, pair = first.value / second.value, ((a, first), (b, second))
    if lone := [name for name, mean in pair if mean.animals < 2]:
        return (
            value,
            math.nan,
            math.nan,
            f"There are no limits, since {lone[0]} has one animal. {ONE_ANIMAL}.",
        )
    ratio = Mean(
        value, math.hypot(first.below, second.above), math.hypot(first.above, second.below)
    )
    open_ended = [f"In {name}: {TOO_SHORT}" for name, mean in pair if math.isinf(mean.above)]
    return *ratio.with_limits, " ".join(open_ended)
