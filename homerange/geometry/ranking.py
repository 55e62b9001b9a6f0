"""All of a surface's cells in order of density, across its windows.

Sorting the cells would take longer than estimating their densities, so they are counted into
narrow tiers. The error in an area is of the second order in a tier's width.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask

TIERS = 8192
"""Even in the density's fourth root: at most 0.05% wide at the peak, and 0.5% at 1/10,000 of it."""
STEP = 1 / 256
"""A cell's isopleth is rounded up to this, in percent. More digits would only swell its raster."""


class Cells(NamedTuple):
    """Which of a grid's cells have any density, and the density, m² and probability of each."""

    used: Mask
    density: Floats
    ground: Floats
    mass: Floats


class Ranking:
    """Each array has an entry for every tier that holds a cell, densest first."""

    density: Floats
    """The tier's mean."""
    ground: Floats
    """The running area, in m²."""
    mass: Floats
    """The running share of the probability."""
    most: float
    least: float
    """The densities of the first cell and the last."""

    def __init__(self, parts: Sequence[Cells]) -> None:
        self._used, *columns = zip(*parts, strict=True)
        self._values, self._room, shares = (
            np.concatenate(each) if each[1:] else each[0] for each in columns
        )
        self.most = float(self._values.max(initial=0))
        self.least = float(self._values.min(initial=self.most))
        self._top, bottom = np.sqrt(np.sqrt([self.most, self.least]))
        self._per_root = (TIERS - 1) / ((self._top - bottom) or 1)
        self._tier = self._tier_of(self._values)
        ground, mass = (np.bincount(self._tier, each, TIERS) for each in (self._room, shares))
        self._held = np.flatnonzero(ground)
        self._volume = np.minimum(np.ceil(mass.cumsum() * 100 / STEP) * STEP, 100)
        ground, mass = ground[self._held], mass[self._held]
        self.density, self.ground, self.mass = mass / ground, ground.cumsum(), mass.cumsum()

    def area(self, shares: Floats | float) -> Floats:
        """The least ground that holds each share of the probability."""
        return np.asarray(np.interp(shares, np.append(0, self.mass), np.append(0, self.ground)))

    def volume(self, values: Floats) -> Floats:
        """The smallest isopleth that holds each of these densities, in percent."""
        volume, used = np.full(values.shape, 100.0), values > 0
        volume[used] = self._volume.take(self._tier_of(values[used]), mode="clip")
        return volume

    def with_densities(self, density: Floats) -> Floats:
        """The values of a surface with no windows, scaled so that its tiers have these means."""
        (used,), ratios = self._used, np.zeros(TIERS)
        ratios[self._held] = density / self.density
        values = np.zeros(used.shape)
        values[used] = self._values * ratios[self._tier]
        return values

    def near(self, area: float) -> tuple[Floats, Floats]:
        """The cells about the rim of that much ground, in exact order: density and running area."""
        rim = math.sqrt(area * self._room.max()) + 2 * self._room.max()
        first, last = self.ground[:-1].searchsorted([area - rim, area + rim])
        cells = np.flatnonzero((self._tier >= self._held[first]) & (self._tier <= self._held[last]))
        cells = cells[np.argsort(-self._values[cells])]
        ground = self._room[cells].cumsum()
        ground += self.ground[last] - ground[-1]
        first, last = ground[:-1].searchsorted([area - rim, area + rim])
        return self._values[cells[first : last + 1]], ground[first : last + 1]

    def _tier_of(self, values: Floats) -> Ints:
        roots = np.sqrt(values, dtype=float)
        np.subtract(self._top, np.sqrt(roots, out=roots), out=roots)
        roots *= self._per_root
        return np.minimum(roots, TIERS, out=roots).astype(np.intp)
