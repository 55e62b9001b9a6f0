"""Sums of densities that differ in place and scale, against their closed forms."""

import math

import numpy as np
import pytest
import shapely
from scipy.optimize import brentq

from homerange.geometry.grid import Grid
from homerange.geometry.isopleths import isopleths
from homerange.geometry.place import Place
from homerange.geometry.surface import Surface
from homerange.kde.mixture import mixture


def bell(x, y, sigma):
    cell = 2.0 ** math.floor(math.log2(sigma / 12))
    grid = Grid.aligned((x - 6 * sigma, y - 6 * sigma, x + 6 * sigma, y + 6 * sigma), cell)
    squares = (grid.x - x) ** 2 + (grid.y[:, None] - y) ** 2
    return Surface(np.exp(-squares / 2 / sigma**2) / (2 * math.pi * sigma**2), grid)


def mixed(bells, weights):
    return mixture([bell(*each) for each in bells], np.array(weights), Place(), sized=False)


def area_apart(sigmas, weights, share):
    """Of bells that don't meet: all are cut at one density."""
    sigmas, weights = np.array(sigmas), np.array(weights) / sum(weights)
    peaks = weights / (2 * math.pi * sigmas**2)

    def held(log):
        return (weights * np.maximum(1 - math.exp(log) / peaks, 0)).sum() - share

    log = brentq(held, math.log(peaks.min()) - 20, math.log(peaks.max()))
    return (2 * math.pi * sigmas**2 * np.maximum(np.log(peaks) - log, 0)).sum()


@pytest.mark.parametrize("seed", range(6))
def test_bells_apart_share_one_threshold(seed):
    rng = np.random.default_rng(seed)
    sigmas, weights = 10 ** rng.uniform(1, 3.5, 3), rng.uniform(0.2, 1, 3)
    places = np.array([[0, 0], [1, 0.3], [-0.4, 1]]) * sigmas.max() * 10 ** rng.uniform(1.2, 3)
    surface = mixed(np.column_stack([places, sigmas]), weights)
    assert surface.mass == pytest.approx(1, abs=1e-4)
    assert sum(part.mass for part in surface.parts) == pytest.approx(1, abs=1e-4)
    assert sum(part.grid.size for part in surface.parts) < 5e6
    for level, shape in isopleths(surface, [50, 95]).items():
        assert shape.area == pytest.approx(area_apart(sigmas, weights, level / 100), rel=0.005)


def test_a_sharp_bell_inside_a_wide_one_keeps_its_peak_and_leaves_no_seam():
    surface = mixed([(0, 0, 20_000), (15_000, 5000, 40)], [0.7, 0.3])
    boxes = [shapely.box(*part.grid.bounds) for part in surface.windows]
    assert len(boxes) > 1
    assert shapely.union_all(boxes).area == pytest.approx(shapely.area(boxes).sum())
    assert surface.at([15_000], [5000])[0] == pytest.approx(0.3 / (2 * math.pi * 40**2), rel=0.01)
    (whole,) = isopleths(surface, [95])[95].geoms
    assert not whole.interiors
    assert whole.area == pytest.approx(2 * math.pi * 20_000**2 * math.log(0.7 / 0.05), rel=0.005)
