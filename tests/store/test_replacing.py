"""What goes with a replaced file, and what happens when one is locked."""

import os
import stat
from pathlib import Path

import pandas as pd
import pytest

import homerange as hr
from homerange.store import swap
from homerange.store.staging import staged
from tests.store.test_overwrite import contents, put, save, small_run

OLD = ["isopleths.shp", "shared.gpkg", "map.png", "rasters/a.tif", "windows/a.1.tif", "summary.csv"]
NEW = ["isopleths.shp", "map.png", "rasters/a.tif", "rasters/new.tif", "summary.csv"]
STALE = """isopleths.qix ISOPLETHS.SBN isopleths.sbx isopleths.shp.xml isopleths.id.atx
    shared.gpkg-wal shared.gpkg-shm shared.gpkg-journal map.png.aux.xml rasters/a.tif.ovr
    rasters/a.tif.ovr.aux.xml rasters/A.TIF.AUX.XML rasters/a.aux rasters/a.rrd rasters/a.tif.msk
    rasters/a.tif.msk.ovr rasters/new.tif.ovr windows/a.1.tif.ovr windows/a.1.aux""".split()  # noqa: SIM905
MINE = """isopleths.qmd isopleths.qgz isopleths2.qix map.tex map.aux summary.xlsx a.tif.ovr
    rasters/a.tif.bak rasters/a.b.tif rasters/a.b.tif.ovr rasters/a.b.aux rasters/new.img
    rasters/new.rrd windows/a.aux""".split()  # noqa: SIM905


def test_companions_go_with_their_files_and_nothing_else_does(tmp_path):
    mine = dict.fromkeys(MINE, b"mine")
    put(tmp_path, small_run(OLD, "old") | mine | dict.fromkeys(STALE, b"stale"))
    (tmp_path / "windows/a.1.tif").unlink()
    save(tmp_path, NEW)
    assert contents(tmp_path) == small_run(NEW, "new") | mine


def test_a_companion_that_outlived_its_file_is_not_removed_unasked(tmp_path):
    put(tmp_path, before := {"isopleths.qix": b"stale"})
    refusal = pytest.raises(hr.InputError, match=r"isopleths\.qix.*overwrite=True")
    with refusal, staged(tmp_path, overwrite=False) as stage:
        put(stage, small_run(NEW, "new"))
    assert contents(tmp_path) == before


@pytest.fixture
def lock(monkeypatch):
    """Make the first few moves of a file fail, as Windows does while it is open."""
    monkeypatch.setattr(swap, "PAUSES", (0, 0))

    def locked(path, times=99):
        refusals = iter(range(1, times + 1))
        for name in ("rename", "replace"):

            def move(source, target, real=getattr(Path, name)):  # noqa: B008
                if path in (source, target) and next(refusals, 0):
                    raise PermissionError(13, "The process cannot access the file")
                return real(source, target)

            monkeypatch.setattr(Path, name, move)

    return locked


@pytest.mark.parametrize("name", ["summary.csv", "shared.gpkg-wal", "run.json"])
def test_a_locked_file_is_named_and_the_earlier_run_stays_whole(tmp_path, lock, name):
    put(tmp_path, before := small_run(OLD, "old") | {"shared.gpkg-wal": b"", "isopleths.qix": b""})
    lock(tmp_path / name)
    with pytest.raises(hr.InputError, match="Excel or QGIS: close it") as caught:
        save(tmp_path, NEW)
    assert str(caught.value).startswith(str(tmp_path / name))
    assert contents(tmp_path) == before
    assert not list(tmp_path.glob(".*"))


def test_a_virus_scanners_moment_is_waited_out(tmp_path, lock):
    lock(tmp_path / "summary.csv", times=2)
    save(tmp_path, NEW)
    assert contents(tmp_path) == small_run(NEW, "new")


@pytest.mark.skipif(os.name != "posix", reason="reads POSIX permissions")
def test_results_are_as_readable_as_any_other_new_file(tmp_path):
    (tmp_path / "usual").mkdir()
    save(tmp_path / "out", NEW)
    with staged(tmp_path / "out", overwrite=True) as stage:
        folders = [stage, stage.parent, tmp_path / "out/rasters", tmp_path / "usual"]
        assert len({stat.S_IMODE(each.stat().st_mode) for each in folders}) == 1
        put(stage, small_run(NEW, "new"))


def test_one_picture_is_replaced_as_a_folders_files_are(tmp_path, lock):
    maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
    difference = maps.difference("A", "B")
    put(tmp_path, {"d.svg": b"old", "d.svg.aux.xml": b"stale"})
    difference.save(tmp_path / "d.svg")
    assert list(after := contents(tmp_path)) == ["d.svg"]
    lock(tmp_path / "d.svg")
    with pytest.raises(hr.InputError, match=r"d\.svg can't be replaced"):
        difference.save(tmp_path / "d.svg", theme="dark")
    assert (contents(tmp_path), len(os.listdir(tmp_path))) == (after, 1)  # noqa: PTH208
