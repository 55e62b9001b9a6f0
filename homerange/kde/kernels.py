"""Radial kernels, and the bandwidth matrix that scales them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import lambertw

from homerange.core.arrays import Floats
from homerange.core.errors import InputError

Lengths = float | Sequence[float] | Sequence[Sequence[float]] | NDArray[np.number]
"""One length, a length for each axis, or a matrix in squared units."""


@dataclass(frozen=True)
class Kernel:
    """A kernel at unit bandwidth. All but `profile` and `integral` are for two dimensions."""

    name: str
    profile: Callable[[Floats, int], Floats]
    """The unscaled height, from the squared radius and the dimension."""
    integral: Callable[[int], float]
    """The profile's integral in that dimension."""
    radius: Callable[[float], float]
    """The radius beyond which lies that share of the mass."""
    variance: float
    """Per axis."""
    factor: float
    """The bandwidth that smooths as much as a unit Gaussian does."""
    cell: float
    """The widest cell that resolves it."""

    def __call__(self, squared: Floats, dimension: int = 2) -> Floats:
        return self.profile(squared, dimension) / self.integral(dimension)

    def __reduce__(self) -> tuple[Callable[[str], "Kernel"], tuple[str]]:
        """By name, so that in a worker too the Gaussian is known for what it is."""
        return kernel_named, (self.name,)

    @property
    def heavy_tailed(self) -> bool:
        return math.isinf(self.variance)

    def margin(self, level: float) -> float:
        """How far a grid must reach beyond the fixes to hold the isopleth of that percent."""
        outside = 1 - level / 100
        return self.radius(outside / 1.5 if self.heavy_tailed else min(outside / 100, 5e-5))

    @property
    def reach(self) -> float:
        """The radius beyond which the kernel is taken as zero."""
        return self.radius(1e-4 if self.heavy_tailed else 1e-8)


def _ball(dimension: int) -> float:
    return float(math.pi ** (dimension / 2) / math.gamma(dimension / 2 + 1))


def _factor(roughness: float, variance: float) -> float:
    return float((4 * math.pi * roughness / variance**2) ** (1 / 6))


GAUSSIAN = Kernel(
    "gaussian",
    lambda s, d: np.exp(-s / 2),
    lambda d: (2 * math.pi) ** (d / 2),
    lambda tail: math.sqrt(-2 * math.log(tail)),
    variance=1,
    factor=1,
    cell=1 / 4,
)
_ALL = (
    GAUSSIAN,
    Kernel(
        "epanechnikov",
        lambda s, d: np.maximum(1 - s, 0),
        lambda d: _ball(d) * 2 / (d + 2),
        lambda tail: math.sqrt(1 - tail ** (1 / 2)),
        variance=1 / 6,
        factor=_factor(4 / (3 * math.pi), 1 / 6),
        cell=1 / 15,
    ),
    Kernel(
        "biweight",
        lambda s, d: np.maximum(1 - s, 0) ** 2,
        lambda d: _ball(d) * 8 / ((d + 2) * (d + 4)),
        lambda tail: math.sqrt(1 - tail ** (1 / 3)),
        variance=1 / 8,
        factor=_factor(9 / (5 * math.pi), 1 / 8),
        cell=1 / 12,
    ),
    Kernel(
        "cauchy",
        lambda s, d: (1 + s) ** (-(d + 1) / 2),
        lambda d: math.pi ** ((d + 1) / 2) / math.gamma((d + 1) / 2),
        lambda tail: math.sqrt(tail**-2 - 1),
        variance=math.inf,
        factor=math.sqrt(2 * math.log(2) / 3),  # no variance to match: the same 50% radius
        cell=1 / 8,
    ),
    Kernel(
        "picard",
        lambda s, d: np.exp(-np.sqrt(s)),
        lambda d: _ball(d) * math.factorial(d),
        lambda tail: -1 - lambertw(-tail / math.e, -1).real,
        variance=3,
        factor=_factor(1 / (8 * math.pi), 3),
        cell=1 / 5,
    ),
)
KERNELS = {kernel.name: kernel for kernel in _ALL}


def kernel_named(name: str) -> Kernel:
    if str(name).lower() not in KERNELS:
        raise InputError(f"There is no kernel called {name!r}. Use one of {', '.join(KERNELS)}.")
    return KERNELS[name.lower()]


def bandwidth_matrix(bandwidth: Lengths, dimension: int = 2, name: str = "The bandwidth") -> Floats:
    """H, in squared units, from a length, a length per axis, or H itself.

    >>> bandwidth_matrix((2, 3)).tolist()
    [[4.0, 0.0], [0.0, 9.0]]
    """
    try:
        given = np.asarray(bandwidth, dtype=float)
        lengths = given.ndim < 2
        matrix = np.diag(np.broadcast_to(given, dimension) ** 2) if lengths else given
        usable = (
            matrix.shape == (dimension, dimension)
            and np.isfinite(matrix).all()
            and np.abs(matrix - matrix.T).max() <= 1e-6 * np.abs(matrix).max()
            and (given.min() if lengths else np.linalg.eigvalsh(matrix)[0]) > 0
        )
    except (TypeError, ValueError):
        usable = False
    if not usable:
        raise InputError(
            f"{name} is {bandwidth!r}, which can't be used. Give one positive distance, a distance "
            f"for each axis, or a symmetric positive-definite {dimension} × {dimension} matrix in "
            "squared units."
        )
    return matrix
