import pickle

import movingpandas
import numpy as np
import pandas as pd
import pytest
import shapely
from geopandas.testing import assert_geodataframe_equal
from hypothesis import given, settings
from hypothesis import strategies as st

import homerange as hr
from homerange.run.calendar import sun_elevation
from tests.samples import cloud, points

DAY = 86_400


def daily(days, **columns):
    """One fix a day from 1 January 2024."""
    return points(cloud(days), seconds=np.arange(days) * DAY, **columns)


def counts(frame, **options):
    return {id: each.n for id, each in hr.estimate(frame, method="mcp", **options).items()}


def test_calendar_groups():
    assert counts(daily(400), by="year") == {"a_2024": 366, "a_2025": 34}
    assert counts(daily(70), by="month") == {"a_2024-01": 31, "a_2024-02": 29, "a_2024-03": 10}
    assert counts(daily(400), by="calendar_month")["a_01"] == 62
    assert counts(daily(10), by="week") == {"a_2024-W01": 7, "a_2024-W02": 3}
    utc = daily(10).assign(time=lambda frame: frame["time"].dt.tz_localize("UTC"))
    assert counts(utc, by="year", timezone="America/Denver") == {"a_2023": 1, "a_2024": 9}


def test_a_season_across_new_year_stays_whole():
    seasons = {"winter": "12-01", "summer": "03-01"}
    assert counts(daily(450), seasons=seasons) == {"a_winter": 150, "a_summer": 300}
    assert counts(daily(450), by="year,season", seasons="winter=12-01,summer=03-01") == {
        "a_2023_winter": 60,
        "a_2024_winter": 90,
        "a_2024_summer": 275,
        "a_2025_summer": 25,
    }


def test_rows_in_no_group_are_accounted_for():
    ranges = hr.estimate(daily(60), seasons="rut=01-10..01-29", method="mcp")
    assert ranges["a_rut"].n == 20
    assert ranges.excluded()["reason"].tolist() == ["no_group"] * 40
    with pytest.raises(hr.InputError, match="both include 01-20"):
        hr.estimate(daily(60), seasons="a=01-10..01-29,b=01-20..02-10")


def test_columns_and_windows():
    frame = daily(30, state=["rest", "feed", None] * 10, herd=[1.0] * 30)
    assert counts(frame, by=["herd", "state"]) == {"a_1_rest": 10, "a_1_feed": 10}
    assert counts(frame, window="20d", step="5d") == {
        "a_2024-01-01": 20,
        "a_2024-01-06": 20,
        "a_2024-01-11": 20,
    }
    with pytest.raises(hr.LimitError, match="100,000"):
        hr.estimate(frame, window="1d", step="1s")


def test_day_and_night_follow_the_sun():
    # At the solstice the noon sun stands over the tropic, and at 48°N the day lasts 16 hours.
    noon = np.array(["2024-06-20T12:02"], dtype="M8[us]")
    assert sun_elevation(noon, np.zeros(1), np.array([23.44]))[0] == pytest.approx(90, abs=0.2)
    found = counts(points(cloud(1440), seconds=171 * DAY + np.arange(1440) * 60), by="daynight")
    assert found["a_day"] == pytest.approx(16 * 60, abs=6)


def test_one_bad_animal_keeps_its_rows_and_the_rest_go_on():
    frame = pd.concat(
        [points(cloud()), points(cloud(4), id="few"), points([(5, 5)] * 9, id="still")]
    )
    table = hr.estimate(frame).isopleths()
    assert table["status"].tolist()[::2] == ["ok", "too_few_fixes", "one_position"]
    assert (
        table["area_m2"].isna().tolist()
        == table.geometry.isna().tolist()
        == [False] * 2 + [True] * 4
    )


def test_a_file_its_frame_and_a_collection_agree_and_the_frame_is_unchanged(deer, deer_file):
    frame = hr.read(deer_file)
    before = frame.copy()
    pd.testing.assert_frame_equal(hr.estimate(frame).summary(), deer.summary())
    assert_geodataframe_equal(frame, before)
    naive = frame.assign(time=frame["time"].dt.tz_localize(None))
    collection = movingpandas.TrajectoryCollection(naive, "id", t="time")
    pd.testing.assert_frame_equal(hr.estimate(collection).summary(), deer.summary())


def test_the_users_own_exclusions_count(deer_file):
    frame = hr.read(deer_file)
    frame.loc[:9, "excluded"] = "capture"
    assert hr.estimate(frame, method="mcp").excluded()["reason"].tolist() == ["capture"] * 10


