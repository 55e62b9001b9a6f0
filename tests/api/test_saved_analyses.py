"""Python writes the folders that the commands write."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import homerange as hr

SMALL = Path(__file__).parents[1] / "store" / "format-1"
DEER, LAKE, MATCH = (SMALL / name for name in ("deer.csv", "lake.geojson", "match.csv"))


def assert_repeats(folder, run, monkeypatch):
    """The command in its run.json gives the same files."""
    record = json.loads((folder / "run.json").read_text())
    monkeypatch.chdir(folder.parent)
    run(*shlex.split(record["command"])[1:])
    assert json.loads(Path("results/run.json").read_text())["files"] == record["files"]
    for name in record["files"]:
        assert Path("results", name).read_bytes() == (folder / name).read_bytes(), name
    return record["files"]


@pytest.mark.parametrize(
    ("name", "options", "file"),
    [
        ("overlap", {"level": 50}, "shared.shp"),
        ("population", {"between": "sex"}, "population.tif"),
        ("use", {"zones": LAKE}, "use.csv"),
        ("enough", {}, "schoener.csv"),
        ("compare", {}, "comparison.csv"),
    ],
)
def test_each_analysis(name, options, file, tmp_path, run, monkeypatch):
    ranges = hr.estimate(DEER, bandwidth="href", carry="sex")
    ranges.save(tmp_path / "own", analyses=hr.analyse(ranges, name, **options), pictures=False)
    assert file in assert_repeats(tmp_path / "own", run, monkeypatch)


def test_a_difference(tmp_path, run, monkeypatch):
    maps = hr.heatmap(MATCH, attacking="right,left")
    maps.save(tmp_path / "own", analyses=[maps.difference("Home 7", "Home 1")], pictures=False)
    assert "difference.tif" in assert_repeats(tmp_path / "own", run, monkeypatch)


def test_several_are_drawn_and_reported(tmp_path):
    ranges = hr.estimate(DEER, bandwidth="href")
    ranges.save(tmp_path, analyses=[hr.analyse(ranges, "overlap"), hr.population(ranges)])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count('<img class="chart"') == len(["overlap", "mean", "count", "areas"])
    assert "homerange overlap" in page
    assert "homerange population" in page
    assert (tmp_path / "population_count.png").exists()


def test_what_is_no_analysis_or_no_option_of_one_is_refused(deer, tmp_path):
    with pytest.raises(hr.InputError, match=r"hr\.analyse"):
        deer.save(tmp_path, analyses=[hr.overlap(deer)])
    with pytest.raises(hr.InputError, match="between is for population"):
        hr.analyse(deer, "overlap", between="sex")


@pytest.mark.parametrize("analysis", [hr.area_curve, hr.compare, hr.schoener])
def test_heat_maps_have_no_track_to_analyse(analysis):
    with pytest.raises(hr.InputError, match="heat maps have no such track"):
        analysis(hr.heatmap(MATCH, attacking="none"))


def test_an_analysis_of_other_results_is_refused(tmp_path):
    href, wider = (hr.estimate(DEER, bandwidth="href", multiplier=m) for m in (1, 2))
    with pytest.raises(hr.InputError, match="made from other results"):
        href.save(tmp_path, analyses=hr.analyse(wider, "overlap"))


def test_an_opened_folder_keeps_its_analyses_and_its_secrets(tmp_path):
    ranges = hr.estimate(DEER, method="mcp", by="month")
    found = [hr.analyse(ranges, "overlap"), hr.population(ranges)]
    ranges.save(tmp_path, analyses=found, pictures=False, show_fixes=False)
    before = (tmp_path / "population_count.tif").read_bytes()
    hr.open(tmp_path).save(tmp_path, overwrite=True, format="gpkg")
    again = hr.open(tmp_path).analyses
    pd.testing.assert_frame_equal(again["overlap"].tables["overlap"], found[0].tables["overlap"])
    assert len(again["overlap"].layers["shared"]) == len(found[0].layers["shared"]) > 0
    assert (tmp_path / "population_count.tif").read_bytes() == before
    assert not (tmp_path / "reopen").exists()
