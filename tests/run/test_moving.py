"""Animals that shift their ranges or make trips, from the fixes to the folder."""

import tracemalloc
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from pyproj import Geod

import homerange as hr
from benchmarks.stays import shifter
from tests.samples import ORIGIN, UTM, cloud, points

DATA = Path(__file__).parents[2] / "data"
MIGRANTS, COLONY = DATA / "simulated_migrants.csv", DATA / "simulated_colony.csv"


def only(frame, **options):
    (result,) = hr.estimate(frame, **options).values()
    return result


def mover(distance=20, seed=0, **design):
    xy, seconds, _ = shifter(np.random.default_rng(seed), distance, **design)
    return points(xy, seconds=seconds)


def far_apart(kilometres, id="a", seed=0):
    """A range of about 1 km² at 60°N, and then one that far to the south-east."""
    xy, seconds, _ = shifter(np.random.default_rng(seed), 0, stays=(40, 40))
    globe, second = Geod(ellps="WGS84"), np.arange(len(xy)) >= len(xy) // 2
    centres = np.where(second[:, None], globe.fwd(10, 60, 150, kilometres * 1000)[:2], (10, 60))
    bearings, metres = np.degrees(np.arctan2(*xy.T)), 0.23 * np.hypot(*xy.T)
    lon, lat, _ = globe.fwd(*centres.T, bearings, metres)
    time = pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds + second * 5e5, unit="s")
    return pd.DataFrame({"id": id, "time": time, "lon": lon, "lat": lat, "second": second})


@pytest.fixture(scope="module")
def migrants():
    return hr.estimate(MIGRANTS)


@pytest.fixture(scope="module")
def colony():
    return hr.estimate(COLONY)


def test_a_mover_gets_the_sum_of_its_ranges():
    frame = mover(stays=(40, 40, 40), walk=2)
    ranges = hr.estimate(frame)
    result, stays = ranges["a"], ranges.stays()
    assert result.status == "shifted"
    assert stays["stay"].tolist() == [1, 2, 1]
    assert result.limits[0] < 2 * 18.6e6 / result.area() < result.limits[1] < 2
    assert result.extras["travelling"] == pytest.approx(4 / 124, abs=0.02)
    assert np.hypot(*(stays.loc[0, ["x", "y"]] - ORIGIN)) < 400
    apart = hr.estimate(frame, by="stay")
    assert apart.summary([95])["area_m2"].tolist() == pytest.approx(stays["area_m2"][:2].tolist())
    assert only(frame, stays=False).area() > 3 * result.area()


@pytest.mark.parametrize(
    "options", [{"bandwidth": "href"}, {"bandwidth": "akde"}, {"method": "mcp"}]
)
def test_other_estimators_split_only_when_asked(options):
    assert only(mover(), **options).status in ("ok", "unbounded")
    assert list(hr.estimate(mover(), by="stay", **options)) == ["a_1", "a_2"]


def test_a_column_called_trip_is_still_a_column():
    frame = points(cloud(), seconds=np.arange(200) * 3600, trip=["x", "y"] * 100)
    assert list(hr.estimate(frame, by="trip", method="mcp")) == ["a_x", "a_y"]


