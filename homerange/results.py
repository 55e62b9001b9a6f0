"""What a study gives: a result for each group, and a record of the run."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from pyproj import CRS
from shapely import MultiPolygon

from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.core.track import Track
from homerange.geometry.isopleths import isopleths
from homerange.geometry.surface import Surface
from homerange.movement.model import Model
from homerange.movement.variogram import Variogram, variogram
from homerange.options.estimating import Estimating
from homerange.options.fields import Options

Shapes = dict[float, MultiPolygon]
"""Polygons by level, in the working CRS."""

Kind = TypeVar("Kind", bound=Options)

LIMITS = ("low", "high")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Estimate:
    """What an estimator returns: a surface, or a way to make hulls."""

    status: str = "ok"
    message: str = ""
    surface: Surface | None = None
    hulls: Callable[[Sequence[float]], Shapes] | None = None
    bandwidth: Floats | None = None
    """The matrix H, in m²."""
    model: Model | None = None
    limits: tuple[float, float] | None = None
    """The 95% limits on every area, as multiples of it."""
    fitted: Mapping[str, float] = field(default_factory=dict)
    """Whatever else the method fitted or chose."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class HomeRange(Estimate):
    """One group's result. Its coordinates are in `crs`, the working CRS."""

    id: str
    method: str
    crs: CRS
    n: int
    track: Track
    labels: Mapping[str, str] = field(default_factory=dict)
    """The values that the group was picked by."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Further columns of the summary."""
    moved: int = 0
    """How many fixes were moved inside the boundary."""
    outside: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    """The fixes left out as far outside it, by their place in the group."""
    region: MultiPolygon | None = None
    """Where the boundary and the barrier let it be."""
    known: dict[tuple[float, str | None], MultiPolygon] = field(default_factory=dict)
    """The polygons made so far, by level and limit. They outlive a surface that is dropped."""

    def __repr__(self) -> str:
        return f"HomeRange({self.id!r}, method={self.method!r}, n={self.n}, status={self.status!r})"

    @property
    def has_area(self) -> bool:
        return self.status in ("ok", "unbounded")

    @property
    def n_eff(self) -> float:
        """The number of independent fixes that would give the area as exactly."""
        return math.nan if self.model is None else self.model.n_eff

    @property
    def h(self) -> float:
        """The geometric mean of the bandwidth's two axes, in metres."""
        return math.nan if self.bandwidth is None else float(np.linalg.det(self.bandwidth) ** 0.25)

    @property
    def variogram(self) -> Variogram | None:
        """None for fixes with no times."""
        time = self.track.time
        if time is None or len(time) < 3 or time[-1] == time[0]:
            return None
        return variogram(time, self.track.x, self.track.y)

    def shapes(self, levels: Sequence[float], limit: str | None = None) -> Shapes:
        """The isopleths, or their `low` or `high` limits. Empty where there are none."""
        if limit not in (None, *LIMITS):
            raise InputError(f"limit is {limit!r}. Use 'low' or 'high'.")
        scale = (self.limits or (math.inf,) * 2)[LIMITS.index(limit)] if limit else 1
        if not self.has_area or math.isinf(scale):
            return {}
        if any((level, limit) not in self.known for level in levels):
            Estimating(method=self.method, levels=tuple(levels))  # refuses what is no level
            if self.hulls is not None:
                made = self.hulls(levels)
            else:
                assert self.surface is not None
                made = isopleths(self.surface, levels, scale=scale)
            for level, shape in made.items():
                self.known.setdefault((level, limit), shape)
        return {level: self.known[level, limit] for level in levels}

    def area(self, level: float = 95) -> float:
        """The isopleth's area in m², or NaN if there is none."""
        return float(self.shapes([level])[level].area) if self.has_area else math.nan

    def rows(self, levels: Sequence[float]) -> list[dict[str, Any]]:
        """This group's rows of the summary."""
        self.shapes(levels)
        low, high = self.limits or (math.nan, math.nan)
        room = math.inf if self.region is None else self.region.area
        return [
            {
                "id": self.id,
                "level": level,
                "area_m2": (area := self.area(level)),
                "low_m2": area * low,
                "high_m2": area * high if math.isinf(high) else min(area * high, room),
                "n": self.n,
                "n_eff": self.n_eff,
                "method": self.method,
                "h_m": self.h,
                "status": self.status,
                **self.extras,
            }
            for level in levels
        ]


@dataclass(frozen=True, kw_only=True)
class Run:
    """What is known of a study before any group is estimated."""

    command: str
    levels: tuple[float, ...]
    crs: CRS
    """The input's."""
    options: tuple[Options, ...]
    sources: tuple[Any, ...]
    """Paths, and the tables of fixes that came from frames."""
    rows_read: int
    notes: tuple[str, ...] = ()
    pitch: Any = None
    """For heat maps: what the pictures are drawn on."""

    def option_set(self, kind: type[Kind]) -> Kind:
        """The run's options of one kind, or the defaults if it had none."""
        return next((each for each in self.options if isinstance(each, kind)), None) or kind()


def summary(ranges: Iterable[HomeRange], levels: Sequence[float]) -> Any:
    """A DataFrame with one row per id and level."""
    import pandas as pd  # here, so that a worker process need not load it

    return pd.DataFrame([row for home_range in ranges for row in home_range.rows(levels)])
