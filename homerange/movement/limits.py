"""Confidence limits on the size of a range, √det Σ."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from homerange.core.arrays import Floats
from homerange.core.optimise import minimise, minimise_near
from homerange.movement.candidates import Form

Z = 1.959964
FURTHEST = 7.0
"""A limit more than e⁷, about 1,100, times from the estimate is no limit."""
LONGEST_STEP = 3
"""In log size. The search for a limit goes no further at once, or it would lose the profile."""
NEAR = 0.5
"""In log size. A best fit further above the estimate is no place to start for the lower limit."""
Z_TOLERANCE, LAST_STEP = 0.03, 0.1
"""In standard errors and in log size. So near a limit, a straight line to it is within 1%."""


def chi_square_limits(n_eff: float) -> tuple[float, float]:
    """ctmm's 95% limits, as multiples of the estimate."""
    low, high = special.gammaincinv(n_eff, [0.025, 0.975]) / n_eff
    return float(low), float(high)


class Point(NamedTuple):
    """The best fit at one size."""

    parameters: Floats
    cost: float


def profile_limits(form: Form, estimate: Floats, covariance: Floats) -> tuple[float, float]:
    """The log sizes at which the restricted likelihood has dropped by its 95% allowance.

    The upper one is infinite where the likelihood never drops that far.
    """

    def cost(p: Floats) -> float:
        return form.cost(p, True) if p[0] < estimate[0] + FURTHEST + LONGEST_STEP else math.inf

    best = Point(*minimise(cost, estimate, tolerance=0.02))
    at_size = partial(_at_size, form, np.linalg.inv(covariance)[1:, 1:])
    anchor = best if best.parameters[0] < estimate[0] + NEAR else at_size(estimate)
    drift, error = covariance[0] / covariance[0, 0], min(math.sqrt(covariance[0, 0]), 0.7)
    low = _walk(at_size, anchor, best, drift, -Z * error, estimate[0] - FURTHEST)
    high = _walk(at_size, best, best, drift, Z * error, estimate[0] + FURTHEST)
    return float(low[0].parameters[0]), float(high[0].parameters[0]) if high[1] else math.inf


def limit_if_autocorrelated(form: Form) -> float:
    """The logarithm of the upper limit over every crossing time, for fixes that seem independent.

    A handful of fixes can't show autocorrelation, so AICc picks independence whatever the truth.
    """
    data, freedom = form.data, form.data.count - 1
    steps = data.schedule.steps
    taus = np.geomspace(steps[0] / 10, math.exp(FURTHEST) * steps[-1] * freedom, 16)
    sums = [data.exact((tau,)) for tau in taus.tolist()]
    sizes = np.log([each.size(form.elliptical) / freedom for each in sums])
    costs = np.array([each.penalty(restricted=True) for each in sums]) + freedom * sizes
    spare = (Z**2 / 2 - (costs - costs.min())) / freedom
    if spare[-1] > 0:
        return math.inf
    # At one crossing time, the cost rises by freedom × (x + exp(−x) − 1) at a log size x higher.
    within = spare > 0
    rise = spare[within] + 1 + special.lambertw(-np.exp(-1 - spare[within])).real
    return float((sizes[within] + rise).max())


def _at_size(form: Form, hessian: Floats, guess: Floats) -> Point:
    rest, cost = minimise_near(
        lambda p: form.cost(np.append(guess[0], p), True), guess[1:], hessian
    )
    return Point(np.append(guess[0], rest), cost)


def _walk(
    at_size: Callable[[Floats], Point],
    start: Point,
    best: Point,
    drift: Floats,
    move: float,
    end: float,
) -> tuple[Point, bool]:
    """Follow the profile by secants on the signed root of the deviance, which is near straight."""
    side = math.copysign(1, move)

    def root(point: Point) -> float:
        outward = side * (point.parameters[0] - best.parameters[0])
        return math.copysign(math.sqrt(2 * max(point.cost - best.cost, 0)), outward)

    point, inner, outer = start, best.parameters[0], None
    for _ in range(14):
        size = point.parameters[0] + move
        if outer is not None and not min(inner, outer) < size < max(inner, outer):
            size = (inner + outer) / 2
        size = min(size, end) if side > 0 else max(size, end)
        if side * (size - point.parameters[0]) <= 0 and size == end:
            return point, False
        previous = point
        point = at_size(previous.parameters + drift * (size - previous.parameters[0]))
        change = point.parameters - previous.parameters
        drift, rise = change / change[0], root(point) - root(previous)
        inner, outer = (size, outer) if root(point) < Z else (inner, size)
        rising = math.isfinite(rise) and rise * change[0] * side > 1e-6
        move = (Z - root(point)) * change[0] / rise if rising else side * FURTHEST
        if abs(root(point) - Z) < Z_TOLERANCE and abs(move) < LAST_STEP:
            return Point(point.parameters + drift * move, point.cost), True
        move = math.copysign(min(abs(move), LONGEST_STEP), move)
    return point, outer is not None
