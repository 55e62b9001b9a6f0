"""Stays on simulated tracks, whose true visits are known."""

from itertools import pairwise

import numpy as np
import pytest

from benchmarks import stays as make
from benchmarks.stays import find_stays

DAY = 86_400


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def places(visits):
    return [(each.place, each.kind) for each in visits]


def assert_true(visits, truth):
    assert places(visits) == [(place, "range") for place, _, _ in truth]
    found = [(each.first, each.last) for each in visits]
    np.testing.assert_allclose(found, np.array(truth)[:, 1:], atol=2 * make.PER_CROSSING)
    assert all(one.last < other.first for one, other in pairwise(visits))


@pytest.mark.parametrize("distance", [6, 100])
@pytest.mark.parametrize(
    "design",
    [
        {"stays": (30, 30)},
        {"stays": (200, 25), "sizes": (1, 0.3)},
        {"stays": (60, 30) * 5, "walk": 2},
        {"stays": (30, 30, 30), "further": (50,), "walk": 2},
    ],
)
def test_shifts_are_found_and_dated(rng, distance, design):
    points, time, truth = make.shifter(rng, distance, **design)
    assert_true(find_stays(points, time, None), truth)


def test_a_journey_is_trimmed_off(rng):
    points, time, _ = make.shifter(rng, 100, (40, 40), walk=20)
    visits = find_stays(points, time, None)
    widths = [points[each.first : each.last + 1].std(axis=0).max() for each in visits]
    assert widths == pytest.approx([make.SIGMA] * 2, rel=0.25)


def test_a_move_inside_a_gap_is_dated_by_the_gap(rng):
    points, time, truth = make.shifter(rng, 20, (30, 30))
    time[truth[1][1] :] += 400 * DAY
    assert_true(find_stays(points, time, None), truth)


def test_ranges_on_two_continents(rng):
    points, time, truth = make.shifter(rng, 9000, (30, 30, 30), walk=6)
    east, north = points.T / 6.371e6
    globe = np.column_stack([np.cos(east), np.sin(east), np.tan(north)]) * np.cos(north)[:, None]
    assert_true(find_stays(6.371e6 * globe, time, None), truth)


def test_argos_with_repeated_times(rng):
    points, time, error = make.as_argos(rng, *make.shifter(rng, 20, (60, 60), walk=2)[:2])
    error[::7] = np.nan
    visits = find_stays(points, time // 7200 * 7200, error)
    assert places(visits) == [(1, "range"), (2, "range")]


def test_a_brief_halt_is_a_stopover_both_ways(rng):
    legs = [(0, 100), (300, 6), (700, 100), (300, 6), (0, 100)]
    points = np.concatenate([make.resident(rng, n)[0] + 1000 * km for km, n in legs])
    there = [(1, "range"), (2, "stopover"), (3, "range")]
    assert places(find_stays(*make.hourly(points), None)) == there + there[1::-1]


def test_a_disperser_has_the_range_that_it_left(rng):
    visits = find_stays(*make.disperser(rng, 60, 30), None)
    assert_true([each for each in visits if each.kind == "range"], [(1, 0, 720)])


@pytest.mark.parametrize("shape", ["Gaussian", "two patches", "river", "den"])
@pytest.mark.parametrize("crossings", [8, 32, 128])
def test_a_resident_stays_whole(rng, shape, crossings):
    assert find_stays(*make.resident(rng, crossings, shape=shape), None) == []


def test_forays_and_steady_travel_stay_whole(rng):
    assert find_stays(*make.forayer(rng, 100), None) == []
    assert find_stays(*make.wanderer(rng, 100, drift=3), None) == []


def test_two_resting_places_are_not_ranges(rng):
    points = rng.normal(0, 10, (200, 2)) + np.repeat([0, 2000], 100)[:, None]
    assert find_stays(*make.hourly(points), None) == []


@pytest.mark.parametrize("count", [0, 1, 19, 500])
@pytest.mark.parametrize("step", [0, 1, DAY])
def test_a_tag_that_never_moves(count, step):
    assert find_stays(np.ones((count, 2)), np.arange(float(count)) * step, None) == []
