"""Where one player's attempts succeed more often than everyone's, and where less."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from homerange.analysis.base import Raster, subjects
from homerange.analysis.on_pitch import PitchAnalysis
from homerange.analysis.players import named
from homerange.analysis.sides import Side
from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.grid import Grid
from homerange.geometry.surface import Surface
from homerange.kde.binning import bin_within
from homerange.kde.kernels import KERNELS
from homerange.kde.smoothing import reflected
from homerange.options.analysing import Rating
from homerange.options.sport import Selecting, Smoothing
from homerange.results.home_range import HomeRange, sample_of
from homerange.results.sample import NOT_KEPT, Sample
from homerange.run.study import FinishedStudy
from homerange.sport.record import pitch_of
from homerange.tracks.track import Track

if TYPE_CHECKING:
    from homerange.plot.heat.comparisons import Picture

ASK = "Name the column and the outcomes that count, as in `--outcome result=goal`."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Success(PitchAnalysis):
    """One map's success rate against that of all the maps, from the same places.

    Attributes
    ----------
    player : str
        The map's id.
    surface : Surface
        Its rate minus everyone's, from -1 to 1. Zero far from any of its attempts.
    attempts : Surface
        How many of its attempts lie near each cell. The picture fades where they are few.
    table : pandas.DataFrame
        Its `attempts`, `successes` and `rate`, and the `expected_rate`: everyone's, from the
        places of those attempts.
    """

    name = "success"
    title = "Success rate"
    about = (
        "Orange shows where attempts succeeded more often than is usual from there, and blue "
        "where less. The colour fades where attempts are few."
    )
    stems = ("success",)

    player: str
    surface: Surface
    attempts: Surface
    table: pd.DataFrame
    _own: Track
    _usual: float
    _against: str

    @classmethod
    def of(cls, study: FinishedStudy, name: str) -> Self:
        player, maps = named(name, study.ranges), [each for each in study.ranges if each.has_area]
        side, everyone = Side.of(player), _everyone(maps)
        own, field = _attempts(side.sample or everyone), _attempts(everyone)
        if not len(own):
            raise InputError(f"{player.id!r} has no attempts with an outcome. Choose another map.")
        kernel = KERNELS[study.run.plan[Smoothing].kernel]
        near = partial(_near, grid=side.surface.grid, bandwidth=side.bandwidth / kernel.factor**2)
        usual, alone = float(_outcomes(field).mean()), len(own) == len(field)
        expected = np.full(len(own), usual)
        if not alone:
            rates = _ratio(near(field, _outcomes(field)), near(field, None))
            expected = Surface(rates, side.surface.grid).at(*_within(own, side.surface.grid))
        attempts = near(own, None)
        excess = _ratio(near(own, _outcomes(own) - expected), attempts)
        against = _against(study, len(field), usual, alone=alone)
        row = {"id": player.id, "attempts": len(own), "successes": int(_outcomes(own).sum())}
        table = pd.DataFrame(
            [row | {"rate": _outcomes(own).mean(), "expected_rate": expected.mean()}]
        )
        return cls(
            player=player.id,
            surface=replace(side.surface, values=excess),
            attempts=replace(side.surface, values=attempts),
            table=table,
            pitch=pitch_of(study.run),
            tables={cls.name: table},
            highlights=(table,),
            notes=(f"A success is the outcome {everyone.success_is!r}. {against}",),
            options=(Rating(success=player.id),),
            _own=own,
            _usual=usual,
            _against=against,
            _subjects=subjects(maps),
        )

    def __repr__(self) -> str:
        return f"Success({self.player!r})"

    def _picture(self) -> "Picture":
        from homerange.plot.heat.comparisons import Rates

        row = self.table.iloc[0]
        facts = f"{row['successes']:,} of {row['attempts']:,} ({row['rate']:.0%})"
        facts += f", where {row['expected_rate']:.0%} is usual. {self._against}"
        return Rates(self.surface, self.attempts, self._own, self._usual, self.player, facts)

    def _rasters(self) -> dict[str, Raster]:
        bands = {
            ("success rate minus the usual rate", "share"): self.surface.values,
            ("attempts nearby", "count"): self.attempts.values,
        }
        return {self.name: Raster(self.surface, bands, {"id": self.player})}


def _everyone(maps: list[HomeRange]) -> Sample:
    samples = [sample for sample in map(sample_of, maps) if sample is not None]
    if not samples:
        raise InputError(NOT_KEPT)
    everyone = Sample.joined(samples)
    if everyone.tracking:
        raise InputError("These maps are of tracking, which has no outcomes. Map a file of shots.")
    if not (everyone.success == 1).any():
        raise InputError(f"No attempt is known to have succeeded. {ASK}")
    if not (everyone.success == 0).any():
        raise InputError(f"No attempt is known to have failed. {ASK}")
    return everyone


def _attempts(sample: Sample) -> Track:
    """With each one's outcome for its weight."""
    return Track(sample.x, sample.y, weights=sample.success).take(np.isfinite(sample.success))


def _outcomes(attempts: Track) -> Floats:
    assert attempts.weights is not None
    return attempts.weights


def _near(points: Track, values: Floats | None, grid: Grid, bandwidth: Floats) -> Floats:
    """The sum of the values round each cell, in which one at the cell itself counts in full."""
    density = reflected(bin_within(points.x, points.y, values, grid), grid, bandwidth)
    return density * (2 * math.pi * math.sqrt(bandwidth[0, 0] * bandwidth[1, 1]))


def _within(points: Track, grid: Grid) -> tuple[Floats, Floats]:
    """A rate, unlike a density, doesn't fall away beyond the outermost cells' centres."""
    return points.x.clip(grid.x[0], grid.x[-1]), points.y.clip(grid.y[-1], grid.y[0])


def _ratio(sums: Floats, attempts: Floats) -> Floats:
    return np.asarray(np.divide(sums, attempts, out=np.zeros_like(sums), where=attempts > 1e-3))


def _against(study: FinishedStudy, count: int, usual: float, *, alone: bool) -> str:
    if alone:
        return f"Nobody else was mapped, so each place is set against the overall {usual:.0%}."
    chosen = study.run.plan[Selecting]
    whose = "of the chosen players" if chosen.players or chosen.teams else "that were mapped"
    return f"The usual rate at each place is that of all {count:,} attempts {whose}."
