"""Names for the array types that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Times = NDArray[np.datetime64]


def quantile(values: Floats, share: float = 0.5) -> float:
    """The value with that share below it. On a short array, NumPy's takes ten times as long."""
    rank = min(int(share * len(values)), len(values) - 1)
    return float(np.partition(values, rank)[rank])


def runs(mask: Mask) -> Ints:
    """The first and the last index of each run of true values, shaped (n, 2)."""
    padded = np.concatenate([[False], mask, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)
    edges[:, 1] -= 1
    return edges
