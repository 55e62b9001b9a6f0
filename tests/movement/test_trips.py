"""Central places and trips."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import trips as cases
from homerange.geometry.projection import EARTH_RADIUS
from homerange.movement.trips import DAY, HOUR, Trip, find_central_place


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def boobies(animals):
    return list(cases.real_tracks(animals / "masked_boobies.csv.gz"))


def along_a_line(kilometres, step=HOUR):
    x = 1000 * np.array(kilometres, dtype=float)
    return np.column_stack([x, 0 * x]), step * np.arange(len(x)), None


@pytest.mark.parametrize("name", cases.FORAGERS)
def test_foragers_are_recognised(name):
    assert all(place and place.trips for place in cases.recognised(cases.FORAGERS[name], 5))


@pytest.mark.parametrize("name", cases.OTHERS)
def test_other_animals_are_not(name):
    assert not any(cases.recognised(cases.OTHERS[name], 5))


def test_a_forager_has_its_centre_trips_and_share(rng):
    place = find_central_place(*cases.forager(rng), None)
    assert np.hypot(*place.centre) < 5
    assert [trip.complete for trip in place.trips] == [True] * 6
    assert place.share_at_centre == pytest.approx(0.6, abs=0.04)


def test_time_with_the_logger_off_is_time_at_the_centre(rng):
    place = find_central_place(*cases.forager(rng, trips=20, off_within=500), None)
    assert place.share_at_centre == pytest.approx(0.6, abs=0.06)


def test_trips_run_from_the_centre_to_the_centre():
    track = along_a_line([9, 5, 0, 0, 4, 8, 4, 0, 6, 7])
    place = find_central_place(*track, centre=np.zeros(2), radius=1000)
    assert place.trips == (
        Trip(0, 2, 9000, 9000, False),
        Trip(3, 7, 8000, 16000, True),
        Trip(7, 9, 7000, 7000, False),
    )
    assert place.share_at_centre == pytest.approx(3 / 9)


@pytest.mark.parametrize(
    ("options", "firsts"),
    [({}, [3]), ({"shortest": 0}, [0, 3]), ({"shortest": 5 * HOUR}, []), ({"radius": 9000}, [])],
)
def test_the_shortest_trip_and_the_radius_can_be_set(options, firsts):
    track = along_a_line([0, 5, 0, 0, 4, 8, 4, 0])
    place = find_central_place(*track, centre=np.zeros(2), **{"radius": 1000, **options})
    assert [trip.first for trip in place.trips] == firsts


def test_no_trip_spans_the_year_between_two_deployments():
    points, time, _ = along_a_line([0, 0, 4, 8, 0, 0, 4, 8, 0])
    time[4:] += 365 * DAY
    place = find_central_place(points, time, None, centre=np.zeros(2), radius=1000)
    assert [(trip.first, trip.last, trip.complete) for trip in place.trips] == [
        (1, 3, False),
        (5, 8, True),
    ]
    assert place.share_at_centre == pytest.approx(3.5 / 7)


def test_distances_round_the_pole_follow_great_circles(rng):
    place = find_central_place(*cases.round_the_pole(rng), None)
    (trip,) = place.trips
    # Over the pole it is 72° to the far side, and the bird strays up to 4° north.
    assert 72 < np.degrees(trip.max_distance / EARTH_RADIUS) < 76
    assert np.linalg.norm(place.centre) == pytest.approx(EARTH_RADIUS, abs=30)


def test_repeated_times_change_nothing(rng):
    points, time = cases.forager(rng)
    once = find_central_place(points, time, None)
    twice = find_central_place(points.repeat(2, axis=0), time.repeat(2), None)
    assert [trip.length for trip in twice.trips] == pytest.approx([t.length for t in once.trips])


@pytest.mark.parametrize(
    ("count", "step", "noise", "stated", "never_left"),
    [
        (720, 120, 6, False, True),
        (720, 120, 60, True, True),
        (720, 120, 60, False, False),
        (720, 6 * HOUR, 6, False, False),
        (720, 10, 6, False, False),
    ],
)
def test_only_a_close_watch_shows_that_an_animal_never_left(
    rng, count, step, noise, stated, never_left
):
    track = cases.observed(rng, [np.zeros((count, 2))], step, noise)
    place = find_central_place(*track, np.full(count, noise) if stated else None)
    assert bool(place) == never_left
    assert not place or (place.trips, place.share_at_centre) == ((), pytest.approx(1))


@pytest.mark.parametrize("step", [0, HOUR])
@pytest.mark.parametrize("kilometres", [[0], [0, 5], [0] * 30, range(30)])
def test_there_is_always_an_answer_when_trips_are_asked_for(kilometres, step):
    track = along_a_line(kilometres, step)
    assert find_central_place(*track) is None
    assert 0 < find_central_place(*track, assume=True).share_at_centre <= 1
    assert find_central_place(*track, centre=np.array([0, 1e5])).share_at_centre == 0


@pytest.mark.parametrize(
    ("name", "trips"), [("colony", [4, 4, 4, 4, 0]), ("migrants", [None] * 4), ("deer", [None] * 4)]
)
def test_the_samples(name, trips):
    tracks = cases.real_tracks(Path(__file__).parents[2] / "data" / f"simulated_{name}.csv")
    places = [find_central_place(*track) for _, track, _ in tracks]
    assert [place and len(place.trips) for place in places] == trips


def test_boobies_with_track2kbas_settings(shared, boobies):
    ratios, extra = cases.against_track2kba(shared, boobies, colony=True, **cases.TRACK2KBA)
    assert ratios.to_numpy() == pytest.approx(1, abs=0.001)
    assert len(extra) <= 1


@pytest.mark.parametrize("options", [{}, cases.TRACK2KBA])
def test_boobies_with_the_nest_found(shared, boobies, options):
    ratios, _ = cases.against_track2kba(shared, boobies, **options)
    assert ratios.notna().mean() >= 0.95


def test_the_booby_that_never_leaves(boobies):
    (track,) = (track for id, track, _ in boobies if id == "69303")
    assert find_central_place(*track).trips == ()


def test_a_booby_with_two_trips(animals):
    deployment = {"start": "2016-06-25 16:25", "end": "2016-06-29 09:32"}
    ((_, track, _),) = cases.real_tracks(animals / "igotu_booby.csv", **deployment)
    trips = find_central_place(*track).trips
    assert [trip.max_distance for trip in trips] == pytest.approx([136_500, 115_900], rel=0.01)


def test_no_other_real_animal_is_central(animals):
    assert [id for id, track, _ in cases.real_others(animals) if find_central_place(*track)] == []
