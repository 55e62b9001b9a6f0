"""Cases on either side of a threshold, for those that the simulated animals leave unchecked."""

import numpy as np
import pytest

from benchmarks.screening import Story
from benchmarks.stays import as_track
from homerange.tracks.ends import carried_ends, still_end
from homerange.tracks.outliers import find_outliers
from homerange.tracks.patches import Patch, separations
from homerange.tracks.stays import find_stays
from homerange.tracks.stillness import is_noise
from homerange.tracks.thresholds import DAY, HOUR, WEEK
from homerange.tracks.timing import periods
from homerange.tracks.track import Track
from tests.animals import wander


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def track(*parts, step=HOUR):
    x, y = np.vstack(parts).T
    return Track(x, y, np.arange(len(x)) * float(step))


def told(story):
    noise = story.random.normal(0, story.noise, story.xy.shape)
    return as_track(story.xy + noise, np.cumsum([0.0, *story.steps[:-1]]), None)


def home(rng, count, east=0, crossing=1, sd=1000):
    return wander(rng, count, crossing, sd) + np.array([east, 0])


def way(count, *eastings):
    return np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(eastings)), eastings)[
        :, None
    ] * [1, 0]


@pytest.mark.parametrize(("weeks", "count"), [(7, 1), (14, 2)])
def test_a_weekly_schedule_is_broken_only_by_many_missed_fixes(weeks, count):
    assert len(periods(WEEK * np.cumsum([1.0] * 9 + [weeks] + [1] * 9))) == count


@pytest.mark.parametrize(("drift", "expected"), [(4.6, True), (7.6, False)])
def test_a_tag_may_drift_a_little_and_still_be_noise(rng, drift, expected):
    assert (
        is_noise(track(rng.normal(0, 10, (90_000, 2)) + home(rng, 90_000, 0, 50, drift)))
        == expected
    )


@pytest.mark.parametrize(("speed", "count"), [(35, 0), (70, 1)])
def test_no_bird_flies_faster_than_any_animal(rng, speed, count):
    path = np.cumsum(np.outer(np.arange(200) % 4 == 0, (30 * HOUR, 0)), axis=0) + home(rng, 200)
    path[102, 1] += speed * HOUR
    assert len(find_outliers(track(path))[0]) == count


@pytest.mark.parametrize(("fixes_later", "count"), [(60, 0), (130, 1)])
def test_a_leap_is_compared_with_the_moves_of_its_own_time(rng, fixes_later, count):
    path = home(rng, 400, sd=100)
    path[100 + fixes_later :] += (5000, 0)
    path[100] += (0, 8000)
    assert len(find_outliers(track(path, step=DAY / 2))[0]) == count


@pytest.mark.parametrize(("speed", "is_cut"), [(7, False), (14, True)])
def test_with_no_stop_only_the_speed_of_a_car_is_a_drive(rng, speed, is_cut):
    story = Story(rng, 600, 3).roam(10 * DAY)
    assert bool(carried_ends(told(story.go(np.array([60e3, 0]), speed, False)))[1]) == is_cut


@pytest.mark.parametrize(("speed", "is_cut"), [(1.4, False), (3, True)])
def test_a_slow_ride_belongs_to_the_drive_and_a_walk_does_not(rng, speed, is_cut):
    story = Story(rng, 600, 3).roam(10 * DAY).go(np.array([20e3, 0]), speed, False)
    before = len(story.xy)
    path = told(story.go(np.array([80e3, 0]), 20, False).stay(DAY, False))
    assert (len(path) - carried_ends(path)[1] < before - 5) == is_cut


def test_a_collar_is_taken_to_several_places_before_the_animal(rng):
    story = Story(rng, HOUR, 3)
    for stop in range(4):
        story.stay(DAY, False, at=(20e3 * (4 - stop), 0))
    assert carried_ends(told(story.stay(HOUR, True, at=(0, 0)).roam(30 * DAY))) == (96, 0)


