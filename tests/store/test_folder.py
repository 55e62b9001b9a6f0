import hashlib
import json
import shlex
import subprocess
import sys

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import rasterio.features
import shapely
from matplotlib.image import imread

import homerange as hr
from tests.samples import ORIGIN, UTM, cloud, lopsided, points

COLUMNS = ["id", "level", "area_m2", "low_m2", "high_m2", "n", "n_eff", "method", "h_m", "status"]


@pytest.fixture(scope="module")
def ranges():
    """A lopsided range, an unbounded one and one with no result."""
    march = cloud(200, sigma=50).cumsum(axis=0) + np.arange(200)[:, None] * 40
    parts = [
        points(np.random.default_rng(0).permutation(lopsided()), seconds=np.arange(300) * 1e5),
        points(march, seconds=np.arange(200) * 3600, id="march"),
        points(cloud(2), seconds=[0, 1], id="two"),
    ]
    return hr.estimate(pd.concat(parts).to_crs(4326))


@pytest.mark.parametrize("format", ["shp", "gpkg", "geojson", "kml", "parquet"])
def test_polygons_reopen_in_place(ranges, format, tmp_path):
    ranges.save(tmp_path, format=format, pictures=False)
    path = tmp_path / f"isopleths.{format}"
    saved = geopandas.read_parquet(path) if format == "parquet" else geopandas.read_file(path)
    summary = pd.read_csv(tmp_path / "summary.csv")
    assert list(summary) == COLUMNS
    assert summary["high_m2"][2] == np.inf
    assert saved["Name" if format == "kml" else "id"].tolist() == summary["id"].tolist()
    np.testing.assert_allclose(saved["area_m2"].astype(float), summary["area_m2"], rtol=1e-9)
    core, whole, *_, nothing = saved.to_crs(UTM).geometry
    assert nothing is None or nothing.is_empty
    assert whole.area == pytest.approx(summary["area_m2"][1], rel=0.002)
    assert core.contains(shapely.Point(ORIGIN))
    far = [
        whole.contains(shapely.Point(ORIGIN + step))
        for step in np.array([(6000, 3000), (6000, -3000)])
    ]
    assert far == [True, False]


def test_the_raster_agrees_with_the_polygons(ranges, tmp_path):
    ranges.save(tmp_path, pictures=False, to_crs=UTM, limit_polygons=True)
    assert sorted(path.name for path in tmp_path.glob("rasters/*.tif")) == ["a.tif", "march.tif"]
    with rasterio.open(tmp_path / "rasters" / "a.tif") as raster:
        density, percent = raster.read()
        assert raster.descriptions == ("probability density", "isopleth")
        assert raster.units == ("1/m2", "percent")
        assert (raster.tags()["bandwidth"], raster.compression.name) == ("auto", "deflate")
        assert raster.transform.e < 0
        shapes = geopandas.read_file(tmp_path / "isopleths.shp").to_crs(raster.crs).geometry
        for level, shape in zip((50, 95), shapes, strict=False):
            inside = rasterio.features.geometry_mask(
                [shape], raster.shape, raster.transform, invert=True
            )
            assert 100 * density[inside].sum() * raster.res[0] ** 2 == pytest.approx(level, abs=0.3)
            assert (inside != (percent <= level)).sum() < 0.01 * inside.sum()
    low = geopandas.read_file(tmp_path / "isopleths_low.shp")[:4]
    np.testing.assert_allclose(low.area, low["low_m2"], rtol=0.005)
    assert np.isnan(low["high_m2"][2])


def test_the_command_and_python_write_the_same_folder(run, deer_file, deer, tmp_path):
    result = run("estimate", deer_file, "-o", tmp_path / "command")
    deer.save(tmp_path / "python")
    for name in ("summary.csv", "isopleths.shp", "rasters/F1.tif", "map.png", "models.csv"):
        assert (tmp_path / "command" / name).read_bytes() == (
            tmp_path / "python" / name
        ).read_bytes()
    assert f"{deer['M1'].area() / 1e6:.1f} (" in result.stdout
    assert "2,880 rows read: 2,880 used" in result.stderr
    assert imread(tmp_path / "command" / "map.png")[..., :3].std() > 0.1


