import numpy as np
import pytest
from scipy.spatial.distance import pdist

import homerange as hr
from tests.samples import centres, cloud, lopsided, points


def h_of(xy, rule, **options):
    return hr.estimate(points(xy), bandwidth=rule, **options)["a"]


def exact_score(rule, xy, h):
    n, squared = len(xy), pdist(xy, "sqeuclidean") / h**2
    squared = squared[squared > 0]
    if rule == "lscv":
        pairs = np.exp(-squared / 4).sum() / (2 * n**2) - 2 * np.exp(-squared / 2).sum() / (
            n * (n - 1)
        )
    else:
        pairs = ((squared**2 - 8 * squared + 8) * np.exp(-squared / 2)).sum() / (4 * n * (n - 1))
    return (1 / (4 * n) + pairs) / (np.pi * h**2)


SAMPLES = {
    "normal": cloud(300),
    "two clusters": lopsided(400),
    "with ties": np.vstack([cloud(150), cloud(150)[:60]]),
    "an outlier": np.vstack([cloud(400), [(30_000, 20_000)]]),
}


@pytest.mark.parametrize("rule", ["lscv", "bcv"])
@pytest.mark.parametrize("name", SAMPLES)
def test_cross_validation_finds_the_exact_sums_minimum(rule, name):
    xy = SAMPLES[name]
    found = h_of(xy, rule).h
    trials = found * np.linspace(0.8, 1.2, 161)
    best = trials[np.argmin([exact_score(rule, xy, h) for h in trials])]
    assert found == pytest.approx(best, rel=0.01)


def test_lscv_with_no_minimum_gives_no_area():
    xy = np.repeat(cloud(20), 10, axis=0) + cloud(200, seed=1, sigma=0.5)
    result = h_of(xy, "lscv")
    assert result.status == "no_minimum"
    assert np.isnan(result.area())


def test_plugin_nears_the_normal_optimum():
    sigma = np.array([[4e6, 1.5e6], [1.5e6, 1e6]])
    xy = np.random.default_rng(0).multivariate_normal((0, 0), sigma, 20_000)
    np.testing.assert_allclose(h_of(xy, "plugin").bandwidth, sigma * 20_000 ** (-1 / 3), rtol=0.1)


def test_adhoc_stops_just_before_the_range_splits():
    xy = np.vstack([cloud(60, sigma=400), cloud(60, 1, 400) + np.array([3500, 0])])
    whole, found = h_of(xy, "href"), h_of(xy, "adhoc")
    patches = [
        len(r.shapes([95])[95].geoms) for r in (whole, found, h_of(xy, found.h - 0.05 * whole.h))
    ]
    assert found.h < whole.h
    assert patches[0] == patches[1] < patches[2]


def test_href_multiplier_rescaling_and_the_kernels_factor():
    xy = cloud(64) * (3, 1)
    variances = xy.var(axis=0, ddof=1)
    href = np.sqrt(variances.mean()) / 2
    assert h_of(xy, "href").h == pytest.approx(href)
    assert h_of(xy, "href", multiplier=0.8).h == pytest.approx(0.8 * href)
    assert h_of(xy, "href", kernel="epanechnikov").h == pytest.approx(2.402 * href, rel=1e-3)
    np.testing.assert_allclose(h_of(xy, "href", rescale=True).bandwidth, np.diag(variances / 4))


def test_the_adaptive_kernel_matches_its_direct_sum():
    frame = points(lopsided(120))
    xy = frame.get_coordinates().to_numpy()
    surface = hr.estimate(frame, bandwidth=400, adaptive=True)["a"].surface
    pilot, at = hr.parzen(xy, xy, bandwidth=400), centres(surface)[::17]
    widths = 400 * np.sqrt(np.exp(np.log(pilot).mean()) / pilot)
    exact = np.mean(
        [hr.parzen([p], at, bandwidth=h) for p, h in zip(xy, widths, strict=True)], axis=0
    )
    assert np.abs(surface.values.ravel()[::17] - exact).max() < 0.015 * exact.max()
    assert surface.mass == pytest.approx(1, abs=1e-4)


def test_whole_weights_act_as_repeats():
    xy, weights = cloud(30), np.arange(30) % 4
    weighted = hr.estimate(points(xy), bandwidth=300, weights=weights)["a"]
    assert weighted.area() == pytest.approx(
        h_of(np.repeat(xy, weights, axis=0), 300).area(), rel=0.002
    )


def test_the_plug_in_rule_does_not_mind_which_axis_is_x():
    xy = lopsided()
    straight, swapped = (h_of(each, "plugin").bandwidth for each in (xy, xy[:, ::-1]))
    np.testing.assert_allclose(straight, swapped[::-1, ::-1], rtol=0.01)