def test_a_dropped_collar_is_carried_on_foot_for_some_hours(rng):
    story = Story(rng, 600, 3).roam(10 * DAY).stay(5 * DAY, False)
    path = told(story.go(story.here + np.array([2.9 * HOUR, 0]), 1, False))
    assert still_end(path, was_fetched=True)[0] == pytest.approx(5 * 144 + 18, abs=3)


def test_a_dropped_collar_is_found_on_an_animal_with_a_daily_round(rng):
    beds = np.repeat(home(rng, 30, crossing=1000, sd=500), 24, axis=0)
    round = np.outer(np.sin(np.arange(720) / 24 * 2 * np.pi), (2000, 0))
    path = np.vstack([round + beds / 20, np.tile((900, 900), (120, 1))]) + rng.normal(
        0, 5, (840, 2)
    )
    assert still_end(track(path), was_fetched=False)[0] == 120


@pytest.mark.parametrize(("fixes", "is_split"), [(20, False), (60, True)])
def test_an_animal_that_changes_patch_often_is_commuting(rng, fixes, is_split):
    visits = [home(rng, fixes, 7000 * (visit % 2), crossing=2) for visit in range(12)]
    assert find_stays(track(*visits, step=DAY)).is_split == is_split


@pytest.mark.parametrize(("days", "is_split"), [(1.5, False), (3, True)])
def test_a_range_takes_more_than_a_daily_round(rng, days, is_split):
    halves = [home(rng, round(days * 144), east) for east in (0, 8000)]
    assert find_stays(track(*halves, step=600)).is_split == is_split


@pytest.mark.parametrize(("days", "kind"), [(20, "stopover"), (45, "range")])
def test_a_long_halt_with_few_crossings_is_a_range(rng, days, kind):
    halt = home(rng, 4 * days, 100e3, crossing=4 * days)
    path = track(home(rng, 600), halt, home(rng, 600, 200e3), step=DAY / 4)
    assert [each.kind for each in find_stays(path).visits] == ["range", kind, "range"]


def test_a_line_of_fixes_has_a_width_of_a_seventh_of_its_length():
    one, other = (Patch(track(way(100, -1000, 1000) + np.array([0, y]))) for y in (0, 580))
    assert separations([one, other])[0, 1] == pytest.approx(7, rel=0.05)


@pytest.mark.parametrize(("reach", "is_split"), [(35e3, False), (75e3, True)])
def test_a_foray_stays_in_the_range_and_a_long_flight_does_not(rng, reach, is_split):
    path = track(home(rng, 2000), way(120, 0, reach, 0), home(rng, 2000))
    assert find_stays(path).is_split == is_split


@pytest.mark.parametrize(("roaming", "is_split"), [(70, True), (150, False)])
def test_an_animal_that_often_roams_between_its_ranges_is_a_nomad(rng, roaming, is_split):
    turns = np.linspace(0, 2 * np.pi, roaming)
    circuit = 5000 * np.column_stack([np.cos(turns), np.sin(turns)]) + np.array([5000, 12_000])
    path = track(home(rng, 450), circuit, home(rng, 450, 10_000), step=DAY / 8)
    assert find_stays(path).is_split == is_split


@pytest.mark.parametrize(("travelling", "is_split"), [(500, True), (1300, False)])
def test_a_migrant_must_spend_a_fifth_of_its_time_in_ranges(rng, travelling, is_split):
    path = track(home(rng, 100), way(travelling, 0, 3e6), home(rng, 100, 3e6), step=DAY / 4)
    assert find_stays(path).is_split == is_split


@pytest.mark.parametrize(("swing", "is_split"), [(0.18, True), (0.33, False)])
def test_travel_gets_somewhere_unless_it_is_twice_the_direct_way(rng, swing, is_split):
    route = way(400, 0, 20e3) + swing * way(400, 0, *[20e3, 0] * 4)[:, ::-1]
    path = track(home(rng, 500), route, home(rng, 500, 20e3), step=DAY / 24)
    assert find_stays(path).is_split == is_split


def test_a_short_range_is_found_in_years_of_frequent_fixes(rng):
    path = track(home(rng, 30_000), home(rng, 24 * 18, 300e3), home(rng, 30_000))
    assert [each.kind for each in find_stays(path).visits] == ["range"] * 3
