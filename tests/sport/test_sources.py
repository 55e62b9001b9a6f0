import numpy as np
import pandas as pd
import pytest

import homerange as hr

NBA = pd.DataFrame({"LOC_X": [-230, 0], "LOC_Y": [0, 0], "SHOT_MADE_FLAG": 1, "PERIOD": [4, 5]})
NHL = pd.DataFrame(
    {
        "period": [1, 1, 2, 2, 3, 3],
        "typeDescKey": "shot-on-goal",
        "xCoord": [70, 80, -70, -80, 70, 80],
        "yCoord": [10, 10, -10, -10, 10, 10],
    }
)


@pytest.mark.parametrize("options", [{}, {"pitch": "basketball"}, {"coordinates": "nba"}])
def test_nba_shots_are_measured_from_the_hoop(options, means):
    maps = hr.heatmap(NBA, by="period", **options)
    assert maps.run.pitch.length == pytest.approx(28.65, abs=0.01)
    left_corner, hoop_in_overtime = means(maps).values()
    assert left_corner == pytest.approx((27.05, 14.63), abs=0.01)
    assert hoop_in_overtime == pytest.approx((27.05, 7.62), abs=0.01)


def test_a_system_and_another_sports_pitch_are_refused():
    with pytest.raises(hr.InputError, match="own pitch"):
        hr.heatmap(NBA, pitch="tennis")
    with pytest.raises(hr.InputError, match="different sports"):
        hr.heatmap([NBA, NHL])


def test_nhl_shots_are_in_feet_from_centre_ice(means):
    assert means(hr.heatmap(NHL))["player"] == pytest.approx((53.34, 16.0), abs=0.01)
    with pytest.raises(hr.InputError, match=r"33% .* off the pitch.*coordinates=.nhl"):
        hr.heatmap(NHL, pitch="ice_hockey", coordinates="feet", attacking="right,left,right")


def test_understats_y_grows_to_the_left(means):
    shots = pd.DataFrame({"X": [0.83], "Y": 0.789, "xG": 0.1, "h_a": "h", "situation": "OpenPlay"})
    assert means(hr.heatmap(shots))["player"] == pytest.approx((88.5, 54.16))
    in_metres = shots.assign(X=90.0, Y=30.0)
    assert means(hr.heatmap(in_metres))["player"] == (90, 30)


@pytest.mark.parametrize("options", [{}, {"pitch": "american_football", "coordinates": "yards"}])
@pytest.mark.parametrize("teams", [("AAA", "BBB", "football"), ("BBB", "football")])
def test_an_nfl_defence_faces_the_offence(options, teams, means, tmp_path):
    rows = [
        {
            "playId": play,
            "nflId": depth,
            "displayName": team,
            "club": team,
            "time": 600 * play + frame / 10,
            "playDirection": way,
            "x": 60 + sign * depth,
            "y": 80 / 3 + sign * 10,
            "s": 2,
            "event": "ball_snap" if frame == 5 else "NA",
        }
        for play, (way, sign) in enumerate([("right", 1), ("left", -1)])
        for team, depth in {"AAA": -1, "BBB": 10, "football": 0}.items()
        for frame in range(51)
        if team in teams
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "week.csv", index=False)
    maps = hr.heatmap(tmp_path / "week.csv", by="player,possession", **options)
    assert means(maps)["BBB_out"] == pytest.approx((50 * 0.9144, 50 / 3 * 0.9144))
    assert maps["BBB_out"].extras["distance_m"] == pytest.approx(20 * 0.9144)


