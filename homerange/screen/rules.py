"""The rules that look along a track. Each id is judged by its own fixes alone."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.geometry.projection import DEGREES, transform
from homerange.options.fields import flag
from homerange.options.reading import Reading
from homerange.screen.carried import carried_ends
from homerange.screen.dropped import still_ends
from homerange.screen.legs import Tracks, batches
from homerange.screen.notes import notes_on_ends
from homerange.screen.outliers import far_ends, spikes
from homerange.screen.time_filters import within_windows

Rule = Callable[[Tracks], Iterator[Ints]]


def screen(fixes: Fixes, options: Reading) -> Fixes:
    """Apply the time windows, then exclude repeats, outliers and what is not the animal."""
    if fixes.time is None:
        for name in ("start", "end", "max_speed"):
            if getattr(options, name) is not None:
                raise InputError(
                    f"{flag(name)} needs times, and no column of times was found. Name the "
                    "column with --time."
                )
        return fixes
    fixes = within_windows(fixes, fixes.time, options)
    limits: dict[str, Rule] = {}
    measured = fixes
    if options.max_speed is not None:
        fixes.require_tracks("--max-speed")
        limits["max_speed"] = partial(_too_fast, limit=options.max_speed)
        if fixes.crs.is_projected:  # the user's limit is on the ground, and a map may stretch it
            x, y = transform(fixes.x, fixes.y, fixes.crs, DEGREES)
            fixes = fixes.exclude(np.isinf(x), "impossible_position")
            measured = replace(fixes, x=x, y=y, crs=DEGREES)
    found: dict[str, list[Ints]] = {}
    kept: list[Ints] = []
    for tracks in batches(measured):
        judged = _judgements(tracks, kept) if options.screen and not fixes.pooled else {}
        for reason, rule in ({"repeat": _repeats} | judged | limits).items():
            if parts := list(rule(tracks)):
                found.setdefault(reason, []).extend(parts)
                tracks = tracks[~np.isin(tracks.rows, np.concatenate(parts))]
    for reason, parts in found.items():
        fixes = fixes.exclude(np.concatenate(parts), reason)
    return replace(fixes, notes=(*fixes.notes, *notes_on_ends(fixes, found, kept)))


def _judgements(whole: Tracks, kept: list[Ints]) -> dict[str, Rule]:
    return {
        "spike": spikes,
        "far_from_track": far_ends,
        "carried": carried_ends,
        "still_at_end": partial(still_ends, whole=whole, kept=kept),
    }


def _repeats(tracks: Tracks) -> Iterator[Ints]:
    """The rows that have the id, time and position of an earlier one."""
    tied = np.flatnonzero(tracks.time[1:] == tracks.time[:-1])
    if not len(tied):
        return
    part = tracks[np.union1d(tied, tied + 1)]
    keys = (part.y, part.x, part.time, part.track)
    order = np.lexsort(keys)
    same = np.all([key[order][1:] == key[order][:-1] for key in keys], axis=0)
    if same.any():
        yield part.rows[order[1:][same]]


def _too_fast(tracks: Tracks, *, limit: float) -> Iterator[Ints]:
    """The rows out of reach, working outwards from the longest stretch within the limit."""
    for track in tracks.holding(_breaks(tracks, limit)):
        edges = np.concatenate([[0], _breaks(track, limit) + 1, [len(track)]])
        anchor = edges[np.diff(edges).argmax()]
        yield from _out_of_reach(track[anchor:], limit)
        yield from _out_of_reach(track[anchor::-1], limit)


def _breaks(tracks: Tracks, limit: float) -> Ints:
    return np.flatnonzero(tracks.legs > _reach(np.diff(tracks.time), limit))


def _reach(microseconds: Ints, limit: float) -> Floats:
    return np.asarray(limit * np.maximum(np.abs(microseconds) / 1e6, 1))


def _out_of_reach(track: Tracks, limit: float) -> Iterator[Ints]:
    resumed = 0
    for last in _breaks(track, limit):
        if last < resumed:
            continue
        resumed = last + 1
        while resumed < len(track):
            ahead = slice(resumed, resumed + 64)
            reach = _reach(track.time[ahead] - track.time[last], limit)
            within = track.distance(last, ahead) <= reach
            resumed += within.argmax() if within.any() else len(within)
            if within.any():
                break
        yield track.rows[last + 1 : resumed]
