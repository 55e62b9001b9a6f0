"""Save, open and compare."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely

import homerange as hr
from tests.samples import cloud, points

FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_2 = Path(__file__).with_name("format-2")
DATA = Path(__file__).parents[2] / "data"
LAKE = DATA / "simulated_lake.geojson"
NEW_LEVELS = [30, 80, 99]
CASES = {
    "default": ({"carry": "sex"}, {}),
    "barrier": ({"barrier": LAKE}, {"format": "geojson"}),
    "cauchy": ({"bandwidth": 200, "kernel": "cauchy", "cell_size": 80, "barrier": LAKE}, {}),
    "coarse": ({"bandwidth": "href", "cell_size": 700, "barrier": LAKE}, {"format": "kml"}),
    "mcp": ({"method": "mcp", "window": "45d", "barrier": LAKE}, {"format": "gpkg"}),
    "locoh": ({"method": "locoh", "radius": 400}, {"format": "parquet", "to_crs": 3035}),
    "bridge": ({"method": "bridge", "max_gap": "none", "timezone": "Europe/Berlin"}, {}),
}


@pytest.fixture
def source(tmp_path):
    return Path(shutil.copy(FORMAT_1 / "deer.csv", tmp_path))


def assert_same(opened, live, new_levels=NEW_LEVELS):
    assert type(opened) is type(live)
    pd.testing.assert_frame_equal(opened.summary(), live.summary(), rtol=1e-12)
    pd.testing.assert_frame_equal(opened.excluded(), live.excluded(), check_dtype=False)
    pd.testing.assert_frame_equal(opened.models(), live.models())
    assert opened.run.notes == live.run.notes
    for levels, within in ((None, 1e-4), (new_levels, 0.005)):
        ours, theirs = (each.isopleths(levels).dropna(subset="geometry") for each in (opened, live))
        a, b = np.asarray(ours.geometry), np.asarray(theirs.geometry)
        assert (shapely.area(shapely.symmetric_difference(a, b)) <= within * shapely.area(b)).all()


@pytest.mark.parametrize("case", CASES)
def test_every_method_reopens_without_its_input(source, tmp_path, case):
    options, saving = CASES[case]
    live = hr.estimate(source, **options)
    live.save(tmp_path / "out", pictures=False, **saving)
    source.unlink()
    levels = [30, 80] if case == "cauchy" else NEW_LEVELS
    opened = hr.open(tmp_path / "out")
    assert_same(opened, live, levels)
    assert [each.fitted for each in opened.values()] == [each.fitted for each in live.values()]
    pd.testing.assert_frame_equal(
        hr.overlap(opened, level=80), hr.overlap(live, level=80), atol=1e-4
    )
    pd.testing.assert_frame_equal(hr.population(opened).areas, hr.population(live).areas)
    # Opened results are plain data: they outlive their folder, and can be saved again.
    opened = pickle.loads(pickle.dumps(hr.open(tmp_path / "out")))
    shutil.rmtree(tmp_path / "out")
    opened.save(tmp_path / "again", format="gpkg", pictures=case in ("default", "mcp"))
    assert_same(hr.open(tmp_path / "again"), live, levels)


@pytest.mark.parametrize(
    "options",
    [
        {"attacking": "right,left", "by": "player,period", "theme": "dark"},
        {"pitch": "ice_hockey:106x69", "attacking": "none", "kernel": "biweight"},
        {"pitch": shapely.Polygon([(0, 0), (105, 0), (105, 40), (50, 68), (0, 68)])},
    ],
)
def test_heat_maps_reopen(tmp_path, options):
    live = hr.heatmap(pd.read_csv(FORMAT_1 / "match.csv"), bandwidth=4, **options)
    live.save(tmp_path, pictures=False)
    opened = hr.open(tmp_path)
    assert_same(opened, live)
    for name in ("bounds", "directed", "style", "area"):
        assert getattr(opened.run.pitch, name) == getattr(live.run.pitch, name)
    first, second = list(live)[:2]
    assert opened.plot(ids=first).images
    assert opened.difference(first, live[second]).surface.mass == pytest.approx(0, abs=1e-6)


def test_awkward_ids_statuses_and_the_date_line_survive(tmp_path):
    ids = ["007", "7", "NA", "=1+1", "a/b", "Ünï"]
    frame = hr.simulate(40, animals=len(ids), crs=32660, centre=(733_000, 5_000_000), seed=0)
    frame = frame.assign(id=np.repeat(ids, 40), excluded=None).to_crs(4326)
    frame.loc[[*range(37), 41, 130], "excluded"] = "-by hand"
    live = hr.estimate(frame)
    assert live["007"].status == "too_few_fixes"
    assert len(live.isopleths().geometry.iloc[-1].geoms) > 1
    for format in ("shp", "kml"):
        live.save(tmp_path / format, pictures=False, format=format)
        assert_same(hr.open(tmp_path / format), live)


def test_what_needs_the_fixes_reads_them_again_or_says_why_not(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    live = hr.estimate(source.name, bandwidth="href", barrier=LAKE, by="month")
    live.save("a/b", pictures=False)
    monkeypatch.chdir(DATA)
    pd.testing.assert_frame_equal(hr.schoener(hr.open(tmp_path / "a/b")), hr.schoener(live))
    moved = source.rename(tmp_path / "renamed.csv")
    with pytest.raises(hr.InputError, match=r"deer\.csv, which can't be found"):
        hr.area_curve(hr.open(tmp_path / "a/b"))
    assert hr.open(tmp_path / "a/b", inputs=moved)["F1_2024-05"].variogram is not None
    source.write_text(moved.read_text().replace("48.9", "48.8", 1))
    with pytest.raises(hr.InputError, match="has changed"):
        hr.open(tmp_path / "a/b").plot_variogram("F1_2024-05")


def test_a_file_that_changed_before_the_save_is_not_vouched_for(source, tmp_path):
    live = hr.estimate(source, bandwidth="href")
    source.write_text(source.read_text().replace("48.9", "48.85"))
    live.save(tmp_path / "out", pictures=False)
    with pytest.raises(hr.InputError, match="has changed"):
        hr.schoener(hr.open(tmp_path / "out"))


def test_hidden_fixes_are_not_stored(tmp_path):
    hr.estimate(points(cloud()), method="mcp").save(tmp_path, show_fixes=False, pictures=False)
    assert not (tmp_path / "reopen").exists()
    opened = hr.open(tmp_path)
    assert opened["a"].area(95) > 0
    with pytest.raises(hr.InputError, match="table in memory"):
        opened.summary([80])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "run.json").unlink(), "not a results folder"),
        (lambda folder: (folder / "run.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "rasters/F1.tif").unlink(), r"F1\.tif is missing"),
        (lambda f: shutil.copy(FORMAT_1 / "barrier/isopleths.parquet", f), "edited"),
        (lambda f: rewrite(f, format=99), "Upgrade homerange"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, damage, message):
    folder = shutil.copytree(FORMAT_1 / "default", tmp_path / "out")
    damage(folder)
    with pytest.raises(hr.InputError, match=message):
        hr.open(folder)


def rewrite(folder, **changes):
    record = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(record | changes))


def assert_opens_whole(folder, scratch):
    opened, table = (
        hr.open(folder),
        pd.read_csv(folder / "summary.csv", dtype={"group": str, "period": str}),
    )
    pd.testing.assert_frame_equal(opened.summary(), table, check_dtype=False, rtol=1e-12)
    assert len(opened.excluded()) == len(pd.read_csv(folder / "excluded.csv"))
    opened.save(scratch / "again", format="gpkg", pictures=False)
    pd.testing.assert_frame_equal(hr.open(scratch / "again").summary(), opened.summary())
    return opened


@pytest.mark.parametrize("name", ["default", "barrier", "hulls", "match", "coarse"])
def test_format_1_opens_alone(tmp_path, name):
    opened = assert_opens_whole(shutil.copytree(FORMAT_1 / name, tmp_path / name), tmp_path)
    assert opened.plot() is not None
    if name in ("hulls", "coarse"):
        with pytest.raises(hr.InputError, match=r"can't be found|too coarse"):
            opened.summary([80])
    else:
        areas = opened.summary([50, 80, 95])["area_m2"].to_numpy().reshape(-1, 3)
        assert (np.diff(areas) > 0).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("barrier", {"bandwidth": "href", "cell_size": 128, "barrier": FORMAT_1 / "lake.geojson"}),
        ("hulls", {"method": "locoh", "by": "month"}),
    ],
)
def test_format_1_beside_its_inputs_gives_the_live_results(name, options):
    assert_same(hr.open(FORMAT_1 / name), hr.estimate(FORMAT_1 / "deer.csv", **options))


def test_format_1_keeps_its_pitch_and_finds_its_points():
    maps = hr.open(FORMAT_1 / "match")
    assert (maps.run.pitch.bounds, maps.run.pitch.directed) == ((0, 0, 100, 64), True)
    assert len(maps["Home 7"].positions) == maps["Home 7"].n


@pytest.mark.parametrize("name", ["stays", "travel", "by-stay"])
def test_format_2_keeps_its_stays_and_finds_its_fixes(tmp_path, name):
    opened = assert_opens_whole(FORMAT_2 / name, tmp_path)
    written = pd.read_csv(FORMAT_2 / name / "stays.csv")
    assert opened.stays()["n"].tolist() == written["n"].tolist()
    assert [len(each.track) for each in opened.values()] == [each.n for each in opened.values()]
    assert len(opened.journeys()) == (0 if name == "by-stay" else 2)


@pytest.mark.parametrize(
    "name",
    [
        *(f"format-1/{name}" for name in ("default", "barrier", "hulls", "match")),
        *(f"format-2/{name}" for name in ("colony", "hulls", "match", "migrants")),
    ],
)
def test_the_released_folders_open(shared, tmp_path, name):
    assert_opens_whole(shared / "released" / name, tmp_path)
