"""Results that are made of parts of a track: its ranges, its trips or its journeys."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from homerange.animals.fitting import FEWEST_FIXES, fitted
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import NoEstimate, as_written
from homerange.core.track import Track
from homerange.core.units import length_text
from homerange.estimators.fits import fit_counts
from homerange.geometry.place import Place
from homerange.geometry.projection import locate, on_map, transform, working_planes
from homerange.kde.mixture import mixture
from homerange.movement.timing import WEEK, unbroken
from homerange.options.estimating import Estimating
from homerange.results.home_range import HomeRange, narrowest_kernel
from homerange.results.itinerary import AREA_LEVEL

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
        raise NoEstimate("too_few_fixes", "None of its ranges has enough usable fixes.")
    tracks = [track.take(at == number) for number in numbers]
    parts = [fitted(blank, own, options, where) for own, where in _on_own_planes(tracks, place)]
    areas = np.array([part.area(AREA_LEVEL) for part in parts])
    held = _time_held(track.time, at)
    shares = held if track.weights is None else np.bincount(at, track.weights)
    message = (
        "The animal moved house, so each range was fitted alone, and its journeys add no area. "
        "The stays table has the dates, and `--by stay` gives each range its own polygons."
    )
    surfaces = [part.surface for part in parts if part.surface is not None]
    limits = _summed_limits(parts, areas / areas.sum())
    messages = [message, *(as_written(part.message) for part in parts if part.status == "ok")]
    messages += [NO_LIMIT.format("One of the ranges has")] * math.isinf(limits[1])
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
            "stray_fixes": sum(part.fitted.get("stray_fixes", 0) for part in parts),
            "narrowest_kernel_m": min(map(narrowest_kernel, parts)),
            **fit_counts(parts),
        },
        extras={**blank.extras, "travelling": float(held[0] / held.sum())},
        itinerary=itinerary.with_areas(dict(zip(numbers, areas.tolist(), strict=True))),
    )


def away_from_centre(blank: HomeRange, options: Estimating, place: Place) -> HomeRange:
    """The range of a central-place forager's trips."""
    track, itinerary = blank.track, blank.itinerary
    assert track.time is not None
    require_journeys(blank)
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
    journeys = [np.arange(rows.start, rows.stop) for rows in blank.itinerary.journeys(track.time)]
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


def require_journeys(blank: HomeRange) -> None:
    """Say why a track that was to be cut into trips or journeys has none."""
    itinerary = blank.itinerary
    if itinerary.trips or itinerary.ranges:
        return
    if itinerary.radius is None or itinerary.at_centre is None:
        raise NoEstimate("no_journeys", "It made no journey between ranges, and no trip.")
    if itinerary.at_centre > 0.5:
        raise NoEstimate(
            "never_left",
            f"It made no trip beyond {length_text(itinerary.radius)} from one spot, so it has no "
            "range. `--colony none` maps its fixes all the same.",
        )
    raise NoEstimate(
        "no_journeys", "No absence from the colony counts as a trip. Check --colony and --min-trip."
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
