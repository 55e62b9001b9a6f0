"""One group's result."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from pyproj import CRS
from shapely import MultiPolygon

from homerange.core.arrays import Floats
from homerange.core.errors import InputError, Message
from homerange.geometry.hulls import hull_isopleths
from homerange.geometry.isopleths import isopleths
from homerange.geometry.polygons import polygonal
from homerange.geometry.surface import Surface
from homerange.movement.model import Model
from homerange.movement.variogram import Variogram, variogram
from homerange.options.estimating import parse_levels
from homerange.options.fields import parsed
from homerange.results.itinerary import Itinerary
from homerange.results.sample import Sample
from homerange.tracks.timing import periods
from homerange.tracks.track import Track

Shapes = dict[float, MultiPolygon]
"""Polygons by level, in the working CRS."""
Limit = Literal["low", "high"]
LIMITS: tuple[Limit, Limit] = ("low", "high")
HIGHEST_DENSITY_LEVEL = 99.99
SPLIT = ("shifted", "central_place")
"""The statuses of ranges that were made from parts of a track."""


class Outline(NamedTuple):
    shape: MultiPolygon
    area: float
    """As first measured. A polygon that has been to another CRS and back differs a little."""


class FixesElsewhere(Protocol):
    """Where a result that doesn't hold its fixes gets them. Each raises InputError if it can't."""

    def track(self, id: str) -> Track: ...

    def positions(self, id: str) -> Floats: ...


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Estimate:
    """What an estimator finds. With no surface, the isopleths are hulls round the fixes."""

    status: str = "ok"
    message: str = ""
    surface: Surface | None = None
    bandwidth: Floats | None = None
    model: Model | None = None
    limits: tuple[float, float] | None = None
    fitted: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class HomeRange(Estimate):
    """The result for one animal, one part of a track or one player.

    Attributes
    ----------
    id, method, status : str
        Whose result it is, how it was estimated, and whether it can be used.
    message : str
        Why the status is not ``ok``.
    n, moved : int
        How many fixes were used, and how many of them were moved inside the boundary.
    crs : pyproj.CRS
        The working coordinate system, in which `surface`, `shapes` and `track` lie.
    surface : Surface or None
        The probability density. Hulls have none.
    bandwidth : ndarray or None
        The bandwidth matrix, in m².
    model : Model or None
        The movement model, under the default bandwidth.
    limits : tuple of float or None
        The 95% confidence limits on every area, as multiples of it.
    fitted : dict
        Whatever else the method fitted or chose.
    labels, extras : dict
        The values that the group was picked by, and its further columns in the summary.
    region : shapely.MultiPolygon or None
        Where the boundary and the barrier let it be.
    room : float
        The area inside the boundary in m², which no upper limit passes. Infinite with none.
    periods : ndarray or None
        When each stretch of tracking began and ended, in seconds since 1970, shaped (n, 2).
    itinerary : Itinerary
        Its `stays` and `journeys`, or its `trips`, where they were looked for.
    whole : dict
        For a track that was split, the area at each of the run's levels if it is left whole.
    """

    id: str
    method: str
    crs: CRS
    n: int
    moved: int = 0
    labels: Mapping[str, str] = field(default_factory=dict)
    extras: Mapping[str, Any] = field(default_factory=dict)
    region: MultiPolygon | None = None
    room: float = math.inf
    periods: Floats | None = None
    itinerary: Itinerary = field(default_factory=Itinerary)
    whole: Mapping[float, float] = field(default_factory=dict)
    _fixes: Track | FixesElsewhere
    _outlines: dict[tuple[float, Limit | None], Outline] = field(default_factory=dict)
    _sample: Sample | None = None
    """What a heat map is compared by. Not every folder keeps it."""
    _too_coarse: bool = False
    """Whether the surface is only the mean of a finer one, which an early folder did not keep."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", Message(self.message))

    def __repr__(self) -> str:
        return f"HomeRange({self.id!r}, method={self.method!r}, n={self.n}, status={self.status!r})"

    @property
    def has_area(self) -> bool:
        """Whether the status is one that comes with isopleths."""
        return self.status in ("ok", "unbounded", *SPLIT)

    @property
    def n_eff(self) -> float:
        """The effective sample size: how many independent fixes would be as informative."""
        return self.fitted.get("n_eff", math.nan) if self.model is None else self.model.n_eff

    @property
    def h(self) -> float:
        """The geometric mean of the bandwidth's two axes, in metres."""
        return math.nan if self.bandwidth is None else float(np.linalg.det(self.bandwidth) ** 0.25)

    @property
    def track(self) -> Track:
        """The fixes that were used, in time order. An opened result reads its input again."""
        return self._fixes if isinstance(self._fixes, Track) else self._fixes.track(self.id)

    @property
    def positions(self) -> Floats:
        """The fixes' x and y alone, shaped (n, 2)."""
        if isinstance(self._fixes, Track):
            return np.column_stack([self._fixes.x, self._fixes.y])
        return self._fixes.positions(self.id)

    @property
    def variogram(self) -> Variogram | None:
        """The empirical variogram, or None for fixes with no times."""
        track = self.track
        if track.time is None or len(track) < 3 or track.time[-1] == track.time[0]:
            return None
        return variogram(track.time, track.x, track.y)

    def shapes(self, levels: Sequence[float], limit: Limit | None = None) -> Shapes:
        """The isopleths as polygons in the working coordinate system.

        Parameters
        ----------
        levels : sequence of float
            The isopleths, in percent.
        limit : {"low", "high"}, optional
            Give the polygons of that confidence limit instead.

        Returns
        -------
        dict
            A MultiPolygon for each level. It is empty if there is no area, or no such limit.

        Examples
        --------
        >>> import homerange as hr
        >>> (result,) = hr.estimate(hr.simulate(50, seed=1)).values()
        >>> result.shapes([80])[80].geom_type
        'MultiPolygon'
        """
        return {level: each.shape for level, each in self._outlined(levels, limit).items()}

    def area(self, level: float = 95) -> float:
        """The area of one isopleth.

        Parameters
        ----------
        level : float, default 95
            The isopleth, in percent.

        Returns
        -------
        float
            Square metres, or NaN if the status is one with no area.

        Examples
        --------
        >>> import homerange as hr
        >>> (result,) = hr.estimate(hr.simulate(50, seed=1)).values()
        >>> result.area(50) < result.area(95)
        True
        """
        return self._outlined([level], None)[level].area if self.has_area else math.nan

    def _outlined(self, levels: Sequence[float], limit: Limit | None) -> dict[float, Outline]:
        if limit not in (None, *LIMITS):
            raise InputError(f"limit can't be {limit!r}: use 'low' or 'high'.")
        scale = (self.limits or (math.inf,) * 2)[LIMITS.index(limit)] if limit else 1
        if not self.has_area or math.isinf(scale):
            return {}
        if any((level, limit) not in self._outlines for level in levels):
            for level, shape in self._traced(levels, scale).items():
                self._outlines.setdefault((level, limit), Outline(shape, shape.area))
        return {level: self._outlines[level, limit] for level in levels}

    def _traced(self, levels: Sequence[float], scale: float) -> Shapes:
        require_detail([self])
        levels = parsed("levels", levels, parse_levels)
        if self.surface is not None:
            require_density_levels(levels)
            return isopleths(self.surface, levels, scale=scale, region=self.region)
        hulls = hull_isopleths(self.positions, levels, self.fitted)
        if self.region is None:
            return hulls
        return {level: polygonal(hull.intersection(self.region)) for level, hull in hulls.items()}