def test_the_record_repeats_the_run(run, deer_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = "--bandwidth 200,300 --levels 60,90.5 --seasons 'a b=04-01,c=06-01' --no-pictures"
    options += " --timezone -03:00 --start 2024-04-03 --window 40d --max-speed 9km/h --format gpkg"
    run("estimate", deer_file, "-o", "first", *shlex.split(options))
    record = json.loads((tmp_path / "first" / "run.json").read_text(), parse_constant=pytest.fail)
    assert record["format"] == 3
    assert record["inputs"][0]["sha256"] == hashlib.sha256(deer_file.read_bytes()).hexdigest()
    assert record["rows"]["excluded"] == len(pd.read_csv("first/excluded.csv")) > 0
    run(*shlex.split(record["command"])[1:])
    assert (tmp_path / "results/summary.csv").read_text() == (
        tmp_path / "first/summary.csv"
    ).read_text()


AWKWARD = [
    "../x",
    "CON",
    "=1+1",
    "<script>alert(1)</script>",
    "$a^$",
    "é" * 300,
    "ab",
    "AB",
    "_u",
    "a\x1b[2Jb",
    "鹿",
    "@x",
    ".",
]


@pytest.mark.parametrize("command", ["estimate", "overlap", "enough"])
def test_ids_stay_text(run, tmp_path, command):
    rows = [
        pd.DataFrame(cloud(8, i, 0.01) + 9, columns=["lon", "lat"]).assign(id=id)
        for i, id in enumerate(AWKWARD)
    ]
    pd.concat(rows).to_csv(tmp_path / "in.csv", index=False)
    folder = tmp_path / "deep" / "out"
    result = run(command, tmp_path / "in.csv", "-o", folder, "--bandwidth", "href")
    rasters = list(tmp_path.rglob("*.tif"))
    assert {path.parent for path in rasters} == {folder / "rasters"}
    assert len({path.name.lower() for path in rasters} - {"con.tif"}) == len(AWKWARD)
    assert "\x1b" not in result.output
    for path in folder.glob("*.csv"):
        assert not pd.read_csv(path, dtype=str).stack().str.match("[=+@]").any()
    assert "<script>alert" not in (folder / "report.html").read_text(encoding="utf-8")
    assert set(json.loads((folder / "run.json").read_text())["groups"]) == set(AWKWARD)


@pytest.mark.parametrize(
    ("words", "files"),
    [
        ("overlap", "overlap.csv overlap.png shared.shp"),
        ("overlap --method mcp", "overlap.csv shared.shp"),
        (
            "population --between sex",
            "population.csv ratios.csv population.tif population_count.png",
        ),
        ("population --method locoh", "population.csv population_count.tif"),
        ("use --zones {data}/simulated_lake.geojson", "use.csv use.png"),
        ("enough --bandwidth href", "area_curve.csv area_curve.png schoener.csv"),
        ("compare", "comparison.csv comparison.png"),
        ("estimate --window 30d --method mcp", "areas.png"),
        ("estimate --barrier {data}/simulated_lake.geojson", "map.png"),
    ],
)
def test_each_command_writes_its_files(run, deer_file, tmp_path, words, files):
    run(*(word.format(data=deer_file.parent) for word in words.split()), deer_file, "-o", tmp_path)
    listed = json.loads((tmp_path / "run.json").read_text())["files"]
    assert set(files.split()) <= set(listed)
    assert all(len(pd.read_csv(tmp_path / name)) for name in files.split() if name.endswith("csv"))


def test_a_bridge_is_called_an_occurrence_distribution(run, deer_file, tmp_path):
    result = run("estimate", deer_file, "-o", tmp_path, "--method", "bridge", "--no-pictures")
    assert "occurrence" in result.stdout
    assert "not its range" in result.stderr


def test_inspect_gives_each_tracks_schedule(run, deer_file):
    output = run("inspect", deer_file, "--start", "2024-04-02").stdout
    assert "2,880 rows read: 2,848 used, 32 excluded" in output
    assert "2024-04-02 00:00" in output
    assert "3 h" in output
    assert "before_start: 32 in simulated_deer.csv, at rows 2, 3," in output


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("", "", "empty"),
        ("a,b\n1,2\n", "", "--x"),
        ("x,y\n1,2\n", "", "--crs"),
        (None, "--levels 0.95", "percentages"),
        (None, "--bandwidth -3", "above zero"),
        (None, "--kernel box", "gaussian"),
        (None, "--cell-size 0.001", "--cell-size"),
        (None, "--by colour", "colour"),
        (None, "--weights sex", "numbers"),
        (None, "--to-crs nowhere", "EPSG"),
        (None, "--format geojson --to-crs EPSG:32633", "gpkg"),
        (None, "--boundary missing.shp", "missing.shp"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(
    run, deer_file, tmp_path, text, words, message
):
    if text is not None:
        (deer_file := tmp_path / "in.csv").write_text(text)
    result = run("estimate", deer_file, "-o", tmp_path / "out", "-q", *words.split(), status=2)
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()


def test_no_area_at_all_exits_with_1(run, tmp_path):
    (tmp_path / "in.csv").write_text("lon,lat\n9,48\n9.1,48\n")
    result = run("estimate", tmp_path / "in.csv", "-o", tmp_path / "out", status=1)
    assert "too_few_fixes" in result.stdout
    assert len(pd.read_csv(tmp_path / "out" / "summary.csv")) == 2


@pytest.mark.parametrize("words", [["--help"], ["estimate", "--help"], ["heatmap", "--help"]])
def test_help_loads_no_heavy_library(words):
    command = [sys.executable, "-X", "importtime", "-m", "homerange", *words]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "rasterio", "pyogrio", "matplotlib", "pyproj"}
