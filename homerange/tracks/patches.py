"""Patches: pieces of ground that a track keeps to, with emptier ground round them."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from homerange.core.arrays import Floats, Ints, quantile
from homerange.tracks import thresholds as limit
from homerange.tracks.track import Track

TINY = 1e-6
"""Square metres that are added to a variance or a distance, so that neither is ever zero."""


class Patch:
    """The ellipse of some fixes, without those beyond twice the radius that holds most of them."""

    def __init__(self, fixes: Track) -> None:
        squares = _squares(fixes.axes - fixes.centre()[:, None])
        self.fixes = fixes.take(squares <= 2**2 * quantile(squares, limit.BULK))
        self.centre = self.fixes.axes.sum(axis=1) / len(self.fixes)
        self._offsets = self.fixes.axes - self.centre[:, None]
        scatter = self._offsets @ self._offsets.T / len(self.fixes)
        variance = float(scatter.trace()) + TINY
        self.covariance = scatter + limit.THINNEST * variance * np.eye(len(scatter))
        self.sd = (variance / 2) ** 0.5

    @cached_property
    def crossings(self) -> float:
        """How often the fixes cross the patch.

        One crossing is the lag at which their variogram reaches 1 − 1/e of its sill, which is τp
        for an Ornstein–Uhlenbeck track.
        """
        count = len(self.fixes)
        power = np.abs(np.fft.rfft(self._offsets, 1 << (2 * count).bit_length())) ** 2
        products = np.fft.irfft(power.sum(axis=0))[:count]
        squares = np.append(0, _squares(self._offsets).cumsum())
        moved = squares[:0:-1] + squares[-1] - squares[:-1] - 2 * products
        variogram = moved / np.arange(count, 0, -1)
        target = (1 - math.exp(-1)) * 2 * squares[-1] / count
        lag = int(np.argmax(variogram >= target))
        if not lag:
            return 0
        exact = float(np.interp(target, variogram[lag - 1 : lag + 1], (lag - 1, lag)))
        return count / max(exact, 1)

    def distances(self, track: Track) -> Floats:
        """Each fix's distance from the centre, in standard deviations."""
        offsets = track.axes - self.centre[:, None]
        return np.asarray(
            np.sqrt(np.einsum("ij,ij->j", np.linalg.inv(self.covariance) @ offsets, offsets))
        )


def separations(patches: Sequence[Patch]) -> Floats:
    """The distance between each two centres, in pooled standard deviations along that line."""
    centres = np.array([each.centre for each in patches])
    lines = centres[:, None] - centres
    along = np.einsum(
        "ijk,ikl,ijl->ij", lines, np.array([each.covariance for each in patches]), lines
    )
    return np.asarray((lines**2).sum(axis=2) / np.sqrt((along + along.T) / 2 + TINY**2))


def isolated(sample: Track, fewest: int) -> Iterator[Ints]:
    """The rows of each patch of at least so many fixes, the most isolated first.

    A circle is a patch if one half as wide holds most of its fixes. That is true of a range of
    any size, and never of a path or of evenly used ground.
    """
    sizes = np.arange(max(fewest, limit.FEWEST_FIXES), len(sample))
    axes = sample.axes - sample.axes[:, :1]
    seeds = np.arange(0, len(sample), max(1, len(sample) // 60))
    lengths = _squares(axes)
    squares = lengths[seeds, None] + lengths - 2 * axes[:, seeds].T @ axes
    ranked = np.sort(squares, axis=1).clip(TINY)
    inner = ranked[:, (limit.BULK * sizes).astype(int)]
    isolation = ranked[:, sizes] / inner
    seed, size = np.nonzero(isolation > 2**2)
    order = np.argsort(-isolation[seed, size])
    seed, size = seed[order], size[order]
    while len(seed):
        members = squares[seed[0]] <= 2**2 * inner[seed[0], size[0]]
        yield np.flatnonzero(members)
        # A circle about one of its members, and of about its size, is the same patch again.
        ratio = sizes[size] / sizes[size[0]]
        other = ~members[seeds[seed]] | (np.minimum(ratio, 1 / ratio) < limit.BULK)
        other[0] = False
        seed, size = seed[other], size[other]


def _squares(offsets: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", offsets, offsets))
