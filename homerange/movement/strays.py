"""Stray fixes: the few that are so far off the path that they would decide the fit alone."""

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
"""A leap whose square is under this share of the other legs' sum moves n_eff by as little."""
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
    leaps = np.zeros(len(legs), dtype=bool)
    for scale in (np.minimum(usual, max(across, usual.min())), max(across, usual.min())):
        leaps |= _leaps(legs / np.hypot(scale, errors))
    return _cut_off(points, np.flatnonzero(leaps), float(legs[~leaps].max()))


def _width(points: np.ndarray) -> float:
    """The median distance between fixes that are far apart in time."""
    sample = points[:: len(points) // 500 + 1]
    return float(np.median(np.abs(sample - np.roll(sample, len(sample) // 3))))


def _leaps(legs: Floats) -> Mask:
    """The longest legs, down to the last place in their order where they stand clear."""
    most = min(max(2 * LONGEST_RUN, len(legs) // 100), (len(legs) - 1) // 2)
    longest = np.sort(np.partition(legs, -most - 1)[-most - 1 :])[::-1]
    rest = float(legs @ legs) - np.cumsum(longest[:-1] ** 2)
    clear = longest[:-1] > np.maximum(
        np.maximum(CLEAR * longest[1:], LONG), np.sqrt(FELT * abs(rest))
    )
    return legs >= (longest[np.flatnonzero(clear)[-1]] if clear.any() else np.inf)


def _cut_off(points: np.ndarray, leaps: Ints, longest_leg: float) -> Ints:
    """The short runs between leaps, less those that are simply the track going on."""
    runs = [np.arange(*ends) for ends in pairwise([0, *leaps + 1, len(points)])]
    doubted = np.concatenate([leaps[:0], *(run for run in runs if len(run) <= LONGEST_RUN)])
    sound = np.delete(np.arange(len(points)), doubted)
    if not len(doubted) or not len(sound):
        return doubted[:0]
    after = np.searchsorted(sound, doubted)
    beside = sound[np.clip([after - 1, after], 0, len(sound) - 1)]
    away = np.abs(points[doubted] - points[beside]).min(axis=0)
    return np.asarray(doubted[away > longest_leg])
