"""What a map needs to know of its points. Tallies add up, so a season is a sum of matches."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid
from homerange.kde.binning import bin_within
from homerange.results.sample import Sample
from homerange.sport.pitch import Pitch
from homerange.tracks.track import Track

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
    """Of x and of y, by weight."""
    total: float
    """The events, the user's weights or the seconds."""
    zones: Floats
    """The weight in each third, and then in each channel."""
    grid_zones: Floats
    """The weight in each zone of the pictures' grid, if they have one."""
    seconds: float
    seen: float
    present: float
    """The time with a position, and the time in all, on the file's clock."""
    metres: float = math.nan
    """The ground covered."""
    points: tuple[Track, ...]
    samples: tuple[Sample, ...] = ()

    @classmethod
    def of(cls, track: Track, grid: Grid, pitch: Pitch, *, unit: float = 1) -> Self:
        """Each point weighs `unit` times its own weight, and must lie on the grid."""
        west, south, east, north = pitch.bounds
        centres, sizes = ((west + east) / 2, (south + north) / 2), (pitch.length, pitch.width)
        zones = [
            _thirds(values, track.weights, centre, size)
            for values, centre, size in zip((track.x, track.y), centres, sizes, strict=True)
        ]
        weights = track.weights
        sums = [v.sum() if weights is None else weights @ v for v in (track.x, track.y)]
        return cls(
            n=len(track),
            counts=bin_within(track.x, track.y, track.weights, grid) * unit if len(track) else 0.0,
            sums=np.array(sums) * unit,
            total=float(len(track) if weights is None else weights.sum()) * unit,
            zones=np.concatenate(zones) * unit,
            grid_zones=_grid_zones(track, pitch) * unit,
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
        mean_x, mean_y = self._per_weight(self.sums)
        shares = self._per_weight(self.zones)
        return {
            "mean_x": mean_x,
            "mean_y": mean_y,
            **dict(zip((*THIRDS, *CHANNELS), shares, strict=True)),
            "minutes": self.seconds / 60,
            "seen": self.seen / (self.present or math.nan),
            "distance_m": self.metres,
            "total": self.total,
        }

    def zone_shares(self) -> list[float]:
        return self._per_weight(self.grid_zones) if self.total else []

    def _per_weight(self, sums: Floats) -> list[float]:
        return [float(each / (self.zones[:3].sum() or math.nan)) for each in sums]


def _grid_zones(track: Track, pitch: Pitch) -> Floats:
    if (edges := pitch.zone_edges()) is None:
        return np.zeros(0)
    along, across = (
        np.digitize(values, lines[1:-1])
        for values, lines in zip((track.x, track.y), edges, strict=True)
    )
    columns, rows = (len(lines) - 1 for lines in edges)
    return np.bincount(along * rows + across, track.weights, columns * rows).astype(float)


def _thirds(values: Floats, weights: Floats | None, centre: float, size: float) -> Floats:
    low, high = values < centre - size / 6, values > centre + size / 6
    if weights is not None:
        return np.array([weights @ low, weights @ ~(low | high), weights @ high])
    first, last = np.count_nonzero(low), np.count_nonzero(high)
    return np.array([first, len(values) - first - last, last], dtype=float)
