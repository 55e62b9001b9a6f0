import numpy as np
import pandas as pd
import pytest

import homerange as hr

EVENTS = pd.DataFrame(
    {
        "player_name": "N'Golo Kanté",
        "type_name": ["Pass", "Pass", "Shot", "Pressure", "Shot"],
        "pass_type": ["Corner", None, None, None, None],
        "Shot xG": [None, None, 0.3, None, 0.05],
        "under pressure": [True, False, False, False, True],
        "x": [1, 2, 4, 8, 16],
        "y": 30,
    }
)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("type_name = shot", [4, 16]),
        ("event != pass, pressure", [4, 16]),
        ("type_name not in ('Pass', 'Shot')", [8]),
        ("pass_type != corner", [2, 4, 8, 16]),
        ("pass_type == ''", [2, 4, 8, 16]),
        ("Shot xG>=.3", [4]),
        ("`under pressure` = 1 & x > 1", [16]),
        ("x=1 or x=2 and x=4", [1]),
        ("not (x<4 or event~press)", [4, 16]),
        ("player = N'Golo Kante and x = 2.0", [2]),
        ("open play", [2, 4, 8, 16]),
        ("set_pieces", [1]),
        (["touches", "open-play"], [2, 4, 16]),
    ],
)
def test_where(where, kept):
    maps = hr.heatmap(EVENTS, where=where, attacking="right")
    assert maps["N'Golo Kanté"].track.x.tolist() == kept
    assert set(maps.excluded()["reason"]) == {"not_where"}


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("len('a') > 0", "write a column"),
        ("x > 1 + 1", "one number"),
        ("(x > 1", "bracket"),
        ("(" * 500, "fewer"),
        ("speed > 1", "no column 'speed'"),
        ("type_name > 1", "for text"),
        ("type_name = shoot", "no row has 'shoot'.*'Shot'"),
    ],
)
def test_a_bad_condition_names_its_fix(where, message):
    with pytest.raises(hr.InputError, match=message):
        hr.heatmap(EVENTS, where=where)


def test_pitch_x_is_measured_after_turning(match):
    maps = hr.heatmap(match, where="pitch_x > 70", by="team")
    assert [each.extras["att_third"] for each in maps.values()] == [1, 1]


def test_a_set_piece_may_be_announced_in_a_row_of_its_own():
    rows = {"type": ["SET PIECE", "PASS", "PASS"], "time": [5, 5, 9], "x": [None, 50, 60], "y": 30}
    assert hr.heatmap(pd.DataFrame(rows), events="open play")["player"].track.x.tolist() == [60]


def test_ball_in_play(match):
    with pytest.raises(hr.InputError, match="ball_state"):
        hr.heatmap(match, where="ball in play")
    frames = match.assign(ball_status=(match["period"] == 1).map({True: "Alive", False: "Dead"}))
    assert hr.heatmap(frames, where="ball in play")["Home 1"].n == 270


def squad(*names):
    return pd.DataFrame({"player": names, "team": "FC Rovers", "x": 50, "y": 30})


def test_part_of_a_name():
    rows = squad("Thomas Müller", "Son Heung-min", "Robertson", "B. Silva", "D. Silva", "Vest 10")
    maps = hr.heatmap(rows, players="muller,son,rober", teams="rovers")
    assert list(maps) == ["Robertson", "Son Heung-min", "Thomas Müller"]
    for name, message in (("Silva", "any of 'B. Silva', 'D. Silva'"), ("Vest 1", "not in the")):
        with pytest.raises(hr.InputError, match=message):
            hr.heatmap(rows, players=name)


def test_a_name_means_the_same_in_every_file():
    assert list(hr.heatmap([squad("Silva"), squad("B. Silva")], players="Silva")) == ["Silva"]
    with pytest.raises(hr.InputError, match="any of"):
        hr.heatmap([squad("D. Silva"), squad("B. Silva")], players="Silva")


def test_real_wyscout_by_position(shared):
    pytest.importorskip("kloppy")
    file = shared / "data" / "sport" / "wyscout_2499943_liverpool_mancity.json"
    maps = hr.heatmap(file, provider="wyscout", by="position")
    order = sorted(maps, key=lambda id: maps[id].extras["mean_x"])
    assert order == ["Goalkeeper", "Defender", "Midfielder", "Forward"]


def test_corner_kicks_do_not_outshine_open_play():
    x, y = np.random.default_rng(0).normal((80, 20), (9, 8), (576, 2)).T
    passes = pd.DataFrame({"event": "pass", "x": x.clip(0, 100), "y": y.clip(3, 68)})
    corners = pd.DataFrame({"event": ["pass"] * 24, "detail": "corner_kick", "x": 105, "y": 0})
    events = pd.concat([passes, corners])
    assert any("--where 'open play'" in note for note in hr.heatmap(events).run.notes)
    values = hr.heatmap(events, where="open play")["player"].surface.values
    assert values.max(axis=0).argmax() == pytest.approx(80, abs=4)
