import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import homerange as hr
from homerange.options import sport as options
from homerange.sport.coordinates import SYSTEMS
from homerange.sport.pitch import parse_pitch
from homerange.sport.providers import FEEDS
from homerange.sport.sports import SPORTS

ELL = shapely.Polygon([(0, 0), (60, 0), (60, 20), (25, 20), (25, 50), (0, 50)])


def lattice(bounds, step, region=None):
    west, south, east, north = bounds
    across, up = round((east - west) / step), round((north - south) / step)
    x, y = np.meshgrid((np.arange(across) + 0.5) / across, (np.arange(up) + 0.5) / up)
    x, y = west + x.ravel() * (east - west), south + y.ravel() * (north - south)
    inside = slice(None) if region is None else shapely.contains_xy(region, x, y)
    return pd.DataFrame({"x": x[inside], "y": y[inside]})


def only(maps):
    (found,) = maps.values()
    return found


def unevenness(pitch, step, **options):
    shape = parse_pitch(pitch)
    surface = only(hr.heatmap(lattice(shape.bounds, step, shape.region), pitch=pitch, **options))
    values = surface.surface.values
    return np.abs(values[values > 0] * shape.area - 1).max()


def test_the_options_list_what_the_tables_hold():
    assert set(options.SPORTS) == set(SPORTS)
    assert set(options.COORDINATES) == set(SYSTEMS)
    assert set(options.PROVIDERS) == set(FEEDS)


@pytest.mark.parametrize("step", [0.5, 0.7, 1, 2])
@pytest.mark.parametrize("bandwidth", ["auto", 3, 8])
def test_a_lattice_is_flat_into_the_corners(step, bandwidth):
    assert unevenness("football", step, bandwidth=bandwidth) < 0.02


@pytest.mark.parametrize("step", [0.5, 1])
def test_a_lattice_is_flat_on_an_l_shape(step):
    assert unevenness(ELL, step, bandwidth=3) < 0.05


@pytest.mark.parametrize("sport", SPORTS)
def test_every_sport_is_flat_and_has_symmetric_lines(sport):
    assert unevenness(sport, SPORTS[sport].cell / 2) < 0.05
    pitch = parse_pitch(sport)
    lines = shapely.MultiLineString(pitch.lines())
    turned = shapely.transform(lines, lambda points: (pitch.length, pitch.width) - points)
    assert lines.hausdorff_distance(turned) < 1e-6


def test_the_surface_is_the_mirrored_parzen_sum():
    points = np.random.default_rng(0).uniform((0, 0), (30, 20), (400, 2))
    surface = only(hr.heatmap(pd.DataFrame(points, columns=["x", "y"]), bandwidth=3)).surface
    mirrored = np.concatenate([points * (a, b) for a in (1, -1) for b in (1, -1)])
    at = np.column_stack([axis.ravel() for axis in np.meshgrid(surface.grid.x, surface.grid.y)])
    exact = 4 * hr.parzen(mirrored, at, bandwidth=3)
    assert np.abs(surface.values.ravel() - exact).max() < 0.003 * exact.max()


def test_two_touches_give_a_map_with_the_true_area():
    found = only(hr.heatmap(pd.DataFrame({"x": [25, 80], "y": [34, 34]}), bandwidth=5))
    assert (found.n, found.h, found.status) == (2, pytest.approx(5), "ok")
    assert found.area(95) == pytest.approx(2 * np.pi * 25 * -2 * np.log(0.05), rel=0.01)


@pytest.mark.parametrize("pitch", ["football", "ice_hockey", ELL])
def test_near_misses_are_moved_in_and_the_rest_left_out(pitch, reasons):
    maps = hr.heatmap(pd.DataFrame({"x": [20, 20, 20, 20], "y": [10, 12, -4, -6]}), pitch=pitch)
    assert only(maps).extras["mean_y"] == pytest.approx(22 / 3, abs=1e-3)
    assert reasons(maps) == {"off_pitch": 1}
    assert any("1 within 5 m were moved onto it, and 1 further" in n for n in maps.run.notes)


def test_shares_by_third_and_channel_follow_the_weights():
    shots = pd.DataFrame({"x": [10, 50, 100, 99], "y": [60, 30, 5, 5], "xG": [0.1, 0.3, 0.6, None]})
    found = only(hr.heatmap(shots, weights="xg")).extras
    names = ["def_third", "mid_third", "att_third", "left_chan", "mid_chan", "right_chan"]
    assert [found[name] for name in names] == pytest.approx([0.1, 0.3, 0.6] * 2)
    assert found["mean_x"] == pytest.approx(0.1 * 10 + 0.3 * 50 + 0.6 * 100)


def test_a_frame_counts_for_one_interval_and_never_for_a_gap():
    time = np.r_[0:300, 900:1000] / 10
    frames = pd.DataFrame({"time": time, "x": np.where(time < 50, 20, 90), "y": 10})
    found = only(hr.heatmap(frames))
    shares = [found.extras[name] for name in ("def_third", "seen", "minutes")]
    assert shares == pytest.approx([0.75, 0.4, 40 / 60])


def test_vests_of_different_rates_pool_by_time():
    fast = pd.DataFrame({"player": "A", "time": np.arange(600) / 10, "x": 20})
    slow = pd.DataFrame({"player": "B", "time": np.arange(60.0), "x": 90})
    team = only(hr.heatmap(pd.concat([fast, slow]).assign(team="T", y=10), by="team"))
    assert team.extras["def_third"] == pytest.approx(0.5)
    assert team.surface.values[:, :52].sum() == pytest.approx(0.5)


def test_a_watch_that_logs_unevenly_is_weighted_by_its_steps():
    from homerange.sport.stints import Stint, durations

    ticks, rows = np.array([0.0, 1, 6, 8, 500, 503]), np.arange(6)
    stint = Stint(labels={}, rows=rows, interval=2.5)
    assert durations(stint, ticks, rows).tolist() == [1, 5, 2, 2.5, 3, 2.5]


def test_a_difference_sums_to_zero_and_points_the_right_way(match):
    halves = hr.heatmap(match, by="player,period", players="home 7")
    surface = halves.difference("Home 7_2", "Home 7_1").surface
    assert surface.mass == pytest.approx(0, abs=1e-9)
    assert surface.values[surface.grid.y < 15].sum() < -0.3
    other = hr.heatmap(match.head(1), pitch=(100, 64))
    with pytest.raises(hr.InputError, match="different cells"):
        halves.difference("Home 7_1", other["Home 1"])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.floats(-3, 108), st.floats(-3, 71)), min_size=1, max_size=30),
    st.sampled_from(["auto", 0.7, 40, (2, 6)]),
)
def test_any_points_give_a_whole_map(points, bandwidth):
    frame = pd.DataFrame(points, columns=["x", "y"])
    found = only(hr.heatmap(frame, bandwidth=bandwidth, coordinates="metres"))
    assert found.n == len(points)
    assert found.surface.mass == pytest.approx(1)
    inner, outer = found.shapes([50, 95]).values()
    assert outer.is_valid
    assert 0 < inner.area < outer.area
    assert shapely.box(0, 0, 105, 68).buffer(1e-6).contains(outer)
