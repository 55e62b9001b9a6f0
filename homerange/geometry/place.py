"""Where a group is estimated."""

import math
from dataclasses import dataclass

from pyproj import CRS
from shapely import MultiPolygon

from homerange.geometry.grid import Grid


@dataclass(frozen=True)
class Place:
    crs: CRS | None = None
    """The plane."""
    region: MultiPolygon | None = None
    """Where the group can be."""
    template: Grid | None = None
    """The cells to use. More are added if the range needs them."""
    room: float = math.inf
    """The region's area in m², if a boundary closes it."""
