"""The two-stage plug-in bandwidth matrix of Duong and Hazelton (2003), on sphered data.

ψ(a, b) is the integral of the density times its derivative of order a in x and b in y. An order's
values are held in an array by b.
"""

import math

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import NoEstimate
from homerange.core.optimise import minimise
from homerange.kde.pairs import Pairs, gaussian_derivative

# The results of ks::Hpi are reproduced when the second pilot reads these of the sixth-order values:
# the first seven of all 64 orderings, not the seven distinct ones. That widens h by up to a fifth,
# and by an amount that depends on which axis is x.
AS_IN_KS = [0, 1, 1, 2, 1, 2, 2]


def plugin_matrix(
    x: Floats, y: Floats, weights: Floats, covariance: Floats, *, as_ks: bool
) -> Floats:
    """`weights` sum to 1."""
    variances, axes = np.linalg.eigh(covariance)
    if variances[0] <= 1e-10 * variances[1]:
        raise NoEstimate(
            "collinear",
            "The fixes lie along one straight line, so the plug-in rule can't choose a bandwidth. "
            "Use `--bandwidth href`.",
        )
    root = axes * np.sqrt(variances) @ axes.T
    x, y = np.linalg.solve(root, [x - x.mean(), y - y.mean()])
    count = 1 / float(weights @ weights)
    psi = _at_zero(math.sqrt(2), 8)
    for order in (6, 4):
        pilot = _pilot(psi[AS_IN_KS] if as_ks and order == 4 else psi, order, count)
        pairs = Pairs.of(x, y, weights, cell=pilot / 8, reach=7 * pilot)
        psi = np.array([pairs.gaussian(pilot, order - b, b) for b in range(order + 1)])
        psi += pairs.tied * _at_zero(pilot, order)
    return np.asarray(root @ _best_matrix(psi, count) @ root)


def _at_zero(width: float, order: int) -> Floats:
    factors = np.array([gaussian_derivative(0, width, part) for part in range(order + 1)])
    return np.asarray(factors * factors[::-1])


def _pilot(higher: Floats, order: int, count: float) -> float:
    """The one pilot width with the least summed squared bias over an order's functionals."""
    own, bias = _at_zero(1, order)[::2], (higher[:-2] + higher[2:])[::2] / 2
    # With z = count × width^(order + 4), the sum's derivative is zero at a quadratic's root.
    a, b, c = 2 * bias @ bias, -order * own @ bias, -(order + 2) * own @ own
    z = (-b + math.sqrt(b * b - 4 * a * c)) / (2 * a)
    return float((z / count) ** (1 / (order + 4)))


def _best_matrix(psi: Floats, count: float) -> Floats:
    """Minimise the asymptotic mean integrated squared error."""
    table = np.array([psi[0:3], psi[1:4], psi[2:5]])

    def matrix(p: Floats) -> Floats:
        root = np.array([[1, 0], [p[2], 1]]) * np.exp(p[:2])
        return np.asarray(root @ root.T)

    def log_error(p: Floats) -> float:
        (xx, xy), (_, yy) = matrix(p)
        terms = np.array([xx, 2 * xy, yy])
        variance = 1 / (4 * math.pi * count * math.exp(p[0] + p[1]))
        return math.log(variance + max(terms @ table @ terms, 0) / 4)

    start = np.array([-1, -1, 0]) * math.log(count) / 6
    return matrix(minimise(log_error, start, tolerance=1e-7)[0])
