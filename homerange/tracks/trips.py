"""Central places: the spot that an animal keeps coming back to, and its trips from there.

Each track is looked at alone (`find_centre`), the study's animals are then judged together
(`colonies_among`), and each gets its verdict (`central_place`). Tracks are `in_metres`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask, quantile
from homerange.geometry.projection import along_ground
from homerange.tracks import thresholds as limit
from homerange.tracks.patches import Patch
from homerange.tracks.stillness import error_radii, is_noise, within_error
from homerange.tracks.timing import evenly, unbroken, usual_step, watched
from homerange.tracks.track import Track
from homerange.tracks.visits import detours


@dataclass(frozen=True)
class Circle:
    place: Floats
    radius: float


@dataclass(frozen=True)
class Centre:
    """A spot where an animal rests, and from which most of its time away is on trips."""

    circle: Circle
    is_nest: bool
    """Whether it is no wider than location error."""
    trips: int
    """How many complete ones were seen."""
    reach: float
    """The median distance of the fixes on them, in metres."""
    time_away: float
    time_tracked: float


@dataclass(frozen=True)
class Trips:
    spans: Ints
    """The last row at the centre and the first one back, where the track has them."""
    complete: Mask
    """Whether the animal was seen to leave and to come back."""


def find_centre(track: Track) -> Centre | None:
    """The track's most used spot or else the one where it begins, if trips are made from it."""
    if len(track) < limit.HABIT * limit.FEWEST_FIXES or not track.duration:
        return None
    sample = _moments(track)
    for spot in (_densest(sample), track.axes[:, 0], track.axes[:, -1]):
        if (circle := _circle(sample, spot)) and (centre := _as_centre(track, sample, circle)):
            return centre
    return None


def _moments(track: Track) -> Track:
    """The fixes at even times. A gap counts, since loggers are often off at the nest."""
    return track.take(evenly(watched(track.seconds), limit.SAMPLE))


def _densest(sample: Track) -> Floats:
    """The middle of the smallest circle that holds the share of time that a centre needs."""
    axes = sample.axes[:, :: limit.FEWEST_FIXES]
    squares = ((axes[:, :, None] - axes[:, None]) ** 2).sum(axis=0)
    return np.asarray(axes[:, np.sort(squares)[:, int(limit.AT_CENTRE * len(squares))].argmin()])


def _circle(sample: Track, spot: Floats) -> Circle | None:
    """The circle near a spot that parts the time there from time far away, if one does."""
    inside = np.arange(limit.FEWEST_FIXES, len(sample) - 2)
    beyond = np.minimum((inside * limit.MORE_TIME).astype(int), len(sample) - 2)
    is_new = np.diff(sample.seconds, prepend=np.inf) != 0
    for needed in (2, limit.ISOLATED):  # the first pass finds the middle of the spot
        away = sample.away(spot)
        # One fix before a long gap stands for many moments, but is no centre by itself.
        ranked = np.sort(away).clip(max(np.sort(away[is_new])[: limit.FEWEST_FIXES][-1], 1))
        isolation = ranked[beyond] / ranked[inside]
        if isolation.max(initial=0) < needed:
            return None
        members = sample.take(away <= 2 * ranked[inside[isolation.argmax()]])
        spot = members.centre()
    edge, away = 2 * quantile(members.away(spot), limit.BULK), sample.away(spot)
    return Circle(spot, max(edge, _loafing(away[away > limit.ISOLATED * edge]), 1))


def _loafing(away: Floats) -> float:
    """The ground round a centre that is too small beside the trips to be part of them."""
    return quantile(away) / limit.FAR if len(away) else 0


def _as_centre(track: Track, sample: Track, circle: Circle) -> Centre | None:
    away, moments = track.away(circle.place), sample.away(circle.place)
    is_home = (away[[0, -1]] <= circle.radius).all()
    if np.mean(moments <= circle.radius) < limit.AT_CENTRE and not is_home:
        return None
    trips = find_trips(track, circle)
    if not trips.complete.any() or not _are_outings(track, circle, trips):
        return None
    resting, tracked = track.take(away <= circle.radius), float(np.ptp(watched(track.seconds)))
    durations = track.durations(trips.spans)
    reach = quantile(away[away > 2 * circle.radius])
    # Many loggers are off at the nest, and then their fixes there are of arrivals and departures.
    is_seen = 2 * len(resting) * usual_step(np.diff(track.seconds)) > tracked - durations.sum()
    resting = Patch(resting.take(slice(limit.SEARCHED_FIXES))).fixes
    is_small = limit.FAR * quantile(resting.away(circle.place), limit.BULK) < reach
    # A centre that the animal moves about in is a range, unless it is left only briefly and far.
    if not (is_small and durations.max() < limit.WEEK) and is_seen and not is_noise(resting):
        return None
    return Centre(
        circle,
        is_nest=is_small and within_error(resting),
        trips=int(trips.complete.sum()),
        reach=reach,
        time_away=float(durations.sum()),
        time_tracked=tracked,
    )


