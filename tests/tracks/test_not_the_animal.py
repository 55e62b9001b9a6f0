import numpy as np
import pytest

from benchmarks import screening
from benchmarks.screening import BEHAVIOURS, DAY, FAULTS, HOUR, Story, is_right, screened


def story(noise=10, interval=HOUR):
    return Story(np.random.default_rng(0), interval, noise)


@pytest.mark.parametrize("tell", FAULTS + BEHAVIOURS)
@pytest.mark.parametrize(("interval", "noise"), [(300, 25), (HOUR, 0), (4 * HOUR, 3)])
def test_only_the_animals_fixes_stay(tell, interval, noise):
    assert is_right(screened(tell, 0, interval, noise))


@pytest.mark.parametrize("tell", FAULTS[:3])
def test_areas_are_those_of_the_clean_track(tell):
    assert screening.area_errors(tell, 1).max() < 0.1


def test_each_cut_has_a_reason_and_a_note(read, reasons):
    told = story(0).stay(DAY, False, at=(30_000, 0)).stay(HOUR, True, at=(0, 0)).roam(20 * DAY)
    frame = told.stay(5 * DAY, False, at=told.here + 100).frame()
    fixes = read(frame, crs="local")
    expected = dict.fromkeys(range(24), "carried") | dict.fromkeys(range(505, 625), "still_at_end")
    assert reasons(fixes) == expected
    assert "a: left out 24 fixes from 2024-01-01 00:00 to 2024-01-01 23:00 UTC" in fixes.notes[-2]
    assert "120 fixes" in fixes.notes[-1] and "--no-screen" in fixes.notes[-1]
    assert read(frame, crs="local", screen=False).usable.all()


def test_a_long_stay_at_the_nest_is_kept_and_named(read):
    fixes = read(screening.forager(story(3), 20 * DAY).frame(), crs="local")
    assert fixes.usable.all()
    assert "nest or a den, and were kept" in fixes.notes[-1]


def test_one_trip_from_the_nest(read):
    told = story(3, 60).stay(DAY, True).go(np.array([40e3, 0]), 13, True).roam(8 * HOUR)
    fixes = read(told.go(np.zeros(2), 13, True).stay(2 * DAY, True).frame(), crs="local")
    assert fixes.usable.all()


def test_a_dropped_argos_tag_on_the_date_line(read):
    frame = story(0).roam(60 * DAY, sigma=30_000, tau=5 * DAY).stay(20 * DAY, False).frame()
    random = np.random.default_rng(1)
    error = random.choice([300, 800, 4000], len(frame))
    x, y = frame[["x", "y"]].to_numpy().T + random.normal(0, error, (2, len(frame)))
    frame = frame.assign(lon=(x / 55e3 + 360) % 360 - 180, lat=60 + y / 111e3, location_error=error)
    usable = read(frame).usable
    assert not usable[~frame.real].any()
    assert usable[frame.real].mean() > 0.99


def test_a_collar_dropped_at_a_bed_that_was_used_once(read):
    told = story().stay(10 * HOUR, True).roam(30 * DAY).stay(20 * DAY, False, at=(0, 0))
    assert not read(told.frame(), crs="local").usable[-480:].any()
