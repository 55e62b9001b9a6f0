"""The banded computations against the same ones on dense matrices."""

import numpy as np
import pytest
from scipy import optimize

from homerange.movement import candidates
from homerange.movement.bandwidth import best_smoothing
from homerange.movement.likelihood import Likelihood
from homerange.movement.process import autocorrelation
from homerange.movement.simulation import draw_track
from homerange.movement.variogram import variogram

RNG = np.random.default_rng(0)
TIMES = np.cumsum(RNG.choice([30, 600, 3600, 3600, 1e6], 80) * RNG.uniform(0.9, 1.1, 80))
POINTS = draw_track(TIMES, (30_000, 2000), np.eye(2), RNG)
ERRORS = RNG.uniform(0, 0.3, 80) * (RNG.random(80) < 0.8)
MODELS = [(), (20_000,), (30_000, 2000), (5000, 5000), (1e5, 1)]


def dense(taus, times=TIMES):
    lags = np.abs(times[:, None] - times)
    if len(taus) < 2:
        return np.exp(-lags / taus[0]) if taus else np.eye(len(times))
    p, v = taus
    if p == v:
        return np.exp(-lags / p) * (1 + lags / p)
    return (p * np.exp(-lags / p) - v * np.exp(-lags / v)) / (p - v)


def check(sums, covariance):
    inverse = np.linalg.inv(covariance)
    mean = inverse.sum(axis=0) @ POINTS / inverse.sum()
    assert sums.log_determinant == pytest.approx(np.linalg.slogdet(covariance)[1], abs=1e-6)
    assert sums.information == pytest.approx(inverse.sum(), rel=1e-7)
    np.testing.assert_allclose(sums.mean + POINTS.mean(axis=0), mean, atol=1e-7)
    scatter = (POINTS - mean).T @ inverse @ (POINTS - mean)
    assert np.linalg.norm(sums.scatter - scatter) < 1e-7 * np.linalg.norm(scatter)


@pytest.mark.parametrize("taus", MODELS, ids=str)
def test_the_likelihood_with_and_without_error(taus):
    data = Likelihood(TIMES, POINTS, ERRORS)
    check(data.exact(taus), dense(taus))
    check(data.noisy(taus, 2), 2 * dense(taus) + np.diag(ERRORS))
    check(data.with_nugget(taus, 0.3), dense(taus) + 0.3 * np.eye(len(TIMES)))
    np.testing.assert_allclose(autocorrelation(taus, TIMES - TIMES[0]), dense(taus)[0], atol=1e-12)


@pytest.mark.parametrize("taus", MODELS, ids=str)
def test_smoothed_positions_and_their_variance(taus):
    data, prior = Likelihood(TIMES, POINTS, ERRORS), 2 * dense(taus)
    gain = prior @ np.linalg.inv(prior + np.diag(ERRORS))
    found = data.smoothed(taus, 2, np.array([0, 1]), 0.3)
    np.testing.assert_allclose(found, 0.3 + gain @ (POINTS[:, 1] - 0.3), atol=1e-7)
    expected = np.diag(prior - gain @ prior).mean()
    assert data.smoothing_variance(taus, 2) == pytest.approx(expected, rel=0.002)


def test_steps_far_below_the_velocitys_time_scale_keep_their_digits():
    taus, times = (1e7, 1e5), np.arange(20_000.0)
    track = draw_track(times, taus, np.eye(2), np.random.default_rng(1))
    # Such a path's second differences have the variance of an integrated random walk's.
    expected = 4 / 3 * (1 / taus[0] + 1 / taus[1]) / (taus[0] * taus[1])
    assert np.diff(track, 2, axis=0).var() == pytest.approx(expected, rel=0.03)
    assert Likelihood(times, track).exact(taus).size(False) / len(times) == pytest.approx(
        1, rel=0.03
    )


@pytest.mark.parametrize("taus", MODELS[:4], ids=str)
def test_simulated_tracks_have_the_models_covariance(taus):
    rng, times = np.random.default_rng(2), TIMES[:6]
    draws = np.hstack([draw_track(times, taus, np.eye(2), rng) for _ in range(2000)])
    np.testing.assert_allclose(draws @ draws.T / 4000, dense(taus, times), atol=0.07)


@pytest.mark.parametrize("taus", MODELS[:3], ids=str)
def test_bandwidth_and_weights_minimise_the_exact_criterion(taus):
    times = np.concatenate([np.arange(50) * 900, 50_000 + np.arange(30) * 25_000])
    rho, even = dense(taus, times), np.full(80, 1 / 80)

    def error(h2, weights):
        return weights @ (1 / (1 - rho + h2)) @ weights / 2 - 2 / (2 + h2) + 0.5

    best = optimize.minimize_scalar(error, bounds=(0.01, 5), args=(even,)).x
    equal = best_smoothing(times, taus, even)
    assert equal.h_squared == pytest.approx(best, rel=0.005)
    assert equal.correlation == pytest.approx(rho.mean(), rel=0.005)
    optimal = best_smoothing(times, taus, None)
    matrix = np.linalg.cholesky(1 / (1 - rho + optimal.h_squared))
    exact = optimize.nnls(matrix.T, np.linalg.solve(matrix, np.ones(80)))[0]
    least = error(optimal.h_squared, exact / exact.sum())
    assert error(optimal.h_squared, optimal.weights) == pytest.approx(least, rel=0.01)


def test_the_variogram_is_the_mean_over_all_pairs():
    times = np.flatnonzero(np.random.default_rng(3).random(120) < 0.8)[:80] * 60.0
    found, lags = variogram(times, *POINTS.T), times[:, None] - times
    halves = ((POINTS[:, None] - POINTS) ** 2).mean(axis=2) / 2
    np.testing.assert_allclose(
        found.semivariance, [halves[lags == lag].mean() for lag in found.lag]
    )


def test_a_search_that_starts_on_a_sample_finds_the_same_optimum(monkeypatch):
    rng, times = np.random.default_rng(4), np.arange(1600) * 300.0
    errors = rng.uniform(0.01, 0.05, len(times)) ** 2
    points = draw_track(times, (20_000, 600), np.diag([2, 1]), rng)
    points += np.sqrt(errors)[:, None] * rng.normal(size=points.shape)
    exact = candidates.exact_candidates(Likelihood(times, points, errors), timed=True)
    direct = [each.cost for each in candidates.with_known_error(exact)]
    monkeypatch.setattr(candidates, "SEARCHED_FIXES", 100)
    sampled = [each.cost for each in candidates.with_known_error(exact)]
    assert sampled != direct
    assert sampled == pytest.approx(direct, abs=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_an_error_far_larger_than_a_step_hides_no_velocity(seed):
    taus, error = (40_000, 4000), 0.4
    rng, times = np.random.default_rng(seed), np.arange(1500) * 600.0
    points = draw_track(times, taus, np.eye(2), rng) + error * rng.normal(size=(len(times), 2))
    data = Likelihood(times, points, np.full(len(times), error**2))
    with np.errstate(all="ignore"):
        found = candidates.with_known_error(candidates.exact_candidates(data, timed=True))
    best = min(found, key=lambda each: each.aicc)
    assert best.form.order == 2
    assert min(best.taus) == pytest.approx(taus[1], rel=0.3)
