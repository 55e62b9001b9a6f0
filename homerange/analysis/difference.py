"""The difference between two heat maps, where it is more than chance would give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from homerange.analysis.base import Raster, subjects
from homerange.analysis.chance import Chance, beyond_chance
from homerange.analysis.on_pitch import PitchAnalysis
from homerange.analysis.sides import Side
from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.options.analysing import Subtracting
from homerange.options.estimating import names
from homerange.plot.heat.captions import Captions
from homerange.reading.columns.names import listed
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.results.sample import NOT_KEPT
from homerange.sport.pitch import Pitch
from homerange.sport.record import pitch_of

if TYPE_CHECKING:
    from homerange.plot.heat.comparisons import Picture

FEW_SPELLS = 8
"""With fewer in a map, even a great difference can pass for chance."""
FAINT = 0.05
"""Of the greatest difference. Ground where neither played is not marked, however sure the rest."""
VERDICTS = {
    "yes": "Colour shows only the differences that are too large to be chance.",
    "no": "No clear difference: these two maps differ no more than chance would make them.",
    "too little play": "No clear difference: there is too little play to tell one from chance.",
    "not checked": "Not checked against chance, so some or all of this may be noise.",
}
"""By the table's beyond_chance."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Difference(PitchAnalysis):
    """One heat map minus another.

    Attributes
    ----------
    surface : Surface
        Per m², positive where `first` was more often. It sums to zero.
    shown : Surface
        What is drawn: the same, but zero wherever chance could have given it.
    verdict : str
        Whether anything is beyond chance, in a sentence.
    p_value : float
        How often one process would give two maps that differ as much. NaN if it is not known.
    first, second : str
        The two maps' names.
    pitch : Pitch
        What it is drawn on.
    """

    name = "difference"
    title = "Difference"
    about = "Orange shows where the first map's player was more often, and blue the second's."
    stems = ("difference",)

    surface: Surface
    shown: Surface
    verdict: str
    p_value: float
    first: str
    second: str
    _titles: tuple[str, str]

    @classmethod
    def of(cls, first: HomeRange, second: HomeRange, run: Run) -> Self:
        title = Captions.of(run, (first, second)).title
        sides = Side.of(first, title(first)), Side.of(second, title(second))
        found = cls._between(*sides, pitch_of(run))
        options = Subtracting(difference=(first.id, second.id))
        return replace(found, _subjects=subjects((first, second)), options=(options,))

    @classmethod
    def _between(cls, first: Side, second: Side, pitch: Pitch, *notes: str) -> Self:
        if first.surface.grid != second.surface.grid:
            raise InputError(
                "The two maps have different cells. Make both with one --pitch and --cell-size."
            )
        if not np.allclose(first.bandwidth, second.bandwidth):
            notes += ("The maps had different bandwidths, so both are smoothed to the wider.",)
            first, second = first.smoothed_like(second, pitch), second.smoothed_like(first, pitch)
        surface = replace(first.surface, values=first.surface.values - second.surface.values)
        if first.sample is None or second.sample is None:
            shown, answer, p_value = surface.values, "not checked", math.nan
            notes += (NOT_KEPT,)
        else:
            chance = beyond_chance(first.sample, second.sample, surface.grid)
            shown, p_value = _masked(surface.values, chance), chance.p_value
            few = chance.spells < FEW_SPELLS
            answer = "yes" if shown.any() else "too little play" if few else "no"
        titles = first.title or first.name, second.title or second.name
        table = pd.DataFrame([_row(first, second, answer, p_value)])
        return cls(
            surface=surface,
            shown=replace(surface, values=shown),
            verdict=VERDICTS[answer],
            p_value=p_value,
            first=first.name,
            second=second.name,
            _titles=titles if titles[0] != titles[1] else (first.name, second.name),
            pitch=pitch,
            tables={cls.name: table},
            highlights=(table.drop(columns="note"),),
            notes=(VERDICTS[answer], *notes),
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.first!r}, {self.second!r})"

    def _picture(self) -> "Picture":
        from homerange.plot.heat.comparisons import Contrast

        return Contrast(self.shown, *self._titles, self.verdict)

    def _rasters(self) -> dict[str, Raster]:
        bands = {("difference in probability density", "1/m2"): self.surface.values}
        if not math.isnan(self.p_value):
            bands["difference beyond chance", "1/m2"] = self.shown.values
        tags = {"first": self.first, "second": self.second, "verdict": self.verdict}
        return {self.name: Raster(self.surface, bands, tags)}


def _masked(values: Floats, chance: Chance) -> Floats:
    return np.where(values * chance.signs > FAINT * np.abs(values).max(), values, 0)


def _row(first: Side, second: Side, answer: str, p_value: float) -> dict[str, Any]:
    forward, left = (first.centre - second.centre).round(2).tolist()
    return {
        "id_a": first.name,
        "id_b": second.name,
        "beyond_chance": answer,
        "p_value": p_value,
        "forward_m": forward,
        "left_m": left,
        "note": VERDICTS[answer],
    }


def two_maps(typed: tuple[str, ...], ranges: Sequence[HomeRange]) -> tuple[HomeRange, HomeRange]:
    """An id may hold commas itself, so each comma is tried as the one between the two."""
    known = {names(each.id): each for each in ranges}
    for at in range(1, len(typed)):
        if typed[:at] in known and typed[at:] in known:
            return known[typed[:at]], known[typed[at:]]
    ids = listed(each.id for each in ranges)
    raise InputError(f"--difference takes two ids with a comma between. Choose from {ids}.")
