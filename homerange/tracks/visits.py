"""The fixes at which an animal reaches and leaves patches, and its travel in between."""

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask, runs
from homerange.geometry.projection import along_ground
from homerange.tracks import thresholds as limit
from homerange.tracks.track import Track

CORE = limit.APART / 2
"""A fix within this many SDs of a patch is in it, and in no other that is apart from it."""


def visits_to_one(track: Track, distances: Floats, absence: float) -> Ints:
    """The first and last row of each visit to a patch, given each fix's distance from it in SDs.

    Only an absence of at least that many seconds ends a visit.
    """
    rows = np.flatnonzero(distances <= CORE)
    steps = np.array([rows[:-1], rows[1:]]).T
    left = (track.durations(steps) >= absence) & (rows[1:] - rows[:-1] > limit.LONGEST_RUN)
    spans = np.concatenate([rows[:1], steps[left].ravel(), rows[-1:]]).reshape(-1, 2)
    return np.asarray(spans[track.durations(spans) >= limit.DAY])


def find_visits(track: Track, distances: Floats, far: float) -> Ints:
    """The first row, the last row and the range of each visit, in time order.

    `distances` has a row for each range, in its SDs. A visit ends when the animal visits another
    range, or spends a day over `far` SDs away. Any other absence is a foray, and part of the visit.
    """
    nearest, least = distances.argmin(axis=0), distances.min(axis=0)
    rows, departures = np.flatnonzero(least <= CORE), np.zeros(0, dtype=int)

    def spans_of(rows: Ints) -> tuple[Ints, Ints]:
        changes = np.diff(nearest[rows]) | np.diff(np.searchsorted(departures, rows))
        return _spans(rows, changes != 0)

    # Lone fixes go first, then brief calls at other ranges, and then those that journeys cut off.
    rows = rows[np.repeat((sizes := spans_of(rows)[1]) > 1, sizes)]
    for _ in range(2):
        spans, sizes = spans_of(rows)
        if not len(rows := rows[np.repeat(_is_visit(track, spans), sizes)]):
            return np.zeros((0, 3), dtype=int)
        # Each fix is measured from the range that the animal was last in, or else is first in.
        latest = np.repeat(nearest[rows], np.diff(rows[1:], prepend=0, append=len(track)))
        own = distances[latest, np.arange(len(track))]
        away = runs(own > far)
        departures = away[track.durations(away) >= limit.DAY, 0]
    spans = spans_of(rows)[0]
    ranges, (first, last) = nearest[spans[:, 0]], spans.T
    # The fringe of a range belongs to a visit that leaps in or out, and otherwise to the journey.
    zones = np.flatnonzero(np.diff(np.where(least <= limit.EDGE, nearest, -1), prepend=-2))
    within = np.searchsorted(zones, spans, side="right")
    fringes = zones[within[:, 0] - 1], np.append(zones, len(track))[within[:, 1]] - 1
    for ends, fringe, step in zip((first, last), fringes, (-1, 1), strict=True):
        beyond = distances[ranges, (fringe + step).clip(0, len(track) - 1)]
        np.copyto(ends, fringe, where=beyond - least[fringe] > CORE)
    # A track that starts or ends near a range has shown no journey there.
    if own[0] <= limit.AWAY and not (departures < first[0]).any():
        first[0] = 0
    if own[-1] <= limit.AWAY and not (departures > last[-1]).any():
        last[-1] = len(track) - 1
    return np.column_stack([first, last, ranges])


def _spans(rows: Ints, parted: Mask) -> tuple[Ints, Ints]:
    """The first and last of each group of rows, and its size. `parted` is true between groups."""
    edges = np.concatenate([[0], np.flatnonzero(parted) + 1, [len(rows)]])[: len(rows) + 1]
    return np.column_stack([rows[edges[:-1]], rows[edges[1:] - 1]]), np.diff(edges)


def _is_visit(track: Track, spans: Ints) -> Mask:
    sizes = spans[:, 1] - spans[:, 0] + 1
    return np.asarray((track.durations(spans) >= limit.DAY) & (sizes >= limit.FEWEST_FIXES))


def absences(visits: Ints, count: int) -> Ints:
    """The rows from each visit's last to the next one's first, and to the ends of the track."""
    return np.column_stack([np.append(0, visits[:, 1]), np.append(visits[:, 0], count - 1)])


def detours(track: Track, spans: Ints, may_return: Mask | bool) -> Floats:
    """The path of each span of rows, drawn as a few legs, as a multiple of the direct way.

    The direct way runs from its start to its end or, if it may return, by its furthest point.
    """
    starts, ends = track.seconds[spans.T]
    moments = starts[:, None] + np.outer(ends - starts, np.arange(limit.LEGS + 1) / limit.LEGS)
    corners = track.axes[
        :, np.searchsorted(track.seconds, moments).clip(spans[:, :1], spans[:, 1:])
    ]
    length = along_ground(np.diff(corners)).sum(axis=1)
    out, back = along_ground(corners - corners[..., :1]), along_ground(corners - corners[..., -1:])
    direct = np.where(may_return, (out + back).max(axis=1), out[:, -1])
    return np.asarray(length / np.maximum(direct, 1))
