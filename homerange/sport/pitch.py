"""The pitch, in the one frame: metres, own goal at x = 0, and y growing to the player's left."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.paths import exists
from homerange.geometry.grid import Bounds, grown
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import (
    LOCAL,
    locate,
    on_map,
    transform_shapes,
    working_planes,
)
from homerange.options.sport import Drawing
from homerange.reading.polygons import read_polygons
from homerange.sport.sports import FOOTBALL, SPORTS, Sport

SIDES = (2.0, 2000.0)
"""The shortest and the longest side, in metres."""
_SIZED = re.compile(r"([a-z _-]*?)[\s:=]*(?:(\d+\.?\d*)\s*m?\s*[x×,]\s*(\d+\.?\d*)\s*m?)?")
_OTHER_NAMES = {"": "football", "soccer": "football", "rugby_union": "rugby"}
_OTHER_NAMES |= {"nhl": "ice_hockey", "nfl": "american_football"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Pitch:
    sport: Sport
    length: float
    width: float
    sized: bool = False
    """Whether the size was given, so that a file's own doesn't replace it."""
    polygon: shapely.MultiPolygon | None = None
    """A playing area of any shape. It keeps its own coordinates, and has no markings."""
    crs: CRS = LOCAL
    directed: bool = False
    """Whether the points are known to attack to the right."""
    crop: Bounds | None = None
    """The part that a small-sided game was played on, which is all that pictures show."""
    style: Drawing = field(default_factory=Drawing)

    def __post_init__(self) -> None:
        if not all(SIDES[0] <= side <= SIDES[1] for side in (self.length, self.width)):
            raise InputError(
                f"The pitch is {self.length:.4g} × {self.width:.4g} m, and each side must be from "
                f"{SIDES[0]:g} to {SIDES[1]:,g} m. Check its size and its units."
            )

    @property
    def bounds(self) -> Bounds:
        """The box round the playing area."""
        if self.polygon is not None:
            west, south, east, north = self.polygon.bounds
            return west, south, east, north
        return grown((0, 0, self.length, self.width), *self.sport.apron)

    @cached_property
    def region(self) -> shapely.MultiPolygon | None:
        """The playing area, unless it fills `bounds`."""
        if not self.sport.rounding:
            return self.polygon
        radius = self.sport.rounding * self.scale
        core = shapely.box(*grown(self.bounds, -radius, -radius))
        return polygonal(core.buffer(radius))

    @property
    def area(self) -> float:
        return float((self.region or shapely.box(*self.bounds)).area)

    @property
    def scale(self) -> float:
        """The markings' size: 1, unless the pitch is too small to hold them as they are."""
        share = min(self.length / self.sport.length, self.width / self.sport.width)
        return share if share < 0.65 else 1.0

    def beyond(self, x: Floats, y: Floats) -> Floats:
        """How many metres each point is outside `bounds`."""
        west, south, east, north = self.bounds
        return np.asarray(np.hypot(x - x.clip(west, east), y - y.clip(south, north)))

    def styled(self, given: Mapping[str, Any]) -> Self:
        """With those of the `given` keywords that choose a look, and are not None."""
        chosen = {name: value for name, value in given.items() if value is not None}
        return replace(self, style=Drawing.pick(vars(self.style) | chosen))

    def bandwidth(self, *, tracking: bool) -> float:
        """The default, which is the same for every pitch that has the usual markings."""
        return float(f"{self.sport.bandwidths[0 if tracking else 1] * self.scale:.2g}")

    def zone_edges(self) -> tuple[Floats, Floats] | None:
        """The x and the y of the lines of the pictures' grid of zones."""
        if self.style.zone_grid is None:
            return None
        columns, rows = map(int, self.style.zone_grid.split("x"))
        box = self.bounds if self.polygon is not None else (0, 0, self.length, self.width)
        return np.linspace(box[0], box[2], columns + 1), np.linspace(box[1], box[3], rows + 1)

    def lines(self) -> list[Floats]:
        """The outline and the markings, each shaped (n, 2)."""
        area = self.region or shapely.box(*self.bounds)
        found = list(shapely.get_rings(shapely.get_parts(area)))
        if self.polygon is None:
            sport, middle = self.sport, np.array([self.length, self.width]) / 2
            from_end = np.array([-middle[0], 0])
            depths = [depth * self.scale for depth in sport.across]
            marks = [np.array([[depth, 0], [depth, middle[1]]]) + from_end for depth in depths]
            # Where play stops at an end line or a side line, the outline already draws it.
            edges = np.array([[[middle[0], 0], middle], [[0, middle[1]], middle]])
            marks += list(edges[np.array(sport.apron) > 0])
            if sport.corner:
                marks.append(middle - np.array(sport.corner) * self.scale)
            marks += [np.array(mark) * self.scale + from_end for mark in sport.ends]
            marks += [np.array(mark) * self.scale for mark in sport.middle]
            halfway = shapely.LineString([(middle[0], 0), (middle[0], self.width)])
            found += list(shapely.intersection([halfway, *_mirrored(marks, middle)], area))
            if sport.goal:
                found += _mirrored([np.array(sport.goal) * self.scale + from_end], middle)
        parts = shapely.get_parts(found)
        return [shapely.get_coordinates(part) for part in parts[shapely.length(parts) > 0]]


