import math

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from scipy import stats

import homerange as hr
from benchmarks.calibration import affinity_coverage
from homerange.analysis.means import mean_area
from homerange.analysis.overlap import overlap_table
from tests.samples import ORIGIN, UTM, cloud, points

RADIUS = math.sqrt(-2 * math.log(0.05))


def spot(id, east, h, **options):
    """A range that is one Gaussian."""
    frame = points(cloud(5, sigma=0.001) + np.array([east, 0]), id=id)
    return hr.estimate(frame, bandwidth=h, **options)


def spots(**places):
    frames = [points(cloud(5, sigma=0.001) + np.array([x, 0]), id=id) for id, x in places.items()]
    return hr.estimate(pd.concat(frames), bandwidth=100)


@pytest.mark.parametrize(
    ("apart", "h"), [(0, 100), (150, 100), (420, 100), (130, 260), (300, 3000)]
)
def test_overlap_of_two_gaussians(apart, h):
    a, b = spot("a", 0, 100)["a"], spot("b", apart, h)["b"]
    row, back = overlap_table([a, b], 95).to_dict("records")
    total = 100**2 + h**2
    shared = shapely.Point(0, 0).buffer(100 * RADIUS, 64) & shapely.Point(apart, 0).buffer(
        h * RADIUS, 64
    )
    ba = 2 * 100 * h / total * math.exp(-(apart**2) / (4 * total))
    expected = {
        "hr": shared.area / (math.pi * (100 * RADIUS) ** 2),
        "phr": stats.ncx2.cdf((100 * RADIUS / h) ** 2, 2, (apart / h) ** 2),
        "ba": ba,
        "hd": math.sqrt(2 - 2 * ba),
        "udoi": shared.area * math.exp(-(apart**2) / (2 * total)) / (2 * math.pi * total),
    }
    if h == 100:
        expected["vi"] = 2 * stats.norm.cdf(-apart / 200)
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=0.01)
    assert back["hr"] == pytest.approx(shared.area / b.area(), abs=0.01)


def test_pairs_that_do_not_touch_and_animals_with_no_range():
    frame = pd.concat([points(cloud()), points(cloud() + 90_000, id="b"), points(cloud(2), id="c")])
    table = hr.overlap(hr.estimate(frame)).set_index(["id_a", "id_b"])
    assert list(table) == [
        "hr",
        "phr",
        "vi",
        "ba",
        "udoi",
        "hd",
        "ba_low",
        "ba_high",
        "days_together",
    ]
    assert table.loc["a", "b"].tolist()[:-1] == [0, 0, 0, 0, 0, math.sqrt(2), 0, 0]
    assert len(table) == 6
    assert table.loc["c"].isna().all(axis=None)


def test_ranges_on_different_planes_still_overlap():
    a = spot("a", 0, 100)["a"]
    b = hr.estimate(points(cloud(5, sigma=0.001) + np.array([150, 0])).to_crs(4326), bandwidth=100)[
        "a"
    ]
    assert a.crs != b.crs
    found, expected = overlap_table([a, b], 95), hr.overlap(spots(a=0, b=150))
    np.testing.assert_allclose(found.iloc[:, 2:], expected.iloc[:, 2:], atol=0.01)


def test_hulls_have_hr_and_shared_polygons():
    square = np.array([(0, 0), (100, 0), (100, 100), (0, 100), (50, 50)])
    frame = pd.concat([points(square), points(square * 2 + 50, id="b")])
    ranges = hr.estimate(frame, method="mcp", levels=[100])
    table = hr.overlap(ranges, level=100)
    assert table["hr"].tolist() == pytest.approx([0.25, 0.0625])
    assert table["ba"].isna().all()
    assert hr.shared(ranges, level=100).area.tolist() == pytest.approx([2500])


def test_the_population_surface_counts_each_animal_equally_or_by_weight():
    frame = pd.concat(
        [points(cloud(1000, sigma=100)), points(cloud(20) + np.array([20_000, 0]), id="b")]
    )
    ranges = hr.estimate(frame, bandwidth="href")
    for weights, share in ((None, 0.5), ({"a": 3, "b": 1}, 0.75)):
        surface = hr.population(ranges, weights=weights).surface
        west = surface.values[:, surface.grid.x < ORIGIN[0] + 10_000].sum() * surface.grid.cell_area
        assert (west, surface.mass) == pytest.approx((share, 1), abs=1e-4)


