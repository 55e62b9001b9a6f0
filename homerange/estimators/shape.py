"""Check a Gaussian rule's kernel and areas against the animal's own held-out fixes."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from homerange.core.arrays import Floats
from homerange.kde.held_out import SHARES, HeldOut
from homerange.movement.instants import Instants
from homerange.movement.model import Model

FEWEST_CROSSINGS = 15
"""In effective fixes. With fewer, a half of the track has not seen the ground that it ranks."""
WIDTHS = 0.6 / math.sqrt(2) ** np.arange(8)
"""Kernels to try, from the Gaussian rule's at 25 effective fixes down to one cell."""
PLAIN = 0.05
"""The least difference in log area that counts. It is passed by about 1 Gaussian track in 20."""
FOLDS = 8
"""With this many, the held-out and in-sample areas err by about equal factors."""
OUTER = SHARES > 0.5
"""The core is no guide: on real animals it is the resting places, which any narrow kernel finds."""


@dataclass(frozen=True)
class Shape:
    """What the fixes themselves say of a range."""

    bandwidth: Floats | None = None
    """A narrower matrix H, where the Gaussian rule plainly oversmooths."""
    areas: Floats | None = None
    """With that bandwidth, the area for each of `SHARES`."""
    least: float = 1.0
    most: float = 1.0
    """What the outermost area may be, as multiples of the estimate, before any sampling error."""


def checked_shape(
    instants: Instants, model: Model, weights: Floats, bandwidth: Floats, areas: Floats
) -> Shape:
    """`bandwidth` is the Gaussian rule's, and `areas` are what it gives for `SHARES`.

    The track's halves choose the kernel. Shorter stretches share the animal's resting places with
    their neighbours, and choose a kernel that draws each one as a patch of its own.
    """
    order = np.arange(len(weights)) if instants.timed else _shuffled(instants.points)
    points, weights = instants.points[order], weights[order]
    spread = np.linalg.det(np.cov(points.T, aweights=weights, bias=True))
    if spread <= 1e-10 * points.var(axis=0).sum() ** 2:  # on a line, there is no ground to rank
        return Shape()
    own = float((np.linalg.det(bandwidth) / spread) ** 0.25)
    ground = HeldOut(points, weights, instants.time, max(model.taus, default=0), max(own, 0.25))
    widths = [own, *WIDTHS[own > WIDTHS * 1.1].tolist()]
    halves = cache(lambda width: ground.areas(width, 2))
    high = cache(lambda width: ground.areas(width, FOLDS))
    middle = cache(lambda width: np.sqrt(high(width) * ground.areas(width, 1)))
    scores = np.array([np.log(halves(width)[OUTER]).mean() for width in widths])
    # Few crossings judge the kernels roughly, and then a wider one may be as good as the best.
    chosen = _widest_within(widths, scores, max(PLAIN, 0.5 / math.sqrt(model.n_eff)))
    shape = Shape()
    if (saved := float(np.log(areas / halves(chosen))[OUTER].min())) > PLAIN:
        # The middle areas are right if the range stays as it is, and the halves' if it drifts on.
        held_out = np.sqrt(middle(chosen) * halves(chosen))
        # They take over by degrees, so that one fix more or less never makes the area jump.
        areas = areas * (held_out / areas) ** min(saved / PLAIN - 1, 1)
        shape = Shape(ground.covariance * chosen**2, areas)
    # A limit moves only on evidence that errs against the move.
    best, area = widths[int(scores.argmin())], float(areas[-1])
    if shape.areas is not None or high(best)[-1] < area:
        shape = replace(shape, least=min(float(middle(best)[-1]) / area, 1))
    if middle(own)[-1] > area:
        shape = replace(shape, most=float(high(own)[-1]) / area)
    return shape


def _widest_within(widths: list[float], scores: Floats, margin: float) -> float:
    """The width, between those tried, at which the score first comes that near its least."""
    good = float(scores.min()) + margin
    at = int(np.argmax(scores < good))
    if not at:
        return widths[0]
    return math.exp(np.interp(good, scores[[at, at - 1]], np.log([widths[at], widths[at - 1]])))


def _shuffled(points: Floats) -> np.ndarray:
    """An order that owes nothing to the file's, and keeps fixes at one position together."""
    distinct, position = np.unique(points[:, 0] + 1j * points[:, 1], return_inverse=True)
    return np.argsort(np.random.default_rng(0).permutation(len(distinct))[position], kind="stable")
