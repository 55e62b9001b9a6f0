"""The default bandwidth, which narrows as the maps of a run rest on more play.

It has the form of the normal reference rule, spread × n^(-1/6). benchmarks/held_out.py chose
the two constants, by how well maps foretell minutes and events that were held out of them.
"""

import math
from collections.abc import Iterable

import numpy as np

from homerange.core.arrays import Floats
from homerange.geometry.grid import Grid
from homerange.kde.kernels import Kernel
from homerange.results.sample import Sample
from homerange.sport.pitch import Pitch
from homerange.sport.tally import Tally

FACTOR = 1.2
SECONDS_PER_METRE = 0.035
"""Of the pitch's length: the tracking that tells as much as one event. Play crosses a small
court sooner."""


def default_bandwidth(tallies: Iterable[Tally], grid: Grid, pitch: Pitch, kernel: Kernel) -> float:
    """One for all the maps: the median of their own, in which those with more play count more."""
    played = [tally for tally in tallies if np.any(tally.counts)]
    if not played:
        return pitch.bandwidth(tracking=False)
    amounts = np.array([_amount(tally, pitch) for tally in played])
    spreads = np.array([_spread(np.asarray(tally.counts), grid) for tally in played])
    variances = spreads**2 * amounts / np.maximum(amounts - 1, 1)
    # A lone point has no spread, and gets the sport's own width.
    squared = FACTOR**2 * variances + pitch.bandwidth(tracking=False) ** 2 / amounts
    own = np.sqrt(squared) * amounts ** (-1 / 6)
    usual = np.quantile(own, 0.5, weights=amounts, method="inverted_cdf")
    return float(f"{max(usual, pitch.bandwidth(tracking=True)) * kernel.factor:.2g}")


def _amount(tally: Tally, pitch: Pitch) -> float:
    """The play, as a number of events of equal weight."""
    sample = Sample.joined(tally.samples)
    amount = tally.seconds / (SECONDS_PER_METRE * max(pitch.length, pitch.width))
    evenness = sample.effective_size / len(sample)
    return max(1.0, (tally.n if math.isnan(amount) else amount) * evenness)


def _spread(counts: Floats, grid: Grid) -> float:
    """The geometric mean of the standard deviations along the pitch and across it."""
    product = 1.0
    for centres, weights in ((grid.x, counts.sum(axis=0)), (grid.y, counts.sum(axis=1))):
        shares = weights / weights.sum()
        product *= max(float(shares @ (centres - shares @ centres) ** 2), 0)
    return float(product**0.25)
