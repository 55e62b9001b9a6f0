"""A difference map shows only what chance would not give."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rasterio
from click.testing import CliRunner
from matplotlib.figure import Figure

import homerange as hr
from benchmarks.chance import differs, halves
from homerange.analysis.spells import spells
from homerange.cli.heatmap import heatmap
from homerange.results.home_range import sample_of

HALF = (2700, 2700)


def between(table, **options):
    maps = hr.heatmap(table, by="period", attacking="right", **options)
    return maps.difference("2", "1")


def test_halves_of_one_process_are_said_not_to_differ(tmp_path):
    halves(np.random.default_rng(1), HALF, memory=30, spread=(15, 10)).to_csv(tmp_path / "in.csv")
    options = ["--by", "player,period", "--attacking", "right", "--difference", "A_2,A_1"]
    options += ["--no-pictures", "-o", str(tmp_path / "out")]
    result = CliRunner().invoke(heatmap, [str(tmp_path / "in.csv"), *options])
    assert "No clear difference" in result.output
    (row,) = pd.read_csv(tmp_path / "out" / "difference.csv").to_dict("records")
    assert (row["beyond_chance"], row["note"][:19]) == ("no", "No clear difference")
    with rasterio.open(tmp_path / "out" / "difference.tif") as raster:
        assert (raster.read(1).any(), raster.read(2).any()) == (True, False)
        assert raster.tags()["verdict"] == row["note"]
    ax = hr.open(tmp_path / "out").difference("A_2", "A_1").plot(Figure().add_subplot())
    assert not ax.images[0].get_array().any()
    assert "No clear difference" in [text.get_text() for text in ax.texts]


def test_a_shift_is_shown_on_the_right_sides():
    found = between(halves(np.random.default_rng(0), HALF, (0, 10), memory=30))
    y = found.shown.grid.y[:, None] + np.zeros(found.shown.grid.shape)
    assert y[found.shown.values > 0].min() > 34 > y[found.shown.values < 0].max()
    assert found.tables["difference"]["left_m"].item() == pytest.approx(10, abs=3)


@pytest.mark.parametrize(
    "case",
    [
        {"sizes": HALF, "memory": 60},
        {"sizes": (7, 2000)},
        {"sizes": (60, 60), "weighted": True},
    ],
)
def test_chance_is_seldom_shown(case):
    generator = np.random.default_rng(0)
    assert sum(differs(halves(generator, **case)) for _ in range(10)) <= 2


def test_a_new_haunt_is_shown_though_the_mean_stays():
    table = halves(np.random.default_rng(0), (400, 400))
    table.loc[400::5, ["x", "y"]] = 48, 29
    assert between(table).shown.at([48], [29]) > 0


def test_a_faster_logger_or_shuffled_rows_add_no_evidence():
    slow = halves(np.random.default_rng(2), HALF, memory=30)
    fast = slow.loc[slow.index.repeat(5)].assign(time=np.tile(np.arange(13_500) / 5, 2))
    expected = between(slow).p_value
    assert between(fast).p_value == pytest.approx(expected, abs=0.01)
    assert between(slow.sample(frac=1, random_state=0)).p_value == pytest.approx(expected, abs=0.01)


def test_team_mates_who_move_together_are_one_piece_of_evidence():
    one = halves(np.random.default_rng(2), HALF, memory=30).assign(team="Home")
    team = pd.concat([one.assign(player=name) for name in "ABCDE"])
    assert between(team).p_value == pytest.approx(between(one).p_value, abs=0.01)


def test_opponents_who_move_in_opposite_ways_raise_the_bar():
    table = halves(np.random.default_rng(0), (2700,), memory=30)
    opponent = table.assign(player="B", x=96 - table["x"])

    def inflation(other):
        maps = hr.heatmap(pd.concat([table, other]), attacking="right")
        return spells(*map(sample_of, maps.values()))[2][0]

    assert inflation(opponent) == pytest.approx(2 * inflation(opponent.assign(period=2)), rel=0.01)


@pytest.mark.parametrize("memory", [20, None])
def test_a_winger_who_changes_flank_still_differs_from_a_back(memory):
    generator, sizes = np.random.default_rng(0), HALF if memory else (60, 60)
    winger = halves(generator, sizes, (0, 35), memory, spread=(8, 4))
    back = halves(generator, sizes, (0, 0), memory, spread=(8, 4))
    table = pd.concat([winger.assign(x=winger["x"] + 25), back.assign(player="B")])
    assert hr.heatmap(table, attacking="right").difference("A", "B").shown.at([48], [29]) < 0


def test_two_touches_are_too_little_play():
    found = between(pd.DataFrame({"period": [1, 2], "x": [20, 80], "y": 30}))
    assert "too little play" in found.verdict
    assert not found.shown.values.any()


def test_a_folder_needs_no_input(tmp_path):
    halves(np.random.default_rng(0), (80, 80), (10, 0)).to_csv(tmp_path / "in.csv")
    maps = hr.heatmap(tmp_path / "in.csv", by="period", attacking="right")
    maps.save(tmp_path / "out", pictures=False)
    (tmp_path / "in.csv").unlink()
    live, opened = (each.difference("2", "1") for each in (maps, hr.open(tmp_path / "out")))
    assert opened.p_value == live.p_value
    assert live.shown.values.any()
    maps.save(tmp_path / "bare", pictures=False, show_fixes=False)
    assert not (tmp_path / "bare" / "reopen").exists()
    assert opened.shown.values == pytest.approx(live.shown.values, abs=1e-8)


def test_an_early_folder_is_said_to_be_unchecked(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "store/format-1/match", tmp_path / "old")
    maps = hr.open(tmp_path / "old")
    found = maps.difference(*maps)
    assert found.verdict.startswith("Not checked against chance")
    assert "earlier release" in found.notes[1]
    assert (found.shown.values == found.surface.values).all()
    with pytest.raises(hr.InputError, match="earlier release"):
        maps.success("Home 7")


def test_maps_of_two_runs_are_smoothed_alike():
    table = halves(np.random.default_rng(0), (80,))
    sharp, smooth = (hr.heatmap(table, bandwidth=width, attacking="right") for width in (3, 8))
    found = sharp.difference("A", smooth["A"])
    assert np.abs(found.surface.values).max() < 0.005 * smooth["A"].surface.values.max()
