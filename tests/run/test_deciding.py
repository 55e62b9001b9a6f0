"""An animal is judged once, the judgement is shown, and the user can overrule it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from benchmarks.stays import shifter
from tests.animals import KINDS, Scale
from tests.samples import points

DATA = Path(__file__).parents[2] / "data"
MIGRANTS, COLONY = DATA / "simulated_migrants.csv", DATA / "simulated_colony.csv"


@pytest.fixture(scope="module")
def deer():
    return hr.read(MIGRANTS).query("id in ['D1', 'D2']")


@pytest.fixture(scope="module")
def found(deer):
    return hr.estimate(deer)


def with_stays(deer, tmp_path, text, **options):
    (tmp_path / "stays.csv").write_text(text)
    return hr.estimate(deer, stays=tmp_path / "stays.csv", **options)


@pytest.mark.parametrize("path", [MIGRANTS, COLONY])
def test_the_summary_has_the_area_of_the_whole_track(path):
    split, whole = (hr.estimate(path, stays=stays).summary() for stays in (True, False))
    has_area = split["area_m2"].notna()
    assert split["whole_m2"][has_area].tolist() == whole["area_m2"][has_area].tolist()
    assert split["whole_m2"][~has_area].isna().all()


def test_journeys_have_their_dates_and_distances():
    migrant = KINDS["migrant, 1 year"](np.random.default_rng(0), Scale())
    fixes = hr.read(migrant.frame(), crs="local")
    ranges = hr.estimate(fixes)
    journeys, stays = ranges.journeys(), ranges.stays()
    assert journeys[["from_stay", "to_stay"]].fillna(0).values.tolist() == [[1, 2], [2, 3], [3, 0]]
    assert (journeys["start"] - fixes["time"][0]).dt.days.tolist() == pytest.approx(
        [120, 210, 300], abs=2
    )
    assert journeys["end"][:2].tolist() == stays["start"][1:].tolist()
    assert journeys["distance_m"].tolist() == pytest.approx([2500e3, 2500e3, 5000e3], rel=0.03)
    assert (journeys["length_m"] / journeys["distance_m"]).between(1, 1.05).all()
    assert (stays["low_m2"] < stays["area_m2"]).all() and (
        stays["area_m2"] < stays["high_m2"]
    ).all()


def test_a_flight_that_comes_back_has_its_furthest_distance():
    journeys = (
        KINDS["wader that turns back"](np.random.default_rng(0), Scale())
        .estimate()
        .itinerary.journeys
    )
    assert [each.distance_m for each in journeys] == pytest.approx([900e3, 350e3], rel=0.02)


@pytest.mark.parametrize(("crossings", "status"), [(30, "ok"), (35, "shifted")])
def test_a_close_call_gives_both_areas(crossings, status):
    xy, seconds, _ = shifter(np.random.default_rng(0), 8, stays=(600, crossings))
    (result,) = hr.estimate(points(xy, seconds=seconds)).values()
    assert result.status == status
    assert "close call" in result.message and result.message.count("km²") == 2


@pytest.mark.parametrize("crossings", [22, 45])
def test_a_clear_case_is_no_close_call(crossings):
    xy, seconds, _ = shifter(np.random.default_rng(0), 8, stays=(600, crossings))
    assert "close call" not in hr.estimate(points(xy, seconds=seconds))["a"].message


def test_months_inherit_the_decision(deer, found):
    months = hr.estimate(deer, by="month")
    assert {each.status for each in months.values()} == {"shifted"}
    assert months.stays()["n"].sum() == found.stays()["n"].sum()
    assert len(months.journeys()) == len(found.journeys())
    whole = hr.estimate(deer, by="month", stays=False)
    assert months["D1_2024-04"].area() < whole["D1_2024-04"].area() / 10


def test_a_residents_month_on_its_nest_is_not_judged_again():
    hen = KINDS["hen"](np.random.default_rng(0), Scale())
    windows = hr.estimate(hen.frame(), crs="local", window="20d")
    assert {each.status for each in windows.values()} <= {"ok", "unbounded"}


def test_a_foragers_days_keep_its_centre():
    days = hr.estimate(COLONY, window="1d")
    assert {(id[:2], each.status) for id, each in days.items()} == {
        *((f"B{bird}", "central_place") for bird in range(1, 5)),
        ("B5", "never_left"),
    }
    assert len({days[f"B1_2024-11-0{day}"].extras["at_centre"] for day in (4, 5, 6)}) > 1


def test_workers_that_read_their_own_files_share_a_colony(tmp_path):
    for id, rows in pd.read_csv(COLONY).groupby("id"):
        rows.to_csv(tmp_path / f"{id}.csv", index=False)
    with ThreadPoolExecutor(1) as pool:
        for options in ({}, {"method": "bridge", "during": "travel"}):
            spread = hr.estimate(tmp_path, executor=pool, **options).summary()
            pd.testing.assert_frame_equal(spread, hr.estimate(tmp_path, **options).summary())
            assert spread["status"].iloc[-1] != "ok"


def test_a_runs_own_stays_give_the_same_results(deer, found, run, tmp_path):
    pd.testing.assert_frame_equal(hr.estimate(deer, stays=found.stays()).summary(), found.summary())
    run("estimate", MIGRANTS, "--no-pictures", "-o", tmp_path / "a")
    shutil.copy(tmp_path / "a/stays.csv", tmp_path)
    run(
        "estimate",
        MIGRANTS,
        "--no-pictures",
        "--stays",
        tmp_path / "stays.csv",
        "-o",
        tmp_path / "b",
    )
    for name in ("summary.csv", "stays.csv", "journeys.csv"):
        assert (tmp_path / "a" / name).read_text() == (tmp_path / "b" / name).read_text()
    (tmp_path / "stays.csv").unlink()
    opened = hr.open(tmp_path / "b")
    assert len(opened["D1"].track) == opened["D1"].n
    pd.testing.assert_frame_equal(opened.journeys()[:4], found.journeys())
    assert opened.summary()["whole_m2"][:4].tolist() == pytest.approx(
        found.summary()["whole_m2"], rel=0.002
    )


def test_the_users_stays_are_obeyed_and_other_animals_are_found(deer, found, tmp_path):
    text = (
        "Animal;From;To;Stay\nD1;01.10.2024;;winter\nD1;01.01.2024;13.03.2024;winter\n"
        "D1;13.03.2024;31.08.2024;summer\n"
    )
    ranges = with_stays(deer, tmp_path, text)
    stays = ranges.stays().query("id == 'D1'")
    assert stays["stay"].tolist() == [1, 2, 1]
    assert stays["end"][:2].dt.strftime("%m-%d %H").tolist() == ["03-12 18", "08-31 18"]
    assert ranges["D2"].area() == found["D2"].area()


def test_one_open_stay_makes_a_resident(deer, found, tmp_path):
    ranges = with_stays(deer, tmp_path, "id,start,end\nD1,,\n")
    assert ranges["D1"].area() == found["D1"].whole[95]


def test_other_methods_take_the_users_stays(deer, tmp_path):
    text = "id,start,end\nD1,,2024-04-10\nD1,2024-05-01,2024-09-01\n"
    assert with_stays(deer, tmp_path, text, bandwidth="href")["D1"].status == "shifted"
    assert with_stays(deer, tmp_path, text, method="mcp", by="stay")["D1_2"].n == 496
    with pytest.raises(hr.InputError, match='by="stay"'):
        with_stays(deer, tmp_path, text, method="mcp")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,start,end\nD9,2024-01-01,2024-04-10", "'D9', which is not among"),
        ("id,start,end\nD1,2020-01-01,2020-04-10", "no range with any usable fix"),
        ("id,start,end\nD1,2024-01-01,2024-04-10\nD1,2024-03-01,", "two stays at once"),
        ("id,start\nD1,2024-01-01", "no column 'end'"),
        ("id,start,end,kind\nD1,2024-01-01,2024-04-10,home", "Row 2 has the kind 'home'"),
    ],
)
def test_bad_stays_are_refused(deer, tmp_path, text, words):
    with pytest.raises(hr.InputError, match=words):
        with_stays(deer, tmp_path, text)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        (MIGRANTS, {"by": "stay,daynight", "method": "mcp"}),
        (MIGRANTS, {"during": "travel", "method": "bridge"}),
        (COLONY, {"by": "trip", "method": "mcp"}),
    ],
)
def test_an_opened_folder_is_cut_as_it_was_whatever_the_rules_are_now(
    path, options, tmp_path, monkeypatch
):
    ranges = hr.estimate(path, **options)
    ranges.save(tmp_path, pictures=False)
    monkeypatch.delattr("homerange.animals.itineraries.Finder.decide")
    for id, each in hr.open(tmp_path).items():
        np.testing.assert_array_equal(each.track.x, ranges[id].track.x)