@pytest.mark.parametrize("kilometres", [3000, 14_000])
def test_ranges_far_apart_keep_their_detail(kilometres, tmp_path):
    frame = far_apart(kilometres)
    tracemalloc.start()
    ranges = hr.estimate(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    alone = [only(half).area() for _, half in frame.groupby("second")]
    assert peak < 100e6
    assert ranges.stays()["area_m2"].tolist() == pytest.approx(alone, rel=0.02)
    ranges.save(tmp_path, pictures=False)
    masses = []
    for path in tmp_path.glob("windows/*.tif"):
        with rasterio.open(path) as raster:
            masses.append(raster.read(1).sum() * raster.res[0] ** 2)
    assert masses == pytest.approx([0.5, 0.5], abs=0.01)
    drawn = geopandas.read_file(tmp_path / "isopleths.shp").geometry[1]
    assert abs(Geod(ellps="WGS84").geometry_area_perimeter(drawn)[0]) == pytest.approx(
        ranges["a"].area(), rel=0.005
    )
    opened = hr.open(tmp_path)
    assert opened["a"].area(80) == pytest.approx(ranges["a"].area(80), rel=0.002)
    pd.testing.assert_frame_equal(opened.stays(), ranges.stays())


def test_analyses_see_the_detail():
    first, second = far_apart(3000), far_apart(3000, id="b")
    second.loc[second["second"], "lon"] += 3
    ranges = hr.estimate(pd.concat([first, second]))
    row = hr.overlap(ranges).iloc[0]
    assert row[["vi", "ba"]].tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    north = geopandas.GeoDataFrame(geometry=[shapely.box(9, 59, 11, 61)], crs=4326)
    use = hr.use(ranges, north, levels=[95]).iloc[0]
    assert use["mass"] == pytest.approx(0.5, abs=0.01)
    assert use["area_share"] == pytest.approx(row["hr"], abs=0.02)
    pooled = hr.population(ranges, shares=[100])
    assert pooled.surface.mass == pytest.approx(1, abs=0.001)
    assert pooled.count.values.max() == 2
    assert pooled.sites["area_m2"][0] == pytest.approx(use["area_m2"], rel=0.02)


def test_a_mover_keeps_out_of_a_barrier(tmp_path):
    frame = mover(12)
    lake = shapely.Point(ORIGIN + np.array([1500, 0])).buffer(700)
    ranges = hr.estimate(frame, barrier=lake, cell_size=500)
    result = ranges["a"]
    assert (result.status, result.surface.grid.dx) == ("shifted", 500)
    assert result.surface.mass == pytest.approx(1, abs=0.002)
    assert result.shapes([95])[95].intersection(lake).area < 1
    ranges.save(tmp_path, pictures=False)
    assert hr.open(tmp_path)["a"].area(90) == pytest.approx(result.area(90), rel=0.005)


def test_one_range_round_the_pole_is_too_wide():
    turn = np.linspace(0, 5 * 360, 600) % 360 - 180
    time = pd.date_range("2024-01-01", periods=600, freq="12h")
    lat = -50 + 3 * np.sin(np.arange(600) / 9)
    frame = pd.DataFrame({"id": "a", "time": time, "lon": turn, "lat": lat})
    result = only(frame)
    assert result.status == "too_wide"
    assert only(frame, method="bridge").status == "ok"


def test_a_bridge_keeps_a_long_path_and_its_small_ends():
    frame = far_apart(3000)
    options = {"method": "bridge", "dynamic": True, "max_gap": "2h", "location_error": 10}
    alone = sum(only(half, **options).area(50) for _, half in frame.groupby("second"))
    assert only(frame, **options).area(50) == pytest.approx(alone, rel=0.1)


def test_a_corridor_joins_the_ranges_and_leaves_them_out(migrants):
    corridors = hr.estimate(MIGRANTS, method="bridge", during="travel")
    for paths, homes in zip(
        *(r.isopleths([95]).geometry for r in (corridors, migrants)), strict=True
    ):
        route = max(paths.geoms, key=lambda part: part.area)
        assert sum(map(route.intersects, homes.geoms)) >= 2
    assert all(corridors[id].n < 0.1 * migrants[id].n for id in migrants)
    assert set(corridors.excluded()["reason"]) == {"not_travelling"}
    resident = hr.simulate(300, tau_position="6h", seed=1)
    assert only(resident, method="bridge", during="travel").status == "no_journeys"


def test_a_forager_gets_the_range_of_its_trips(colony):
    assert [each.status for each in colony.values()] == ["central_place"] * 4 + ["never_left"]
    assert colony.trips().groupby("id").size().tolist() == [4] * 4
    bird = colony["B1"]
    away = bird.positions[bird.itinerary.trip_at(bird.track.time) > 0]
    assert shapely.intersects_xy(bird.shapes([95])[95], *away.T).mean() > 0.95
    assert bird.extras["at_centre"] == pytest.approx(1 - len(away) / bird.n, abs=0.02)
    assert hr.population(colony).left_out == {"B5": "never_left"}


def test_the_colony_options_override_what_was_found(colony):
    trips = colony.trips()
    far = trips["max_distance_m"].median()
    assert len(hr.estimate(COLONY, method="mcp", colony_radius=far).trips()) == 8
    assert len(hr.estimate(COLONY, method="mcp", by="trip")) == 16 + 1
    assert hr.estimate(COLONY, colony="none").trips().empty
    assert {e.status for e in hr.estimate(COLONY, min_trip="2d").values()} == {"never_left"}


def test_a_bird_that_never_comes_back_has_a_trip_but_no_range():
    flight = (cloud(200, sigma=300) + np.array([400, 0])).cumsum(axis=0)
    frame = points(np.vstack([cloud(50, sigma=5), flight]), seconds=np.arange(250) * 120)
    result = only(frame, colony=ORIGIN)
    assert (result.status, len(result.itinerary.trips)) == ("unbounded", 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"during": "travel"}, "bridge"),
        ({"by": "stay", "stays": False}, "needs the tracks split"),
        ({"by": "stay,trip"}, "Choose one"),
        ({"colony": "none", "min_trip": "1h"}, "Leave them out"),
        ({"colony": (500_000, 5_000_000)}, "no place"),
        ({"colony": (0, 0)}, "nearest fix"),
        ({"by": "trip", "time": "none"}, "times"),
    ],
)
def test_options_that_conflict_are_refused(options, words):
    with pytest.raises(hr.InputError, match=words):
        hr.estimate(COLONY, **options)


