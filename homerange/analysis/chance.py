"""Where two heat maps differ by more than chance: a permutation test over the whole pitch.

Spells of play are dealt out afresh between the two maps. A difference counts if it is greater
than nearly every deal's greatest anywhere (the maximum statistic), so the risk is that of the
whole map, and few or heavily weighted points need no approximation.

Two kinds are looked for: more play round some place, and a shift of the whole map, which may be
plain though no one place shows it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import scipy
from scipy import ndimage, sparse

from homerange.analysis.spells import spells
from homerange.core.arrays import Floats, Ints
from homerange.geometry.grid import Grid
from homerange.results.sample import Sample

RISK = 0.05
"""How often, at most, two maps of one process are shown to differ."""
SHARES = (1, 3)
"""Of the risk: for a place, and for a shift, which is the commoner change."""
DEALS, DEALS_AT_ONCE = 1000, 50
NODES = 21
"""Along each side of the ground that the points cover."""
REACH = 0.6
"""Of the area round a place, in standard deviations of the play."""
QUIET = 0.05
"""The share of the greatest variance that is added everywhere, so that a stray point on empty
ground doesn't set the bar for the rest."""


@dataclass(frozen=True)
class Chance:
    signs: Floats
    """For each cell: 1 where the first map is higher beyond chance, -1 where lower, or 0."""
    p_value: float
    spells: float
    """How many independent spells the smaller map is worth."""


@dataclass(frozen=True)
class _Axis:
    start: float
    step: float
    nodes: Floats
    """In standard deviations from the mean."""

    @classmethod
    def of(cls, values: Floats, weight: Floats) -> Self:
        start, step = float(values.min()), float(np.ptp(values)) / (NODES - 1) or 1.0
        mean = np.average(values, weights=weight)
        spread = np.sqrt(np.average((values - mean) ** 2, weights=weight))
        return cls(start, step, (start + step * np.arange(NODES) - mean) / max(spread, step))

    def place(self, values: Floats) -> Floats:
        return (values - self.start) / self.step

    def nearest(self, values: Floats) -> Ints:
        return np.asarray(np.rint(self.place(values)), dtype=int)


def beyond_chance(first: Sample, second: Sample, grid: Grid) -> Chance:
    one, other, inflation = spells(first, second)
    counts = int(one.max()) + 1, int(other.max()) + 1
    both = Sample.joined((first, second))
    # A spell weighs 1 on average in either map, whatever their totals.
    weight = np.r_[
        first.weight * counts[0] / first.weight.sum(),
        second.weight * counts[1] / second.weight.sum(),
    ]
    along, across = _Axis.of(both.x, weight), _Axis.of(both.y, weight)
    places = np.r_[one, other + counts[0]], across.nearest(both.y) * NODES + along.nearest(both.x)
    played = sparse.csr_array((weight, places), shape=(sum(counts), NODES**2))
    nodes = np.reshape(np.meshgrid(along.nodes, across.nodes), (2, -1)).T
    scores = _scores(played, counts[0], nodes, inflation)
    p_value, bars = _judged(np.abs(scores).max(axis=2))
    cells = np.meshgrid(across.place(grid.y), along.place(grid.x), indexing="ij")
    return Chance(
        _signs(scores[:, 0], bars, np.array(cells)), p_value, min(counts) / float(inflation.max())
    )


def _scores(played: sparse.csr_array, count: int, nodes: Floats, inflation: Floats) -> Floats:
    """The first map's standardised excess round each node, and its shift towards each.

    Shaped (2, deals, nodes). Deal 0 is what happened.
    """
    totals = played.sum(axis=1)
    usual = played.sum(axis=0) / totals.sum()
    excess = _dealt(played, count)
    excess -= np.outer(excess.sum(axis=1), usual)
    shared = np.outer(played.T @ totals, usual)
    scatter = (played.T @ played).toarray() - shared - shared.T
    scatter += totals @ totals * np.outer(usual, usual)
    scatter *= count * (len(totals) - count) / (len(totals) * (len(totals) - 1))
    bearings = np.arctan2(nodes[:, 1], nodes[:, 0])
    towards = np.column_stack([np.cos(bearings), np.sin(bearings)])
    around = np.exp(-0.5 * scipy.spatial.distance.cdist(nodes, nodes, "sqeuclidean") / REACH**2)
    scores = []
    for measure in (around, towards @ nodes.T):
        variance = (measure @ scatter * measure).sum(axis=1).clip(1e-12)
        score = excess @ measure.T / np.sqrt(variance + QUIET * variance.max())
        score[0] /= np.sqrt(towards**2 @ inflation)
        scores.append(score)
    return np.array(scores)


def _dealt(played: sparse.csr_array, count: int) -> Floats:
    """The first map's weight at each node: as played, and then for each deal of the spells."""
    generator, hand = np.random.default_rng(0), np.arange(played.shape[0]) < count
    hands = np.tile(hand.astype(float), (DEALS_AT_ONCE, 1))
    deals = (generator.permuted(hands, axis=1) @ played for _ in range(DEALS // DEALS_AT_ONCE))
    return np.vstack([hand @ played, *deals])


def _judged(greatest: Floats) -> tuple[float, Floats]:
    """The p-value of both kinds together, and the bar that this sets for each."""
    # Deals that differ only by rounding are ties.
    ranks = pd.DataFrame(-greatest.round(6)).rank(method="max", axis=1).to_numpy()
    shares = np.array(SHARES) / max(SHARES)
    best = (ranks / shares[:, None]).min(axis=0)
    # This many deals lie above each bar.
    above = np.ceil(np.sort(best)[int(RISK * len(best))] * shares - 1e-9).astype(int) - 1
    bars = np.sort(greatest)[np.arange(len(shares)), -1 - above] + 1e-6
    return float(np.mean(best <= best[0])), bars


def _signs(scores: Floats, bars: Floats, cells: Floats) -> Floats:
    """`cells` has each cell's row and column among the nodes."""
    local, shift = (
        ndimage.map_coordinates(score.reshape(NODES, NODES), cells, order=1, mode="nearest")
        for score in scores
    )
    # A shift is one finding. It marks the ground within 60° of its direction, ahead and behind,
    # where the place itself agrees by a standard error. That leaves out a stray point or two.
    strongest = np.abs(scores[1]).max()
    shifted = np.sign(shift) * (np.abs(shift) > strongest / 2) * (strongest > bars[1])
    shifted *= shifted * local > 1
    return np.asarray(np.where(np.abs(local) > bars[0], np.sign(local), shifted))
