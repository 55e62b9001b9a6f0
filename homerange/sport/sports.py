"""Each sport's playing area and markings, in metres.

Marks are given for one quarter of the pitch and mirrored. Their second coordinate is the
distance from the long axis.
"""

import math
from dataclasses import dataclass

Line = tuple[tuple[float, float], ...]

FOOT, YARD = 0.3048, 0.9144
WIDEST_SPOT = 0.5
"""A closed mark no wider than this is painted solid."""


def arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> Line:
    """Part of a circle, anticlockwise between two angles in degrees."""
    angles = (math.radians(start + (end - start) * step / 36) for step in range(37))
    return tuple((x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles)


def box(depth: float, width: float) -> Line:
    """Half a rectangle that stands on the end line."""
    return (0, width / 2), (depth, width / 2), (depth, 0)


def dee(radius: float, goal: float) -> Line:
    """Half of the line that keeps one distance from a goal of that width."""
    return (radius, 0), *arc(0, goal / 2, radius, 0, 90)


def spot(x: float, y: float = 0, radius: float = 0.12) -> Line:
    return arc(x, y, radius)


@dataclass(frozen=True, kw_only=True)
class Sport:
    length: float
    width: float
    cell: float
    bandwidths: tuple[float, float]
    """The narrowest default, which long tracking reaches, and that of a lone event."""
    ends: tuple[Line, ...] = ()
    """Marks measured from the end line."""
    middle: tuple[Line, ...] = ()
    """Marks measured from the halfway line."""
    across: tuple[float, ...] = ()
    """Lines from side to side, by their distance from the end line."""
    goal: Line = ()
    """Like `ends`, but it may stand off the pitch."""
    corner: Line = ()
    """A mark measured inwards from the corner, on both axes."""
    rounding: float = 0
    """The radius of the corners."""
    apron: tuple[float, float] = (0, 0)
    """How far play goes on beyond the end lines and the side lines."""
    keepers: bool = False
    """Whether one player stays by each goal."""


FOOTBALL = Sport(
    length=105,
    width=68,
    cell=1,
    bandwidths=(2, 5),
    ends=(box(5.5, 18.32), box(16.5, 40.32), spot(11, radius=0.2), arc(11, 0, 9.15, 0, 53.05)),
    middle=(arc(0, 0, 9.15, 0, 90), spot(0, radius=0.2)),
    goal=box(-2, 7.32),
    corner=arc(0, 0, 1, 0, 90),
    keepers=True,
)
_HASH_MARKS = tuple(((yard * YARD, 2.82), (yard * YARD, 3.43)) for yard in range(11, 60))

SPORTS = {
    "football": FOOTBALL,
    "futsal": Sport(
        length=40,
        width=20,
        cell=0.25,
        bandwidths=(1, 2),
        ends=(dee(6, 3.16), spot(6), spot(10)),
        middle=(arc(0, 0, 3, 0, 90),),
        goal=box(-1, 3),
        keepers=True,
    ),
    "basketball": Sport(
        length=28,
        width=15,
        cell=0.25,
        bandwidths=(0.6, 1.2),
        ends=(
            box(5.8, 4.9),
            arc(5.8, 0, 1.8, 0, 90),
            (*arc(1.575, 0, 6.75, 0, 77.9), (0, 6.6)),
            arc(1.575, 0, 1.25, 0, 90),
            arc(1.575, 0, 0.225, 0, 180),
            ((1.2, 0), (1.2, 0.9)),
        ),
        middle=(arc(0, 0, 1.8, 0, 90),),
    ),
    "nba": Sport(
        length=94 * FOOT,
        width=50 * FOOT,
        cell=0.25,
        bandwidths=(0.6, 1.2),
        ends=(
            box(19 * FOOT, 16 * FOOT),
            arc(19 * FOOT, 0, 6 * FOOT, 0, 90),
            (*arc(5.25 * FOOT, 0, 23.75 * FOOT, 0, 67.87), (0, 22 * FOOT)),
            (*arc(5.25 * FOOT, 0, 4 * FOOT, 0, 90), (4 * FOOT, 4 * FOOT)),
            arc(5.25 * FOOT, 0, 0.75 * FOOT, 0, 180),
            ((4 * FOOT, 0), (4 * FOOT, 3 * FOOT)),
        ),
        middle=(arc(0, 0, 6 * FOOT, 0, 90),),
    ),
    "ice_hockey": Sport(
        length=200 * FOOT,
        width=85 * FOOT,
        cell=0.5,
        bandwidths=(1.2, 2.5),
        ends=(
            arc(31 * FOOT, 22 * FOOT, 15 * FOOT),
            spot(31 * FOOT, 22 * FOOT),
            arc(11 * FOOT, 0, 6 * FOOT, 0, 90),
            ((11 * FOOT, 3 * FOOT), (7.7 * FOOT, 3 * FOOT), (7.7 * FOOT, 0)),
        ),
        middle=(arc(0, 0, 15 * FOOT, 0, 90), spot(20 * FOOT, 22 * FOOT)),
        across=(11 * FOOT, 75 * FOOT),
        rounding=28 * FOOT,
        keepers=True,
    ),
    "field_hockey": Sport(
        length=91.4,
        width=55,
        cell=1,
        bandwidths=(2, 4),
        ends=(dee(14.63, 3.66), spot(6.475)),
        across=(22.9,),
        goal=box(-1.2, 3.66),
        keepers=True,
    ),
    "handball": Sport(
        length=40,
        width=20,
        cell=0.25,
        bandwidths=(1, 2),
        ends=(dee(6, 3), dee(9, 3), ((7, 0), (7, 0.5))),
        goal=box(-1, 3),
        keepers=True,
    ),
    "rugby": Sport(
        length=100,
        width=70,
        cell=1,
        bandwidths=(2, 5),
        ends=(spot(0, 2.8),),
        across=(5, 22, 40),
        apron=(10, 0),
    ),
    "american_football": Sport(
        length=120 * YARD,
        width=160 * FOOT,
        cell=1,
        bandwidths=(2, 4),
        ends=_HASH_MARKS,
        across=tuple(yard * YARD for yard in range(10, 60, 5)),
        goal=box(-0.6, 5.64),
    ),
    "tennis": Sport(
        length=23.77,
        width=10.97,
        cell=0.25,
        bandwidths=(0.5, 1),
        ends=(((0, 0), (0.2, 0)),),
        middle=(((0, 4.115), (11.885, 4.115)), ((6.4, 4.115), (6.4, 0), (0, 0))),
        apron=(6.4, 3.66),
    ),
}
