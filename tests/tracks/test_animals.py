"""Whole animals under the default: simulated kinds, and real ones that are easy to misjudge."""

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from tests.animals import KINDS, Scale, wander, wreck
from tests.samples import points


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [Scale(), Scale(size=1 / 3), Scale(size=3, length=2, step=2)])
def test_no_kind_of_animal_is_wrecked(kind, scale):
    assert wreck(KINDS[kind](np.random.default_rng(1), scale)) == ""


def test_a_migrant_has_the_same_three_ranges_in_any_number_of_years():
    result = KINDS["migrant, 8 years"](np.random.default_rng(0), Scale(length=2)).estimate()
    assert [each.stay for each in result.itinerary.stays] == [1, 2, 3] * 16


def detections(rng, receivers, visits, hours_apart):
    """Bursts of a detection every two minutes, at one receiver after another."""
    place = np.repeat(np.abs(rng.integers(-1, 2, visits).cumsum()) % len(receivers), 40)
    seconds = np.repeat(rng.uniform(0.5, 1.5, visits).cumsum() * hours_apart * 3600, 40)
    seconds += np.tile(np.arange(40) * 120, visits)
    return points(receivers[place], seconds=seconds).drop(columns="excluded")


@pytest.mark.parametrize(("visits", "metres", "hours"), [(6, 800, 24), (16, 25_000, 200)])
def test_a_fish_at_fixed_receivers_keeps_its_fixes_and_a_range_of_their_size(visits, metres, hours):
    rng = np.random.default_rng(3)
    receivers = np.column_stack([np.arange(5), rng.normal(0, 0.2, 5)]) * metres
    (result,) = hr.estimate(detections(rng, receivers, visits, hours)).values()
    assert result.n == 40 * visits
    assert result.area() < (20 * metres) ** 2


def test_a_small_animal_that_settles_is_alive():
    rng = np.random.default_rng(0)
    xy = rng.normal(0, (30, 10), (60, 2)) - np.outer(np.linspace(350, -1700, 60).clip(0), (1, 0))
    assert (
        hr.read(points(xy, seconds=np.arange(60) * 64_800).drop(columns="excluded"))
        .excluded.isna()
        .all()
    )


def test_rare_sorties_are_left_out_with_a_note_and_habitual_ones_stay():
    rng = np.random.default_rng(0)
    for every, left_out in ((60, 24), (30, 0)):
        xy, bearings = wander(rng, 1440, 4, 100), rng.uniform(0, 2 * np.pi, 1440 // every)
        xy[10::every] += 4000 * np.column_stack([np.cos(bearings), np.sin(bearings)])
        fixes = hr.read(points(xy, seconds=np.arange(1440) * 3600).drop(columns="excluded"))
        assert fixes["excluded"].count() == left_out
        note = fixes.attrs["notes"][-1]
        assert all(words in note for words in ("24 fixes", " km", "--no-screen")) == bool(left_out)


def test_no_toad_is_dead(animals):
    assert set(hr.read(animals / "toads.csv", crs=26917)["excluded"].dropna()) == {
        "no_time",
        "repeat",
    }


def test_the_cattle_collars_lose_their_drives(animals):
    ranges = hr.estimate(animals / "cattle.zip")
    for id, each in ranges.items():
        assert np.ptp(each.positions, axis=0).max() < 10_000
        assert (each.status == "one_position") == id.startswith("Riverside")


def test_the_stork_has_ranges_in_germany_the_sahel_and_southern_africa(animals):
    ranges = hr.estimate(animals / "stork.csv.gz")
    latitudes = ranges.stays().query("kind == 'range'")["y"]
    assert pd.cut(latitudes, [-36, -15, 8, 18, 50, 54]).value_counts(sort=False).gt(0).tolist() == [
        *(True, False, True, False, True)
    ]
    assert hr.estimate(animals / "stork.csv.gz", method="bridge", during="travel")[
        "Prinzesschen"
    ].has_area
