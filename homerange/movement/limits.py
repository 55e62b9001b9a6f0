"""Confidence limits on the size of a range, √det Σ."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from homerange.core.arrays import Floats
from homerange.core.optimise import minimise
from homerange.movement.candidates import Form

Z = 1.959964
FURTHEST = 7.0
"""A limit more than e⁷, about 1,100, times from the estimate is no limit."""


def chi_square_limits(n_eff: float) -> tuple[float, float]:
    """ctmm's 95% limits, as multiples of the estimate."""
    low, high = special.gammaincinv(n_eff, [0.025, 0.975]) / n_eff
    return float(low), float(high)


class Point(NamedTuple):
    """The best fit at one size."""

    parameters: Floats
    cost: float


def profile_limits(form: Form, estimate: Floats, covariance: Floats) -> tuple[Point, Point | None]:
    """The fits at which the restricted likelihood has dropped by its 95% allowance.

    The upper one is None where the likelihood never drops that far.
    """

    def cost(p: Floats) -> float:
        return form.cost(p, True) if p[0] < estimate[0] + FURTHEST + 3 else math.inf

    best = Point(*minimise(cost, estimate, tolerance=0.02))
    anchor = best if best.parameters[0] < estimate[0] + 0.5 else _at_size(form, estimate)
    drift, error = covariance[0] / covariance[0, 0], min(math.sqrt(covariance[0, 0]), 0.7)
    low = _walk(form, anchor, best, drift, -Z * error, estimate[0] - FURTHEST)
    high = _walk(form, best, best, drift, Z * error, estimate[0] + FURTHEST)
    return low[0], high[0] if high[1] else None


def _at_size(form: Form, guess: Floats) -> Point:
    rest, cost = minimise(lambda p: form.cost(np.append(guess[0], p), True), guess[1:], tolerance=1)
    return Point(np.append(guess[0], rest), cost)


def _walk(
    form: Form, start: Point, best: Point, drift: Floats, move: float, end: float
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
        point = _at_size(form, previous.parameters + drift * (size - previous.parameters[0]))
        change = point.parameters - previous.parameters
        drift, rise = change / change[0], root(point) - root(previous)
        inner, outer = (size, outer) if root(point) < Z else (inner, size)
        rising = math.isfinite(rise) and rise * change[0] * side > 1e-6
        move = (Z - root(point)) * change[0] / rise if rising else side * FURTHEST
        if abs(root(point) - Z) < 0.03 and abs(move) < 0.1:
            return Point(point.parameters + drift * move, point.cost), True
        move = math.copysign(min(abs(move), 3), move)
    return point, outer is not None
