import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import homerange as hr
from homerange.store import swap
from tests.samples import cloud, points

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
MINE = {"notes.txt": b"mine", "rasters/mine.tif": b"mine too"}


def contents(folder):
    files = {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()
    }
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".")}


@pytest.fixture
def earlier(tmp_path):
    """A folder with a run and two files of the user's, and what it holds."""
    folder = tmp_path / "out"
    hr.estimate(points(cloud(), id="old")).save(folder, pictures=False, format="gpkg")
    for name, text in MINE.items():
        (folder / name).write_bytes(text)
    return folder, contents(folder)


def assert_replaced(folder):
    listed = json.loads((folder / "run.json").read_text())["files"]
    found = contents(folder)
    assert "rasters/F1.tif" in listed
    assert set(found) == {*listed, "run.json", *MINE}
    assert MINE.items() <= found.items()


def overwrite(deer_file, folder):
    options = ["--overwrite", "--no-pictures", "--bandwidth", "href"]
    return ["estimate", str(deer_file), "-o", str(folder), *options]


def test_only_overwrite_replaces_and_only_the_earlier_run(run, deer_file, earlier):
    folder, before = earlier
    assert "--overwrite" in run("estimate", deer_file, "-o", folder, status=2).stderr
    assert contents(folder) == before
    run(*overwrite(deer_file, folder))
    assert_replaced(folder)
    assert not list(folder.glob(".*"))


def test_a_users_file_with_one_of_our_names_is_never_replaced(run, deer_file, earlier):
    folder, before = earlier
    (folder / "isopleths.shp").write_bytes(b"drawn by hand")
    assert "in the way" in run(*overwrite(deer_file, folder), status=2).stderr
    assert contents(folder) == before | {"isopleths.shp": b"drawn by hand"}


def test_a_record_cannot_name_files_outside_its_folder(run, deer_file, earlier):
    folder, _ = earlier
    (outside := folder.parent / "thesis.txt").write_text("keep")
    record = json.loads((folder / "run.json").read_text())
    record["files"] += ["../thesis.txt", str(outside)]
    (folder / "run.json").write_text(json.dumps(record))
    run(*overwrite(deer_file, folder))
    assert outside.read_text() == "keep"


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("moment", ["new/rasters", swap.PLAN])
def test_a_signal_leaves_one_run_whole(run, deer_file, earlier, name, moment):
    folder, before = earlier
    command = [sys.executable, "-m", "homerange", *overwrite(deer_file, folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and not any((s / moment).exists() for s in folder.glob(".*")):
            time.sleep(0.001)
        if process.poll() is None:
            os.killpg(process.pid, getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
    time.sleep(0.5)  # a move that had begun goes on to its end
    if contents(folder) != before:
        assert_replaced(folder)
    run(*overwrite(deer_file, folder))
    assert_replaced(folder)
    assert not list(folder.glob(".*"))


@posix
@pytest.mark.parametrize("format", ["shp", "gpkg", "geojson"])
def test_a_full_disk_leaves_the_earlier_run(deer_file, earlier, format):
    folder, before = earlier
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1800, 1800));"
        "from homerange.cli import main; main()"
    )
    words = [
        "estimate",
        deer_file,
        "-o",
        folder,
        "--overwrite",
        "--method",
        "locoh",
        "--format",
        format,
    ]
    result = subprocess.run(
        [sys.executable, "-B", "-c", script, *words], capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "Can't write" in result.stderr
    assert contents(folder) == before
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize("power_cut", [False, True])
@pytest.mark.parametrize("failing", range(1, 11))
def test_a_move_that_fails_part_way_is_undone(earlier, monkeypatch, failing, power_cut):
    folder, before = earlier
    stage = folder / ".homerange-test"
    new = ["rasters/old.tif", "rasters/new.tif", "summary.csv", "run.json"]
    for name in new:
        (stage / "new" / name).parent.mkdir(parents=True, exist_ok=True)
        (stage / "new" / name).write_text("new")
    (stage / swap.PLAN).write_text(json.dumps({"old": sorted(set(before) - set(MINE)), "new": new}))
    calls, rename = iter(range(1, 100)), Path.rename

    def unwritable(path, target):
        if (call := next(calls)) == failing or (power_cut and call > failing):
            raise PermissionError
        return rename(path, target)

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "rename", unwritable)
        swap.swap(stage)
    if power_cut:  # the next run puts things back before it looks
        with pytest.raises(hr.InputError, match="already holds"):
            hr.estimate(points(cloud())).save(folder)
    assert contents(folder) == before
