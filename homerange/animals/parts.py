"""Results that are made of parts of a track: its ranges, its trips or its journeys."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from homerange.animals.fitting import fitted
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import NoEstimate, as_written
from homerange.core.units import area_text, some
from homerange.estimators.fits import fit_counts
from homerange.geometry.place import Place
from homerange.geometry.projection import locate, on_map, transform, working_planes
from homerange.kde.mixture import mixture
from homerange.options.estimating import Estimating
from homerange.results.home_range import HomeRange, narrowest_kernel
from homerange.results.itinerary import AREA_LEVEL
from homerange.results.summary import summary_rows
from homerange.tracks.thresholds import FEWEST_FIXES, WEEK
from homerange.tracks.timing import unbroken
from homerange.tracks.track import Track

NO_LIMIT = "{} too few crossings to give the area an upper limit."
HALTED = 0.1
"""Of a migration's usual speed. A slower step is timed as if at this, or a goose's days of grazing
on the way would outweigh its flights, and break the corridor. On a trip, halts are the purpose."""


def shifted(blank: HomeRange, options: Estimating, place: Place) -> HomeRange:
    """The mean in time of the animal's ranges, each fitted alone."""
    track, itinerary = blank.track, blank.itinerary
    assert track.time is not None
    at = itinerary.range_at(track.time)
    at *= True if track.weights is None else track.weights > 0
    numbers = (np.flatnonzero(np.bincount(at, minlength=1)[1:] >= FEWEST_FIXES) + 1).tolist()
    if not numbers:
        cause = f"It has fewer than {FEWEST_FIXES} usable fixes in any one range"
        if (at == 0).any():
            cause += ", and was travelling for the rest. `--method bridge` maps where it went"
        raise NoEstimate("too_few_fixes", f"{cause}.")
    tracks = [track.take(at == number) for number in numbers]
    parts = [fitted(blank, own, options, where) for own, where in _on_own_planes(tracks, place)]
    areas = np.array([part.area(AREA_LEVEL) for part in parts])
    held = _time_held(track.time, at)
    shares = held if track.weights is None else np.bincount(at, track.weights)
    message = (
        "The animal shifted its range, so each range was fitted alone, and its journeys add no "
        "area. The stays table has the dates, and --stays takes your own. `--by stay` gives each "
        "range its own polygons, and `--no-stays` fits the whole track."
    )
    surfaces = [part.surface for part in parts if part.surface is not None]
    limits = _summed_limits(parts, areas / areas.sum()) if parts[0].limits else None
    messages = [message, *{as_written(part.message) for part in parts if part.status == "ok"}]
    if limits and math.isinf(limits[1]):
        messages.append(NO_LIMIT.format("One of the ranges has"))
    return replace(
        blank,
        status="shifted",
        message=" ".join(filter(None, messages)),
        surface=mixture(
            surfaces,
            np.array(shares[numbers], dtype=float),
            place,
            sized=bool(options.cell_size or place.template),
        ),
        limits=limits,
        fitted={
            "n_eff": float(areas.sum() ** 2 / (areas**2 / [part.n_eff for part in parts]).sum()),
            "narrowest_kernel_m": min(map(narrowest_kernel, parts)),
            **fit_counts(parts),
        },
        extras={**blank.extras, "travelling": float(held[0] / held.sum())},
        itinerary=itinerary.with_areas(
            dict(zip(numbers, map(area_and_limits, parts), strict=True))
        ),
    )


def away_from_centre(blank: HomeRange, options: Estimating, place: Place) -> HomeRange:
    """The range of a central-place forager's trips."""
    track, itinerary = blank.track, blank.itinerary
    assert track.time is not None
    trip = itinerary.trip_at(track.time)
    away, time, trip = track.take(trip > 0), track.time[trip > 0], trip[trip > 0]
    steps = np.diff(time, prepend=time[:1])
    # The clock stops at the centre. As a gap, that time would pass for unseen travel.
    if (within := steps[1:][trip[1:] == trip[:-1]]).any():
        steps[1:][trip[1:] != trip[:-1]] = np.median(within[within > 0])
    result = fitted(blank, replace(away, time=time[:1] + steps.cumsum()), options, place)
    if result.status == "unbounded" and not any(each.complete for each in itinerary.trips):
        return result  # it was last seen on its way out
    message = (
        "The animal makes trips from one spot, so this is the range of its time away. The trips "
        "table lists them, and `--colony none` counts every fix."
    )
    more = NO_LIMIT.format("Its trips make") if result.status == "unbounded" else result.message
    return replace(result, status="central_place", message=f"{message} {as_written(more)}".strip())


