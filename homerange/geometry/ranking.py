"""All of a surface's cells in order of density, across its windows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from homerange.core.arrays import Floats
from homerange.geometry.surface import Surface


@dataclass(frozen=True)
class Ranking:
    density: Floats
    """Densest first."""
    ground: Floats
    """The running area, in m²."""
    mass: Floats
    """The running share of the probability."""

    @classmethod
    def of(cls, surface: Surface) -> Self:
        each = [cls._of_one(part) for part in surface.parts]
        if len(each) == 1:
            return each[0]
        density = np.concatenate([part.density for part in each])
        order = np.argsort(-density, kind="stable")
        ground, mass = (
            np.concatenate([np.diff(getattr(part, name), prepend=0) for part in each])[order]
            for name in ("ground", "mass")
        )
        return cls(density[order], ground.cumsum(), mass.cumsum())

    @classmethod
    def _of_one(cls, part: Surface) -> Self:
        area = part.grid.cell_area
        if part.shore is None:
            density = np.sort(part.values[part.values > 0])[::-1]
            return cls(
                density, np.arange(1.0, len(density) + 1) * area, part.cumulative(density, 1)
            )
        cells, room = part.ranked()
        density = part.values.ravel()[cells]
        return cls(density, np.cumsum(room) * area, part.cumulative(density, room) * part.mass)

    def volume(self, values: Floats) -> Floats:
        """The smallest isopleth that holds each of these densities, in percent."""
        share = np.interp(values, self.density[::-1], self.mass[::-1], left=1)
        return np.asarray(100 * np.minimum(share, 1))
