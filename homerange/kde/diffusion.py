"""Let heat flow over a graph: exp(generator) @ start, however wide the kernel is."""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev
from scipy import sparse, special
from scipy.sparse.linalg import splu

from homerange.core.arrays import Floats
from homerange.core.errors import LimitError

MOST_FACTORED = 1_000_000
"""Nodes. Their factors take about 2.5 GB."""
MOST_UPDATES = 2e10
"""Nodes times terms: a few minutes' work."""
IMPLICIT_STEP, IMPLICIT_TERMS = 0.05, 30
"""They give the exponential to about 1e-12 on the whole negative axis."""


def diffused(generator: sparse.csr_array, start: Floats) -> Floats:
    """By Chebyshev's series in the generator, or where that is too long, in an implicit step."""
    half, nodes = max(float(-generator.diagonal().min()), 1e-9), len(start)
    count = 8 + math.ceil(6.5 * math.sqrt(half))
    # Factoring a planar graph and solving with it cost about as much as this many products.
    if count > 1000 + 3 * math.sqrt(nodes) and nodes <= MOST_FACTORED:
        return _implicitly(generator, start)
    if count * nodes > MOST_UPDATES:
        raise LimitError(
            f"The kernel is {math.sqrt(half):,.0f} cells wide, which is too many to smooth "
            f"{nodes:,} cells inside a boundary. Give a larger --cell-size."
        )
    doubled = generator * (2 / half)
    doubled.setdiag(doubled.diagonal() + 2)
    terms = 2 * special.ive(np.arange(count), half)
    terms[0] /= 2
    return _series(terms, doubled.dot, start)


def _implicitly(generator: sparse.csr_array, start: Floats) -> Floats:
    """An implicit step has its eigenvalues between 0 and 1, whatever the generator's are."""
    step = sparse.eye_array(len(start)) - IMPLICIT_STEP * generator
    # Its diagonal dominates, so that it needs no pivots, and its pattern is symmetric.
    factors = splu(step.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    x = chebyshev.chebpts1(IMPLICIT_TERMS)
    terms = chebyshev.chebfit(x, np.exp((x - 1) / (x + 1) / IMPLICIT_STEP), IMPLICIT_TERMS - 1)
    return _series(np.asarray(terms, float), lambda heat: 4 * factors.solve(heat) - 2 * heat, start)


def _series(terms: Floats, doubled: Callable[[Floats], Floats], start: Floats) -> Floats:
    """Σ terms[k] T_k(M) @ start, where `doubled` multiplies by 2M."""
    previous = start
    current: Floats = doubled(start) / 2
    total = terms[0] * previous + terms[1] * current
    for term in terms[2:]:
        following = doubled(current)
        following -= previous
        previous, current = current, following
        total += term * current
    return np.asarray(total)