def along_journeys(blank: HomeRange, options: Estimating, place: Place) -> HomeRange:
    """Bridges within each journey, and none from one journey to the next."""
    track, gap = blank.track, options.max_gap
    assert track.time is not None
    journeys = [
        np.arange(rows.start, rows.stop) for rows in blank.itinerary.travel_rows(track.time)
    ]
    rows = np.concatenate([np.zeros(0, dtype=int), *journeys])
    path, time = track.take(rows), track.time[rows]
    steps, legs = np.diff(time), np.hypot(np.diff(path.x), np.diff(path.y))
    # Tags often miss fixes in flight, and a corridor must not break there.
    longest = (
        {"auto": WEEK, "none": steps.sum()}[gap] if isinstance(gap, str) else gap.total_seconds()
    )
    within = ~np.isin(np.arange(1, len(rows)), np.cumsum([len(each) for each in journeys]))
    spanned = within & ((steps <= longest) | blank.itinerary.stopping_over(time[1:] - steps / 2))
    bridged = steps[spanned].sum() / (steps[within].sum() or 1)
    if blank.itinerary.ranges and legs[timed := spanned & (steps > 0)].any():
        speeds = legs[timed] / steps[timed]
        pace = np.quantile(speeds, 0.5, weights=legs[timed], method="inverted_cdf")
        steps[timed] = np.minimum(steps[timed], (legs[timed] / (HALTED * pace)).clip(1, longest))
    clock = np.append(time[:1], np.where(within, steps, 2 * longest)).cumsum()
    options = replace(options, max_gap=timedelta(seconds=max(longest, 1)))
    result = fitted(blank, replace(path, time=clock), options, place)
    return replace(result, fitted={**result.fitted, "time_bridged": float(bridged)})


def area_and_limits(result: HomeRange) -> tuple[float, float, float]:
    """As the table of stays gives them."""
    (row,) = summary_rows(result, [AREA_LEVEL])
    return row["area_m2"], row["low_m2"], row["high_m2"]


def close_call(result: HomeRange, other: HomeRange) -> str:
    """Both areas of a track that was only just split, or only just left whole."""
    split, whole = (result, other) if result.status == "shifted" else (other, result)
    areas = (
        f"the {AREA_LEVEL}% area is {area_text(split.area(AREA_LEVEL))} when it is split, and "
        f"{area_text(whole.area(AREA_LEVEL))} when it is not"
    )
    if split is result:
        return f"Splitting this track was a close call: {areas}."
    days = np.array([(each.start, each.end) for each in split.itinerary.ranges]).astype("M8[s]")
    dates = [" to ".join(each) for each in np.datetime_as_string(days, "D")]
    return (
        f"Leaving this track whole was a close call: {areas}. To split it, give --stays a table "
        f"of its visits, which would be {some(dates)}."
    )


def _time_held(time: Floats, at: Ints) -> Floats:
    """The seconds in each range by its number, with travel first, less any breaks in tracking."""
    steps = np.diff(time) * unbroken(time)[1:-1]
    return np.asarray(np.bincount(at[1:] * (at[1:] == at[:-1]), steps), dtype=float)


def _on_own_planes(tracks: Sequence[Track], place: Place) -> Iterator[tuple[Track, Place]]:
    """A boundary or a template lies on the animal's plane, and keeps every range there."""
    crs = place.crs
    if crs is None or not on_map(crs) or place.region is not None or place.template is not None:
        yield from ((track, place) for track in tracks)
        return
    sites = [locate(track.x, track.y, [np.arange(len(track))], crs)[0] for track in tracks]
    for track, plane in zip(tracks, working_planes(sites, crs), strict=True):
        x, y = transform(track.x, track.y, crs, plane)
        yield replace(track, x=x, y=y), replace(place, crs=plane)


def _summed_limits(parts: Sequence[HomeRange], shares: Floats) -> tuple[float, float]:
    """Independent errors add in squares, on each side alone (Zou and Donner 2008)."""
    margins = np.array([part.limits for part in parts]) - 1
    below, above = np.linalg.norm(margins * shares[:, None], axis=0).tolist()
    return 1 - below, 1 + above
