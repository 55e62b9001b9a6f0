"""What colour means. A study's maps share one scale, wherever and however many are drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap

from homerange.core.errors import InputError
from homerange.options.saving import MOST_PICTURED
from homerange.plot.heat.captions import Captions
from homerange.plot.heat.content import colour_scale
from homerange.plot.heat.themes import heat_colours
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.cards import require_minutes
from homerange.sport.pitch import Pitch
from homerange.sport.record import match_run

TILE = 100
"""Keys are per this many m²."""
HEADROOM = {"share": 1.3, "total": 2.0, "per90": 2.0}
"""How far the scale may run past the usual map's peak. Totals differ more than shares do."""


@dataclass(frozen=True, kw_only=True)
class Showing:
    """A study's maps, and how they are to be shown."""

    maps: Sequence[HomeRange]
    """Those that set the scale."""
    pitch: Pitch
    levels: Sequence[float]
    words: Captions

    @classmethod
    def of(
        cls,
        run: Run,
        maps: Sequence[HomeRange],
        pitch: Pitch | None = None,
        levels: Sequence[float] | None = None,
    ) -> Self:
        return cls(
            maps=[each for each in maps[:MOST_PICTURED] if each.surface is not None],
            pitch=pitch or match_run(run).pitch,
            levels=levels or run.levels,
            words=Captions.of(run, maps),
        )

    @cached_property
    def kind(self) -> str:
        asked = self.pitch.style.scale
        if any(math.isnan(self.words.total(each)) for each in self.maps):
            if asked not in (None, "share"):
                raise InputError(
                    "This folder is from a release that kept no totals of weights. Make the maps "
                    "again with the command in its run.json, or use `--scale share`."
                )
            return "share"
        if asked == "per90":
            require_minutes({each.id: self.words.card(each) for each in self.maps})
        return asked or self.words.run.measure.scale

    def check(self) -> None:
        """Refuse a scale or colours that no picture could be drawn with."""
        self.kind, self._colours  # noqa: B018 - each raises as it is worked out

    def without_maps(self) -> Self:
        """The same scale, light enough to send to another process."""
        light = replace(self, maps=())
        vars(light).update(kind=self.kind, _top=self._top)
        return light

    @property
    def unit(self) -> str:
        measure = self.words.run.measure
        if self.kind == "share":
            return f"% of the {measure.whole} per {TILE} m²"
        return f"{measure.unit} per {TILE} m²{' per 90 min' * (self.kind == 'per90')}"

    @property
    def key(self) -> str:
        """A column's name keeps its own letter case."""
        own = self.unit.startswith(("xG", self.words.run.measure.weights or "xG"))
        return self.unit if own else self.unit[0].upper() + self.unit[1:]

    def factor(self, each: HomeRange) -> float:
        """What turns the map's probability density into the key's unit."""
        if self.kind == "share":
            return 100 * TILE
        amount = self.words.total(each) * TILE
        if self.kind == "per90":
            return amount * 90 / (self.words.card(each).watched or math.nan)
        return amount

    def scale(self, alone: HomeRange | None = None, *, clear: bool = False) -> ScalarMappable:
        """The common scale, unless a map that stands `alone` would be one dark blot on it.

        That is a keeper's. Amounts and a fixed maximum are there to be compared, and never change.
        """
        style, top = self.pitch.style, self._top
        free = self.kind == "share" and style.colour_max is None
        if free and alone is not None and self._peak(alone) > 2 * top:
            top = self._peak(alone)
        colours = heat_colours(style, clear=True) if clear else self._colours
        return colour_scale(0, top, colours, self.pitch)

    @cached_property
    def _colours(self) -> Colormap:
        return heat_colours(self.pitch.style)

    @cached_property
    def _top(self) -> float:
        """A keeper, or a substitute with two touches, peaks so high that the rest would be pale."""
        if self.pitch.style.colour_max is not None or not self.maps:
            return self.pitch.style.colour_max or 1
        peaks = np.array([self._peak(each) for each in self.maps])
        sizes = [each.n if self.kind == "share" else self.words.total(each) for each in self.maps]
        usual = np.quantile(peaks, 0.5, weights=sizes, method="inverted_cdf")
        return float(min(peaks.max(), HEADROOM[self.kind] * usual))

    def _peak(self, each: HomeRange) -> float:
        return 0 if each.surface is None else float(each.surface.values.max()) * self.factor(each)
