"""Which forms of model are tried on a track, once its location error has been considered."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import chdtri

from homerange.core.arrays import Floats
from homerange.movement.candidates import (
    Candidate,
    exact_candidates,
    with_known_error,
    with_unstated_error,
)
from homerange.movement.instants import Instants
from homerange.movement.likelihood import Likelihood

NEGLIGIBLE_ERROR = 0.01
"""Location error under this share of the steps' own variance moves n_eff by about as little."""
MOVES_AT_ALL = 6.0
"""The log likelihood by which a range must beat a tag at rest: χ² with 4 parameters, at 2%."""
LARGEST_NOISE = 0.1
"""Unstated error over this share of the range's variance is the animal's own quick movement."""
ARGOS_ERROR = 100.0
"""Metres. A receiver that states a smaller error is GPS, whose large misses are real moves."""
WILD = float(chdtri(2, 0.001))
"""The squared miss, in its own standard deviations, that one sound fix in 1,000 passes."""
SHORT_TRACK = 0.25
"""A crossing that takes this share of the track is too slow to be told from a steady march."""
MOST_ROUNDS = 5
"""Of refitting for wild errors. Simulated tracks with 5% of them settle in three."""


def candidates_for(instants: Instants, *, robust: bool) -> list[Candidate]:
    """The fitted forms, best first.

    `robust` allows for heavy tails in Argos errors, and for unstated noise on any schedule.
    """
    stated = instants.variance
    found = _fitted(instants, noise=robust or instants.dense)
    for _ in range(MOST_ROUNDS if robust else 0):
        if stated is None or (widened := _wild_errors(found[0], stated)) is None:
            break
        found = _fitted(replace(instants, variance=widened), noise=True)
    return found


def _fitted(instants: Instants, *, noise: bool) -> list[Candidate]:
    data = Likelihood(instants.time, instants.points, instants.variance)
    found = exact_candidates(data, timed=instants.timed)
    best = min(found, key=lambda candidate: candidate.aicc)
    if instants.variance is not None and _error_matters(best, instants.variance):
        noisy = with_known_error(found)
        # A collar at rest moves no more than its error, which would leave no range at all.
        still = replace(best.form, order=0, elliptical=False, error="known")
        nothing = still.cost(np.log([1e-9 * instants.variance.mean()]))
        found = noisy if nothing - min(each.cost for each in noisy) > MOVES_AT_ALL else found
    elif noise and best.form.order and data.misfits(best.taus):
        noisy = with_unstated_error(best)
        # Less its noise, a straight march fits a range of any size. It is unbounded without that.
        span = float(np.ptp(instants.time))
        longest = max(span, best.taus[0]) if best.taus[0] > SHORT_TRACK * span else math.inf
        found += [e for e in noisy if e.noise_share < LARGEST_NOISE and e.taus[0] <= longest]
    return sorted(found, key=lambda candidate: candidate.aicc)


def _error_matters(best: Candidate, variance: Floats) -> bool:
    recursion = best.form.data.schedule.recursion(best.taus)
    steps = recursion.variance * math.exp(best.parameters[0])
    return bool(np.mean(recursion.error_bands(variance)[0] / steps) >= NEGLIGIBLE_ERROR)


def _wild_errors(best: Candidate, stated: Floats) -> Floats | None:
    """Error variances in which a fix that its neighbours belie has an error as large as its miss.

    None once the fixes that are still wild hold too little of the misses to move the fit.
    """
    data, coarse = best.form.data, stated >= ARGOS_ERROR**2
    if data.errors is None or not coarse.any():
        return None
    miss, expected = data.left_out(best.taus, math.exp(best.parameters[0]))
    if np.maximum(miss / expected - WILD / 2, 0)[coarse].sum() < NEGLIGIBLE_ERROR * data.count:
        return None
    movement = np.maximum(expected - data.errors, 0)
    return np.where(coarse & (2 * miss > WILD * (stated + movement)), miss - movement, stated)
