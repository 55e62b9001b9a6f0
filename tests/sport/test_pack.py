"""Line-ups, titles and the pictures' options, on simulated matches."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imread

import homerange as hr

ROLES = ["GK", "RB", "RCB", "LCB", "LB", "CDM", "RCM", "LCM", "RW", "LW", "ST"]
NAMES = list("KJIHGFEDCBA")


@pytest.fixture(scope="module")
def events():
    """An event a minute each. Zed replaces A on the hour, and G is sent off after 20 minutes."""
    spells = dict.fromkeys(NAMES, (0, 90)) | {"A": (0, 60), "Zed": (60, 90), "G": (0, 20)}
    rows = [
        (name, at + 1, [*ROLES, "ST"][at], 60 * minute + 30, 5 + 8 * at + 6 * (minute % 2), 5 * at)
        for at, (name, spell) in enumerate(spells.items())
        for minute in range(*spell)
    ]
    table = pd.DataFrame(rows, columns=["player", "jersey_number", "position", "time", "x", "y"])
    return table.assign(
        team="Rovers",
        period=1 + (table["time"] > 2700),
        type=np.where(table["time"] == 3930, "Shot", "Pass"),
        ball_owning_team=np.where(table["time"] // 60 % 2, "Rovers", "Wanderers"),
    )


def written(figure):
    return [text.get_text() for text in figure.texts]


def test_starters_come_in_formation_order_and_then_substitutes(events):
    maps = hr.heatmap(events, attacking="right")
    shown = written(maps.sheet())
    assert [text for text in shown if text in maps] == [*NAMES, "Zed"]
    assert {"Rovers: substitutes", "No. 12 · ST", "about 30 min played · 30 events"} <= set(shown)
    minutes = [maps.run.cards[id].played for id in ("K", "A", "G", "Zed")]
    assert minutes == pytest.approx([90, 60, 20, 30], abs=2)


def test_minutes_follow_the_choice_of_times_but_not_of_events(events):
    def minutes(source=events, **options):
        return hr.heatmap(source, attacking="right", **options).run.cards["K"].played

    assert minutes(events="shot") == pytest.approx(90, abs=2)
    assert minutes(periods=[2]) == pytest.approx(45, abs=1)
    assert minutes(start=70) == pytest.approx(20, abs=1)
    no_shot = events.assign(type="Pass")
    assert minutes([events, no_shot], events="shot", jobs=1) == pytest.approx(180, abs=4)


def test_matches_that_no_column_tells_apart_have_no_minutes(events):
    with pytest.raises(hr.InputError, match="minutes_played"):
        hr.heatmap(pd.concat([events, events]), attacking="right", scale="per90")


def test_a_provider_gives_numbers_roles_changes_and_red_cards():
    kloppy = pytest.importorskip("kloppy")
    folder = Path(kloppy.__file__).parent / "tests" / "files"
    if not (events := folder / "statsbomb_15986_event.json").exists():
        pytest.skip("this kloppy has no samples")
    meta = folder / "statsbomb_15986_lineup.json"
    cards = hr.heatmap(events, provider="statsbomb", meta=meta).run.cards
    lenglet, coutinho = cards["Clément Lenglet"], cards["Philippe Coutinho Correia"]
    assert (lenglet.shirt, lenglet.role, lenglet.starter) == ("15", "Left Center Back", True)
    assert (lenglet.played, coutinho.played) == pytest.approx((33, 35), abs=1)
    assert (coutinho.starter, coutinho.estimated) == (False, False)


@pytest.mark.parametrize(
    ("by", "id", "title"),
    [
        ("player,period", "K_2", "K, second half"),
        ("player,possession", "K_out", "K, out of possession"),
        ("player,ball_owning_team", "K_Wanderers", "K, out of possession"),
        ("team,period", "Rovers_1", "Rovers, first half"),
        ("period", "1", "First half"),
    ],
)
def test_titles_are_words_and_ids_stay(events, by, id, title):
    maps = hr.heatmap(events, attacking="right", by=by)
    assert maps.plot(Figure().add_subplot(), ids=id).get_title() == title


def test_the_folder_has_the_teams_shape_and_keeps_the_line_up(events, tmp_path):
    chosen = {"players": NAMES[:5], "title": "$1 <b>", "transparent": True, "zone_grid": "3x3"}
    maps = hr.heatmap(events, attacking="right", **chosen)
    keeper = next(each for each in maps.run.averages if each.keeper)
    assert (keeper.places["in"], keeper.places["out"]) == ([11, 0], [5, 0])
    maps.save(tmp_path)
    for name in ("map", "teams/Rovers shape", "heatmaps/K"):
        assert imread(tmp_path / f"{name}.png")[0, 0, 3] == 0
    assert "<h1>$1 &lt;b&gt;</h1>" in (tmp_path / "report.html").read_text(encoding="utf-8")
    opened = hr.open(tmp_path)
    assert (opened.run.cards, opened.run.averages) == (maps.run.cards, maps.run.averages)
    assert r"\$1 <b>" in written(opened.sheet())


@pytest.mark.parametrize("vertical", [False, True])
def test_zones_count_the_points_and_a_half_pitch_tells_what_it_hides(vertical):
    shots = pd.DataFrame({"x": [20, 71, 100], "y": [10, 60, 5], "xG": [0.1, 0.6, 0.3]})
    maps = hr.heatmap(shots, weights="xG", zone_grid=(3, 2), vertical=vertical, bandwidth=2)
    ax = maps.plot(Figure().add_subplot(), half_pitch=True)
    shown = {text.get_text(): text.get_position()[:: -1 if vertical else 1] for text in ax.texts}
    assert (shown["60%"], shown["30%"]) == ((87.5, 51), (87.5, 17))
    assert "10%" not in shown
    assert "Small sample\n10% in own half, not shown" in shown


@pytest.mark.parametrize("vertical", [False, True])
def test_no_title_is_cut_short_or_runs_into_the_next(vertical):
    names = [f"Bernardo Mota Veiga de Carvalho e Silva {n}" for n in range(9)]
    maps = hr.heatmap(
        pd.DataFrame({"player": names, "period": 2, "x": 9, "y": 9}), by="player,period"
    )
    figure = maps.sheet(vertical=vertical)
    renderer = FigureCanvasAgg(figure).get_renderer()
    titles = [text for text in figure.texts if "Bernardo" in text.get_text()]
    assert [t.get_text().replace("\n", " ") for t in titles] == [f"{n}, second half" for n in names]
    assert all(t.get_window_extent(renderer).width < figure.axes[0].bbox.width for t in titles)
