"""Hulls and bridges against slow, direct versions."""

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist

import homerange as hr
from tests.samples import ORIGIN, cloud, lopsided, points

HOUR = 3600


def test_mcp_peels_the_furthest_fixes():
    square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    xy = np.vstack([np.multiply(square, size) for size in (100, 200, 300, 400)])
    table = hr.estimate(points(xy), method="mcp", levels=(50, 75, 100)).summary()
    assert table["area_m2"].tolist() == pytest.approx([400**2, 600**2, 800**2])


@pytest.mark.parametrize(
    "form", [{"neighbours": 9}, {"radius": 700}, {"summed_distance": 9000}], ids=str
)
def test_locoh_matches_merging_one_hull_at_a_time(form):
    xy = lopsided(150) + ORIGIN
    hulls = []
    for distance in cdist(xy, xy):
        order = np.argsort(distance)
        size = (
            form.get("neighbours")
            or (distance <= form.get("radius", -1)).sum()
            or (distance[order].cumsum() <= form["summed_distance"]).sum()
        )
        hulls.append((size, shapely.MultiPoint(xy[order[:size]]).convex_hull))
    union, expected = shapely.Polygon(), {}
    covered = np.zeros(len(xy), dtype=bool)
    for _, hull in sorted(hulls, key=lambda item: (-item[0], item[1].area)):
        union = union.union(hull) if hull.area else union
        covered |= shapely.intersects_xy(hull, *xy.T)
        for level in (50, 90):
            if covered.mean() >= level / 100:
                expected.setdefault(level, union.area)
    result = hr.estimate(points(xy - ORIGIN), method="locoh", levels=(50, 90, 100), **form)["a"]
    assert [result.area(level) for level in (50, 90, 100)] == pytest.approx(
        [*expected.values(), union.area]
    )


def walk(n, sigma, seed=0, steps=HOUR):
    seconds = np.cumsum(np.broadcast_to(steps, n))
    scale = np.sqrt(np.diff(seconds, prepend=0)) * sigma
    return (cloud(n, seed, 1) * scale[:, None]).cumsum(axis=0), seconds


def test_the_bridge_matches_a_direct_sum():
    xy, seconds = walk(12, 3, steps=np.resize([HOUR, 2 * HOUR, HOUR / 2], 12))
    result = hr.estimate(points(xy, seconds=seconds), method="bridge", location_error=25)["a"]
    x, y = (np.arange(axis.min() - 700, axis.max() + 700, 4) for axis in xy.T)
    along, density = (np.arange(400)[:, None] + 0.5) / 400, 0
    for start, end, span in zip(xy, xy[1:], np.diff(seconds), strict=False):
        variance = span * along * (1 - along) * result.fitted["sigma_m_per_sqrt_s"] ** 2
        variance += (along**2 + (1 - along) ** 2) * 25**2
        centre = start + along * (end - start)
        across, up = (
            np.exp(-((a - centre[:, [i]]) ** 2) / (2 * variance)) for i, a in enumerate((x, y))
        )
        density += span * (up / variance).T @ across
    mass = np.sort(density.ravel())[::-1].cumsum() / density.sum()
    for level in (50, 95):
        assert result.area(level) == pytest.approx(
            np.searchsorted(mass, level / 100) * 16, rel=0.005
        )


def test_the_motion_variance_is_recovered():
    xy, seconds = walk(3000, 2)
    result = hr.estimate(
        points(xy, seconds=seconds), method="bridge", location_error=1, cell_size=50
    )["a"]
    assert result.fitted["sigma_m_per_sqrt_s"] == pytest.approx(2, rel=0.04)


def test_long_gaps_are_not_bridged_by_default():
    xy, seconds = walk(100, 1)
    xy[50:], seconds[50:] = xy[50:] + np.array([5000, 0]), seconds[50:] + 500 * HOUR
    frame, between = points(xy, seconds=seconds), shapely.Point(xy[49:51].mean(axis=0) + ORIGIN)
    shapes = [
        hr.estimate(frame, method="bridge", max_gap=gap)["a"].shapes([95])[95]
        for gap in ("auto", "none")
    ]
    assert [shape.contains(between) for shape in shapes] == [False, True]


def test_the_dynamic_bridge_is_narrow_where_the_animal_is_slow():
    xy, seconds = walk(400, np.repeat([0.3, 3], 200))
    frame = points(xy, seconds=seconds)
    slow = hr.estimate(frame[:200], method="bridge")["a"].area(50)
    cores = [
        hr.estimate(frame, method="bridge", dynamic=d, levels=[25])["a"].area(25)
        for d in (True, False)
    ]
    assert cores[0] == pytest.approx(slow, rel=0.1)
    assert cores[1] > 2 * slow


def test_a_bridge_needs_times():
    assert hr.estimate(points(cloud()), method="bridge")["a"].status == "no_times"


def test_an_option_of_another_method_is_refused():
    with pytest.raises(hr.InputError, match=r'neighbours.* has no effect.*method="locoh"'):
        hr.estimate(points(cloud()), neighbours=5)
