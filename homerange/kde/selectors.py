"""The classic bandwidth rules, which take the fixes as independent. Each gives a Gaussian H."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from homerange.core.arrays import Floats
from homerange.core.errors import InputError, NoEstimate
from homerange.core.optimise import lowest
from homerange.geometry.place import Place
from homerange.kde.gridding import gridder_for
from homerange.kde.kernels import Kernel, Lengths, bandwidth_matrix
from homerange.kde.pairs import Pairs
from homerange.kde.plugin import plugin_matrix
from homerange.tracks.track import Track

SEARCH = (0.1, 1.5)
"""The multiples of `href` within which cross-validation looks, as in adehabitatHR."""
ADHOC_STEP = 0.05


def choose_bandwidth(
    track: Track, bandwidth: str | Lengths, kernel: Kernel, *, rescale: bool = False
) -> Floats:
    """The matrix H for `kernel`, from a rule's name or from lengths given by the user."""
    if not isinstance(bandwidth, str):
        return bandwidth_matrix(bandwidth)
    if bandwidth not in RULES:
        raise InputError(
            f"The bandwidth {bandwidth!r} can't be used here. Give a distance in metres as a "
            f"number, or one of the rules {', '.join(RULES)}."
        )
    if not (np.ptp(track.x) or np.ptp(track.y)):
        raise NoEstimate(
            "one_position",
            "Every fix is at the same position, so no bandwidth can be chosen from their spread. "
            "Give one in metres, as in `--bandwidth 50`.",
        )
    scales = np.ones(2)
    if rescale:
        scales = np.sqrt(np.diag(covariance(track)))
        scales = np.maximum(scales, scales.max() / 100)
        track = replace(track, x=track.x / scales[0], y=track.y / scales[1])
    return np.asarray(RULES[bandwidth](track, kernel) * np.outer(scales, scales) * kernel.factor**2)


def shares(track: Track) -> Floats:
    """The track's weights, summing to 1."""
    weights = np.ones(len(track)) if track.weights is None else track.weights
    return weights / float(weights.sum())


def covariance(track: Track) -> Floats:
    """The sample covariance, with the track's weights."""
    return np.asarray(np.cov(track.x, track.y, aweights=track.weights))


def href(track: Track) -> float:
    if track.weights is None:
        variance = (track.x.var(ddof=1) + track.y.var(ddof=1)) / 2
        return float(math.sqrt(variance) * len(track) ** (-1 / 6))
    count = 1 / (shares(track) ** 2).sum()
    return float(math.sqrt(np.trace(covariance(track)) / 2) * count ** (-1 / 6))


def lscv(track: Track) -> float:
    """Least-squares cross-validation. Pairs at one position would pull h to zero: none counts."""
    pairs, own = _pairs(track)

    def score(h: float) -> float:
        square = own / (4 * math.pi * h**2) + pairs.gaussian(math.sqrt(2) * h)
        return square - 2 * pairs.gaussian(h) / (1 - own)

    return _search(score, href(track), "lscv", edges_count=True)


def bcv(track: Track) -> float:
    """The second biased cross-validation criterion of Sain, Baggerly and Scott (1994)."""
    pairs, own = _pairs(track)

    def score(h: float) -> float:
        bend = pairs.gaussian(h, 4, 0) + 2 * pairs.gaussian(h, 2, 2) + pairs.gaussian(h, 0, 4)
        return own / (4 * math.pi * h**2) + h**4 / 4 * bend / (1 - own)

    # This criterion falls to zero as h grows, so only a local minimum means anything.
    return _search(score, href(track), "bcv", edges_count=False)


def adhoc(track: Track, kernel: Kernel) -> float:
    """Kie's rule: lower `href` in steps until just before the 95% range splits further."""
    reference = href(track)
    whole = _patches(track, kernel, reference)
    fraction = 1.0
    while fraction > 1.5 * ADHOC_STEP:
        if _patches(track, kernel, (fraction - ADHOC_STEP) * reference) > whole:
            break
        fraction -= ADHOC_STEP
    return fraction * reference


def _plugin(track: Track, *, as_ks: bool) -> Floats:
    return plugin_matrix(track.x, track.y, shares(track), covariance(track), as_ks=as_ks)


def _patches(track: Track, kernel: Kernel, h: float) -> int:
    matrix, weights = bandwidth_matrix(h * kernel.factor), shares(track)
    gridder = gridder_for(track.x, track.y, kernel, matrix, Place())
    surface = gridder.surface(gridder.spread(track.x, track.y, weights, kernel, matrix))
    return int(ndimage.label(surface.volume() <= 95, np.ones((3, 3)))[1])


def _pairs(track: Track) -> tuple[Pairs, float]:
    low, high = (href(track) * multiple for multiple in SEARCH)
    weights = shares(track)
    pairs = Pairs.of(track.x, track.y, weights, cell=low / 2.5, reach=7 * high)
    return pairs, float(weights @ weights)


def _search(
    score: Callable[[float], float], reference: float, name: str, *, edges_count: bool
) -> float:
    logs = np.log(reference * np.geomspace(*SEARCH, num=28))
    scores = np.array([score(h) for h in np.exp(logs)])
    dips = 1 + np.flatnonzero((scores[1:-1] < scores[:-2]) & (scores[1:-1] <= scores[2:]))
    if not len(dips) or (edges_count and scores.min() < scores[dips].min()):
        raise NoEstimate(
            "no_minimum",
            f"Cross-validation ({name}) found no best bandwidth between {SEARCH[0]} and "
            f"{SEARCH[1]} times the reference bandwidth, as is usual when fixes are close "
            "together. Use the default bandwidth, or `--bandwidth href`.",
        )
    best = int(dips[scores[dips].argmin()])
    return math.exp(lowest(lambda log: score(math.exp(log)), logs, scores, best))


RULES: dict[str, Callable[[Track, Kernel], Floats]] = {
    "href": lambda track, _: np.eye(2) * href(track) ** 2,
    "adhoc": lambda track, kernel: np.eye(2) * adhoc(track, kernel) ** 2,
    "lscv": lambda track, _: np.eye(2) * lscv(track) ** 2,
    "bcv": lambda track, _: np.eye(2) * bcv(track) ** 2,
    "plugin": lambda track, _: _plugin(track, as_ks=False),
    "plugin-ks": lambda track, _: _plugin(track, as_ks=True),
}
