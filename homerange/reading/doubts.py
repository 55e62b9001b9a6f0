"""A quick look at the movement, to see whether the columns that names chose need a second look."""

from dataclasses import dataclass

import numpy as np

from homerange.core.arrays import Ints, Mask, Times
from homerange.reading.columns.evidence import long_gaps
from homerange.reading.columns.positions import Positions
from homerange.reading.walks import FEWEST, Walk, middle, share

_SAMPLE = 16_000
_RUN = 64


@dataclass(frozen=True)
class Glance:
    """The usable rows of a table under its first reading."""

    positions: Positions
    usable: Mask
    ids: Ints
    times: Times

    def sample(self) -> Walk:
        """All of a small table. Of a large one, short spans of time, each as a track of its own."""
        ticks, one_in = self.times.view(np.int64), len(self.ids) // _SAMPLE
        if one_in < 2:
            rows = np.flatnonzero(self.usable)
            return Walk.of(self.positions, rows, self.ids[rows], ticks[rows] / 1e6)
        some = np.flatnonzero(self.usable[::one_in]) * one_in
        shift = int(_RUN * self._usual_step(some) / one_in + 1).bit_length()
        spans = ticks >> shift
        rows = np.flatnonzero(self.usable & (spans & (1 << one_in.bit_length() - 1) - 1 == 0))
        pieces = spans[rows] * (int(self.ids.max()) + 1) + self.ids[rows]
        track = np.unique(pieces, return_inverse=True)[1]
        return Walk.of(self.positions, rows, track, ticks[rows] / 1e6)

    def _usual_step(self, rows: Ints) -> float:
        ticks, ids = self.times.view(np.int64)[rows], self.ids[rows]
        order = np.lexsort((ticks, ids))
        return middle(np.diff(ticks[order])[np.diff(ids[order]) == 0])

    def breaks_off(self, *, at_gaps: bool) -> bool:
        """Whether a track leaps to other ground and stays there, or `at_gaps` merely pauses."""
        rows: Ints | slice = slice(None) if self.usable.all() else np.flatnonzero(self.usable)
        ids, ticks = self.ids[rows], self.times.view(np.int64)[rows]
        x, y = self.positions.x[rows], self.positions.y[rows]
        within, steps = ids[1:] == ids[:-1], np.diff(ticks)
        if len(ids) < 2 * FEWEST:
            return False
        if np.count_nonzero(~within) > ids.max() or (within & (steps < 0)).any():
            order = np.lexsort((ticks, ids))
            ids, x, y, steps = ids[order], x[order], y[order], np.diff(ticks[order])
            within = ids[1:] == ids[:-1]
        usual = middle(steps[:: len(steps) // 1000 + 1]) / 1e6
        if at_gaps and long_gaps(steps.max(initial=0, where=within) / 1e6, usual):
            return True
        legs = (np.abs(np.diff(x)) + np.abs(np.diff(y))) * within
        leaps = np.flatnonzero(legs[3:-3] > 5 * legs.mean()) + 3
        around = legs[leaps[:, None] + [-3, -2, -1, 1, 2, 3]].sum(axis=1)
        return bool((legs[leaps] > 2 * around).any())


def is_tangled(walk: Walk) -> bool:
    return len(walk.legs) >= FEWEST and (share(walk.clashes) > 0.1 or walk.zigzags)