def test_a_barrier_moves_only_what_error_explains():
    xy = np.vstack([cloud(300, sigma=20_000), cloud(300, seed=1, sigma=5), [[480, 0]]])
    island = shapely.Point(ORIGIN).buffer(500)
    moved = [
        only(points(xy), bandwidth="href", barrier=island, tolerance=metres).moved
        for metres in (None, 0)
    ]
    assert moved == [1, 0]


def test_sites_and_the_curve_of_animals_match_three_squares():
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0.5, 0.5]]) * 1000
    frame = pd.concat(
        points(corners + np.array([shift, 0]), id=str(shift)) for shift in (0, 500, 750)
    )
    ranges = hr.estimate(frame, method="mcp", levels=[100])
    sites = hr.population(ranges, shares=[10, 50, 100]).sites
    assert sites["area_m2"].tolist() == pytest.approx([1.75e6, 1e6, 0.25e6])
    assert sites.crs == UTM
    curve = hr.analyse(ranges, "enough").tables["animal_curve"]
    assert curve["area_m2"].tolist() == pytest.approx([1e6, 1.5e6, 1.75e6])


def test_unbounded_ranges_stay_off_the_population_maps():
    walk = points(cloud(200, sigma=300).cumsum(axis=0) + 9e4, seconds=np.arange(200) * 600, id="w")
    ranges = hr.estimate(pd.concat([points(cloud(), seconds=np.arange(200) * 9e4), walk]))
    pooled = hr.population(ranges)
    assert (ranges["w"].status, pooled.areas["animals"][0]) == ("unbounded", 2)
    assert pooled.surface.grid.bounds == ranges["a"].surface.grid.bounds


def test_the_chart_marks_each_visit_and_keeps_each_peak(migrants, colony):
    ax = hr.charts.displacement(migrants["D1"])
    assert len(ax.patches) == len(migrants["D1"].itinerary.stays)
    peak = hr.charts.displacement(colony["B1"]).lines[0].get_ydata().max()
    assert peak * 1000 == pytest.approx(colony.trips()["max_distance_m"][:4].max(), rel=0.005)


def test_the_command_writes_the_tables(run, tmp_path):
    words = ("--shares", "25,100", "--format", "gpkg", "--no-pictures")
    printed = run("population", COLONY, *words, "-o", tmp_path).output
    assert "at centre" in printed
    assert len(pd.read_csv(tmp_path / "trips.csv", parse_dates=["start", "end"])) == 16
    opened = hr.open(tmp_path)
    assert opened.analyses["population"].layers["sites"]["animals"].tolist() == [1, 4]
    assert len(opened["B1"].track) == opened["B1"].n


def test_roe_deer(animals):
    ranges = hr.estimate(animals / "roe_deer", deployments=animals / "roe_deer_deployments.csv")
    assert all(each.status == "shifted" and each.area() < 5e6 for each in ranges.values())
    visits = ranges.stays().query("id == 'GSM01508' and stay == 2")
    jumps = pd.to_datetime(["2005-11-29", "2006-03-22"], utc=True)
    dates = pd.DatetimeIndex([visits["start"].min(), visits["end"].max()])
    assert abs(dates - jumps).max() < pd.Timedelta(days=3)
