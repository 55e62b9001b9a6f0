"""Stray fixes: the few that are so far off the path that they would decide the fit alone."""

import math
from itertools import pairwise

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.track import Track

LONGEST_RUN = 3
"""More fixes in a row than this are a visit to the place."""
LONG = 5.0
"""In median legs. A Gaussian walk takes such a leg once in 2²⁵."""
CLEAR = 2.0
"""Real legs have long tails, so a leap must also be this many times any leg that is none."""
FELT = 0.01
"""A leap whose square is under this share of all the legs' sum moves n_eff by as little."""
FAR, DOMINANT = 20.0, 0.05
"""A detour of that many median legs whose two legs each hold that share need not stand clear."""
FEWEST_FIXES = 8
"""With fewer, a median leg says too little."""


def stray_fixes(track: Track) -> Ints:
    """The places of short runs of fixes that the track leaps to, or from."""
    if len(track) < FEWEST_FIXES:
        return np.zeros(0, dtype=int)
    points = track.x + 1j * track.y
    legs, across = np.abs(np.diff(points)), _width(points)
    usual = np.full(len(legs), float(np.median(legs[legs > 0])))
    if track.time is not None and (steps := np.diff(track.time)).any():
        # After a gap an animal may have gone straight on, but no further than across its range.
        usual *= np.maximum(steps / np.median(steps[steps > 0]), 1)
    errors = 0 if track.error is None else np.hypot(track.error[1:], track.error[:-1])
    # After a long gap no leg is surprising, but a fix far beyond all the others still is.
    leaps, detours = np.diff(_leaps(_radii(track), LONG)), _detours(points, legs)
    for scale in (np.minimum(usual, max(across, usual.min())), max(across, usual.min())):
        scale = np.hypot(scale, errors)
        least = max(LONG, math.sqrt(FELT) * float(np.linalg.norm(legs / scale)))
        leaps |= _leaps(legs / scale, least) | _leaps(detours / scale, least)
        # Strays of several sizes can hide each other, since none then stands clear.
        others = float(np.linalg.norm((legs / scale)[~leaps]))
        leaps |= detours / scale > max(FAR, math.sqrt(DOMINANT) * others)
    if not leaps.any():
        return np.zeros(0, dtype=int)
    return _cut_off(points, np.flatnonzero(leaps), float(legs[leaps].min()) / CLEAR)


def _radii(track: Track) -> Floats:
    """Each fix's distance from the centre, in standard deviations of all but the furthest few."""
    offsets = np.array([track.x - track.x.mean(), track.y - track.y.mean()])
    most = min(LONGEST_RUN, len(track) // 10)
    inner = np.argpartition((offsets**2).sum(axis=0), -most - 1)[: len(track) - most]
    offsets -= offsets[:, inner].mean(axis=1, keepdims=True)
    spread = offsets[:, inner] @ offsets[:, inner].T / len(inner)
    # A floor on the width, or a step to one side of a straight road would count as far.
    spread += np.eye(2) * (np.trace(spread) / 100 + 1e-12)
    return np.asarray(np.sqrt((offsets * np.linalg.solve(spread, offsets)).sum(axis=0)))


def _detours(points: np.ndarray, legs: Floats) -> Floats:
    """How much of each leg the track takes straight back. Real long legs get somewhere."""
    detours = np.zeros(len(legs))
    for run in range(1, LONGEST_RUN + 1):
        wasted = np.minimum(legs[:-run], legs[run:]) - np.abs(
            points[run + 1 :] - points[: -run - 1]
        )
        detours[:-run] = np.maximum(detours[:-run], wasted)
        detours[run:] = np.maximum(detours[run:], wasted)
    return detours


def _width(points: np.ndarray) -> float:
    """The median distance between fixes that are far apart in time."""
    sample = points[:: len(points) // 500 + 1]
    return float(np.median(np.abs(sample - np.roll(sample, len(sample) // 3))))


def _leaps(legs: Floats, least: float) -> Mask:
    """The longest legs, down to the last place in their order where they stand clear."""
    most = min(max(2 * LONGEST_RUN, len(legs) // 100), (len(legs) - 1) // 2)
    longest = np.sort(np.partition(legs, -most - 1)[-most - 1 :])[::-1]
    clear = longest[:-1] > np.maximum(CLEAR * longest[1:], least)
    return legs >= (longest[np.flatnonzero(clear)[-1]] if clear.any() else np.inf)


def _cut_off(points: np.ndarray, leaps: Ints, near: float) -> Ints:
    """The short runs between leaps, less those that are simply the track going on."""
    runs = [np.arange(*ends) for ends in pairwise([0, *leaps + 1, len(points)])]
    doubted = np.concatenate([leaps[:0], *(run for run in runs if len(run) <= LONGEST_RUN)])
    sound = np.delete(np.arange(len(points)), doubted)
    if not len(doubted) or not len(sound):
        return doubted[:0]
    after = np.searchsorted(sound, doubted)
    beside = sound[np.clip([after - 1, after], 0, len(sound) - 1)]
    away = np.abs(points[doubted] - points[beside]).min(axis=0)
    return np.asarray(doubted[away > near])
