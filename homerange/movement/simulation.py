"""Exact draws from the movement models."""

import numpy as np
from scipy.linalg import cholesky_banded, lapack

from homerange.core.arrays import Floats
from homerange.movement.process import Schedule, Taus


def draw_track(times: Floats, taus: Taus, sigma: Floats, rng: np.random.Generator) -> Floats:
    """Positions about the origin, shaped (n, 2), at strictly increasing times in seconds."""
    recursion = Schedule(times).recursion(taus)
    root = cholesky_banded(recursion.bands()[:2], lower=True)
    noise = rng.standard_normal((2, len(times)))
    residuals = root[0] * noise
    residuals[:, 1:] += root[1, :-1] * noise[:, :-1]
    bands = np.ones((3, len(times)))
    bands[1, :-1], bands[2, :-2] = -recursion.first[1:], -recursion.second[2:]
    return np.asarray(lapack.dtbtrs(bands, residuals.T, uplo="L")[0] @ np.linalg.cholesky(sigma).T)
