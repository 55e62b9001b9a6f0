import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, optimize
from skimage.measure import find_contours

import homerange as hr
from homerange.geometry.contours import contour
from homerange.geometry.grid import Grid
from homerange.geometry.isopleths import isopleths
from homerange.geometry.polygons import clipped, coverage
from tests.samples import KERNELS, cloud, points

MASS_WITHIN = {
    "gaussian": lambda u: 1 - math.exp(-(u**2) / 2),
    "epanechnikov": lambda u: 1 - max(1 - u**2, 0) ** 2,
    "biweight": lambda u: 1 - max(1 - u**2, 0) ** 3,
    "cauchy": lambda u: 1 - (1 + u**2) ** -0.5,
    "picard": lambda u: 1 - (1 + u) * math.exp(-u),
}


def exact_area(kernel, level, h):
    radius = optimize.brentq(lambda u: MASS_WITHIN[kernel](u) - level / 100, 0, 1000)
    return math.pi * (radius * h) ** 2


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("h", [64, 100, 127.9, 333])
def test_one_spot_has_the_closed_form_areas(kernel, h):
    xy = cloud(5, sigma=0.001) + cloud(1, seed=int(h))
    result = hr.estimate(points(xy), bandwidth=h, kernel=kernel)["a"]
    for level in (50, 95):
        assert result.area(level) == pytest.approx(exact_area(kernel, level, h), rel=0.005)


@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov", "biweight", "picard"])
@pytest.mark.parametrize("h", [64, 100])
def test_far_spots_have_the_sum_of_those_areas(kernel, h):
    xy = np.array([(0, 0), (4000, 0), (0, 4000), (4000, 4000), (2000, 2000)]) + cloud(5, sigma=90)
    result = hr.estimate(points(xy), bandwidth=h, kernel=kernel)["a"]
    for level in (50, 95):
        assert result.area(level) == pytest.approx(5 * exact_area(kernel, level, h), rel=0.005)
        assert len(result.shapes([level])[level].geoms) == 5


def test_a_ring_keeps_its_hole_and_the_island_in_it():
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    xy = np.vstack([3000 * np.column_stack([np.cos(angles), np.sin(angles)]), cloud(20, sigma=50)])
    shape = hr.estimate(points(xy), bandwidth=200)["a"].shapes([95])[95]
    assert sorted(len(part.interiors) for part in shape.geoms) == [0, 1]
    assert shape.is_valid


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seed=st.integers(0, 10_000), smooth=st.floats(0.5, 3), steps=st.sampled_from([4, 10**9]))
def test_rough_surfaces_give_valid_nested_polygons(seed, smooth, steps):
    values = ndimage.gaussian_filter(np.random.default_rng(seed).random((30, 40)) ** 8, smooth)
    values = np.round(values / values.max() * steps)  # few steps make ties and plateaus
    grid = Grid.aligned((0, 0, 40, 30), 1)
    inner, middle, outer = isopleths(hr.Surface(values / values.sum(), grid), [30, 60, 90]).values()
    assert all(s.is_valid and s.geom_type == "MultiPolygon" for s in (inner, middle, outer))
    assert inner.difference(middle).area + middle.difference(outer).area < 1e-6
    assert shapely.box(*grid.bounds).covers(outer)


def test_contours_agree_with_scikit_image():
    surface = hr.density(*cloud(60).T, bandwidth=150)
    grid, threshold = surface.grid, surface.values.max() / 7
    lines = [np.column_stack(grid.position(*e.T)) for e in find_contours(surface.values, threshold)]
    theirs = shapely.build_area(shapely.MultiLineString(lines))
    ours = contour(surface.values, grid, threshold)
    assert len(ours.geoms) > 3
    assert ours.symmetric_difference(theirs).area < 1e-3 * ours.area


@pytest.mark.parametrize("seed", range(5))
def test_coverage_is_each_cells_exact_share(seed):
    grid = Grid(-900, 700, 130, 90, 15, 14)
    shape = clipped(shapely.MultiPoint(cloud(30, seed, 500)).buffer(170), grid)
    x, y = np.meshgrid(grid.x, grid.y)
    cells = shapely.box(x - 65, y - 45, x + 65, y + 45)
    expected = shapely.area(shapely.intersection(cells, shape)) / grid.cell_area
    np.testing.assert_allclose(coverage(shape, grid), expected, atol=1e-8)


def test_other_levels_can_be_had_afterwards_if_the_grid_holds_them():
    frame = points(cloud(5, sigma=0.001))
    ranges = hr.estimate(frame, bandwidth=100)
    assert ranges.isopleths([99])["area_m2"][0] == pytest.approx(
        exact_area("gaussian", 99, 100), rel=0.005
    )
    with pytest.raises(hr.InputError, match="levels"):
        hr.estimate(frame, bandwidth=100, kernel="cauchy").isopleths([99])
    wide = hr.estimate(frame, bandwidth=100, kernel="cauchy", levels=[99])["a"]
    assert wide.area(99) == pytest.approx(exact_area("cauchy", 99, 100), rel=0.005)


def test_a_fraction_is_not_a_level():
    with pytest.raises(hr.InputError, match="percentages, so write 95"):
        hr.estimate(points(cloud()), levels=[0.95])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(seed=st.integers(0, 10_000), power=st.sampled_from([1e-6, 0.01, 1, 10, 60]))
def test_tiers_give_what_sorting_the_cells_gives(seed, power):
    """From a density that is flat to a millionth, to one that spans dozens of powers of ten."""
    values = ndimage.gaussian_filter(np.random.default_rng(seed).random((90, 120)) ** 8, 4) ** power
    surface = hr.Surface(values / values.sum(), Grid.aligned((0, 0, 120, 90), 1))
    order = np.argsort(-values.ravel())
    mass, shares = np.append(0, surface.values.ravel()[order].cumsum()), [0.1, 0.5, 0.95, 0.999]
    areas = np.interp(shares, mass, np.arange(len(mass)))
    assert surface.ranking().areas(shares) == pytest.approx(areas, rel=1e-4)
    assert list(map(surface.ranking().area, shares)) == pytest.approx(areas, rel=1e-9)
    # A cell's isopleth holds every denser cell, and none that is over a tier less dense.
    roots, volume = values.ravel()[order] ** 0.25, surface.volume().ravel()[order]
    furthest = np.searchsorted(-roots, np.ptp(roots) / 8000 - roots)
    assert (volume > 100 * mass[1:] - 1e-4).all() and (volume < 100 * mass[furthest] + 0.004).all()


def test_an_isopleth_that_ends_on_a_plateau_has_its_area():
    rough = ndimage.gaussian_filter(np.random.default_rng(0).random((200, 200)), 10)
    values = np.pad(1 + 1e-5 * rough, 20, constant_values=1e-3)
    surface = hr.Surface(values / values.sum(), Grid.aligned((0, 0, 240, 240), 1))
    assert isopleths(surface, [50])[50].area == pytest.approx(values.sum() / 2, rel=0.001)


def test_no_isopleth_holds_an_empty_cell_where_the_grid_holds_half_the_probability():
    surface = hr.density([0], [0], bandwidth=1, kernel="biweight", bounds=(0, -2, 2, 2))
    volume = surface.volume()
    assert volume[surface.values > 0].max() == pytest.approx(50, abs=0.1)
    assert (volume[surface.values == 0] == 100).all()