def test_the_count_is_of_ranges_that_cover_each_cell():
    ranges = spots(a=0, b=150)
    count = hr.population(ranges).count
    both = (count.values == 2).sum() * count.grid.cell_area
    assert both == pytest.approx(hr.shared(ranges)["area_m2"][0], rel=0.01)


def test_mean_areas_compare_groups():
    groups = {
        sex: hr.simulate(600, tau_position="12h", sigma=sigma, animals=6, seed=sigma)
        for sex, sigma in (("f", 1000), ("m", 1500))
    }
    frames = [f.assign(id=sex + f["id"], sex=sex) for sex, f in groups.items()]
    pooled = hr.population(hr.estimate(pd.concat(frames), carry="sex"), between="sex")
    means = pooled.areas.query("level == 95").set_index("group")
    assert means["animals"].to_dict() == {"all": 12, "f": 6, "m": 6}
    for sex, frame in groups.items():
        assert means["low_m2"][sex] < frame.attrs["true_area_m2"][95] < means["high_m2"][sex]
    ratio = pooled.ratios.query("level == 95 and group_a == 'm'").iloc[0]
    assert 1.5 < ratio["low"] < 2.25 < ratio["high"] < 3.2


def test_the_population_means_limits_hold_the_truth():
    rng = np.random.default_rng(0)
    areas = rng.lognormal(-0.18, 0.6, (1000, 20)) / rng.normal(1, 0.15, (1000, 20)) / 1.024
    _, low, high = np.array([mean_area(each, np.full(20, 0.15)).with_limits for each in areas]).T
    assert 0.92 < ((low < 1) & (high > 1)).mean() < 0.98


def test_wide_rangers_count_and_one_that_never_moved_does_not_blow_up_the_limits():
    kinds = {"near": ("6h", 700, 8), "wide": ("100h", 1400, 4), "nest": ("6h", 2, 1)}
    frames = [
        hr.simulate(300, tau_position=tau, sigma=sigma, animals=count, seed=count).assign(kind=kind)
        for kind, (tau, sigma, count) in kinds.items()
    ]
    ranges = hr.estimate(pd.concat(f.assign(id=f["kind"] + f["id"]) for f in frames), carry="kind")
    table, pooled = ranges.summary([95]), hr.population(ranges, between="kind")
    means = pooled.areas.query("level == 95").set_index("group")
    assert (table["status"] == "unbounded").sum() >= 2
    assert means["mean_m2"]["all"] == pytest.approx(table["area_m2"].mean())
    others = pd.concat(f.assign(id=f["kind"] + f["id"]) for f in frames[:2])
    without = hr.population(hr.estimate(others)).areas.iloc[-1]
    assert means["high_m2"]["all"] == pytest.approx(without["high_m2"], rel=0.1)
    alone = table[table["id"].str.startswith("nest")].iloc[0]
    assert means.loc["nest", ["mean_m2", "low_m2", "high_m2"]].tolist() == pytest.approx(
        alone[["area_m2", "low_m2", "high_m2"]].tolist()
    )
    ratio = pooled.ratios.query("group_a == 'nest'").iloc[0]
    assert math.isnan(ratio["low"])
    assert "nest has one animal" in ratio["note"]


def test_affinity_has_limits_that_hold():
    found = affinity_coverage(0.6, 16, 12, seed=0)
    assert found["covered %"] > 80
    assert 0.1 < found["ba_low"] < found["ba"] < found["ba_high"] < 0.99


def test_days_together_leave_out_a_long_gap():
    hours = np.r_[0 : 24 * 20 + 1, 24 * 40 : 24 * 60 + 1]
    a = hr.simulate(times=hours * 3600, seed=0).assign(id="a")
    b = hr.simulate(24 * 35 + 1, start="2024-01-11", seed=1).assign(id="b")
    c = hr.simulate(24, start="2025-01-01", seed=2).assign(id="c")
    table = hr.overlap(hr.estimate(pd.concat([a, b, c]), method="mcp")).set_index(["id_a", "id_b"])
    assert table["days_together"]["a"].to_dict() == {"b": 10 + 5, "c": 0}
    assert table["ba_low"].isna().all()


