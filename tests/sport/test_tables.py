import geopandas
import numpy as np
import pandas as pd
import pytest

import homerange as hr

# The far left corner of the penalty area that is attacked, on 105 × 68.
BOX_CORNER = {
    "metres": (88.5, 54.16),
    "statsbomb": (102, 18),
    "opta": (83, 78.9),
    "wyscout": (84, 19),
    "metrica": (88.5 / 105, 1 - 54.16 / 68),
    "skillcorner": (36, 20.16),
    "tracab": (3600, 2016),
    "yards": (88.5 / 0.9144, 54.16 / 0.9144),
}


@pytest.mark.parametrize("system", BOX_CORNER)
def test_each_system_is_converted_by_the_markings(system, means):
    point = pd.DataFrame([BOX_CORNER[system]], columns=["x", "y"])
    assert means(hr.heatmap(point, coordinates=system))["player"] == pytest.approx((88.5, 54.16))


def test_markings_keep_their_size_on_a_smaller_pitch(means):
    point = pd.DataFrame({"location": [[102.0, 18.0]]})
    found = means(hr.heatmap(point, coordinates="statsbomb", pitch="100x64"))
    assert found["player"] == pytest.approx((83.5, 52.16))


@pytest.mark.parametrize(
    ("low", "high", "fit"),
    [
        ((0, 0), (1, 1), "metrica"),
        ((0, 0), (100, 100), "opta"),
        ((0, 0), (120, 80), "statsbomb"),
        ((-52, -34), (52, 34), "skillcorner"),
        ((-5200, -3400), (5200, 3400), "tracab"),
    ],
)
def test_numbers_that_are_not_metres_are_refused_with_no_guess(low, high, fit):
    points = pd.DataFrame(np.random.default_rng(0).uniform(low, high, (200, 2)), columns=["x", "y"])
    with pytest.raises(hr.InputError, match="system is unknown") as refusal:
        hr.heatmap(points)
    assert fit not in str(refusal.value)
    described = f"{low[0]}..{high[0]},{low[1]}..{high[1]}"
    assert hr.heatmap(points, coordinates=described)["player"].n == 200


def test_the_centre_spot_repeats_and_jumps_are_all_kept():
    events = pd.DataFrame({"time": [1, 1, 1, 2], "x": [0, 0, 50, -50], "y": [0, 0, 30, -30]})
    assert hr.heatmap(events, coordinates="centred")["player"].n == 4


def test_placeholders_are_left_out_but_not_corner_kicks(reasons):
    kinds = ["Goal kick", "Reflexes", "Corner", "Simple pass"]
    events = pd.DataFrame({"subEventName": kinds, "x": [0, 100, 100, 9], "y": [0, 100, 100, 50]})
    maps = hr.heatmap(events, coordinates="wyscout")
    assert reasons(maps) == {"placeholder": 2}
    assert maps.excluded()["row"].tolist() == [1, 2]


def test_a_tracked_player_parked_at_zero_is_absent(reasons):
    frames = pd.DataFrame({"frame": np.arange(400), "x": [0] * 100 + [20] * 300, "y": 0})
    maps = hr.heatmap(frames, coordinates="centred")
    assert reasons(maps) == {"placeholder": 100}
    assert maps["player"].extras["seen"] == pytest.approx(0.75)


def test_every_row_is_used_or_has_a_reason(reasons):
    rows = {"player": ["A", "A", None, "Ball", "B"], "x": [1, None, 3, 4, None], "y": 30}
    maps = hr.heatmap(pd.DataFrame(rows))
    assert reasons(maps) == {"no_position": 2, "no_id": 1, "not_a_player": 1}
    assert {id: m.status for id, m in maps.items()} == {"A": "ok", "B": "too_few_fixes"}


def test_namesakes_stay_apart():
    rows = {"team": [*"HHAA"], "player": ["7", "7", "7", "9"], "player_id": [1, 2, 3, 4]}
    maps = hr.heatmap(pd.DataFrame(rows).assign(x=50, y=30))
    assert list(maps) == ["7", "9", "7 (1)", "7 (2)"]
    maps = hr.heatmap(pd.DataFrame(rows).drop(columns="player_id").assign(x=50, y=30))
    assert {id: m.n for id, m in maps.items()} == {"7 (A)": 1, "9": 1, "7 (H)": 2}


def test_odd_spaces_do_not_split_a_player():
    names = ["Home 7", "Home\xa07", "Home  7"]
    assert hr.heatmap(pd.DataFrame({"player": names, "x": 9, "y": 9}))["Home 7"].n == 3


def test_tracking_and_events_do_not_add_up(match):
    with pytest.raises(hr.InputError, match="Map them separately"):
        hr.heatmap([match, match.assign(type="Pass")])


def test_other_forms_of_the_table_give_the_same_maps(match, maps, same, tmp_path):
    before = match.copy()
    same(hr.heatmap(match.sample(frac=1, random_state=0)), maps)
    points = geopandas.points_from_xy(match.x, match.y)
    same(hr.heatmap(geopandas.GeoDataFrame(match.drop(columns=["x", "y"]), geometry=points)), maps)
    wide = match.pivot(index=["period", "time"], columns="player", values=["x", "y"])
    wide.columns = [f"{player}_{axis}" for axis, player in wide.columns]
    wide.to_csv(tmp_path / "wide.csv", sep=";", decimal=",")
    same(hr.heatmap(tmp_path / "wide.csv"), maps)
    same(hr.heatmap(match), maps)
    pd.testing.assert_frame_equal(match, before)


