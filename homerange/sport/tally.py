"""What a map needs to know of its points. Tallies add up, so a season is a sum of matches."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.track import Track
from homerange.geometry.grid import Grid
from homerange.kde.binning import bin_within
from homerange.sport.pitch import Pitch

THIRDS = ("def_third", "mid_third", "att_third")
CHANNELS = ("right_chan", "mid_chan", "left_chan")
KEPT_POINTS = 2000
"""Of each map in each file, when there are several files."""


@dataclass(frozen=True, kw_only=True)
class Tally:
    n: int
    counts: Floats | float
    """The weight binned to each cell, or 0 for no points."""
    sums: Floats
    """Of x and of y."""
    zones: Floats
    """The weight in each third, and then in each channel."""
    seconds: float
    seen: float
    present: float
    """The time with a position, and the time in all, on the file's clock."""
    metres: float = math.nan
    """The ground covered."""
    points: tuple[Track, ...]

    @classmethod
    def of(cls, track: Track, grid: Grid, pitch: Pitch, *, unit: float = 1) -> Self:
        """Each point weighs `unit` times its own weight, and must lie on the grid."""
        west, south, east, north = pitch.bounds
        centres, sizes = ((west + east) / 2, (south + north) / 2), (pitch.length, pitch.width)
        zones = [
            _thirds(values, track.weights, centre, size)
            for values, centre, size in zip((track.x, track.y), centres, sizes, strict=True)
        ]
        return cls(
            n=len(track),
            counts=bin_within(track.x, track.y, track.weights, grid) * unit if len(track) else 0.0,
            sums=np.array([track.x.sum(), track.y.sum()]),
            zones=np.concatenate(zones) * unit,
            seconds=math.nan,
            seen=math.nan,
            present=math.nan,
            points=(Track(track.x, track.y),),
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    def lightened(self) -> Self:
        """With only enough of its points to draw."""
        return replace(self, points=(self.track().thinned(KEPT_POINTS),))

    def track(self) -> Track:
        if len(self.points) == 1:
            return self.points[0]
        return Track(*np.concatenate([(part.x, part.y) for part in self.points], axis=1))

    def columns(self) -> dict[str, Any]:
        """Further columns of the summary."""
        mean_x, mean_y = (self.sums / (self.n or math.nan)).tolist()
        shares = (self.zones / (self.zones[:3].sum() or math.nan)).tolist()
        return {
            "mean_x": mean_x,
            "mean_y": mean_y,
            **dict(zip((*THIRDS, *CHANNELS), shares, strict=True)),
            "minutes": self.seconds / 60,
            "seen": self.seen / (self.present or math.nan),
            "distance_m": self.metres,
        }


def _thirds(values: Floats, weights: Floats | None, centre: float, size: float) -> Floats:
    low, high = values < centre - size / 6, values > centre + size / 6
    if weights is not None:
        return np.array([weights @ low, weights @ ~(low | high), weights @ high])
    first, last = np.count_nonzero(low), np.count_nonzero(high)
    return np.array([first, len(values) - first - last, last], dtype=float)
