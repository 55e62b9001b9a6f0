"""Confidence limits on Bhattacharyya's affinity, after Winner et al. (2018).

Their sampling error is that of the Bhattacharyya distance between the two fitted Gaussians, by the
delta method. The limits are set about the densities' own distance, on the scale of its square root,
where that error is nearly the same at any distance.
"""

from collections.abc import Sequence

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.movement.limits import Z
from homerange.results.home_range import HomeRange

PAIRS_PER_BLOCK = 100_000


def affinity_limits(ranges: Sequence[HomeRange], a: Ints, b: Ints, affinity: Floats) -> Floats:
    """The low and the high limits for these pairs of ranges, which have models on one plane."""
    models = [each.model for each in ranges if each.model is not None]
    mean, sigma = np.array([m.mean for m in models]), np.array([m.sigma for m in models])
    sigma = sigma + 1e-4 * np.einsum("nii,jk->njk", sigma, np.eye(2))  # a line has no inverse
    sizes = np.array([m.n_eff for m in models])
    # An autocorrelated track's centre is known half as well as its size.
    centres = sizes / np.array([1 if m.name.startswith("IID") else 2 for m in models])
    limits = np.empty((2, len(a)))
    for start in range(0, len(a), PAIRS_PER_BLOCK):
        block = slice(start, start + PAIRS_PER_BLOCK)
        pair = np.array([a[block], b[block]])
        error, bias = _sampling(mean[pair], sigma[pair], centres[pair], sizes[pair])
        root = np.sqrt(-np.log(np.clip(affinity[block], 1e-300, 1)))
        least = np.maximum(np.sqrt(np.maximum(root**2 - bias, 0)) - Z * error, 0)
        limits[:, block] = np.exp(-(np.array([root + Z * error, least]) ** 2))
    return limits


def _sampling(mean: Floats, sigma: Floats, centres: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """The standard error of the distance's root, and what sampling alone adds to the distance.

    Each argument has the first ranges of the pairs, and then the second.
    """
    apart, pooled = mean[0] - mean[1], sigma.mean(axis=0)
    inverse = np.linalg.inv(pooled)
    pull = np.einsum("nij,nj->ni", inverse, apart)
    logs = np.log(np.linalg.det(pooled)) - np.log(np.linalg.det(sigma)).mean(axis=0)
    distance = np.einsum("ni,ni->n", pull, apart) / 8 + logs / 2
    wander = (sigma / centres[..., None, None]).sum(axis=0)
    slope = (inverse / 4 - np.einsum("ni,nj->nij", pull, pull) / 16) @ sigma - np.eye(2) / 4
    variance = np.einsum("ni,nij,nj->n", pull, wander, pull) / 16
    variance += (2 * np.einsum("knij,knji->kn", slope, slope) / sizes).sum(axis=0)
    bias = np.einsum("nij,nji->n", inverse, wander) / 8 + 3 / 8 * (1 / sizes).sum(axis=0)
    # Between like ranges the first order vanishes, and the distance is a χ² of five parameters.
    return np.sqrt((variance + 2 / 5 * bias**2) / (4 * (distance + bias))), bias