@pytest.mark.parametrize("wide", [False, True])
def test_kinexons_layouts(wide, means, tmp_path):
    block = "sensor id;number;full name;group id;group name;x in m;y in m"
    own = ["901;1;One Back;1;Blues;-12;4", "902;2;Two Wing;1;Blues;14;-7", "9;0;B1;3;Ball;0;1"]
    frames = [";".join(own)] if wide else own
    lines = [";".join(["ts in ms", *[block] * (3 if wide else 1)])]
    lines += [f"{1_700_000_000_000 + 50 * at};{frame}" for at in range(120) for frame in frames]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    maps = hr.heatmap(tmp_path / "a.csv", pitch="handball", coordinates="centred")
    assert means(maps) == {"One Back": (8, 14), "Two Wing": (34, 3)}
    assert maps["Two Wing"].extras["minutes"] == pytest.approx(0.1, rel=1e-3)


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [60, 70, 100], "y": [50, 40, 100]},
        {"x": np.linspace(20, 90, 40), "y": np.linspace(20, 72, 40)},
        {"x": 88, "y": np.linspace(35, 65, 12), "xG": 0.1},
        {"x": [40, 50], "y": [10, 20], "endY": [30, 90]},
        {"x": [5, 9], "y": 50, "period": "FirstHalf", "playerId": 1},
    ],
)
def test_0_to_100_does_not_pass_for_metres(columns):
    with pytest.raises(hr.InputError, match="system is unknown"):
        hr.heatmap(pd.DataFrame(columns))
    assert len(hr.heatmap(pd.DataFrame(columns), coordinates="opta")) == 1


def test_a_name_in_one_block_is_not_given_to_another(means, tmp_path):
    (tmp_path / "a.csv").write_text("time,number,x,y,number,full name,x,y\n0,1,9,9,2,Two,30,30\n")
    assert means(hr.heatmap(tmp_path / "a.csv")) == {"1": (9, 9), "2": (30, 30)}


def test_shares_do_not_pass_for_percentages():
    with pytest.raises(hr.InputError, match="from 0 to 1"):
        hr.heatmap(pd.DataFrame({"x": np.linspace(0, 1, 9), "y": 0.5}), coordinates="opta")


def test_a_described_system_may_run_backwards(means):
    point = pd.DataFrame({"x": [25], "y": 10})
    assert means(hr.heatmap(point, coordinates="-50..50,40..0"))["player"] == (78.75, 51)


def test_periods_in_words_are_in_order_and_a_shootout_is_none(reasons):
    names = ["FirstHalf", "SecondHalf", "FirstPeriodOfExtraTime", "PenaltyShootout"]
    events = pd.DataFrame({"period": names, "x": [10, 95, 10, 94], "y": 34})
    maps = hr.heatmap(events, attacking="right,left,right")
    assert (maps["player"].extras["mean_x"], reasons(maps)) == (10, {"shootout": 1})


def test_optas_corner_kick_is_a_pass(reasons):
    events = pd.DataFrame(
        {"type": ["Pass", "Save", "Pass"], "x": [100, 100, 70], "y": [100, 100, 9]}
    )
    assert reasons(hr.heatmap(events, coordinates="opta")) == {"placeholder": 1}
    assert hr.heatmap(events, coordinates="opta", where="open play")["player"].n == 1


def test_a_column_of_subtypes_does_not_hide_the_events():
    kinds = {"event": ["Shot", "Shot", "Takeaway"], "event_type": ["Wristshot", "Slapshot", None]}
    events = pd.DataFrame(kinds).assign(x=90, y=30)
    assert [hr.heatmap(events, events=name)["player"].n for name in ("Shot", "Slapshot")] == [2, 1]
    assert list(hr.heatmap(events, by="event")) == ["Shot", "Takeaway"]


def test_a_sportec_duel_belongs_to_both_players(shared, means):
    pytest.importorskip("kloppy")
    events, meta = (shared / "cases" / "sport" / f"sportec_{n}.xml" for n in ("events", "meta"))
    maps = hr.heatmap(events, provider="sportec", meta=meta)
    assert {id: each.n for id, each in maps.items()} == {"Ari Lund": 5, "Bo Reyes": 3}
    assert means(maps)["Bo Reyes"] == pytest.approx((82, 38))


def test_a_watchs_file(shared):
    cases = shared / "cases" / "sport"
    assert hr.heatmap(cases / "watch.tcx", corners=cases / "corners.csv")["watch"].n == 60