def test_results_pickle_show_and_convert(deer):
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(deer)).summary(), deer.summary())
    assert "<table" in deer._repr_html_()
    array = deer.to_xarray()
    assert array.dims == ("id", "y", "x")
    np.testing.assert_allclose(array.sum(["x", "y"]) * np.diff(array.x)[0] ** 2, 1, atol=1e-4)
    peak = array.sel(id="M2").argmax(...)
    x, y = (float(array[axis][peak[axis]]) for axis in "xy")
    assert deer["M2"].surface.at([x], [y])[0] == pytest.approx(
        deer["M2"].surface.values.max(), rel=0.02
    )


SHAPES = {
    "line": lambda xy: xy[:, [0, 0]],
    "north-south line": lambda xy: xy * (0, 1),
    "almost a line": lambda xy: xy[:, [0, 0]] + xy * 1e-4,
    "all but one equal": lambda xy: xy * (np.arange(len(xy)) == 2)[:, None],
    "two spots": lambda xy: np.sign(xy[:, [0, 0]]),
    "steady march": lambda xy: np.linspace(-1, 1, len(xy))[:, None] * (1, 0.3),
    "with gaps": lambda xy: np.where(xy > 0.5, np.nan, xy),
    "cloud": lambda xy: xy,
}
OPTIONS = [
    {},
    {"location_error": 30},
    {"weights": "w"},
    {"kernel": "biweight"},
    *({"bandwidth": rule, "weights": "w"} for rule in ("href", "adhoc", "lscv", "bcv", "plugin")),
    {"bandwidth": "href", "adaptive": True, "rescale": True},
    *({"method": method} for method in ("mcp", "locoh", "bridge")),
    {"method": "bridge", "dynamic": True},
]


@settings(derandomize=True, deadline=None, max_examples=250)
@given(
    shape=st.sampled_from(list(SHAPES)),
    across=st.sampled_from([1, 1000, 1e7]),
    n=st.sampled_from([1, 5, 6, 12, 60]),
    step=st.sampled_from([None, 0, 1, 3600]),
    options=st.sampled_from(OPTIONS),
    seed=st.integers(0, 1000),
)
def test_degenerate_tracks_get_a_valid_result_or_a_named_status(
    shape, across, n, step, options, seed
):
    rng = np.random.default_rng(seed)
    xy = SHAPES[shape](rng.uniform(-1, 1, (n, 2))) * across / 2 / 111_000
    frame = pd.DataFrame({"lon": xy[:, 0] + 20, "lat": xy[:, 1] + 10, "w": rng.integers(0, 3, n)})
    frame.loc[0, ["lon", "lat"]] = frame.loc[0, ["lon", "lat"]].fillna(15)
    if step is not None:
        frame["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(n) * step, unit="s")
    ranges = hr.estimate(frame, **options)
    result, table = ranges["animal"], ranges.isopleths()
    assert result.status != "failed", result.message
    assert result.has_area or result.message
    if result.has_area:
        assert table.is_valid.all()
        assert 0 <= table["area_m2"][0] <= table["area_m2"][1] < np.inf
        assert not (table["low_m2"] > table["area_m2"]).any()
        assert not (table["high_m2"] < table["area_m2"]).any()


@pytest.mark.parametrize("options", [{}, {"method": "bridge"}, {"method": "mcp", "max_speed": 1}])
def test_animals_pooled_under_one_id_are_not_taken_for_one_track(deer_file, options):
    for source, more in ((deer_file, {"id": "sex"}), (hr.read(deer_file, id="sex"), {})):
        with pytest.raises(hr.InputError, match="population"):
            hr.estimate(source, **options, **more)
    assert counts(deer_file, id="sex") == {"female": 1440, "male": 1440}


def test_a_row_with_only_a_remark_is_accounted_for(tmp_path):
    (tmp_path / "in.csv").write_text("lon,lat,note\n13.9,48.9,a\n,,lost fix\n,,\n13.8,48.9,b\n")
    assert hr.estimate(tmp_path / "in.csv").excluded()[["row", "reason"]].values.tolist() == [
        [3, "no_position"]
    ]


def test_mistaken_arguments_get_our_error(deer):
    frame = points(cloud())
    for mistake, words in (
        (lambda: deer["F1"].area(0.95), "percentages"),
        (lambda: hr.estimate(frame, weights=np.ones(3)), "column's name"),
        (lambda: hr.estimate(frame, barrier=shapely.box(9, 47, 10, 48)), "seem to be longitude"),
        (lambda: hr.estimate(frame, template=frame), "path"),
        (lambda: deer.plot("F1"), "Axes"),
    ):
        with pytest.raises(hr.InputError, match=words):
            mistake()
