"""The exact Parzen sum, which the gridded estimate is tested against."""

import numpy as np
from numpy.typing import ArrayLike

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.kde.kernels import Lengths, bandwidth_matrix, kernel_named
from homerange.options.choices import KernelName

PAIRS_PER_BLOCK = 1 << 16


def parzen(
    samples: ArrayLike,
    at: ArrayLike,
    *,
    bandwidth: Lengths,
    kernel: KernelName = "gaussian",
    weights: ArrayLike | None = None,
) -> Floats:
    """Compute the exact kernel density of a sample at given points, in any dimension.

    No grid is used, so the time taken grows with the number of samples times the number of
    points. For a map of many fixes, `density` is much faster.

    Parameters
    ----------
    samples : array_like, shaped (n, d) or (n,)
        The observations, one to a row. A flat array is a sample in one dimension.
    at : array_like, shaped (m, d) or (m,)
        The points at which the density is wanted.
    bandwidth : float or array_like
        The kernel's width in the units of `samples`: one distance, a distance for each axis, or
        a d × d matrix in squared units. A distance is the Gaussian kernel's standard deviation,
        and the radius of the Epanechnikov and biweight kernels.
    kernel : {"gaussian", "epanechnikov", "biweight", "cauchy", "picard"}, default "gaussian"
        The shape of the kernel.
    weights : array_like, shaped (n,), optional
        How much each sample counts. Only their ratios matter. By default all count equally.

    Returns
    -------
    numpy.ndarray, shaped (m,)
        The probability density at each point.

    Examples
    --------
    >>> parzen([0.0], [0.0, 0.5, 2.0], bandwidth=1, kernel="epanechnikov").tolist()
    [0.75, 0.5625, 0.0]
    """
    sources, targets = _points(samples, "samples"), _points(at, "at")
    dimension = sources.shape[1]
    if not len(sources) or targets.shape[1] != dimension:
        raise InputError(
            f"samples has the shape {np.shape(samples)} and at has the shape {np.shape(at)}. Give "
            "at least one sample, and give both with a row for each point and the same columns."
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
            f"Give one weight for each of the {count:,} points. The weights must be finite "
            "numbers, none negative and not all zero."
        )
    return values / float(values.sum())


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must hold only numbers. Give a list or an array of them."
        ) from None


def _points(values: ArrayLike, name: str) -> Floats:
    points = np.atleast_1d(numbers(values, name))
    if points.ndim > 2 or not np.isfinite(points).all():
        raise InputError(
            f"{name} must hold finite numbers, with a row for each point and a column for each "
            "axis. Leave out the points that have missing values."
        )
    return points[:, None] if points.ndim == 1 else points
