"""How much a range's size changes along its track, beyond what its model expects."""

import math

import numpy as np
from scipy.special import stdtrit

from homerange.core.arrays import Floats
from homerange.movement.limits import FURTHEST

PARTS = 4
"""Real ranges drift over months. Six or ten shorter parts catch less of that."""
HELD = 0.95
"""An isopleth that holds this share doesn't grow with how far beyond it the other fixes lie."""


def drift_margin(points: Floats, weights: Floats, n_eff: float) -> float:
    """The half-width that drift adds, in quadrature, to the 95% limits on the log of an area.

    It comes from a jackknife of log √det Σ over the track's quarters. The model already allows
    for a variance of 1/n_eff, so only the rest is drift.
    """
    part = np.minimum(((weights.cumsum() - weights / 2) * PARTS).astype(int), PARTS - 1)
    x, y = _drawn_in(points - weights @ points, weights).T
    terms = (1, x, y, x * x, x * y, y * y)
    sums = np.array([np.bincount(part, weights * term, PARTS) for term in terms])
    rest = sums.sum(axis=1, keepdims=True) - sums
    east, north, xx, xy, yy = rest[1:] / np.maximum(rest[0], 1e-300)
    xx, xy, yy = xx - east**2, xy - east * north, yy - north**2
    # A track along a line has no area of its own, and is judged by its length.
    sizes = np.log(np.maximum(xx * yy - xy**2, 0) + (1e-3 * (xx + yy)) ** 2 + 1e-300) / 2
    excess = (PARTS - 1) * float(sizes.var()) - 1 / n_eff
    return min(float(stdtrit(PARTS - 1, 0.975)) * math.sqrt(max(excess, 0)), FURTHEST)


def _drawn_in(offsets: Floats, weights: Floats) -> Floats:
    """With the furthest fixes moved in to the ellipse that holds the rest."""
    spread = (offsets.T * weights) @ offsets
    radii = np.sqrt(
        (offsets @ np.linalg.pinv(spread, hermitian=True) * offsets).sum(axis=1).clip(0)
    )
    edge = np.quantile(radii, HELD, weights=weights, method="inverted_cdf")
    return np.asarray(offsets * (edge / np.maximum(radii, max(edge, 1e-300)))[:, None])
