"""One animal's or player's fixes, and the distances between them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from pyproj import CRS

from homerange.core.arrays import Floats, Ints, Mask
from homerange.geometry.projection import along_ground, in_metres

Rows = Ints | Mask | slice


@dataclass(frozen=True)
class Track:
    """Fixes in time order. Estimators take them on a plane, and the rest take `in_metres`."""

    x: Floats
    y: Floats
    time: Floats | None = None
    """Seconds since 1970."""
    error: Floats | None = None
    """Metres: one standard deviation per axis. Zero where it is not stated."""
    weights: Floats | None = None
    independent: bool = False
    """Whether the user has said that the fixes' order means nothing."""
    z: Floats | None = None
    """The third axis, where positions are measured from the Earth's centre."""

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        return f"Track({len(self):,} fixes)"

    def take(self, rows: Rows) -> Self:
        columns = self.time, self.error, self.weights, self.z
        time, error, weights, z = [None if each is None else each[rows] for each in columns]
        return type(self)(self.x[rows], self.y[rows], time, error, weights, self.independent, z)

    def thinned(self, most: int) -> Self:
        """At most that many fixes, evenly picked."""
        return self.take(slice(None, None, max(1, -(-len(self) // most))))

    def reversed(self) -> Self:
        """The track run backwards, so that a rule for its start serves for its end."""
        backwards = self.take(slice(None, None, -1))
        return replace(backwards, time=-backwards.seconds)

    def in_metres(self, crs: CRS, *, roughly: bool = False) -> Self:
        """The track, which is in `crs`, on the axes that `projection.in_metres` gives."""
        x, y, *z = in_metres(self.x, self.y, crs, roughly=roughly)
        return replace(self, x=x, y=y, z=z[0] if z else None)

    @property
    def seconds(self) -> Floats:
        """The times of a track that has them."""
        assert self.time is not None
        return self.time

    @property
    def duration(self) -> float:
        return float(self.seconds[-1] - self.seconds[0])

    def durations(self, spans: Ints) -> Floats:
        """Seconds from the first row of each span to its last."""
        return np.asarray(self.seconds[spans[:, 1]] - self.seconds[spans[:, 0]])

    @cached_property
    def axes(self) -> Floats:
        """The positions, with a row for each axis and a column for each fix."""
        return np.array([self.x, self.y] if self.z is None else [self.x, self.y, self.z])

    @cached_property
    def legs(self) -> Floats:
        """Metres from each fix to the next."""
        return self.distance(slice(None, -1), slice(1, None))

    def distance(self, first: Rows, second: Rows) -> Floats:
        """Metres between two sets of fixes, pair by pair."""
        return along_ground(self.axes[:, first] - self.axes[:, second])

    def away(self, place: Floats) -> Floats:
        """Metres from a place to each fix."""
        return along_ground(self.axes - place[:, None])

    def moves(self, seconds: float) -> Floats:
        """Metres from each fix to the first that is at least that much later, if there is one."""
        later = np.searchsorted(self.seconds, self.seconds + seconds)
        later = later[later < len(self)]
        return self.distance(slice(len(later)), later)

    def centre(self) -> Floats:
        """The median position."""
        return np.sort(self.axes, axis=1)[:, len(self) // 2]
