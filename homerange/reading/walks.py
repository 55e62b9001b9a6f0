"""Rows in the order that a reading of ids and times gives them, and how like tracks they are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Mask
from homerange.geometry.projection import in_metres
from homerange.reading.columns.positions import Positions
from homerange.reading.parse.clocks import DAY

FEWEST = 10
"""With fewer legs than this, the movement shows nothing."""
_TOP_SPEED = 50.0
_AHEAD = 12


def share(flags: Mask) -> float:
    return float(flags.mean()) if len(flags) else 0.0


def middle(values: Floats) -> float:
    return float(np.median(values)) if len(values) else 0.0


def steadiness(steps: Floats, tracks: Ints) -> float:
    """The share of the steps in time that are within a tenth of their own track's usual one."""
    usual = pd.Series(np.where(steps > 0, steps, np.nan)).groupby(tracks).transform("median")
    return share(np.abs(steps - usual.to_numpy()) < 0.1 * steps)


@dataclass(frozen=True)
class Walk:
    """Tracks end to end, each in time order. A leg runs from a fix to the next of its track."""

    rows: Ints
    track: Ints
    time: Floats
    """Seconds."""
    points: Floats

    @classmethod
    def of(cls, positions: Positions, rows: Ints, track: Ints, time: Floats) -> Self:
        """`track` and `time` are those of the `rows`. Rows with equal times keep their order."""
        order = np.lexsort((time, track))
        order = order[np.isfinite(time[order])]
        points = in_metres(
            positions.x[rows[order]], positions.y[rows[order]], positions.crs, roughly=True
        )
        return cls(rows[order], track[order], time[order], points)

    def __len__(self) -> int:
        return len(self.rows)

    def split(self, codes: Ints) -> tuple[Self, Ints]:
        """Each track divided by the codes of the table's rows, and where each fix came from."""
        own = codes[self.rows].astype(np.int64) + 1
        track = pd.factorize(self.track.astype(np.int64) * (own.max(initial=0) + 1) + own)[0]
        order = np.argsort(track, kind="stable")
        walk = type(self)(self.rows[order], track[order], self.time[order], self.points[:, order])
        return walk, order

    def distance(self, first: Ints | slice, second: Ints | slice) -> Floats:
        apart = self.points[:, first] - self.points[:, second]
        return np.asarray(np.sqrt(np.einsum("ij,ij->j", apart, apart)))

    @cached_property
    def starts(self) -> Ints:
        """The fix at which each leg begins."""
        return np.flatnonzero(self.track[1:] == self.track[:-1])

    @cached_property
    def edges(self) -> Ints:
        """Where each track begins, and where the last one ends."""
        return np.setdiff1d(np.arange(len(self) + 1), self.starts + 1, assume_unique=True)

    @property
    def durations(self) -> Floats:
        return np.asarray(self.time[self.edges[1:] - 1] - self.time[self.edges[:-1]])

    @cached_property
    def legs(self) -> Floats:
        return self.distance(slice(None, -1), slice(1, None))[self.starts]

    @cached_property
    def steps(self) -> Floats:
        return np.diff(self.time)[self.starts]

    @cached_property
    def steadiness(self) -> float:
        return steadiness(self.steps, self.track[self.starts])

    @cached_property
    def dates_only(self) -> bool:
        return not (self.time[:50] % DAY).any() and not (self.time % DAY).any()

    @cached_property
    def clashes(self) -> Mask:
        """The legs that put a track in two places at once."""
        return np.asarray((self.legs > _TOP_SPEED * self.steps) & (not self.dates_only))

    @cached_property
    def nearest(self) -> tuple[Floats, Floats]:
        """For each leg, the metres and seconds from its start to the nearest fix soon after."""
        metres, seconds = np.full(len(self), np.inf), np.zeros(len(self))
        for lag in range(1, min(_AHEAD + 1, len(self))):
            apart = self.distance(slice(None, -lag), slice(lag, None))
            nearer = (apart < metres[:-lag]) & (self.track[lag:] == self.track[:-lag])
            np.copyto(metres[:-lag], apart, where=nearer)
            np.copyto(seconds[:-lag], self.time[lag:] - self.time[:-lag], where=nearer)
        return metres[self.starts], seconds[self.starts]

    @cached_property
    def shuffled(self) -> Self:
        """The same tracks if time had no bearing on place."""
        order = np.lexsort((np.random.default_rng(0).random(len(self)), self.track))
        return type(self)(self.rows[order], self.track, self.time, self.points[:, order])

    @property
    def follows_paths(self) -> bool:
        """Whether a fix lies nearer to that of the next time than to any other of its track."""
        later = self.steps > 0
        return later.sum() >= FEWEST and middle(self.legs[later]) < 0.7 * middle(self.shuffled.legs)

    @property
    def zigzags(self) -> bool:
        """Whether any track doubles back more than a random walk does, for which the ratio is 1.5.

        Several animals do, and so do wrong times; but so too do spikes and independent points.
        """
        track = self.track[self.starts]
        legs, direct = np.bincount(track, self.legs), np.bincount(track, self.nearest[0])
        excess = 1.9 + 4 / np.sqrt(np.maximum(np.bincount(track), 1))
        return bool(legs.sum() > 1.9 * direct.sum() or (legs > excess * direct).any())

    def jumbled(self) -> tuple[Ints, bool]:
        """A fix of each track that is several paths in turn, and whether those keep a schedule."""
        track, (near, wait) = self.track[self.starts], self.nearest
        frame = pd.DataFrame(
            {"near": near, "chance": self.shuffled.nearest[0], "spread": self.shuffled.legs}
        )
        usual = frame.groupby(track).transform("median")
        far = (self.legs > usual["spread"].to_numpy() / 4) & (self.legs > 2 * near)
        # One animal may commute, but not at every fix, to and fro, within an hour or two.
        hops = far & (self.legs > 4 * near) & (self.steps < 7200)
        odd = (far & self.clashes) | (hops & (np.roll(hops, 1) | np.roll(self.steps >= 7200, 1)))
        odd &= usual["near"].to_numpy() < 0.75 * usual["chance"].to_numpy()
        counts = np.bincount(track, odd)
        bad = (counts >= FEWEST) & (counts > 0.2 * np.bincount(track))
        odd &= bad[track]
        firsts = np.unique(track[odd], return_index=True)[1]
        return self.starts[odd][firsts], steadiness(wait[odd], track[odd]) > 0.4
