"""Central places and trips."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from benchmarks import trips as cases
from benchmarks.stays import as_track
from homerange.geometry.projection import EARTH_RADIUS
from homerange.tracks.thresholds import DAY, HOUR
from homerange.tracks.trips import find_trips, share_at
from tests.samples import ORIGIN, points

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def along_a_line(kilometres, step=HOUR):
    x = 1000 * np.array(kilometres, dtype=float)
    return points(np.column_stack([x, 0 * x]), seconds=step * np.arange(len(x))).set_crs(
        None, allow_override=True
    )


def trips_of(frame, **options):
    """With a hull, since only the trips matter."""
    options = {"colony": ORIGIN, "colony_radius": 1000, **options}
    ranges = hr.estimate(frame, crs="local", method="mcp", **options)
    table = ranges.trips()
    hours = [
        (table[end] - pd.Timestamp("2024", tz="UTC")) / pd.Timedelta("1h")
        for end in ("start", "end")
    ]
    return table.assign(start=hours[0], end=hours[1]), ranges["a"]


def study(*tracks):
    frames = [points(xy, seconds=time, id=str(at)) for at, (xy, time) in enumerate(tracks)]
    return [each.status for each in hr.estimate(pd.concat(frames), jobs=1).values()]


@pytest.mark.parametrize("name", cases.FORAGERS)
def test_foragers_are_recognised(name):
    assert all(cases.recognised(cases.FORAGERS[name], 5))


@pytest.mark.parametrize("name", cases.OTHERS)
def test_other_animals_are_not(name):
    assert not any(cases.recognised(cases.OTHERS[name], 5))


def test_a_forager_has_its_centre_trips_and_share(rng):
    track = cases.forager(rng)
    circle = cases.find_central_place(*track)
    assert np.hypot(*circle.place) < 5
    assert find_trips(as_track(*track), circle).complete.tolist() == [True] * 6
    assert share_at(as_track(*track), circle) == pytest.approx(0.6, abs=0.04)


def test_time_with_the_logger_off_is_time_at_the_centre(rng):
    track = cases.forager(rng, trips=20, off_within=500)
    circle = cases.find_central_place(*track)
    assert share_at(as_track(*track), circle) == pytest.approx(0.6, abs=0.06)


def test_trips_run_from_the_centre_to_the_centre():
    trips, result = trips_of(along_a_line([9, 5, 0, 0, 4, 8, 4, 0, 6, 7]))
    assert trips[["start", "end", "max_distance_m", "length_m", "complete"]].values.tolist() == [
        [0, 2, 9000, 9000, False],
        [3, 7, 8000, 16000, True],
        [7, 9, 7000, 7000, False],
    ]
    assert result.extras["at_centre"] == pytest.approx(3 / 9)


@pytest.mark.parametrize(
    ("options", "starts", "cause"),
    [
        ({}, [3], ""),
        ({"min_trip": "1s"}, [0, 3], ""),
        ({"min_trip": "5h"}, [], "as far as 8.00 km from the central place, but no absence lasted"),
        ({"colony_radius": 9000}, [], "stayed within 9.00 km"),
        ({"colony_radius": 7000}, [], "as far as 8.00 km from the central place, but too briefly"),
    ],
)
def test_the_shortest_trip_and_the_radius_can_be_set(options, starts, cause):
    trips, result = trips_of(along_a_line([0, 5, 0, 0, 4, 8, 4, 0]), **options)
    assert trips["start"].tolist() == starts
    assert cause in result.message


def test_no_trip_spans_the_year_between_two_deployments():
    frame = along_a_line([0, 0, 4, 8, 0, 0, 4, 8, 0])
    frame.loc[4:, "time"] += pd.Timedelta(days=365)
    trips, result = trips_of(frame)
    assert trips[["n", "complete"]].values.tolist() == [[3, False], [4, True]]
    assert result.extras["at_centre"] == pytest.approx(3.5 / 7)


def test_distances_round_the_pole_follow_great_circles(rng):
    xyz, time = cases.round_the_pole(rng)
    circle, track = cases.find_central_place(xyz, time), as_track(xyz, time)
    assert len(find_trips(track, circle).spans) == 1
    # Over the pole it is 72° to the far side, and the bird strays up to 4° north.
    assert 72 < np.degrees(track.away(circle.place).max() / EARTH_RADIUS) < 76


def test_repeated_times_change_nothing(rng):
    xy, time = cases.forager(rng)
    once, twice = (as_track(xy.repeat(n, axis=0), time.repeat(n)) for n in (1, 2))
    circle = cases.find_central_place(xy.repeat(2, axis=0), time.repeat(2))
    dates = [each.time[find_trips(each, circle).spans] for each in (once, twice)]
    np.testing.assert_array_equal(*dates)


def one_rough_trip(rng, share=0.5):
    """Ten days at sea, with Argos errors that are not stated."""
    return cases.forager(rng, trips=1, hours=240, share=share, reach=8e5, step=6 * HOUR, noise=3000)


def test_birds_that_each_made_one_trip_share_a_colony(rng):
    assert study(one_rough_trip(rng)) != ["central_place"]
    assert study(one_rough_trip(rng), one_rough_trip(rng)) == ["central_place"] * 2


def test_birds_that_start_far_apart_or_seldom_leave_share_none(rng):
    xy, time = one_rough_trip(rng)
    assert "central_place" not in study(one_rough_trip(rng), (xy + 70e3, time))
    assert "central_place" not in study(*(one_rough_trip(rng, share=0.83) for _ in range(3)))


def test_only_its_colony_shows_that_a_bird_never_left(rng):
    sitter = cases.observed(rng, [np.full((720, 2), 200)], 120)
    mouse = cases.small_range(rng, size=50, crossing=4 * HOUR)
    assert study(sitter) == ["ok"]
    assert study(cases.forager(rng), sitter, mouse) == ["central_place", "never_left", "ok"]


@pytest.mark.parametrize(("hours", "is_central"), [(1, True), (3, False)])
def test_a_schedule_too_sparse_to_show_trips_gives_an_ordinary_range(rng, hours, is_central):
    track = cases.forager(rng, trips=20, step=hours * HOUR)
    assert bool(cases.find_central_place(*track)) == is_central


@pytest.mark.parametrize(("days", "is_central"), [(35, True), (110, False)])
def test_an_absence_of_a_season_is_no_trip(rng, days, is_central):
    way = cases.loop(rng, days * 4, 2e6)
    track = cases.observed(rng, [np.zeros((200, 2)), way, np.zeros((200, 2))], DAY / 4)
    assert bool(cases.find_central_place(*track)) == is_central


@pytest.mark.parametrize(("trips", "is_central"), [(2, False), (3, True)])
def test_a_centre_wider_than_gps_error_takes_a_habit(rng, trips, is_central):
    track = cases.forager(rng, trips=trips, hours=120, reach=5e5, step=HOUR, noise=1000)
    assert bool(cases.find_central_place(*track)) == is_central


@pytest.mark.parametrize("step", [0, HOUR])
@pytest.mark.parametrize("kilometres", [[0], [0, 5], [0] * 30, range(30)])
def test_there_is_always_an_answer_when_trips_are_asked_for(kilometres, step):
    _, result = trips_of(
        along_a_line(kilometres, step), colony="auto", colony_radius=None, min_trip="1h"
    )
    assert result.status != "failed"
    assert 0 < result.extras["at_centre"] <= 1


@pytest.mark.parametrize(("name", "trips"), [("colony", 16), ("migrants", 0), ("deer", 0)])
def test_the_samples(name, trips):
    assert len(hr.estimate(DATA / f"simulated_{name}.csv").trips()) == trips


def test_boobies_with_track2kbas_settings(shared):
    options = {"colony": cases.COLONY, "method": "mcp", **cases.TRACK2KBA}
    ratios, extra = cases.against_track2kba(shared, **options)
    assert ratios.to_numpy() == pytest.approx(1, abs=0.001)
    assert len(extra) <= 1


@pytest.mark.parametrize("options", [{}, {"method": "mcp", **cases.TRACK2KBA}])
def test_boobies_with_the_nest_found(shared, options):
    ratios, _ = cases.against_track2kba(shared, **options)
    assert ratios.notna().mean() >= 0.95


def test_a_booby_with_two_trips(animals):
    deployment = {"start": "2016-06-25 16:25", "end": "2016-06-29 09:32"}
    trips = hr.estimate(animals / "igotu_booby.csv", **deployment).trips()
    assert trips["max_distance_m"].tolist() == pytest.approx([136_500, 115_900], rel=0.01)


def test_breeding_albatrosses_share_their_colony(animals):
    ranges = hr.estimate(animals / "albatrosses.csv.gz")
    breeders = ["12110945", "12118905", "12138851", "12139296", "14030908", "A1084", "unknown3"]
    assert {ranges[id].status for id in breeders} == {"central_place"}