def narrowest_kernel(home_range: HomeRange) -> float:
    """The finest detail in its density, in metres. Zero if that is not known."""
    if home_range.bandwidth is None:
        return home_range.fitted.get("narrowest_kernel_m", 0)
    return math.sqrt(np.linalg.eigvalsh(home_range.bandwidth)[0])


def require_density_levels(levels: Sequence[float]) -> None:
    if max(levels) > HIGHEST_DENSITY_LEVEL:
        raise InputError(
            "A density never ends, so it has no 100% isopleth. Use `--levels 99.9`, or "
            "`--method mcp` for a polygon round all the fixes."
        )


def require_detail(ranges: Iterable[HomeRange]) -> None:
    for each in ranges:
        if each._too_coarse:
            raise InputError(
                f"The saved raster of {each.id!r} is too coarse for this: its cells are wider than "
                "the bandwidth. Estimate again with the command in run.json."
            )


def redrawn(home_range: HomeRange, shapes: Shapes, surface: Surface | None, crs: CRS) -> HomeRange:
    """The result on another plane, where it has these isopleths and no others."""
    outlines: dict[tuple[float, Limit | None], Outline] = {
        (level, None): Outline(shape, shape.area) for level, shape in shapes.items()
    }
    return replace(home_range, crs=crs, surface=surface, _outlines=outlines)


def without_fixes(home_range: HomeRange) -> HomeRange:
    """The result with an empty track, once nothing more is to be made from its fixes."""
    return replace(home_range, _fixes=Track(np.zeros(0), np.zeros(0)), _sample=None)


def sample_of(home_range: HomeRange) -> Sample | None:
    return home_range._sample


def positions_at_hand(home_range: HomeRange) -> Floats:
    """For pictures, which do without the fixes of an opened result whose input is gone."""
    try:
        return home_range.positions
    except InputError:
        return np.zeros((0, 2))


def periods_at_hand(home_range: HomeRange) -> Floats:
    """None are known for an early folder that doesn't hold them, once its input is gone."""
    if home_range.periods is not None:
        return home_range.periods
    try:
        return periods(home_range.track.time)
    except InputError:
        return periods(None)
