"""Tell a nomad, whose camps are all parts of one large range, from an animal that moves house."""

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.movement.haunts import Haunt, Path
from homerange.movement.visits import between

MAIN = 0.1
"""The share of the time that makes a range a season's home. A smaller one may be only a camp."""
ROAMING = 0.1
"""Twice the time that a 95% isopleth leaves out, so that more is ground which it must hold."""
LEGS, DETOUR = 8, 1.5
"""A journey gets somewhere if, drawn as that many legs, it is at most so many times its beeline."""
MIGRATION = 25
"""The track's spread over its ranges'. One range round the whole would be 600 times their size."""


def is_nomad(path: Path, ranges: list[Haunt], visits: Ints) -> bool:
    """Whether much of the time is spent neither in a main range nor on the way to one."""
    total = float(path.clock[-1])
    shares = np.bincount(visits[:, 2], path.durations(visits[:, :2]), len(ranges)) / total
    within = shares @ np.square([each.spread for each in ranges]) / shares.sum()
    whole = path.points[path.sample(np.array([[0, len(path.clock) - 1]]))].var(axis=0).sum() / 2
    if whole > MIGRATION**2 * within:
        return False
    main = visits[shares[visits[:, 2]] >= MAIN]
    if not len(main):
        return True
    absences = between(path, main, 0)
    roamed = [not _gets_somewhere(path, span) for span in absences]
    return bool(path.durations(absences[roamed]).sum() > ROAMING * total)


def _gets_somewhere(path: Path, span: Ints) -> bool:
    first, last = max(span[0] - 1, 0), min(span[1] + 1, len(path.clock) - 1)
    moments = np.linspace(path.clock[first], path.clock[last], LEGS + 1)
    corners: Floats = path.points[np.searchsorted(path.clock, moments).clip(first, last)]
    length = np.linalg.norm(np.diff(corners, axis=0), axis=1).sum()
    return bool(length <= DETOUR * np.linalg.norm(corners[-1] - corners[0]))
