"""The default estimate against simulated truth."""

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from benchmarks.calibration import coverage
from homerange.results.summary import summary_rows
from tests.samples import KERNELS, ORIGIN, centres, cloud, points

HOUR = 3600


def only(frame, **options):
    (result,) = hr.estimate(frame, **options).values()
    return result


def holds_truth(frame, result, within):
    (row,), truth = summary_rows(result, [95]), frame.attrs["true_area_m2"][95]
    assert result.status == "ok"
    assert row["low_m2"] < truth < row["high_m2"]
    assert row["area_m2"] == pytest.approx(truth, rel=within)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ({}, "IID round"),
        ({"tau_position": "10h", "sigma": (500, 1500)}, "OU elliptical"),
        ({"tau_position": "10h", "tau_velocity": "2h"}, "OUF round"),
    ],
)
def test_the_true_model_and_its_time_scales_are_found(model, name):
    frame = hr.simulate(3000, seed=1, **model)
    ranges = hr.estimate(frame)
    (result,) = ranges.values()
    assert result.model.name == name == ranges.models()["model"][0]
    assert len(ranges.models()) == 6
    for scale, truth in ((result.model.tau_position, 10), (result.model.tau_velocity, 2)):
        assert scale is None or scale.low < truth * HOUR < scale.high
    holds_truth(frame, result, 0.12)


@pytest.mark.parametrize(("model", "crossings"), [("OU", 4), ("OUF", 8), ("OUF", 32)])
def test_limits_hold_the_truth(model, crossings):
    found = coverage(model, crossings, 60, seed=crossings)
    assert found["covered %"] >= 86  # three standard errors under 95, for 60 runs
    assert (found["unbounded %"] > 15) == (crossings < 32)
    assert crossings < 32 or (found["high/low"] < 1.25 * 2.28 and found["area/truth"] > 0.85)


def test_without_times_the_fixes_are_independent():
    xy = cloud(60) * (2, 1)
    result = only(points(xy), limits="chi2")
    np.testing.assert_allclose(result.model.sigma, np.cov(xy.T), rtol=1e-9)
    assert result.n_eff == pytest.approx(59, rel=1e-4)
    assert result.limits == pytest.approx((0.7612, 1.2708), abs=1e-3)  # χ² with 118 degrees


def test_a_dispersing_animal_is_unbounded_with_a_finite_area():
    xy = cloud(500, sigma=100).cumsum(axis=0) + np.arange(500)[:, None] * 30
    ranges = hr.estimate(points(xy, seconds=np.arange(500) * HOUR))
    row = ranges.summary().iloc[-1]
    assert (row["status"], row["high_m2"]) == ("unbounded", np.inf)
    assert 0 < row["low_m2"] < row["area_m2"] < 20 * np.ptp(xy, axis=0).prod()
    assert "bridge" in ranges["a"].message
    assert ranges.isopleths(limit="high").geometry.isna().all()


@pytest.mark.parametrize("crossings", [9, 40])
def test_limits_as_polygons_have_the_limits_areas(crossings):
    ranges = hr.estimate(hr.simulate(24 * crossings, tau_position="24h", seed=8))
    middle = ranges.isopleths()
    low, high = (ranges.isopleths(limit=limit) for limit in ("low", "high"))
    np.testing.assert_allclose(low.area, middle["low_m2"], rtol=0.005)
    np.testing.assert_allclose(high.area, middle["high_m2"], rtol=0.005)
    assert (high.covers(middle) & middle.covers(low)).all()


@pytest.mark.parametrize("kernel", [name for name in KERNELS if name != "cauchy"])
def test_every_kernel_with_a_variance_agrees(kernel):
    frame = hr.simulate(1000, tau_position="10h", seed=4)
    assert only(frame, kernel=kernel).area() == pytest.approx(only(frame).area(), rel=0.05)


def test_cauchy_is_pointed_to_href():
    with pytest.raises(hr.InputError, match="href"):
        hr.estimate(points(cloud()), kernel="cauchy")


def test_weights_undo_an_uneven_schedule():
    times = np.concatenate([np.arange(600) * 300, 180_000 + np.arange(100) * 12 * HOUR])
    frame = hr.simulate(times=times, tau_position="24h", animals=12, seed=5)

    def misses(weights):
        """How far the surfaces' centres of mass are from the true centre."""
        surfaces = [each.surface for each in hr.estimate(frame, weights=weights).values()]
        found = [np.average(centres(s), axis=0, weights=s.values.ravel()) for s in surfaces]
        return np.linalg.norm(found - ORIGIN, axis=1).mean()

    assert misses("auto") < 0.5 * misses("equal")


@pytest.mark.parametrize("taus", [{}, {"tau_position": "10h", "tau_velocity": "1h"}], ids=str)
def test_known_error_is_taken_out(taus):
    frame = hr.simulate(2500, location_error=600, seed=6, **taus)
    holds_truth(frame, only(frame, location_error=600), 0.1)
    assert only(frame).area() > 1.2 * frame.attrs["true_area_m2"][95]


def test_fixes_at_one_instant_merge_by_precision():
    frame = hr.simulate(300, tau_position="10h", seed=7).assign(sd=1.0)
    wild = frame.assign(sd=5000.0).set_geometry(frame.translate(3000, 0))
    both = only(pd.concat([frame, wild]), location_error="sd", screen=False)
    assert both.n == 600
    assert both.area() == pytest.approx(only(frame).area(), rel=0.01)


SCHEDULES = {
    "1 Hz": np.arange(100 * HOUR),
    "bursts": (np.arange(600)[:, None] * HOUR // 2 + np.arange(8)).ravel(),
    "month-long gaps": (np.arange(4)[:, None] * 40 * 24 * HOUR + np.arange(300) * 600).ravel(),
    "repeated times": np.repeat(np.arange(600) * HOUR // 2, 2),
    "milliseconds apart": (np.arange(600)[:, None] * HOUR / 2 + [0, 0.001]).ravel(),
}


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("error", [0, 8])
@pytest.mark.parametrize("told", [False, True])
def test_awkward_schedules_do_not_collapse_the_range(schedule, error, told):
    times = SCHEDULES[schedule]
    options = {"tau_position": "2h", "tau_velocity": "10min", "sigma": 300, "seed": 11}
    frame = hr.simulate(times=times, location_error=error, **options)
    result = only(frame, location_error=error if told else None)
    holds_truth(frame, result, 0.3)
    assert result.model.tau_position.estimate == pytest.approx(2 * HOUR, rel=0.4)


def test_repeated_positions_do_not_collapse_the_range():
    frame = hr.simulate(2000, tau_position="20h", seed=9)
    stuck = frame.set_geometry(frame.geometry.values[np.arange(2000) // 4 * 4])
    holds_truth(frame, only(stuck), 0.2)


def test_dates_with_no_clock_are_not_averaged_away():
    frame = hr.simulate(1200, tau_position="6h", seed=10)
    dated = frame.assign(time=frame["time"].dt.floor("D"))
    assert only(dated).area() == pytest.approx(only(frame).area(), rel=0.02)


def test_a_collar_at_rest_has_no_range_if_its_error_is_stated():
    frame = points(cloud(200, sigma=10), seconds=np.arange(200) * HOUR)
    assert only(frame, location_error=12).status == "one_position"
    assert only(frame, location_error=4).status == "ok"
    published = only(frame, location_error=12, bandwidth="akde")
    assert published.area() == pytest.approx(only(frame, bandwidth="akde").area())
