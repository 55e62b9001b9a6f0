"""What an estimator is given: one group's fixes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Track:
    """Fixes in time order."""

    x: Floats
    y: Floats
    time: Floats | None = None
    """Seconds since 1970."""
    error: Floats | None = None
    """Metres: one standard deviation per axis."""
    weights: Floats | None = None
    independent: bool = False
    """Whether the user has said that the fixes' order means nothing."""

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"Track({len(self):,} fixes)"

    def take(self, rows: Ints | Mask | slice) -> Self:
        time, error, weights = (
            None if each is None else each[rows] for each in (self.time, self.error, self.weights)
        )
        return type(self)(self.x[rows], self.y[rows], time, error, weights, self.independent)

    def thinned(self, most: int) -> Self:
        """At most that many fixes, evenly picked."""
        return self.take(np.arange(0, len(self), max(1, -(-len(self) // most))))
