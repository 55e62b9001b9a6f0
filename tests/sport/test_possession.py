import pandas as pd
import pytest

import homerange as hr


@pytest.mark.parametrize(
    "columns",
    [
        {"ball_owning_team": ["Rovers", "Wanderers", "Rovers", "United", None]},
        {"team_id": 4, "possession_team_id": [4, 5, 4, 6, None], "possession": [1, 2, 3, 4, 5]},
        {"team_id": 1, "ball_owning_team_id": [1, 2, 1, 3, -1]},
        {"in_possession": [True, False, True, False, None]},
    ],
)
def test_possession_is_the_players_own_whoever_the_opponent(columns, means, reasons):
    rows = {"match": [1, 1, 2, 2, 2], "player": "Ari", "team": "Rovers", "x": [70, 30, 74, 34, 50]}
    maps = hr.heatmap(pd.DataFrame(rows | columns).assign(y=50), by="player,possession")
    assert means(maps) == {"Ari_in": (72, 50), "Ari_out": (32, 50)}
    assert reasons(maps) == {"no_group": 1}


def test_possession_follows_the_last_pass_where_events_do_not_give_it(means):
    rows = {"team": [*"ABBA"], "type": ["Pass", "Duel", "Pass", "Duel"], "x": [10, 20, 30, 40]}
    events = pd.DataFrame(rows).assign(y=30, time=[1, 2, 3, 4]).iloc[[3, 1, 0, 2]]
    found = means(hr.heatmap(events, by="team,possession", attacking="right"))
    assert [found[id][0] for id in ("A_in", "B_out", "B_in", "A_out")] == [10, 20, 30, 40]


def test_tracking_that_does_not_give_possession_is_refused(match):
    with pytest.raises(hr.InputError, match="ball_owning_team"):
        hr.heatmap(match, by="possession")


def test_a_column_of_the_users_own_phases_still_groups():
    rows = pd.DataFrame({"possession": ["build-up", "counter"], "role": "CB", "x": 9, "y": 9})
    assert list(hr.heatmap(rows, by="position,possession")) == ["CB_build-up", "CB_counter"]
