"""What the default adds to AKDE: it is checked against the animal's own fixes."""

import numpy as np
import pytest
import shapely

import homerange as hr
from benchmarks.shapes import SHAPES, shaped_tracks, true_areas
from homerange.movement.bandwidth import best_smoothing
from tests.samples import ORIGIN, cloud, points

HOUR = 3600


def only(frame, **options):
    (result,) = hr.estimate(frame, screen=False, **options).values()
    return result


def moved(frame, rows, metres):
    xy = frame.get_coordinates().to_numpy(copy=True)
    xy[rows] += np.asarray(metres)
    return frame.set_geometry(shapely.points(xy), crs=frame.crs)


@pytest.fixture(scope="module")
def clean():
    return hr.simulate(800, tau_position="20h", tau_velocity="2h", seed=1)


@pytest.mark.parametrize(
    ("rows", "metres"),
    [
        ([-1], (20_000, 0)),
        ([0, 1, 2], (0, 200_000)),
        ([400, 401], (50_000, -50_000)),
        ([2, 300, 798], [(20_000, 0), (0, 200_000), (-60_000, 0)]),
    ],
)
def test_outliers_are_excluded_and_move_nothing(clean, rows, metres):
    ranges, expected = hr.estimate(moved(clean, rows, metres)), only(clean)
    (found,) = ranges.values()
    assert sorted(ranges.excluded()["row"] - 1) == sorted(np.array(rows) % 800)
    assert found.area() == pytest.approx(expected.area(), rel=0.03)
    assert found.n_eff == pytest.approx(expected.n_eff, rel=0.05)
    assert only(moved(clean, rows, metres), stays=False).area() > 1.1 * expected.area()


def test_outliers_are_found_without_times_too():
    frame = points(cloud(100)).drop(columns="excluded")
    (found,) = hr.estimate(moved(frame, [7], (40_000, 0))).values()
    assert (found.n, found.area()) == (99, pytest.approx(only(frame).area(), rel=0.05))


def test_heavy_tailed_argos_errors_do_not_pass_for_movement():
    rng = np.random.default_rng(0)
    times = rng.exponential(3 * HOUR, 400).cumsum()
    path = hr.simulate(times=times, tau_position="2d", sigma=30_000, seed=0)
    stated = rng.choice([800.0, 2700.0, 6800.0], 400)
    errors = rng.normal(size=(400, 2)) * (stated * np.where(rng.random(400) < 0.06, 15, 1))[:, None]
    seen = moved(path, slice(None), errors).assign(location_error=stated)
    assert only(seen, bandwidth="akde").n_eff > 2 * only(path).n_eff
    assert only(seen).n_eff == pytest.approx(only(path).n_eff, rel=0.25)


@pytest.mark.parametrize(
    ("interval", "noise", "grid"), [("5min", 10, 0), ("5min", 50, 0), ("1h", 0, 300)]
)
def test_unstated_noise_or_rounding_is_allowed_for(interval, noise, grid):
    model = {"interval": interval, "tau_position": "12h", "tau_velocity": "1h", "seed": 2}
    count = 4000 if interval == "5min" else 2000
    exact, seen = (hr.simulate(count, location_error=e, **model) for e in (0, noise))
    seen = seen.set_geometry(seen.geometry.set_precision(grid))
    assert only(seen).n_eff == pytest.approx(only(exact).n_eff, rel=0.12)
    assert only(seen).area() == pytest.approx(only(exact).area(), rel=0.05)


def test_the_order_within_a_date_counts_only_where_it_is_plain():
    frame = hr.simulate(1500, tau_position="24h", tau_velocity="2h", seed=3)
    dated = frame.assign(time=frame["time"].dt.floor("D"))
    forwards, backwards = only(dated), only(dated[::-1])
    assert backwards.n_eff == pytest.approx(forwards.n_eff, rel=1e-3)
    assert only(dated.sample(frac=1, random_state=0)).n_eff < forwards.n_eff


def test_a_handful_of_close_fixes_is_unbounded():
    frame = hr.simulate(5, tau_position="24h", animals=20, seed=4)
    assert (hr.estimate(frame).summary()["status"] == "unbounded").mean() >= 0.8
    assert only(hr.simulate(40, interval="7d", seed=4)).status == "ok"


