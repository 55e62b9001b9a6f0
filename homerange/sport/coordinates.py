"""Providers' coordinate systems, and the way from each to metres on the pitch."""

from dataclasses import dataclass, replace

import numpy as np

from homerange.core.arrays import Floats, Mask
from homerange.sport.pitch import Pitch
from homerange.sport.sports import FOOT, FOOTBALL, YARD

TOLERANCE = 5.0
"""How many metres off the pitch a point may be, and still be moved in."""
_FAR = 1e6


@dataclass(frozen=True, kw_only=True)
class System:
    """Either a real unit of length, or a box that stands for the pitch whatever its size."""

    unit: float | None = None
    """In metres."""
    centred: bool = False
    x: tuple[float, float] = (0, 1)
    """The left goal line and the right."""
    y: tuple[float, float] = (0, 1)
    """The touchlines on the right and on the left of a team that attacks to the right."""
    depths: tuple[float, ...] = ()
    """Of the goal area, the penalty spot and the penalty area."""
    widths: tuple[float, ...] = ()
    """Of the penalty area, the goal area and the goal."""
    acting: bool = False
    """Whether each event is given as if its team attacked to the right."""
    placeholders: tuple[tuple[int, int], ...] = ()
    """The corners, as shares of the length and width, that stand for an unknown position."""
    sport: str | None = None
    """The pitch that it belongs to."""
    hoop: float | None = None
    """If x runs to the shooter's right and y out from the hoop: its metres from the end line."""


_METRES = System(depths=(5.5, 11, 16.5), widths=(40.32, 18.32, 7.32))
_CENTRED = System(unit=1, centred=True)
_OPTA = System(
    x=(0, 100), y=(0, 100), depths=(5.8, 11.5, 17), widths=(57.8, 26.4, 9.6), acting=True
)
SYSTEMS = {
    "metres": System(unit=1),
    "centred": _CENTRED,
    "yards": System(unit=YARD),
    "feet": System(unit=FOOT),
    "statsbomb": System(x=(0, 120), y=(80, 0), depths=(6, 12, 18), widths=(44, 20, 8), acting=True),
    "opta": replace(_OPTA, placeholders=((0, 0), (1, 1))),
    "wyscout": System(
        x=(0, 100),
        y=(100, 0),
        depths=(6, 10, 16),
        widths=(62, 26, 12),
        acting=True,
        placeholders=((0, 1), (1, 0)),
    ),
    "metrica": System(y=(1, 0)),
    "skillcorner": _CENTRED,
    "secondspectrum": _CENTRED,
    "tracab": System(unit=0.01, centred=True),
    "understat": System(
        depths=tuple(depth / 100 for depth in _OPTA.depths),
        widths=tuple(width / 100 for width in _OPTA.widths),
        acting=True,
        sport="football",
    ),
    "nba": System(unit=FOOT / 10, hoop=5.25 * FOOT, acting=True, sport="nba"),
    "nhl": System(unit=FOOT, centred=True, sport="ice_hockey"),
    "nfl": System(unit=YARD, sport="american_football"),
}


def system_of(name: str) -> System:
    """A known system, or one that is described by its ends, as `0..100,100..0`."""
    if name in SYSTEMS:
        return SYSTEMS[name]
    left, right, lower, upper = map(float, name.replace("..", ",").split(","))
    return System(x=(left, right), y=(lower, upper))


def to_metres(x: Floats, y: Floats, system: System, pitch: Pitch) -> tuple[Floats, Floats]:
    """Convert so that each of the system's markings falls on the pitch's own.

    >>> pitch = Pitch(sport=FOOTBALL, length=105, width=68)
    >>> x, y = to_metres(np.array([102.0]), np.array([18.0]), SYSTEMS["statsbomb"], pitch)
    >>> x.round(2).tolist(), y.round(2).tolist()
    ([88.5], [54.16])
    """
    if system.unit is not None:
        if system.unit != 1:
            x, y = x * system.unit, y * system.unit
        if system.hoop is not None:
            return pitch.length - system.hoop - y, pitch.width / 2 - x
        return (x + pitch.length / 2, y + pitch.width / 2) if system.centred else (x, y)
    marked = bool(system.depths) and pitch.sport == FOOTBALL and pitch.scale == 1
    source, target = (system, _METRES) if marked else (System(), System())
    span = abs(system.y[1] - system.y[0])
    insets = [(span - width) / 2 for width in source.widths]
    real_insets = [(pitch.width - width) / 2 for width in target.widths]
    return (
        _stretched(x, system.x, list(source.depths), pitch.length, list(target.depths)),
        _stretched(y, system.y, insets, pitch.width, real_insets),
    )


def _stretched(
    values: Floats, ends: tuple[float, float], insets: list[float], size: float, real: list[float]
) -> Floats:
    """Piecewise linear between the markings, and linear beyond the pitch."""
    span = ends[1] - ends[0]
    metres = (values - ends[0]) * (size / span)
    if not insets:
        return metres
    knots, targets = (
        [-_FAR, 0, *marks, *(size - mark for mark in reversed(marks)), size, _FAR]
        for marks in ([inset * size / abs(span) for inset in insets], real)
    )
    return np.asarray(np.interp(metres, knots, targets))


def at_placeholder(x: Floats, y: Floats, system: System, pitch: Pitch) -> Mask:
    """Which points, in metres, are exactly at a corner that the system uses for `unknown`."""
    found = np.zeros(len(x), dtype=bool)
    for along, across in system.placeholders:
        found |= np.hypot(x - along * pitch.length, y - across * pitch.width) < 1e-6
    return found
