"""Points that are off the pitch, and points that only stand in for a missing one."""

from dataclasses import replace

import numpy as np

from homerange.core.arrays import Ints
from homerange.sport.coordinates import TOLERANCE
from homerange.sport.match import Match
from homerange.sport.stints import Stint
from homerange.tracks.boundary import brought_inside
from homerange.tracks.track import Track

FEWEST_STAND_INS = 50


def without_stand_ins(match: Match, stints: list[Stint]) -> Match:
    """No tracked player stays at exactly 0,0 for long: that is how some systems write `absent`."""
    if len(match.zeros) < FEWEST_STAND_INS:
        return match
    zero = np.zeros(len(match.fixes), dtype=bool)
    zero[match.zeros] = True
    for stint in stints:
        if np.count_nonzero(zero[stint.rows]) < max(FEWEST_STAND_INS, len(stint.rows) / 50):
            zero[stint.rows] = False
    return match.exclude(zero, "placeholder")


def on_the_pitch(match: Match) -> tuple[Match, Ints]:
    """Move near misses in and exclude the rest: the match, and the rows that were moved."""
    fixes, (west, south, east, north) = match.fixes, match.pitch.bounds
    strays, x, y = _strays(match), fixes.x, fixes.y
    if not len(strays):
        return match, strays
    if match.pitch.region is None:
        inside = x[strays].clip(west, east), y[strays].clip(south, north)
        near = np.hypot(inside[0] - x[strays], inside[1] - y[strays]) <= TOLERANCE
        landed = Track(*inside).take(near)
    else:
        landed, _, far = brought_inside(Track(x[strays], y[strays]), match.pitch.region, TOLERANCE)
        near = np.ones(len(strays), dtype=bool)
        near[far] = False
    kept = strays[near]
    moved = (landed.x != x[kept]) | (landed.y != y[kept])
    x, y = x.copy(), y.copy()
    x[kept], y[kept] = landed.x, landed.y
    match = replace(match, fixes=replace(fixes, x=x, y=y))
    return match.exclude(strays[~near], "off_pitch"), kept[moved]


def _strays(match: Match) -> Ints:
    """The usable rows that may be outside."""
    x, y, (west, south, east, north) = match.fixes.x, match.fixes.y, match.pitch.bounds
    if match.pitch.region is not None:
        return np.flatnonzero(match.fixes.usable)
    rows = np.flatnonzero((x < west) | (x > east) | (y < south) | (y > north))
    return np.asarray(rows[match.fixes.excluded.codes[rows] < 0])
