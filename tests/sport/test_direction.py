import numpy as np
import pandas as pd
import pytest

import homerange as hr


def leftward(match):
    return (match["team"] == "Home") != (match["period"] == 1)


def turned(frame, rows):
    return frame.assign(x=frame.x.mask(rows, 105 - frame.x), y=frame.y.mask(rows, 68 - frame.y))


def test_the_change_of_ends_is_inferred_and_told(maps, means):
    for team in ("Home", "Away"):
        assert means(maps)[f"{team} 1"] == pytest.approx((7, 34), abs=1)
        assert means(maps)[f"{team} 3"] == pytest.approx((44, 58), abs=3)
    assert any("Away in period 1; Home in period 2" in note for note in maps.run.notes)


def test_play_that_already_faces_one_way_is_not_turned_again(match, maps, same):
    facing = turned(match, leftward(match))
    same(hr.heatmap(facing), maps)
    same(hr.heatmap(facing.assign(direction=np.where(leftward(match), "left", "right"))), maps)


def test_sides_that_never_change_ends_are_told_apart(match, maps, same):
    same(hr.heatmap(turned(match, match["period"] == 2)), maps)


def test_without_keepers_the_file_or_the_user_must_say(match, maps, same):
    outfield = match[~match["player"].str.endswith(" 1")]
    expected = {id: each for id, each in maps.items() if not id.endswith(" 1")}
    with pytest.raises(hr.InputError, match="attacking="):
        hr.heatmap(outfield)
    stated = outfield.assign(
        attacking_direction=np.where(leftward(outfield), "Right to left", "LTR")
    )
    same(hr.heatmap(stated), expected)
    same(hr.heatmap(outfield, attacking="home=right,left"), expected)
    same(hr.heatmap(outfield, attacking={"Away": ["left", "right"]}), expected)
    assert not hr.heatmap(outfield, attacking="none").run.pitch.directed


def test_one_keeper_settles_both_teams(match, maps, means):
    found = means(hr.heatmap(match[match["player"] != "Away 1"]))
    assert found["Away 3"] == pytest.approx(means(maps)["Away 3"])


def test_a_lone_player_is_mapped_only_if_the_ends_do_not_change(match, maps, means):
    back = match[match["player"] == "Home 3"]
    with pytest.raises(hr.InputError, match="attacking="):
        hr.heatmap(back)
    for found in (
        hr.heatmap(turned(back, leftward(back))),
        hr.heatmap(back, attacking="right,left"),
    ):
        assert means(found)["Home 3"] == pytest.approx(means(maps)["Home 3"])


def test_shots_alone_show_the_direction(means):
    shots = pd.DataFrame(
        {"type": "Shot", "period": [1, 1, 2, 2], "x": [95, 91, 10, 14], "y": [30, 30, 38, 38]}
    )
    assert means(hr.heatmap(shots))["player"] == pytest.approx((93, 30))


def test_a_drill_has_no_direction():
    maps = hr.heatmap(pd.DataFrame({"time": np.arange(50) / 10, "x": 100, "y": 34}))
    assert maps["player"].extras["mean_x"] == 100
    assert not maps.run.pitch.directed


def test_a_match_with_no_periods_needs_them(match, maps, same):
    with pytest.raises(hr.InputError, match="periods="):
        hr.heatmap(match.drop(columns="period"))
    same(hr.heatmap(match.drop(columns="period"), periods="0..45,45:00-90:00"), maps)


@pytest.mark.parametrize(
    ("attacking", "message"),
    [
        ("right,left", "Name the team too"),
        ("Visitors=left,right", "not a team"),
        ("north", "corners"),
        ("up", "give right or left"),
    ],
)
def test_an_unclear_instruction_is_refused(match, attacking, message):
    with pytest.raises(hr.InputError, match=message):
        hr.heatmap(match, attacking=attacking)


def test_files_add_up_as_one_table_does(match, tmp_path, same):
    rematch = turned(match, np.ones(len(match), bool)).iloc[:9000]
    season = [match.assign(match="first"), rematch.assign(match="second")]
    season[1].loc[5, "x"] = 300
    for at, part in enumerate(season):
        part.to_parquet(tmp_path / f"{at}.parquet")
    apart, together = hr.heatmap(tmp_path), hr.heatmap(pd.concat(season))
    same(apart, together)
    pd.testing.assert_frame_equal(apart.summary([50]), together.summary([50]))
    assert apart["Home 1"].extras["mean_x"] < 9
    assert apart.excluded()[["file", "row", "reason"]].values.tolist() == [
        ["1.parquet", 6, "off_pitch"]
    ]


def test_files_are_reduced_on_an_executor(match, tmp_path, maps, same):
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    for period, half in match.groupby("period"):
        half.to_csv(tmp_path / f"{period}.csv", index=False)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        same(hr.heatmap(tmp_path, executor=executor), maps)


def test_halves_in_two_files_are_not_mixed_unturned(match):
    halves = [half for _, half in match[match["player"] == "Home 3"].groupby("period")]
    with pytest.raises(hr.InputError, match="attacking="):
        hr.heatmap(halves)
    assert hr.heatmap(halves, attacking="right,left")["Home 3"].extras["mean_y"] > 55
