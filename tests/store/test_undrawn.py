"""A picture that can't be drawn never costs a run its tables and layers."""

import errno

import matplotlib
import numpy as np
import pandas as pd
import pytest
import rasterio

import homerange as hr
from homerange.analysis.tabular import Overlap
from homerange.plot import maps
from homerange.plot.heat import figures
from homerange.report import animals
from homerange.store import pictures
from tests.samples import ORIGIN, UTM, cloud, points

PAIR = points(cloud(40), id=["a", "b"] * 20)


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.fixture(scope="module")
def hulls():
    return hr.estimate(PAIR, method="mcp")


def write_cut_short(path, bands):
    transform = rasterio.Affine(40, 0, ORIGIN[0] - 4000, 0, -40, ORIGIN[1] + 4000)
    with rasterio.open(path, "w", "GTiff", 200, 200, bands, UTM, transform, "uint8") as raster:
        raster.write(np.ones((bands, 200, 200), "uint8"))
    path.write_bytes(path.read_bytes()[:20_000])
    return path


def test_an_underlay_that_fails_under_a_map_costs_only_the_maps(run, tmp_path):
    PAIR.to_parquet(path := tmp_path / "pair.parquet")
    options = "--method", "mcp", "--underlay", write_cut_short(tmp_path / "photo.tif", 3)
    said = run("estimate", path, "-o", tmp_path / "out", *options, status=1).stderr
    assert "map.png, map-all.png could not be drawn. Some of the cells of photo.tif" in said
    assert [each.status for each in hr.open(tmp_path / "out").values()] == ["ok"] * 2
    assert b"not be drawn: map.png, map-all.png" in (tmp_path / "out" / "report.html").read_bytes()


def test_zones_that_are_cut_short_get_a_plain_message(hulls, tmp_path):
    with pytest.raises(hr.InputError, match="damaged or cut short"):
        hr.use(hulls, write_cut_short(tmp_path / "cover.tif", 1))


def test_python_is_warned_of_each_thing_that_is_missing(hulls, tmp_path, monkeypatch):
    monkeypatch.setattr(maps, "shared_frames", lambda *_, **__: [][0])
    monkeypatch.setattr(Overlap, "_figures", raising(MemoryError()))
    monkeypatch.setattr(animals, "content", raising(KeyError("k")))
    with pytest.warns(UserWarning, match="The tables and layers are saved") as caught:
        hulls.save(tmp_path, analyses=hr.analyse(hulls, "overlap"))
    sheets, chart, report = (str(each.message) for each in caught)
    assert "the maps could not be drawn" in sheets
    assert "the pictures of overlap" in chart and "jobs=1" in chart
    assert "report.html" in report and "KeyError" in report
    assert len(hr.open(tmp_path).analyses) == 1


def test_one_players_picture_spoils_no_other(tmp_path, monkeypatch):
    real = figures.draw_notes
    monkeypatch.setattr(figures, "draw_notes", lambda *a: [][0] if a[1].id == "A" else real(*a))
    monkeypatch.setattr("homerange.store.pack._add_sheet", lambda *_: None)
    found = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
    with pytest.warns(UserWarning, match=r"but heatmaps/A\.png could not be drawn"):
        found.save(tmp_path)
    assert [path.name for path in (tmp_path / "heatmaps").iterdir()] == ["B.png"]


def test_a_worker_that_dies_while_drawing_leaves_no_half_picture(hulls, tmp_path, monkeypatch):
    def dying(*_):
        next(tmp_path.glob(".homerange-*/new")).joinpath("map.png").write_bytes(b"half")
        yield raising(hr.InputError("It died."))()

    monkeypatch.setattr(pictures, "run_all", dying)
    with pytest.warns(UserWarning, match="A worker process ended"):
        hulls.save(tmp_path)
    assert not list(tmp_path.glob("*.png"))
    assert list(hr.open(tmp_path)) == ["a", "b"]


def test_a_users_style_that_asks_for_tex_is_set_aside(hulls, tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.texmanager.TexManager.make_dvi", raising(RuntimeError()))
    with matplotlib.rc_context({"text.usetex": True}):
        hulls.save(tmp_path)
        assert matplotlib.rcParams["text.usetex"]
    assert (tmp_path / "map.png").exists()


def test_a_full_disk_still_ends_the_run(hulls, tmp_path, monkeypatch):
    monkeypatch.setattr(maps, "sheet", raising(OSError(errno.ENOSPC, "No space left")))
    with pytest.raises(hr.InputError, match="No space left"):
        hulls.save(tmp_path)
    assert not list(tmp_path.iterdir())