def _are_outings(track: Track, circle: Circle, trips: Trips) -> bool:
    """Whether most of the fixes away are on trips that go out and back, and are seen to.

    A migrant stays away for longer, an animal that wakes from its den wanders, and a few fixes
    can't show what an animal did between them.
    """
    spans, durations = trips.spans, track.durations(trips.spans)
    is_outing = (durations < limit.LONGEST_TRIP) & (np.diff(spans)[:, 0] > limit.FEWEST_FIXES)
    is_outing &= detours(track, spans, may_return=True) <= limit.TRIP_DETOUR
    if trips.complete.any():
        # A trip that the battery cuts short is about as long as the others. An emigration is not.
        is_outing &= durations <= 2 * durations[trips.complete].max()
    away = np.count_nonzero(track.away(circle.place) > 2 * circle.radius)
    return bool(np.sum(np.diff(spans[is_outing]) - 1) > away / 2)


def colonies_among(centres: Sequence[Centre]) -> list[Circle]:
    """Those centres whose animals are foragers, by their own trips or with their neighbours'."""
    places = np.array([each.circle.place for each in centres]).T
    reaches = np.array([each.reach for each in centres])
    found = []
    for centre in centres:
        apart = along_ground(places - centre.circle.place[:, None])
        shared = np.flatnonzero(apart <= np.minimum(reaches, centre.reach) / limit.AWAY).tolist()
        if _are_foragers([centre]) or _are_foragers([centres[each] for each in shared]):
            # One radius suits the colony better than each bird's few trips suit its own.
            radius = np.median([centres[each].circle.radius for each in shared])
            found.append(Circle(centre.circle.place, float(radius)))
    return found


def _are_foragers(colony: Sequence[Centre]) -> bool:
    """One trip from a nest is enough. A wider centre may be a range, so it takes a habit."""
    if any(each.is_nest for each in colony):
        return True
    away, tracked = np.sum([(each.time_away, each.time_tracked) for each in colony], axis=0)
    is_habit = len(colony) > 1 or colony[0].trips >= limit.HABIT
    return bool(is_habit and away >= limit.AT_CENTRE * tracked)


def central_place(track: Track, own: Centre | None, colonies: Sequence[Circle]) -> Circle | None:
    """An animal's own centre if that is a colony, or else a colony where its track begins or ends.

    So a bird that never leaves, or never returns, is known by its neighbours.
    """
    if not colonies:
        return None
    places = np.array([each.place for each in colonies]).T
    if own and (same := (places == own.circle.place[:, None]).all(axis=0)).any():
        return colonies[int(same.argmax())]
    apart = along_ground(places[:, None] - track.axes[:, [0, -1], None]).min(axis=0)
    nearest = colonies[int(apart.argmin())]
    if apart.min() > 2 * nearest.radius:
        return None
    trips = find_trips(track, nearest)
    if len(trips.spans):
        return nearest if _are_outings(track, nearest, trips) else None
    return nearest if is_noise(track) and share_at(track, nearest) > 1 - limit.MINOR else None


def assumed_circle(track: Track, place: Floats | None) -> Circle:
    """The best centre for an animal that the user says has one, at `place` if that is given."""
    sample = _moments(track)
    spots = [_densest(sample), track.axes[:, 0]] if place is None else [place]
    circles = list(filter(None, (_circle(sample, spot) for spot in spots)))
    if circles and place is None:
        return circles[0]
    spot = spots[0]
    # A place that the user gives may be the middle of a colony, some way from this bird's nest.
    edges = [each.radius + float(along_ground(each.place - spot)) for each in circles]
    return Circle(spot, max(*edges, _loafing(sample.away(spot)), quantile(error_radii(track))))


def find_trips(
    track: Track, circle: Circle, *, is_given: bool = False, shortest: float | None = None
) -> Trips:
    """The absences from a circle that go well beyond it, and that last long enough.

    A radius that `is_given`, and `shortest` in seconds, are the user's and are taken as they are.
    """
    away, joined = track.away(circle.place), unbroken(track.seconds)
    out = away > circle.radius
    linked = np.concatenate([[False], out[1:] & out[:-1], [False]]) & joined
    first, last = np.flatnonzero(out & ~linked[:-1]), np.flatnonzero(out & ~linked[1:])
    left, returned = joined[first], joined[last + 1]
    spans = np.column_stack([first - left, last + returned])
    reach = circle.radius if is_given else 2 * circle.radius
    # With no shortest time, it takes two fixes that location error can't explain.
    beyond = np.append(0, (away > reach + (shortest is None) * error_radii(track)).cumsum())
    kept = beyond[last + 1] - beyond[first] >= (2 if shortest is None else 1)
    durations = track.durations(spans)
    if shortest is None:
        # A turn round the colony is brief beside a trip, but an hour is a trip beside any other.
        shortest = min(limit.MAIN * durations[kept].max(initial=0), limit.HOUR)
    kept &= durations >= shortest
    return Trips(spans[kept], (left & returned)[kept])


def share_at(track: Track, circle: Circle) -> float:
    """The share of the tracked time that is spent in the circle."""
    steps = np.diff(track.seconds) * unbroken(track.seconds)[1:-1]
    inside = (track.away(circle.place) <= circle.radius).astype(float)
    if not steps.any():
        return float(inside.mean())
    return float(min(steps @ (inside[1:] + inside[:-1]) / 2 / steps.sum(), 1))
