"""All of a surface's cells in order of density, across its windows.

Sorting the cells would take longer than estimating their densities, so they are counted into
narrow tiers. Only the few about an isopleth's rim are ever sorted.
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
    ground: Floats
    mass: Floats
    """The area in m² and the probability, running from zero over the tiers that hold a cell."""
    most: float
    least: float
    """The densities of the first cell and the last."""

    def __init__(self, parts: Sequence[Cells]) -> None:
        self._used, *columns = zip(*parts, strict=True)
        self._values, self._room, self._shares = (
            np.concatenate(each) if each[1:] else each[0] for each in columns
        )
        self.most = float(self._values.max(initial=0))
        self.least = float(self._values.min(initial=self.most))
        self._top, bottom = np.sqrt(np.sqrt([self.most, self.least]))
        self._per_root = (TIERS - 1) / ((self._top - bottom) or 1)
        self._tier = self._tier_of(self._values)
        counts, ground, mass = (
            np.bincount(self._tier, each, TIERS) for each in (None, self._room, self._shares)
        )
        self._held = np.flatnonzero(ground)
        self._means = mass[self._held] / ground[self._held]
        self._volume = np.minimum(np.ceil(mass.cumsum() * 100 / STEP) * STEP, 100)
        self._count, self.ground, self.mass = (
            np.append(0, each.cumsum()[self._held]) for each in (counts, ground, mass)
        )

    def areas(self, shares: Floats) -> Floats:
        """The least ground that holds each share, to the second order in a tier's width."""
        return np.interp(shares, self.mass, self.ground)

    def area(self, share: float) -> float:
        """The same, exactly."""
        after = int(self.mass.searchsorted(share))
        cells = self._sorted(after - 1, after)
        mass, ground = (
            np.append(running[after - 1], own[cells]).cumsum()
            for running, own in ((self.mass, self._shares), (self.ground, self._room))
        )
        return float(np.interp(share, mass, ground))

    def rim(self, area: float) -> tuple[Floats, Floats]:
        """The densities and running area of about a ring of cells, where that much ground ends."""
        after = int(self.ground.searchsorted(area))
        most = 3 + math.isqrt(self._count[after])
        first, last = self._count[1:-1].searchsorted(
            self._count[[after - 1, after]] + [-most, most]
        )
        cells = self._sorted(first, last + 1)
        ground = self.ground[first] + self._room[cells].cumsum()
        at = int(ground.searchsorted(area))
        reach = 2 + math.isqrt(self._count[first] + at)
        ring = slice(max(at - reach, 0), at + reach + 1)
        return self._values[cells[ring]], ground[ring]

    def volume(self, values: Floats) -> Floats:
        """The smallest isopleth that holds each of these densities, in percent."""
        volume, used = np.full(values.shape, 100.0), values > 0
        volume[used] = self._volume.take(self._tier_of(values[used]), mode="clip")
        return volume

    def with_densities(self, density: Floats) -> Floats:
        """The values of a surface with no windows, scaled so that its tiers have these means."""
        (used,), ratios = self._used, np.zeros(TIERS)
        ratios[self._held] = density / self._means
        values = np.zeros(used.shape)
        values[used] = self._values * ratios[self._tier]
        return values

    def _sorted(self, start: int, stop: int) -> Ints:
        """The cells of these tiers, densest first."""
        low, high = self._held[[start, stop - 1]]
        cells = np.flatnonzero((self._tier >= low) & (self._tier <= high))
        return cells[np.argsort(-self._values[cells], kind="stable")]

    def _tier_of(self, values: Floats) -> Ints:
        roots = np.sqrt(values, dtype=float)
        np.subtract(self._top, np.sqrt(roots, out=roots), out=roots)
        roots *= self._per_root
        return np.minimum(roots, TIERS, out=roots).astype(np.intp)
