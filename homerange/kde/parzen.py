"""The exact Parzen sum, which the gridded estimate is tested against."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.kde.kernels import bandwidth_matrix, kernel_named

PAIRS_PER_BLOCK = 1 << 16


def parzen(
    samples: ArrayLike,
    at: ArrayLike,
    *,
    bandwidth: Any,
    kernel: str = "gaussian",
    weights: ArrayLike | None = None,
) -> Floats:
    """The kernel density of `samples` at the points `at`, in any dimension.

    Shapes are (n, d) and (m, d), or (n,) and (m,). The cost grows as n × m.

    >>> parzen([0.0], [0.0, 0.5, 2.0], bandwidth=1, kernel="epanechnikov").tolist()
    [0.75, 0.5625, 0.0]
    """
    sources, targets = _points(samples, "samples"), _points(at, "at")
    dimension = sources.shape[1]
    if not len(sources) or targets.shape[1] != dimension:
        raise InputError(
            f"The shapes are {np.shape(samples)} and {np.shape(at)}. "
            "Give (n, d) and (m, d), or (n,) and (m,), with at least one sample."
        )
    shape = kernel_named(kernel)
    shares = normalised(weights, len(sources))
    if shares is None:
        shares = np.full(len(sources), 1 / len(sources))
    root = np.linalg.cholesky(bandwidth_matrix(bandwidth, dimension))
    origin, whiten = sources[0], np.linalg.inv(root)
    sources, targets = whiten @ (sources - origin).T, whiten @ (targets - origin).T
    result = np.empty(targets.shape[1])
    block = max(1, PAIRS_PER_BLOCK // len(shares))
    for start in range(0, len(result), block):
        gaps = targets[:, start : start + block, None] - sources[:, None, :]
        result[start : start + block] = shape((gaps**2).sum(axis=0), dimension) @ shares
    return result / float(np.diag(root).prod())


def normalised(weights: ArrayLike | None, count: int) -> Floats | None:
    """Check the weights of `count` points, and scale them to sum to 1."""
    if weights is None:
        return None
    values = numbers(weights, "weights")
    if values.shape != (count,) or not (values.min() >= 0 and 0 < values.sum() < np.inf):
        raise InputError(
            f"The weights must be {count} finite numbers, none negative and not all zero."
        )
    return values / float(values.sum())


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"`{name}` must be an array of numbers.") from None


def _points(values: ArrayLike, name: str) -> Floats:
    points = np.atleast_1d(numbers(values, name))
    if points.ndim > 2 or not np.isfinite(points).all():
        raise InputError(f"`{name}` must be finite numbers, shaped (n,) or (n, d).")
    return points[:, None] if points.ndim == 1 else points