def test_rows_with_no_times_that_follow_a_path_are_not_independent(clean):
    untimed = clean.drop(columns="time")
    found = only(untimed)
    assert found.n_eff == pytest.approx(only(clean).n_eff, rel=1e-3)
    assert (found.model.tau_position, 'time="none"' in found.message) == (None, True)
    assert only(untimed, time="none").n_eff == pytest.approx(799, rel=0.01)


def test_sightings_sorted_by_one_coordinate_are_still_independent():
    xy = cloud(300)
    found, expected = only(points(xy[np.argsort(xy[:, 0])])), only(points(xy))
    assert (found.message, found.limits) == ("", pytest.approx(expected.limits))


def test_the_kernel_narrows_on_a_river_and_not_on_a_gaussian_range():
    river, round_ = (
        hr.estimate(shaped_tracks(SHAPES[name], 128, 5, seed=0), crs="local")
        for name in ("river", "Gaussian")
    )
    table, truth = river.summary([95]), true_areas(SHAPES["river"])[95]
    assert 0.8 < table["area_m2"].median() / truth < 1.3
    assert (table["low_m2"] < truth).mean() >= 0.8
    assert all("narrowed_to" in each.fitted for each in river.values())
    assert not any("narrowed_to" in each.fitted for each in round_.values())


def test_drift_widens_the_limits_and_the_report_says_so(tmp_path):
    frame = hr.simulate(2000, tau_position="3h", seed=5)
    xy = (frame.get_coordinates().to_numpy() - ORIGIN) * np.linspace(0.5, 2, 2000)[:, None]
    growing = points(xy, seconds=np.arange(2000) * HOUR)
    ranges, own = hr.estimate(growing), only(growing, limits="profile")
    assert own.limits == own.model.limits
    assert own.area() == ranges["a"].area()
    assert ranges["a"].limits[1] > 1.5 * own.limits[1]
    ranges.save(tmp_path)
    assert "widened for drift (" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("fixes", "half"), [(60, 4000), (60, 60_000), (250, 2500)])
def test_inside_a_boundary_the_table_and_polygons_stop_at_its_room(fixes, half):
    pen = shapely.box(*ORIGIN - half, *ORIGIN + half)
    ranges = hr.estimate(hr.simulate(fixes, tau_position="24h", seed=6), boundary=pen)
    table, high = ranges.summary(), ranges.isopleths(limit="high")
    assert table["high_m2"].iloc[-1] == pytest.approx(pen.area)
    np.testing.assert_allclose(high.area, table["high_m2"], rtol=0.005)
    assert high.covered_by(pen.buffer(1)).all()
    assert "no upper limit" not in next(iter(ranges.values())).message


def test_an_upper_limit_wider_than_the_raster_keeps_its_area_beside_a_barrier():
    lake = shapely.Point(ORIGIN[0] + 2500, ORIGIN[1]).buffer(900)
    frames = hr.simulate(170, tau_position="24h", animals=8, seed=7)
    ranges = hr.estimate(frames, barrier=lake)
    high = ranges.isopleths(limit="high").dropna(subset="geometry")
    assert (high["high_m2"] / high["area_m2"]).max() > 8
    np.testing.assert_allclose(high.area, high["high_m2"], rtol=0.005)
    assert high.intersection(lake).area.max() < 1


def test_the_small_sample_correction_is_what_independent_samples_need():
    """Against the exact kernel sum, with the true Σ, so that only the density's noise is left."""
    count, rng, axis = 40, np.random.default_rng(0), np.linspace(-7, 7, 141)
    smoothing = best_smoothing(np.arange(count, dtype=float), (), None)
    h2, ratios = smoothing.h_squared, []
    for x, y in rng.standard_normal((1500, 2, count)):
        across, up = (np.exp(-((axis[:, None] - each) ** 2) / (2 * h2)) for each in (x, y))
        running = np.sort(across @ up.T, axis=None)[::-1].cumsum()
        ratios.append(
            np.searchsorted(running, 0.95 * running[-1]) * 0.01 / (-2 * np.pi * np.log(0.05))
        )
    needed = (1 + h2 - smoothing.correlation) / np.mean(ratios)
    assert needed > 1.03
    assert smoothing.shortfall(np.array([0.95]))[0] - smoothing.skew == pytest.approx(
        needed, abs=0.015
    )


def test_a_straight_march_with_noise_is_not_blown_up():
    march = points(cloud(40, sigma=20) + 200 * np.arange(40)[:, None], seconds=np.arange(40) * 3600)
    (result,) = hr.estimate(march).values()
    assert result.status == "unbounded"
    assert result.area() < 1e9
