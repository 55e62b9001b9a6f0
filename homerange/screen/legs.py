"""Usable fixes in order of id and time, with the ground distances between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.core.fixes import Fixes
from homerange.geometry.projection import EARTH_RADIUS

# Whole tracks are screened together in batches of about this many fixes: that bounds memory,
# and many small tracks cost no more than one large one.
_BATCH = 200_000


@dataclass(frozen=True)
class Tracks:
    """One or more whole tracks, end to end."""

    rows: Ints
    """Each fix's place in the table."""
    track: Ints
    x: Floats
    y: Floats
    time: Ints
    """Microseconds."""
    error: Floats | None
    unit: float | None
    """Metres in a unit of x and y, or None for degrees."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: Any) -> Self:
        error = None if self.error is None else self.error[part]
        arrays = (self.rows, self.track, self.x, self.y, self.time)
        rows, track, x, y, time = (array[part] for array in arrays)
        return type(self)(rows, track, x, y, time, error, self.unit)

    @cached_property
    def edges(self) -> Ints:
        """Where each track begins, and where the last one ends."""
        changes = np.flatnonzero(self.track[1:] != self.track[:-1]) + 1
        return np.concatenate([[0], changes, [len(self)]])

    @cached_property
    def legs(self) -> Floats:
        """Metres from each fix to the next, and zero from one track to the next."""
        legs = self.distance(slice(None, -1), slice(1, None))
        legs[self.edges[1:-1] - 1] = 0
        return legs

    @cached_property
    def typical_legs(self) -> Floats:
        """The geometric mean of each track's legs."""
        logs = np.add.reduceat(np.pad(np.log1p(self.legs), (0, 1)), self.edges[:-1])
        # The two longest legs are left out, since in a short track a spike would set the mean.
        longest = np.maximum.reduceat(np.pad(self.legs, (0, 1)), self.edges[:-1])
        counts = np.maximum(np.diff(self.edges) - 3, 1)
        return np.asarray(np.exp((logs - 2 * np.log1p(longest)) / counts))

    def distance(self, first: Any, second: Any) -> Floats:
        """Metres between the fixes at two indices."""
        east, north = self.x[second] - self.x[first], self.y[second] - self.y[first]
        if self.unit is not None:
            return np.asarray(np.sqrt(east * east + north * north) * self.unit)
        # The haversine formula. Once the differences are taken, single precision is plenty.
        east, north = (np.sin(_single(angle) * np.float32(0.5)) for angle in (east, north))
        rings = np.cos(_single(self.y[first])) * np.cos(_single(self.y[second]))
        half_chord = np.sqrt(np.clip(north * north + rings * east * east, 0, 1))
        return np.asarray(np.arcsin(half_chord) * np.float32(2 * EARTH_RADIUS))

    def holding(self, places: Ints) -> Iterator[Self]:
        """Each single track that holds one of these places."""
        for number in np.unique(np.searchsorted(self.edges, places, side="right")):
            yield self[self.edges[number - 1] : self.edges[number]]


def _single(degrees: Floats) -> Floats:
    return np.asarray(degrees, dtype=np.float32) * np.float32(np.pi / 180)


def batches(fixes: Fixes) -> Iterator[Tracks]:
    """The usable fixes of a table that has times."""
    if fixes.time is None:
        return
    rows, codes, time = np.flatnonzero(fixes.usable), fixes.id.codes, fixes.time.view(np.int64)
    track = codes[rows]
    if (track[1:] < track[:-1]).any():
        order = np.argsort(track, kind="stable")
        rows, track = rows[order], track[order]
    unit = None if fixes.crs.is_geographic else fixes.crs.axis_info[0].unit_conversion_factor
    cuts = np.unique(np.searchsorted(track, track[::_BATCH]))
    for start, stop in pairwise([*cuts, len(rows)]):
        part, ids = rows[start:stop], track[start:stop]
        when = time[part]
        if ((when[1:] < when[:-1]) & (ids[1:] == ids[:-1])).any():
            order = np.lexsort((when, ids))
            part, when = part[order], when[order]
        error = None if fixes.error is None else fixes.error[part]
        yield Tracks(part, ids, fixes.x[part], fixes.y[part], when, error, unit)
