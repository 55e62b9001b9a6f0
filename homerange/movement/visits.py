"""The rows at which an animal reaches and leaves places that are already known."""

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.movement.haunts import Haunt, Path, runs

DAY = 86_400.0
CORE = 2.0
"""Standard deviations. A visit starts and ends this near, where 86% of a Gaussian range lies."""
EDGE = 3.5
"""Standard deviations. They hold 99.8% of it."""
AWAY = 5.0
"""Standard deviations. A Gaussian range has four fixes in a million further out."""
FAR = 10.0
"""Standard deviations. Twice as far as the edge of a range, and more than a resident's drift."""
FORAY = 3 * DAY
"""A visit takes in absences up to this long, or up to a day if they go far."""
FEWEST = 5
"""Fixes in a visit. Fewer can fall close together on any journey."""


def find_visits(path: Path, places: list[Haunt], ends: float = AWAY) -> Ints:
    """The first row, the last row and the index of the place, for each visit in time order.

    The path's own first and last fix count as at a place within `ends` standard deviations.
    """
    count = len(path.clock)
    nearest, least = np.zeros(count, int), np.full(count, np.inf)
    for index, each in enumerate(places):
        distances = each.distances(path.points)
        nearest[distances < least] = index
        least = np.minimum(least, distances)
    leaves = np.zeros(count, int)
    for distance, longest in ((AWAY, FORAY), (FAR, DAY)):
        away = runs(least > distance)
        leaves[away[path.durations(away) >= longest, 0]] = 1
    inside = least <= CORE
    # A track that starts or ends on the fringe of a place has shown no journey there.
    inside[[0, -1]] = least[[0, -1]] <= ends
    absences, rows = leaves.cumsum(), np.flatnonzero(inside)
    # Lone fixes go first, then brief calls. Each pass joins the visits that those had parted.
    for fewest, briefest in ((2, 0), (FEWEST, DAY), (FEWEST, DAY)):
        changes = np.diff(nearest[rows], prepend=-1) | np.diff(absences[rows], prepend=-1)
        starts = np.flatnonzero(changes)
        sizes = np.diff(starts, append=len(rows))
        spans = np.column_stack([rows[starts], rows[starts + sizes - 1]])
        kept = (path.durations(spans) >= briefest) & (np.diff(spans)[:, 0] + 1 >= fewest)
        rows = rows[np.repeat(kept, sizes)]
    visits = np.column_stack([spans, nearest[spans[:, 0]]])
    for at, (first, last, index) in enumerate(visits.tolist()):
        before = visits[at - 1, 1] if at else -1
        after = visits[at + 1, 0] if at + 1 < len(visits) else count
        back = path.points[max(before, 0) : first + 1][::-1]
        visits[at, 0] -= _fringe(places[index], back, first - before - 1)
        visits[at, 1] += _fringe(places[index], path.points[last : after + 1], after - last - 1)
    return visits


def _fringe(place: Haunt, points: Floats, most: int) -> int:
    """How many fixes after the first are still in the place, before a leap takes the track out.

    Where the animal is seen to walk out, they are the start of its journey instead.
    """
    distances = place.distances(points)
    out = int(np.argmax(distances > EDGE))
    return min(out - 1, most) if out and distances[out] - distances[out - 1] > CORE else 0


def between(
    path: Path, spans: Ints, briefest: float, first: int = 0, last: int | None = None
) -> Ints:
    """The stretches before, between and after the spans that last at least so long."""
    last = len(path.clock) - 1 if last is None else last
    gaps = np.column_stack([np.append(first, spans[:, 1] + 1), np.append(spans[:, 0] - 1, last)])
    gaps = gaps[gaps[:, 1] - gaps[:, 0] + 1 >= FEWEST]
    return np.asarray(gaps[path.durations(gaps) >= briefest])
