"""One side of a comparison between heat maps: a map, its mirror image, or the mean of several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import InputError, as_written
from homerange.geometry.surface import Surface
from homerange.kde.enclosure import Enclosure
from homerange.kde.kernels import GAUSSIAN
from homerange.results.home_range import HomeRange, sample_of
from homerange.results.sample import Sample
from homerange.sport.pitch import Pitch

CENTRAL = 0.05
"""Of the pitch's width: a mean position this near the middle is on neither side."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Side:
    name: str
    title: str = ""
    """In a coach's words, where those differ."""
    surface: Surface
    bandwidth: Floats
    sample: Sample | None
    weight: float
    """How much play it rests on."""

    @classmethod
    def of(cls, each: HomeRange, title: str = "") -> Self:
        if each.surface is None or each.bandwidth is None:
            raise InputError(f"{each.id!r} has no map to compare. {as_written(each.message)}")
        sample = sample_of(each)
        weight = each.n if sample is None else float(sample.weight.sum())
        return cls(
            name=each.id,
            title=title,
            surface=each.surface,
            bandwidth=each.bandwidth,
            sample=sample,
            weight=weight,
        )

    @classmethod
    def mean(cls, sides: Sequence[Self], name: str) -> Self:
        """Each counts by its play, so that a substitute's few minutes don't shape the mean."""
        weights = [side.weight for side in sides]
        values = np.average([side.surface.values for side in sides], axis=0, weights=weights)
        samples = [side.sample for side in sides if side.sample is not None]
        return replace(
            sides[0],
            name=name,
            title="",
            surface=replace(sides[0].surface, values=values),
            sample=Sample.joined(samples) if len(samples) == len(sides) else None,
            weight=sum(weights),
        )

    @property
    def centre(self) -> Floats:
        shares, grid = self.surface.values / self.surface.values.sum(), self.surface.grid
        return np.array([shares.sum(axis=0) @ grid.x, shares.sum(axis=1) @ grid.y])

    def opposes(self, other: Self, pitch: Pitch) -> bool:
        """Whether one plays on the left and the other on the right."""
        offsets = [side.centre[1] / pitch.width - 0.5 for side in (self, other)]
        return pitch.polygon is None and bool(min(offsets) < -CENTRAL and max(offsets) > CENTRAL)

    def mirrored(self, pitch: Pitch) -> Self:
        """With left and right changed over."""
        if pitch.polygon is not None:
            raise InputError(
                "A pitch that is given as a polygon has no left and right. Use `--mirror no`."
            )
        sample = self.sample and replace(self.sample, y=pitch.width - self.sample.y)
        surface = replace(self.surface, values=self.surface.values[::-1])
        return replace(self, surface=surface, sample=sample)

    def smoothed_like(self, other: Self, pitch: Pitch) -> Self:
        """At least as smooth as the other. Maps from two runs would else differ in sharpness."""
        lacking = np.diag(other.bandwidth - self.bandwidth).clip(0)
        if np.allclose(lacking, 0):
            return self
        grid = self.surface.grid
        unbinned = np.diag(lacking + np.array([grid.dx, grid.dy]) ** 2 / 6)
        surface = Enclosure(grid, pitch.crs, pitch.region).density(
            self.surface.values, GAUSSIAN, unbinned
        )
        return replace(self, surface=surface, bandwidth=self.bandwidth + np.diag(lacking))