def _mirrored(marks: list[Any], middle: Any) -> list[Any]:
    signs = ((1, 1), (1, -1), (-1, 1), (-1, -1))
    return [shapely.LineString(mark * sign + middle) for mark in marks for sign in signs]


def parse_pitch(value: Any, crs: CRS | None = None) -> Pitch:
    """A sport, a size, both as `futsal:38x20`, or a polygon.

    >>> pitch = parse_pitch("Ice hockey: 60x30")
    >>> pitch.bounds, pitch.region is None
    ((0, 0, 60.0, 30.0), False)
    """
    if isinstance(value, tuple | list | np.ndarray):
        if np.ndim(value) == 2 and len(value) > 2:
            return _any_shape(shapely.Polygon(value), crs)
        value = "x".join(map(str, value))
    if value is None or isinstance(value, str):
        typed = _SIZED.fullmatch((value or "").strip().lower())
        name = re.sub(r"[ -]", "_", typed[1]) if typed else "?"
        if typed and (sport := SPORTS.get(_OTHER_NAMES.get(name, name))):
            length, width = float(typed[2] or sport.length), float(typed[3] or sport.width)
            return Pitch(sport=sport, length=length, width=width, sized=bool(typed[2]))
    if isinstance(value, shapely.Geometry) or hasattr(value, "iloc"):
        return _any_shape(value, crs)
    if isinstance(value, str | os.PathLike) and exists(value):
        return _any_shape(value, crs)
    raise InputError(
        f"--pitch is {value!r}. Give one of {', '.join(SPORTS)}; a size in metres, as 100x64 "
        "or futsal:38x20; or a file with a polygon."
    )


def _any_shape(source: Any, crs: CRS | None) -> Pitch:
    frame = read_polygons(source, crs or LOCAL)
    shape, plane = frame.union_all(), LOCAL
    if on_map(frame.crs):
        x, y = shapely.get_coordinates(shape).T
        plane = working_planes(locate(x, y, [np.arange(len(x))], frame.crs), frame.crs)[0]
        shape = transform_shapes(shape, frame.crs, plane)
    return polygon_pitch(polygonal(shape), plane)


def polygon_pitch(shape: shapely.MultiPolygon, plane: CRS) -> Pitch:
    """A playing area with no markings, whose cells and bandwidths are football's, to scale."""
    west, south, east, north = shape.bounds
    length, width = east - west, north - south
    size = max(length, width) / FOOTBALL.length
    tracking, events = (size * metres for metres in FOOTBALL.bandwidths)
    cell = 2.0 ** math.floor(math.log2(size))
    sport = Sport(length=length, width=width, cell=cell, bandwidths=(tracking, events))
    return Pitch(sport=sport, length=length, width=width, sized=True, polygon=shape, crs=plane)
