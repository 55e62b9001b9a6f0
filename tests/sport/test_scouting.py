"""A player against others, similar players and success rates."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

import homerange as hr
from homerange.cli.heatmap import heatmap

SQUAD = {
    "Léo Back": ("Left Back", 60, 58),
    "Rob": ("Right Back", 40, 10),
    "Lou": ("LB", 40, 58),
    "Twin": ("Right Wing", 60, 10),
    "Nine": ("Striker", 85, 34),
}


@pytest.fixture(scope="module")
def shots():
    """Everyone scores one in four, but Nine always does from the left."""
    generator = np.random.default_rng(0)
    table = pd.concat(
        pd.DataFrame(generator.normal((x, y), (6, 4), (120, 2)), columns=["x", "y"]).assign(
            player=name, position=position
        )
        for name, (position, x, y) in (SQUAD | {"Ten": ("Striker", 85, 34)}).items()
    ).reset_index(drop=True)
    scored = (table.index % 4 == 0) | ((table["player"] == "Nine") & (table["y"] > 35))
    return table.assign(event="Shot", result=np.where(scored, "Goal", "Saved"))


@pytest.fixture(scope="module")
def squad(shots):
    return hr.heatmap(shots, attacking="right")


def test_the_opposite_side_is_mirrored_unless_declined(squad):
    assert not squad.scout("leo", "Twin").shown.values.any()
    assert squad.scout("leo", "Twin", mirror=False).shown.at([60], [10]) < 0
    assert (squad.scout("leo", "Lou").second, squad.scout("Nine", "Rob").second) == ("Lou", "Rob")


@pytest.mark.parametrize("against", [(), "full-backs", "Rob,Lou"])
def test_a_position_takes_in_both_sides_and_leaves_the_player_out(squad, against):
    found = squad.scout("Léo Back", against)
    assert found.second == "the average full back"
    (row,) = found.tables["scouting"].to_dict("records")
    assert (row["forward_m"], row["left_m"]) == pytest.approx((20, 0), abs=1.5)
    assert found.shown.at([60], [58]) > 0 > found.shown.at([40], [58])


def test_a_position_with_a_side_keeps_to_it(squad):
    assert (
        squad.scout("Twin", "left back").notes[1].startswith("The mean is of Lou (mirrored), Léo")
    )


def test_peers_are_of_the_same_period(shots):
    maps = hr.heatmap(
        shots.assign(period=shots.index % 2 + 1), by="player,period", attacking="right"
    )
    assert maps.scout("Nine_2").second == maps.scout("Nine_2", "ten").second == "Ten_2"
    assert {id[-2:] for id in maps.similar("Nine_2").table["id"]} == {"_2"}


@pytest.mark.parametrize(
    ("names", "words"),
    [(("Twin",), "'Striker'"), (("Twin", "libero"), "No other player"), (("o",), "Several maps")],
)
def test_refusals_say_what_there_is(squad, names, words):
    with pytest.raises(hr.InputError, match=words):
        squad.scout(*names)


def test_the_most_similar_comes_first(squad):
    first, second = squad.similar("leo").table.head(2).to_dict("records")
    assert (first["id"], first["mirrored"]) == ("Twin", True)
    assert first["in_common"] > 0.85 > 0.3 > second["in_common"]


def test_success_is_against_everyone_from_the_same_place(squad):
    found = squad.success("Nine")
    left, right = found.surface.at([85, 85], [39, 28])
    assert (left > 0.25, abs(right) < 0.15) == (True, True)
    fade = found.plot(Figure().add_subplot()).images[0].get_array()[..., 3]
    assert fade[34, 85] > 0.8 > 0.3 > fade[34, 62] > fade[34, 20] == pytest.approx(0, abs=1e-6)


def test_better_places_are_not_better_finishing():
    places = pd.DataFrame({"x": [100] * 40 + [70] * 40, "y": 34, "made": [1, 0] * 20 + [0] * 40})
    table = pd.concat([places.assign(player="All"), places.head(40).assign(player="Near")])
    found = hr.heatmap(table, bandwidth=3).success("Near")
    assert found.table[["rate", "expected_rate"]].iloc[0].tolist() == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("columns", "options", "counts"),
    [
        ({"type": "Shot Shot Pass Pass", "result": "Goal Saved Complete Out"}, {}, [2, 1]),
        (
            {"type": "Shot Pass Pass Pass", "result": "Goal Complete Complete Out"},
            {"events": "pass"},
            [3, 2],
        ),
        ({"type": "Goal Miss SavedShot Pass", "outcome": "1 1 1 1"}, {}, [3, 1]),
        ({"type": "Shot Shot Shot Shot", "result": "Goal OwnGoal Post Goal"}, {}, [4, 2]),
        ({"SHOT_MADE_FLAG": "1 0 0 0"}, {}, [4, 1]),
        ({"end": "tor pfosten daneben tor"}, {"outcome": "end=Tor,pfosten"}, [4, 3]),
    ],
)
def test_outcomes_are_read(columns, options, counts):
    table = pd.DataFrame({name: text.split() for name, text in columns.items()})
    maps = hr.heatmap(table.assign(player="A", x=90, y=30), attacking="right", **options)
    assert maps.success("A").table[["attempts", "successes"]].iloc[0].tolist() == counts


def test_a_match_without_a_goal_still_counts(shots, squad):
    blank = shots.assign(result="Saved")
    found = hr.heatmap([shots, blank], attacking="right").success("Rob").table
    assert found[["attempts", "successes"]].iloc[0].tolist() == [2 * squad["Rob"].n, 30]
    with pytest.raises(hr.InputError, match="outcome"):
        hr.heatmap(blank, attacking="right").success("Rob")


def test_the_command_saves_them_and_the_folder_reopens(shots, squad, tmp_path):
    shots.to_csv(tmp_path / "in.csv", index=False)
    options = ["--scout", "leo", "--against", "full back", "--similar", "leo", "--success", "nine"]
    options += ["--attacking", "right", "--no-pictures", "-o", str(tmp_path / "out")]
    result = CliRunner().invoke(heatmap, [str(tmp_path / "in.csv"), *options])
    assert result.exit_code == 0, result.output
    (tmp_path / "in.csv").unlink()
    opened = hr.open(tmp_path / "out")
    again = opened.scout("leo"), opened.similar("leo"), opened.success("nine")
    for saved, found in zip(opened.analyses.values(), again, strict=True):
        (table,) = found.tables.values()
        pd.testing.assert_frame_equal(saved.tables[found.name], table, check_dtype=False, atol=1e-4)
        found.save(tmp_path / "own.png", vertical=True)
        assert (tmp_path / "own.png").read_bytes()[:4] == b"\x89PNG"
    command = json.loads((tmp_path / "out" / "run.json").read_text())["command"]
    assert {"--scout", "full back", "--similar", "--success"} <= set(shlex.split(command))
