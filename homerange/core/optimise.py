"""Newton's method for a few parameters, where the curvature is wanted as well as the minimum.

SciPy's quasi-Newton methods need several times the evaluations on these likelihoods, whose
curvatures differ by a factor of the number of fixes, and give no usable Hessian.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np

from homerange.core.arrays import Floats

Objective = Callable[[Floats], float]

STEP = 2e-3
LONGEST_MOVE = 2.0


def derivatives(function: Objective, at: Floats, value: float) -> tuple[Floats, Floats]:
    """The gradient and Hessian by central differences. `value` is `function(at)`."""
    moves, pairs = _stencil(len(at))
    points, values = at + moves, np.empty(len(moves))
    # Points that differ only in the first parameter come in turn, so that they can share work.
    for place in np.lexsort(points.T).tolist():
        values[place] = function(points[place])
    ahead, behind = values.reshape(2, -1)
    bend = ahead + behind - 2 * value
    hessian = np.diag(bend[: len(at)])
    for (i, j), mixed in zip(pairs, bend[len(at) :], strict=True):
        hessian[i, j] = hessian[j, i] = (mixed - bend[i] - bend[j]) / 2
    return (ahead - behind)[: len(at)] / (2 * STEP), hessian / STEP**2


@cache
def _stencil(size: int) -> tuple[Floats, list[tuple[int, int]]]:
    """A step along each axis and along each pair of axes, and then all of them backwards."""
    steps, pairs = STEP * np.eye(size), list(combinations(range(size), 2))
    moves = np.array([*steps, *(steps[i] + steps[j] for i, j in pairs)])
    return np.concatenate([moves, -moves]), pairs


def inverse(hessian: Floats, flattest: float = 1e-3) -> Floats:
    """The inverse, with flat and downhill directions taken as gently uphill."""
    curvatures, axes = np.linalg.eigh(hessian)
    return np.asarray(axes / np.maximum(np.abs(curvatures), flattest) @ axes.T)


def minimise(
    function: Objective, start: Floats, *, tolerance: float = 0.01, iterations: int = 40
) -> tuple[Floats, float]:
    """A local minimum and its value. Stops once a step promises less than `tolerance`."""
    at, value = start, function(start)
    for _ in range(iterations if len(start) and math.isfinite(value) else 0):
        with np.errstate(invalid="ignore"):
            gradient, hessian = derivatives(function, at, value)
        if not np.isfinite(hessian).all():
            break
        curvatures, axes = np.linalg.eigh(hessian)
        slopes = axes.T @ gradient
        # Each axis is held back on its own, so that a flat one doesn't stall the steep ones.
        moves = -slopes / np.maximum(np.abs(curvatures), np.abs(slopes) / LONGEST_MOVE + 1e-9)
        promise = -float(slopes @ moves) / 2
        for share in (1, 0.5, 0.2, 0.05, 0.01):
            trial = at + share * (axes @ moves)
            if (reached := function(trial)) < value:
                at, value = trial, reached
                break
            if promise < tolerance:
                break
        else:
            break
        if promise < tolerance:
            break
    return at, value


def lowest(function: Callable[[float], float], points: Floats, values: Floats, best: int) -> float:
    """Refine the minimum that a scan found at the inner point `best`."""
    scale = max(values[best - 1] + values[best + 1] - 2 * values[best], 1e-300)
    at, _ = minimise(lambda p: function(p[0]) / scale, points[best : best + 1], tolerance=1e-4)
    return float(at[0])


def minimise_near(function: Objective, start: Floats, hessian: Floats) -> tuple[Floats, float]:
    """As `minimise`, for a start that is thought to be close and whose curvature is known."""
    value = function(start)
    with np.errstate(invalid="ignore"):
        rises = np.array([function(start + step) - value for step in STEP * np.eye(len(start))])
        gradient = rises / STEP - np.diag(hessian) * STEP / 2
        move = -np.linalg.solve(hessian, gradient)
    promise = -float(gradient @ move) / 2
    # So small a gain is within a standard error of the minimum, where the curvature holds.
    return (
        (start + move, value - promise) if promise < 0.1 else minimise(function, start, tolerance=1)
    )
