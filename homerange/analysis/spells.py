"""Cut two maps' points into spells of play that are long enough to be nearly independent."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import fft

from homerange.core.arrays import Floats, Ints
from homerange.results.sample import Sample

NEARLY_INDEPENDENT = 0.4
"""The correlation between neighbouring spells below which that of further ones is negligible."""
OWN_MEAN = 20
"""A period with this many points is measured from its own mean."""
FEWEST_SPELLS = 10
"""Play that drifts, such as a winger's who changes flank, is still cut into this many."""


@dataclass(frozen=True)
class Series:
    """A sample as a sequence of moments."""

    index: Ints
    """Each point's place in the sequence."""
    moments: Floats
    """The period and the moment at each place, as one number."""
    pulls: Floats
    """How far each moment pulls the mean position, along and across. Shaped (2, n)."""
    means: int
    """How many means the pulls are measured from."""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        keys = (
            sample.period + 1j * sample.moment
        )  # complex numbers sort by one part, then the other
        if sample.tracking:  # team-mates move together, so they count as one
            moments, index = np.unique(keys, return_inverse=True)
        else:
            order = np.argsort(keys, kind="stable")
            moments, index = keys[order], np.argsort(order)
        shares = sample.weight / sample.weight.sum()
        # A change of role at half-time is no sign of a long memory.
        _, period, sizes = np.unique(sample.period, return_inverse=True, return_counts=True)
        own = np.where(sizes[period] < OWN_MEAN, -1, period)
        periods, period = np.unique(own, return_inverse=True)
        pulls = []
        for values in (sample.x, sample.y):
            means = np.bincount(period, shares * values) / np.bincount(period, shares).clip(1e-300)
            pulls.append(np.bincount(index, shares * (values - means[period])))
        return cls(index, moments, np.array(pulls), len(periods))

    def __len__(self) -> int:
        return len(self.moments)

    def cut(self, length: int) -> Ints:
        """Each point's spell. The spells are of equal length, as near to `length` as fits."""
        return self.index * max(1, round(len(self) / length)) // len(self)


def spells(first: Sample, second: Sample) -> tuple[Ints, Ints, Floats]:
    """Each point's spell, and how far independent spells would understate chance's variance.

    That factor is given along the pitch and across it.
    """
    one, other = Series.of(first), Series.of(second)
    length, inflation = _memory(one, other)
    if first.tracking and second.tracking:
        inflation *= _imbalance(one, other)
    return one.cut(length), other.cut(length), inflation


def _memory(*both: Series) -> tuple[int, Floats]:
    """The shortest spell that is nearly independent of the next, and what their link adds."""
    longest = max(map(len, both))
    products = sum(len(each) ** 2 * _lagged_products(each.pulls, 2 * longest) for each in both)
    products = np.asarray(products)
    # The variance of a sum of 1, 2, 3... neighbouring moments, on each axis.
    sums = np.cumsum(2 * np.cumsum(products, axis=1) - products[:, :1], axis=1)
    lengths = np.arange(1, max(longest // FEWEST_SPELLS, 1) + 1)
    single, double = sums[:, lengths - 1], sums[:, 2 * lengths - 1]
    ratio = np.divide(double, single, out=np.full_like(single, 2), where=single > 1e-12)
    # Measuring from a mean of the same spells hides a correlation of about 1 / their number.
    hidden = lengths * sum(each.means for each in both) / sum(map(len, both))
    link = ratio / 2 - 1 + hidden * (1 + 2 * NEARLY_INDEPENDENT)
    short = np.flatnonzero(link.max(axis=0) <= NEARLY_INDEPENDENT)
    if not len(short):  # further spells are linked too, each less by the same factor
        last = link[:, -1].clip(0, 0.95)
        return int(lengths[-1]), (1 + last) / (1 - last)
    return int(lengths[short[0]]), 1 + 2 * link[:, short[0]].clip(0)


def _lagged_products(values: Floats, lags: int) -> Floats:
    size = fft.next_fast_len(2 * lags, real=True)
    return np.asarray(fft.irfft(np.abs(fft.rfft(values, size)) ** 2, size)[:, :lags])


def _imbalance(one: Series, other: Series) -> Floats:
    """What dealing the spells out afresh would miss.

    Opponents go up and down the pitch in opposite ways at the same time, and one player strays
    further than the mean of several.
    """
    _, a, b = np.intersect1d(one.moments, other.moments, assume_unique=True, return_indices=True)
    own = [np.square(each.pulls).sum(axis=1) for each in (one, other)]
    actual = own[0] + own[1] - 2 * (one.pulls[:, a] * other.pulls[:, b]).sum(axis=1)
    dealt = own[0] * len(one) / len(other) + own[1] * len(other) / len(one)
    return np.asarray(np.divide(actual, dealt, out=np.ones(2), where=dealt > 1e-12).clip(1))
