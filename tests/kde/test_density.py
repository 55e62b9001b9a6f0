import math

import numpy as np
import pytest
from scipy import integrate, stats

import homerange as hr
from homerange.kde.kernels import KERNELS as SHAPES
from tests.samples import KERNELS, centres, cloud, lopsided

MATRIX = [[90_000, 40_000], [40_000, 60_000]]


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("dimension", [1, 2, 3, 5])
def test_every_kernel_integrates_to_one(kernel, dimension):
    sphere = 2 * math.pi ** (dimension / 2) / math.gamma(dimension / 2)

    def shell(r):
        at = np.eye(dimension)[:1] * r
        return hr.parzen(np.zeros((1, dimension)), at, bandwidth=2, kernel=kernel)[0] * r ** (
            dimension - 1
        )

    total = integrate.quad(shell, 0, 2)[0] + integrate.quad(shell, 2, np.inf)[0]
    assert sphere * total == pytest.approx(1, abs=1e-7)


def test_parzen_is_a_weighted_sum_of_normals():
    samples, at, weights = cloud(7), cloud(5, seed=1), np.arange(7.0)
    each = [stats.multivariate_normal(mean, MATRIX).pdf(at) for mean in samples]
    found = hr.parzen(samples, at, bandwidth=MATRIX, weights=weights)
    np.testing.assert_allclose(found, np.average(each, axis=0, weights=weights), rtol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("bandwidth", [400, (300, 500), MATRIX], ids=["round", "pair", "matrix"])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_grid_matches_the_exact_sum(kernel, bandwidth, weighted):
    xy = lopsided(150)
    options = {"bandwidth": bandwidth, "kernel": kernel}
    options["weights"] = np.random.default_rng(1).random(len(xy)) if weighted else None
    surface = hr.density(*xy.T, **options)
    exact = hr.parzen(xy, centres(surface)[::23], **options)
    # Picard's cusp is the one place that a grid can't follow closely.
    allowed = 0.02 if kernel == "picard" else 0.008
    assert np.abs(surface.values.ravel()[::23] - exact).max() < allowed * exact.max()
    assert surface.values.min() >= 0


@pytest.mark.parametrize("kernel", KERNELS)
def test_points_beyond_the_bounds_still_count_and_mass_is_not_put_back(kernel):
    xy = cloud(100)
    options = {"bandwidth": 600, "kernel": kernel}
    surface = hr.density(*xy.T, bounds=(0, -500, 1500, 500), cell_size=20, **options)
    exact = hr.parzen(xy, centres(surface), **options)
    assert surface.values.shape == (50, 75)
    assert surface.transform[:6] == (20, 0, 0, 0, -20, 500)
    np.testing.assert_allclose(surface.values.ravel(), exact, atol=0.003 * exact.max())
    assert surface.mass < 0.4


def test_bounds_far_from_every_point_are_empty():
    assert not hr.density([0], [0], bandwidth=1, bounds=(900, 900, 910, 910)).values.any()


def test_a_cauchy_grid_keeps_only_the_mass_that_it_holds():
    surface = hr.density([0], [0], bandwidth=1, kernel="cauchy", bounds=(-9, -9, 9, 9))
    assert surface.mass == pytest.approx(2 / math.pi * math.atan(81 / math.sqrt(163)), abs=1e-3)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_cells_wider_than_the_bandwidth_keep_the_mass(kernel):
    surface = hr.density(*cloud().T, bandwidth=5, kernel=kernel, cell_size=200)
    assert surface.mass == pytest.approx(1, abs=1e-6)


def test_a_grid_past_the_limit_names_a_cell_size_that_fits():
    with pytest.raises(hr.LimitError, match=r"cell_size=(\S+) or more") as refusal:
        hr.density([0, 1e6], [0, 1e6], bandwidth=10, cell_size=0.01)
    fits = float(str(refusal.value).split("cell_size=")[1].split()[0])
    assert 10e6 < (1e6 / fits) ** 2 < 50e6


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"bandwidth": 0}, "positive"),
        ({"bandwidth": [[1, 2], [2, 1]]}, "positive-definite"),
        ({"bandwidth": "auto"}, "href"),
        ({"kernel": "box"}, "gaussian"),
        ({"weights": [1, -1]}, "negative"),
        ({"bounds": (1, 0, 0, 1)}, "minx"),
        ({"cell_size": -1}, "above zero"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(hr.InputError, match=words):
        hr.density([0, 1], [0, 1], **{"bandwidth": 1, **options})


def test_missing_positions_are_refused():
    with pytest.raises(hr.InputError, match="finite"):
        hr.density([0, np.nan], [0, 1], bandwidth=1)


def test_epanechnikov_is_the_most_efficient_kernel():
    u = np.linspace(-40, 40, 400_001)

    def cost(kernel):
        k = hr.parzen([0], u, bandwidth=1, kernel=kernel)
        return math.sqrt(np.trapezoid(u**2 * k, u)) * np.trapezoid(k**2, u)

    found = [cost("epanechnikov") / cost(name) for name in ("gaussian", "biweight", "picard")]
    assert cost("epanechnikov") == pytest.approx(3 / (5 * math.sqrt(5)), rel=1e-5)
    assert found == pytest.approx([0.9512, 0.9939, 0.7589], abs=1e-4)
    assert SHAPES["epanechnikov"].factor == pytest.approx(2.40, abs=0.005)


@pytest.mark.parametrize("alpha", [0.1, 0.2, 0.4])
def test_the_largest_error_falls_as_nadaraya_proved(alpha):
    rng, at = np.random.default_rng(0), np.linspace(-4, 4, 81)

    def largest(n):
        found = hr.parzen(rng.normal(size=n), at, bandwidth=n**-alpha)
        return np.abs(found - stats.norm.pdf(at)).max()

    errors = [np.mean([largest(n) for _ in range(5)]) for n in (30, 1000, 30_000)]
    assert errors[0] > 1.4 * errors[1] > 1.4**2 * errors[2]
