"""What an estimator is given: one group's fixes, and the ground they lie on."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pyproj import CRS
from shapely import MultiPolygon

from homerange.core.arrays import Floats, Ints, Mask
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import polygonal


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

    def __len__(self) -> int:
        return len(self.x)

    def take(self, rows: Ints | Mask | slice) -> Self:
        optional = (None if a is None else a[rows] for a in (self.time, self.error, self.weights))
        return type(self)(self.x[rows], self.y[rows], *optional)

    def thinned(self, most: int) -> Self:
        """At most that many fixes, evenly picked."""
        return self.take(np.arange(0, len(self), max(1, -(-len(self) // most))))


@dataclass(frozen=True)
class Place:
    """The plane that a group is estimated on."""

    crs: CRS | None = None
    region: MultiPolygon | None = None
    """Where the group can be."""
    template: Grid | None = None
    """The cells to use. More are added if the range needs them, unless `walled`."""
    walled: bool = False
    """Whether the template's edge is itself a boundary, as on a pitch."""

    def clip(self, shape: Any) -> MultiPolygon:
        """The part of a geometry's area that lies in the region."""
        shape = polygonal(shape)
        return shape if self.region is None else polygonal(shape.intersection(self.region))
