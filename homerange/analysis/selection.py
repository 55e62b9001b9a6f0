"""Habitat selection: the share of an animal's time in each zone, over the share of the ground.

Two things make a ratio uncertain. Fixes that are close in time repeat each other, which batches of
the track measure. And a zone that happens to lie at the heart of a range is used more with no
preference at all, which is measured by sliding the fixes and the range over the map together.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS
from scipy.special import stdtrit

from homerange.analysis.sufficiency import schoener_ratio
from homerange.analysis.zones import NO_CLASS, Zones
from homerange.core.arrays import Floats, Ints
from homerange.results.home_range import HomeRange
from homerange.tracks.timing import unbroken
from homerange.tracks.track import Track

BATCHES = 12
SLIDES = 24
"""They overlap, and count for about a third as many independent ones."""
POINTS = 1500
"""That stand for the fixes, and for the range, in each slide."""
BLUR = 0.04
"""Of the range's width. Unblurred, a real liking for small patches would pass for chance."""
SELECTION = ["used", "available", "ratio", "ratio_low", "ratio_high"]
Located = tuple[Ints, pd.Categorical]
"""The points that are in a zone, once for each zone, and those zones."""


@dataclass(frozen=True)
class Usage:
    """One animal's fixes by zone."""

    batches: pd.DataFrame
    """Each zone's share of each batch."""
    fixes: int
    visits: float
    """The most that it paid to any one zone, or its crossings of the range if those are more."""
    slid: pd.Series
    """By zone: how much use less availability varies by chance, over a single fix's variance."""

    @classmethod
    def of(cls, home_range: HomeRange, level: float, zones: Zones, *, own_ground: bool) -> Self:
        """`own_ground` says that what is available is the range, and so moves with it."""
        track, weights = _in_the_range(home_range)
        ends = weights.cumsum()
        batch = np.minimum((ends - weights / 2) * BATCHES, BATCHES - 1).astype(int)
        located = zones.locate(track.x, track.y, home_range.crs)
        sums = _sums(located, batch, weights)
        rows = np.searchsorted(ends, (np.arange(POINTS) + 0.5) / POINTS)
        fixes, shape = np.array([track.x[rows], track.y[rows]]), home_range.shapes([level])[level]
        fixes += np.random.default_rng(0).normal(0, BLUR * math.sqrt(shape.area), fixes.shape)
        used = _slid(zones, fixes, shape, home_range.crs)
        ground = (
            _slid(zones, spread_over(shape, POINTS), shape, home_range.crs) if own_ground else None
        )
        crossings = home_range.n_eff
        if math.isnan(crossings):
            crossings = len(track) * float(np.fmin(schoener_ratio(track) / 2, 1))
        visits = max(crossings, _most_visits(located, len(track)), 1)
        return cls(sums, len(track), visits, _chance(used, ground))

    def selection(self, available: pd.Series) -> pd.DataFrame:
        """For each of those zones, the columns of `SELECTION`."""
        sums = self.batches.reindex(columns=[*available.index, ""], fill_value=0).to_numpy()
        sums, sizes = sums[:, :-1], sums[:, -1:]
        used, count, ground = sums.sum(axis=0), len(sums), available.to_numpy(float)
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = ((sums - used * sizes) ** 2).sum(axis=0) * count / (count - 1)
            size = np.fmin(used * (1 - used) / variance, self.fixes)
            # A zone that was hardly ever entered, or left, has shown nothing of its own rhythm.
            seen = np.minimum((sums > 0).sum(axis=0), (sums < sizes * 0.999).sum(axis=0))
            size = np.where(seen < 3, np.minimum(size, self.visits), size)
            low, high = _wilson(used.clip(0, 1), size, float(stdtrit(max(count - 1, 1), 0.975)))
            chance = self.slid.reindex(available.index).fillna(0).to_numpy(float)
            factor = np.exp(
                stdtrit(SLIDES // 3, 0.975)
                * np.sqrt(chance * (1 - ground).clip(0) / ground).clip(0, 10)
            )
            low, high = np.fmin(low, used / factor), np.fmax(high, np.minimum(used * factor, 1))
            ratios = np.where(ground > 0, np.array([used, low, high]) / ground, np.nan)
        return pd.DataFrame(
            np.array([used.clip(0, 1), ground, *ratios]).T, available.index, SELECTION
        )


def across_animals(table: pd.DataFrame, animals: pd.Series) -> pd.DataFrame:
    """Each zone's ratio of mean shares, with the animals as the sample (Manly et al. 2002)."""
    rows = []
    for zone, own in (
        table.assign(animal=animals).dropna(subset="ratio").groupby("zone", sort=False)
    ):
        used, ground, each, *limits = own.groupby("animal")[SELECTION].mean().to_numpy().T
        count, ratio, low, high = len(used), used.sum() / ground.sum(), math.nan, math.nan
        if count > 1:
            error = math.sqrt(((used - ratio * ground) ** 2).sum() * count / (count - 1))
            factor = math.exp(stdtrit(count - 1, 0.975) * error / (used.sum() or 1))
            # A few animals may agree by chance, so their own errors set the narrowest limits.
            below, above = np.linalg.norm((limits - each) * ground, axis=1) / ground.sum()
            low = max(min(ratio / factor, ratio - below), 0)
            high = min(max(ratio * factor, ratio + above), 1 / ground.mean())
        rows.append((zone, count, used.mean(), ground.mean(), ratio, low, high))
    return pd.DataFrame(rows, columns=["zone", "animals", *SELECTION])


def spread_over(shape: shapely.MultiPolygon, count: int) -> Floats:
    """About that many points that fill the shape evenly, shaped (2, n)."""
    step, found = math.sqrt(shape.area / count), []
    for part in shape.geoms:
        west, south, east, north = part.bounds
        cells = np.meshgrid(np.arange(west, east, step), np.arange(south, north, step))
        # A plain lattice could fall in step with a raster's cells.
        points = np.reshape(cells, (2, -1))
        points = points + step * np.random.default_rng(0).random(points.shape)
        shapely.prepare(part)
        found.append(points[:, shapely.contains_xy(part, *points)])
    return np.hstack(found)


def shares_of(zones: Zones, points: Floats, plane: CRS) -> pd.Series:
    count = points.shape[1]
    sums = _sums(
        zones.locate(points[0], points[1], plane),
        np.zeros(count, dtype=int),
        np.full(count, 1 / count),
    )
    return sums.drop(columns="").iloc[0]


def _in_the_range(home_range: HomeRange) -> tuple[Track, Floats]:
    """The fixes that the range was made from, and the share of the time that each stands for."""
    track, itinerary = home_range.track, home_range.itinerary
    weights = np.ones(len(track)) if track.weights is None else track.weights
    if track.time is not None:
        steps = np.diff(track.time, prepend=track.time[0], append=track.time[-1])
        steps *= unbroken(track.time)
        if track.weights is None and steps.any():
            # A fix at the edge of a gap says little of where the animal was in the middle of it.
            usual = np.quantile(steps, 0.5, weights=steps, method="inverted_cdf")
            instants, member, counts = np.unique(
                track.time, return_inverse=True, return_counts=True
            )
            held = np.minimum(steps[1:], 2 * usual) + np.minimum(steps[:-1], 2 * usual)
            weights = (np.bincount(member, held, len(instants)) / counts)[member]
        if home_range.status == "central_place":
            weights = weights * (itinerary.trip_at(track.time) > 0)
        elif home_range.status == "shifted":
            weights = weights * (itinerary.range_at(track.time) > 0)
    return track.take(weights > 0), weights[weights > 0] / weights.sum()


def _sums(located: Located, group: Ints, weights: Floats) -> pd.DataFrame:
    """The weight of each group in each zone. The column with no name has each group's whole."""
    rows, found = located
    groups, names = int(group.max()) + 1, list(found.categories)
    sums = np.bincount(group[rows] * len(names) + found.codes, weights[rows], groups * len(names))
    table = pd.DataFrame(sums.reshape(groups, len(names)), columns=names)
    table[""] = np.bincount(group, weights)
    return table[table[""] > 0]


def _most_visits(located: Located, fixes: int) -> int:
    rows, found = located
    entries = np.sort(found.codes.astype(int) * (fixes + 1) + rows)
    arrivals = entries[np.diff(entries, prepend=-2) > 1] // (fixes + 1)
    return int(np.bincount(arrivals, minlength=1).max())


def _slid(zones: Zones, points: Floats, shape: shapely.MultiPolygon, plane: CRS) -> pd.DataFrame:
    """The points' shares by zone, for each of a spiral of slides of up to the range's width."""
    turn = np.arange(SLIDES) + 0.5
    slides = np.sqrt(turn / SLIDES * shape.area) * np.exp(1j * turn * math.pi * (3 - math.sqrt(5)))
    moved = (points[:, None] + np.array([slides.real, slides.imag])[..., None]).reshape(2, -1)
    count = points.shape[1]
    slide = np.repeat(np.arange(SLIDES), count)
    located = zones.locate(moved[0], moved[1], plane)
    return _sums(located, slide, np.full(len(slide), 1 / count)).drop(columns="")


def _chance(used: pd.DataFrame, ground: pd.DataFrame | None) -> pd.Series:
    if NO_CLASS in used and (on_the_map := used[NO_CLASS] < 0.5).sum() > 2:
        used, ground = used[on_the_map], None if ground is None else ground[on_the_map]
    expected = used * 0 + used.mean() if ground is None else ground
    return (used.sub(expected, fill_value=0) ** 2).mean() / (expected * (1 - expected)).mean()


def _wilson(share: Floats, size: Floats, z: float) -> tuple[Floats, Floats]:
    middle = (share + z**2 / (2 * size)) / (1 + z**2 / size)
    half = z * np.sqrt(share * (1 - share) / size + (z / (2 * size)) ** 2) / (1 + z**2 / size)
    return np.maximum(middle - half, 0), np.minimum(middle + half, 1)
