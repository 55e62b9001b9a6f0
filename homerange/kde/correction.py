"""The area correction of Fleming and Calabrese (2017), carried by the surface itself.

Smoothing inflates every isopleth. The cells keep their order and are given new densities, so
that each level is reached in the area that it would have had without the inflation.
"""

from dataclasses import replace

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.optimise import inverse
from homerange.geometry.ranking import Ranking
from homerange.geometry.surface import Surface
from homerange.kde.confined import Confinement
from homerange.kde.gridding import Gridder
from homerange.kde.kernels import GAUSSIAN
from homerange.kde.selectors import shares
from homerange.tracks.track import Track

SHARES = 1 - np.geomspace(0.98, 0.005, 24)
"""The isopleths at which a correction is worked out, evenly spaced in a Gaussian range's area."""
NOT_FLAT = 0.6
"""In Kullback–Leibler divergence from a flat density. A Gaussian free on one axis is past it."""


def deflated(
    surface: Surface, gridder: Gridder, track: Track, inflation: float, shortfall: Floats | None
) -> Surface:
    """Divide each area by `inflation`, and multiply it by the `shortfall` at its share."""
    factors = np.full(len(SHARES), 1 / inflation)
    if gridder.confinement is not None and inflation > 1.001:
        factors = 1 / _confined_inflation(gridder, gridder.confinement, track, inflation)
    return _rescaled(surface, surface.ranking(), factors * (1 if shortfall is None else shortfall))


def with_areas(surface: Surface, shares: Floats, areas: Floats) -> Surface:
    """The surface whose isopleths at two shares have these areas. The rest follow smoothly."""
    ranking = surface.ranking()
    line = np.polyfit(shares, np.log(areas / ranking.areas(shares)), 1)
    return _rescaled(surface, ranking, np.exp(np.polyval(line, SHARES)))


def _rescaled(surface: Surface, ranking: Ranking, factors: Floats) -> Surface:
    mass, ground = ranking.mass, ranking.ground
    corrected = np.maximum.accumulate(ground * np.interp(mass, SHARES, factors))
    # The outer isopleths need ground too, so none grows into over half of the room that is left.
    corrected = np.minimum(corrected, (ground + ground[-1]) / 2)
    # Where the factors bend, a ring can come out denser than the one inside it. They change places.
    widths, rings = np.diff(ground), np.diff(np.interp(ground, corrected, mass))
    order = np.argsort(-rings / widths, kind="stable")
    sorted_ground, sorted_mass = (np.append(0, each[order].cumsum()) for each in (widths, rings))
    values = ranking.with_densities(np.diff(np.interp(ground, sorted_ground, sorted_mass)) / widths)
    values *= surface.mass / (values.sum() * surface.grid.cell_area)
    return replace(surface, values=values)


def _confined_inflation(
    gridder: Gridder, confinement: Confinement, track: Track, inflation: float
) -> Floats:
    """What is left of the inflation at each of `SHARES`, since a boundary stops part of it.

    It is measured by smoothing the confined Gaussian that has the fixes' mean and covariance.
    That Gaussian is the usual one where the boundary is distant, and flat in a pen that is filled.
    One that is nearly flat owes its shape to the sample's noise, so the correction fades there.
    """
    points, weights = np.column_stack([track.x, track.y]), shares(track)
    model, divergence = _confined_gaussian(confinement, points, weights)
    spread = np.cov(points.T, aweights=weights, bias=True)
    excess = (inflation - 1) * (spread + np.eye(2) * np.trace(spread) * 1e-3)
    smoothed = confinement.smooth(model * confinement.shore.room, GAUSSIAN, excess)
    before, after = (
        gridder.surface(values).ranking().areas(SHARES) for values in (model, smoothed)
    )
    return np.asarray(1 + (after / before - 1) * min(divergence / NOT_FLAT, 1) ** 2)


def _confined_gaussian(
    confinement: Confinement, points: Floats, weights: Floats
) -> tuple[Floats, float]:
    """The density of greatest entropy with the points' first two moments, and its divergence."""
    grid = confinement.grid
    centre = weights @ points
    scale = np.sqrt(weights @ (points - centre) ** 2) + np.array([grid.dx, grid.dy])

    def moments(xy: Floats) -> Floats:
        x, y = ((xy - centre) / scale).T
        return np.array([x, y, x * x, x * y, y * y])

    row, column = np.nonzero(confinement.inside)
    nodes = moments(np.column_stack([grid.x[column], grid.y[row]]))
    nodes -= (moments(points) @ weights)[:, None]
    step = max(1, len(row) // 5000) | 1
    sample, room = nodes[:, ::step], confinement.shore.room[row, column][::step]

    def heights(rates: Floats, features: Floats) -> tuple[Floats, float]:
        exponent = rates @ features
        return np.exp(exponent - exponent.max()), float(exponent.max())

    rates, best = np.zeros(5), np.inf
    trial, move = rates, rates
    for _ in range(40):
        height, peak = heights(trial, sample)
        dual = float(np.log(height @ room)) + peak
        if dual > best:
            move = move / 2
        elif best - dual < 1e-6:
            break
        else:
            rates, best, share = trial, dual, height * room / (height @ room)
            mean = sample @ share
            move = -inverse(sample * share @ sample.T - np.outer(mean, mean), 1e-6) @ mean
        trial = rates + move
    values = np.zeros(grid.shape)
    values[row, column] = heights(rates, nodes)[0]
    return values, max(float(np.log(room.sum()) - best), 0)