def test_use_of_polygons_and_of_raster_classes(tmp_path):
    ranges, (x, y) = spot("a", 0, 100), ORIGIN
    boxes = [
        (x + 50, y, x + 900, y + 900),
        (x + 50, y - 900, x + 900, y),
        (x + 5000, y, x + 6000, y + 9),
    ]
    zones = geopandas.GeoDataFrame(
        {"kind": ["wood", "wood", "farm"]}, geometry=[shapely.box(*box) for box in boxes], crs=UTM
    ).to_crs(4326)
    classes = np.where(np.arange(200) < 105, 0, 7) * np.ones((200, 1), dtype="uint8")
    profile = {"count": 1, "dtype": "uint8", "crs": UTM, "nodata": 0}
    transform = rasterio.Affine(10, 0, x - 1000, 0, -10, y + 1000)
    with rasterio.open(
        tmp_path / "cover.tif", "w", "GTiff", 200, 200, transform=transform, **profile
    ) as out:
        out.write(classes, 1)
    area = (shapely.Point(0, 0).buffer(100 * RADIUS, 64) & shapely.box(50, -900, 900, 900)).area
    by_polygon = hr.use(ranges, zones, levels=[95]).set_index("zone")
    by_class = hr.use(ranges, tmp_path / "cover.tif", levels=[95]).set_index("zone")
    for row in (by_polygon.loc["wood"], by_class.loc["7"]):
        assert row["mass"] == pytest.approx(stats.norm.sf(0.5), abs=0.003)
        assert row["area_m2"] == pytest.approx(area, rel=0.01)
    assert by_polygon.loc["farm", ["mass", "area_m2"]].tolist() == [0, 0]
    assert by_class[["mass", "area_share"]].sum().tolist() == pytest.approx([1, 1], abs=1e-4)


def test_the_area_curve_ends_at_the_estimate():
    ranges = hr.estimate(points(cloud(100)), method="mcp", levels=[100])
    curve = hr.area_curve(ranges)
    assert curve["n"].tolist() == list(range(10, 101, 10))
    assert curve["area_m2"].is_monotonic_increasing
    assert curve["area_m2"].iloc[-1] == ranges["a"].area(100)


@pytest.mark.parametrize(("tau", "ratio"), [(None, 2), ("4h", 2 * (1 - math.exp(-1 / 4)))])
def test_schoeners_ratio(tau, ratio):
    ranges = hr.estimate(hr.simulate(20_000, tau_position=tau, seed=0), method="mcp")
    assert hr.schoener(ranges)["schoener"][0] == pytest.approx(ratio, rel=0.04)


def test_the_comparison_holds_out_the_second_half():
    xy = np.vstack(
        [
            cloud(100),
            np.tile(cloud(100)[np.hypot(*cloud(100).T).argmin()], (75, 1)),
            cloud(25, 2) + 50_000,
        ]
    )
    table = hr.compare(hr.estimate(points(xy, seconds=np.arange(200) * 3600), levels=[95]))
    assert table["method"].tolist() == ["auto", "href", "mcp", "locoh", "bridge"]
    assert table["held"].tolist() == [0.75] * 5
    assert table["area_m2"][2] == hr.estimate(points(xy[:100]), method="mcp")["a"].area()


def test_analyses_refuse_fixes_in_place_of_ranges():
    with pytest.raises(hr.InputError, match=r"hr\.estimate"):
        hr.overlap(points(cloud()))


def test_a_split_animal_counts_once_and_seasons_compare(run, deer_file, tmp_path):
    options = ["--seasons", "a=04-01,b=05-15", "--between", "season", "--no-pictures"]
    run("population", deer_file, "-o", tmp_path, *options)
    means = pd.read_csv(tmp_path / "population.csv").query("level == 95")
    assert means[["group", "animals"]].values.tolist() == [["all", 4], ["a", 4], ["b", 4]]
