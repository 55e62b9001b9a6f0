import numpy as np
import pytest

from homerange.geometry.grid import Grid, extent
from homerange.kde.binning import around, bin_points


@pytest.mark.parametrize("weighted", [False, True])
def test_points_binned_on_threads_keep_their_total_and_their_mean(weighted):
    x, y, weights = np.random.default_rng(0).random((3, 800_001))
    grid = around(extent(x, y), Grid.aligned((0, 0, 1, 1), 0.1))
    counts = bin_points(x, y, weights if weighted else None, grid)
    weights = weights if weighted else np.ones(len(x))
    found = counts.sum(), counts.sum(axis=0) @ grid.x, counts.sum(axis=1) @ grid.y
    assert found == pytest.approx((weights.sum(), weights @ x, weights @ y), rel=1e-10)