@pytest.mark.parametrize(
    "written",
    [
        lambda t: t * 1000 + 1.7e12,
        lambda t: t / 86_400 + 45_000.6,
        lambda t: pd.to_timedelta(t, unit="s"),
        lambda t: pd.to_datetime(t + 1.7e9, unit="s", utc=True),
        lambda t: pd.to_datetime(t + 1.7e9, unit="s").dt.strftime("%d/%m/%Y %H:%M:%S.%f"),
        lambda t: [f"{s // 60:.0f}:{s % 60:04.1f}" for s in t],
    ],
)
def test_times_are_read_however_they_are_written(written):
    frames = pd.DataFrame({"time": written(pd.Series(np.arange(600) / 2)), "x": 30, "y": 30})
    found = hr.heatmap(frames, start=0.999, end=2.999)["player"]
    assert (found.n, found.extras["minutes"]) == (240, pytest.approx(2, rel=1e-4))


def test_a_clock_that_restarts_runs_on_from_45_minutes(match, same):
    restarted = match.assign(time=match["time"] % 2700)
    same(hr.heatmap(restarted, start=60, end="75:00"), hr.heatmap(match, start=60, end=75))


def test_grouping_and_filters(match, reasons):
    assert {id: m.n for id, m in hr.heatmap(match, by="team").items()} == dict.fromkeys(
        ["Away", "Home"], 5940
    )
    late = match.assign(phase=np.where(match["time"] < 600, "early", "late"))
    maps = hr.heatmap(late, by=["team", "phase"], teams="home", periods=1)
    assert {id: m.n for id, m in maps.items()} == {"Home_early": 660, "Home_late": 2310}
    assert reasons(maps) == {"other_period": 5940, "other_team": 2970}
    events = pd.DataFrame({"type": ["Pass", "Shot", "Duel"], "x": [10, 20, 90], "y": 30})
    assert hr.heatmap(events, events="pass,SHOT")["player"].extras["mean_x"] == 15
    assert list(hr.heatmap(events, by="event")) == ["Duel", "Pass", "Shot"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": "Home 12"}, "not in the data"),
        ({"periods": 3}, "not in the data"),
        ({"events": "pass"}, "No column"),
        ({"by": "formation"}, "no column 'formation'"),
        ({"start": 200}, "before_start"),
        ({"pitch": "curling"}, "^`pitch`"),
        ({"pitch": "10500x6800"}, "units"),
        ({"bandwidth": "href"}, "metres"),
        ({"cell_size": 1e-4}, "cell_size"),
        ({"coordinates": "metrica"}, "like metrica coordinates"),
        ({"meta": "x"}, "provider="),
    ],
)
def test_bad_options_name_their_fix(match, options, message):
    with pytest.raises(hr.InputError, match=message):
        hr.heatmap(match, **options)


def night_session(written, start="2030-03-01 23:50", minutes=20):
    """A frame each second, whose x is the minute of the session plus 10."""
    times = pd.Series(pd.date_range(start, periods=60 * minutes, freq="s"))
    column = written(times) if callable(written) else times.dt.strftime(written)
    return pd.DataFrame({"time": column, "x": 10 + np.arange(len(times)) // 60, "y": 30})


@pytest.mark.parametrize(
    "written",
    [
        "%d/%m/%Y %H:%M:%S",
        "%m/%d/%Y %I:%M:%S %p",
        "%d.%m.%y %H:%M:%S",
        "%d %b %Y %H:%M:%S",
        "%Y-%m-%d %H:%M:%S BST",
        "%a %H:%M:%S",
        "%H:%M:%S",
        lambda times: times,
        lambda times: (times - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1),
    ],
)
def test_play_across_midnight(written):
    def minutes(**options):
        maps = hr.heatmap(night_session(written), attacking="none", **options)
        return [(m.n / 60, m.extras["mean_x"] - 10) for m in maps.values()]

    assert minutes(start=5, end=15) == minutes(start="23:55", end="00:05") == [(10, 9.5)]
    assert minutes(start="00:05") == [(5, 17)]
    assert minutes(periods="23:50..23:54,23:58..00:04", by="period") == [(4, 1.5), (6, 10.5)]


def test_a_period_may_end_after_a_midnight_that_play_does_not_reach():
    for start in ("2030-03-01 21:00", "2030-03-01 23:00"):
        assert (
            hr.heatmap(night_session("%H:%M:%S", start), periods="20:30..00:15")["player"].n == 1200
        )


def test_a_date_and_a_time_in_two_columns():
    frames = night_session("%H:%M:%S").assign(day=["01/03/2030"] * 600 + ["02/03/2030"] * 600)
    assert hr.heatmap(frames, time="day,time", start=15)["player"].n == 300


def test_spreadsheet_days_may_span_several_sessions():
    days = np.concatenate([day + np.arange(600) / 86_400 for day in (45_000.6, 45_003.6)])
    found = hr.heatmap(pd.DataFrame({"time": days, "x": 30, "y": 30}))["player"]
    assert found.extras["minutes"] == pytest.approx(20)


def test_a_named_encoding(tmp_path):
    (tmp_path / "a.csv").write_text("player,x,y\nŁukasz,30,30\n", encoding="cp1250")
    assert list(hr.heatmap(tmp_path / "a.csv", encoding="cp1250")) == ["Łukasz"]
