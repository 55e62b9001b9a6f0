"""Which of an animal's fixes are left out, and why. Each animal is judged by its own fixes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

import numpy as np

from homerange.core.arrays import Floats, Ints, Times
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.units import length_text, some
from homerange.estimators.record import spanned
from homerange.options.fields import flag
from homerange.options.reading import Reading
from homerange.tracks.ends import carried_ends, still_end
from homerange.tracks.outliers import find_outliers
from homerange.tracks.speed_limit import too_fast
from homerange.tracks.track import Track

CAUSES = {
    "carried": "the animal makes no such journey, so the tag was probably in an office or a car",
    "still_at_end": "the tag lies still to the end, so it has probably dropped or the animal died",
}


def screen(fixes: Fixes, options: Reading) -> Fixes:
    """Apply the time window, then exclude repeats, outliers and what is not the animal."""
    if fixes.time is not None:
        fixes = within_window(fixes, fixes.time, options)
    else:
        for name in ("start", "end", "max_speed"):
            if getattr(options, name) is not None:
                raise InputError(
                    f"{flag(name)} needs times, and no column of times was found. Name the "
                    "column with --time."
                )
    if options.max_speed is not None:
        fixes.require_tracks("--max-speed")
    found: dict[str, list[Ints]] = defaultdict(list)
    notes: list[str] = []
    for animal, rows in fixes.tracks().items():
        screened = _Screened(rows, track_of(fixes, rows))
        screened.exclude("repeat", _repeats(screened.track))
        if options.screen and not fixes.pooled and len(rows):
            screened.track = screened.track.in_metres(fixes.crs, roughly=True)
            notes += [f"{animal}: {note}" for note in _judge(screened)]
        if options.max_speed is not None and len(rows):
            screened.track = track_of(fixes, screened.rows).in_metres(fixes.crs)
            screened.exclude("impossible_position", np.flatnonzero(np.isnan(screened.track.x)))
            screened.exclude("max_speed", too_fast(screened.track, options.max_speed))
        for reason, excluded in screened.excluded:
            found[reason].append(excluded)
    for reason, parts in found.items():
        fixes = fixes.exclude(np.concatenate(parts), reason)
    return replace(fixes, notes=(*fixes.notes, *notes))


def track_of(fixes: Fixes, rows: Ints) -> Track:
    """Those rows, which are in time order, in the input's coordinates."""
    return Track(
        fixes.x[rows],
        fixes.y[rows],
        None if fixes.time is None else fixes.time[rows].view(np.int64) / 1e6,
        None if fixes.error is None else fixes.error[rows],
    )


class _Screened:
    """One animal's remaining rows of the table with their track, and the rows excluded so far."""

    def __init__(self, rows: Ints, track: Track) -> None:
        self.rows, self.track = rows, track
        self.excluded: list[tuple[str, Ints]] = []

    def exclude(self, reason: str, places: Ints) -> None:
        """`places` count along the remaining track."""
        if len(places):
            kept = np.delete(np.arange(len(self.rows)), places)
            self.excluded.append((reason, self.rows[places]))
            self.rows, self.track = self.rows[kept], self.track.take(kept)


def _repeats(track: Track) -> Ints:
    """The fixes that have the time and the position of an earlier one."""
    tied = np.zeros(0, int) if track.time is None else np.flatnonzero(np.diff(track.time) == 0)
    if not len(tied):
        return tied
    places = np.union1d(tied, tied + 1)
    keys = np.array([track.y[places], track.x[places], track.seconds[places]])
    order = np.lexsort(keys)
    return np.asarray(places[order[1:][(np.diff(keys[:, order]) == 0).all(axis=0)]])


def _judge(screened: _Screened) -> Iterator[str]:
    """Exclude the outliers and the ends that are not the animal's, and give a note on each."""
    whole, all_rows = screened.track, screened.rows
    places, leaps = find_outliers(whole)
    order = np.arange(len(places))
    at_end = (places == order) | (places == len(whole) - len(places) + order)
    screened.exclude("spike", places[~at_end])
    if whole.time is not None:
        head, tail = carried_ends(screened.track)
        yield from _leave_out(screened, "carried", head)
        yield from _leave_out(screened, "carried", -tail)
    if len(places):
        # An outlier at an end that was part of a drive has gone with the drive.
        far = np.flatnonzero(np.isin(screened.rows, all_rows[places[at_end]]))
        named = ~at_end | np.isin(all_rows[places], screened.rows)
        screened.exclude("far_from_track", far)
        if named.any():
            yield _outlier_note(whole.take(places[named]), leaps[named])
    if whole.time is not None:
        dropped, at_nest = still_end(screened.track, was_fetched=screened.rows[-1] != all_rows[-1])
        yield from _leave_out(screened, "still_at_end", -dropped)
        if at_nest:
            yield (
                f"the last {_stretch(screened.track.seconds[-at_nest:])} lie still at a place that "
                "the animal had used before, such as a nest or a den, and were kept. If the tag "
                "had dropped off there, leave them out with --end or --deployments."
            )


def _leave_out(screened: _Screened, reason: str, count: int) -> Iterator[str]:
    """Exclude so many fixes from the start or, if `count` is negative, from the end."""
    if count:
        places = np.arange(count) if count > 0 else len(screened.rows) + np.arange(count, 0)
        yield (
            f"left out {_stretch(screened.track.seconds[places])}, because {CAUSES[reason]} "
            f"({reason}). Give --no-screen to keep such fixes."
        )
        screened.exclude(reason, places)


def _outlier_note(outliers: Track, leaps: Floats) -> str:
    count = "1 fix" if len(outliers) == 1 else f"{len(outliers):,} fixes"
    when = "" if outliers.time is None else f" ({some(_dates(outliers.time))} UTC)"
    return (
        f"left out {count} that the track leaps {spanned(leaps, length_text)} to, much further "
        f"than the animal otherwise moves{when}. Give --no-screen to keep such fixes."
    )


def _stretch(seconds: Floats) -> str:
    first, last = _dates(seconds[[0, -1]])
    if len(seconds) == 1:
        return f"1 fix at {first} UTC"
    return f"{len(seconds):,} fixes from {first} to {last} UTC"


def _dates(seconds: Floats) -> list[str]:
    return [text.replace("T", " ") for text in np.datetime_as_string(seconds.astype("M8[s]"), "m")]


def within_window(fixes: Fixes, times: Times, options: Reading) -> Fixes:
    """Exclude the fixes outside --start and --end. Both are inside the window."""
    zone = options.timezone or UTC
    start = options.start and _instant(options.start, zone, time.min)
    end = options.end and _instant(options.end, zone, time.max)
    if start is not None and end is not None and end < start:
        raise InputError(f"--end ({options.end}) is before --start ({options.start}). Swap them.")
    if start is not None:
        fixes = fixes.exclude(times < start, "before_start")
    if end is not None:
        fixes = fixes.exclude(times > end, "after_end")
    return fixes


def _instant(moment: date, zone: tzinfo, clock: time) -> np.datetime64:
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, clock)
    offset = moment.replace(tzinfo=moment.tzinfo or zone).utcoffset() or timedelta()
    return np.datetime64(moment.replace(tzinfo=None), "us") - np.timedelta64(offset)
