import errno
import itertools
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

import homerange as hr
from homerange.store.staging import RECORD, recover, staged
from tests.samples import cloud, points

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
MINE = {"notes.txt": b"mine", "rasters/mine.tif": b"mine too"}
OLD = ["summary.csv", "rasters/a.tif", "rasters/b.tif", "maps/a.png"]
NEW = ["summary.csv", "rasters/a.tif", "rasters/c.tif", "heatmaps/a.png"]
STALE = {"rasters/a.tif.ovr": b"a GIS's"}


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
def test_ctrl_c_ends_the_command_quietly_with_one_run_whole(deer_file, earlier):
    folder, before = earlier
    command = [sys.executable, "-m", "homerange", *overwrite(deer_file, folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and not any(folder.glob(".*/new/rasters")):
            time.sleep(0.001)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    if contents(folder) != before:
        assert_replaced(folder)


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


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def small_run(names, text):
    record = json.dumps({"files": names, "run": text})
    return {name: f"{text} {name}".encode() for name in names} | {RECORD: record.encode()}


BEFORE, AFTER = small_run(OLD, "old") | MINE | STALE, small_run(NEW, "new") | MINE


def save(folder, names=NEW, text="new"):
    with staged(folder, overwrite=True) as stage:
        put(stage, small_run(names, text))


def started(work, folder, hook):
    """Do the work in another process, which calls `hook` before each step on the disk."""

    def child():
        steps = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(lambda event, given: event in steps and hook(event, given))
        with suppress(KeyboardInterrupt, hr.InputError):
            work(folder)
            os._exit(0)
        os._exit(2)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    return process


def is_idle(event, given):
    if event == "open":
        return not given[2] & (os.O_WRONLY | os.O_RDWR)
    return event == "os.mkdir" and Path(given[0]).is_dir()


def stopped(work, folder, step, how):
    """Stop the work at that step, by a signal or a full disk. False if it has fewer steps."""
    steps, reached = itertools.count(), multiprocessing.RawValue("b")

    def stop(event, given):
        # To be killed before a step that changes nothing is to be killed before the next one.
        if work is save and how != "SIGINT" and is_idle(event, given):
            return
        if next(steps) == step:
            reached.value = True
            if how == "full disk":
                raise OSError(errno.ENOSPC, "No space left on device")
            signal.raise_signal(getattr(signal, how))

    process = started(work, folder, stop)
    process.join()
    assert process.exitcode in (0, 2, -signal.SIGKILL)
    return reached.value


def before_the_record_arrives(act):
    def hook(event, given):
        if event == "os.rename" and Path(given[0]).match(f"new/{RECORD}"):
            act()

    return hook


@pytest.fixture
def half_done(tmp_path):
    put(folder := tmp_path / "out", BEFORE)
    kill = before_the_record_arrives(lambda: signal.raise_signal(signal.SIGKILL))
    started(save, folder, kill).join()
    assert not (folder / RECORD).exists()
    return folder


@posix
@pytest.mark.parametrize("before", [BEFORE, MINE], ids=["replacing", "first run"])
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT", "full disk"])
def test_a_stop_at_any_step_leaves_one_run_whole(tmp_path, how, before):
    outcomes = set()
    for step in itertools.count():
        put(folder := tmp_path / str(step), before)
        if not stopped(save, folder, step, how):
            break
        found = contents(folder)
        assert MINE.items() <= found.items()
        if found not in (before, AFTER):
            assert (how, RECORD in found) == ("SIGKILL", False)
            outcomes.add("half")
        elif how == "SIGKILL" and RECORD in found and before is BEFORE:
            # Recovery only looks at a sound folder.
            assert not stopped(recover, folder, 0, "SIGKILL")
        recover(folder)
        assert contents(folder) in (before, AFTER)
        outcomes.add("old" if contents(folder) == before else "new")
        save(folder)
        assert contents(folder) == AFTER
        assert not list(folder.glob(".*"))
    assert outcomes == {"old", "new"} | ({"half"} if how == "SIGKILL" else set())


@posix
@pytest.mark.parametrize("how", ["SIGKILL", "full disk"])
def test_recovery_can_itself_be_stopped_at_any_step(half_done, tmp_path, how):
    for step in itertools.count():
        folder = shutil.copytree(half_done, tmp_path / str(step))
        if not stopped(recover, folder, step, how):
            break
        assert contents(folder) == BEFORE or not (folder / RECORD).exists()
        recover(folder)
        assert contents(folder) == BEFORE
    assert step > len(OLD + NEW)
    assert {path.name for path in folder.iterdir() if path.is_dir()} == {"rasters", "maps"}


@posix
def test_the_next_run_finds_the_earlier_one_and_keeps_what_the_user_added(half_done):
    put(half_done, added := {"maps/mine.png": b"added", "heatmaps/mine.png": b"added"})
    refusal = pytest.raises(hr.InputError, match=r"already holds.*overwrite=True")
    with refusal, staged(half_done, overwrite=False):
        pass
    assert contents(half_done) == BEFORE | added


def test_recovery_makes_no_folder(tmp_path):
    recover(tmp_path / "absent")
    assert not (tmp_path / "absent").exists()


@posix
def test_recovery_waits_for_a_live_run(tmp_path):
    put(tmp_path, BEFORE)
    moving = multiprocessing.Event()
    process = started(
        save, tmp_path, before_the_record_arrives(lambda: (moving.set(), time.sleep(0.3)))
    )
    assert moving.wait(30)
    recover(tmp_path)
    assert contents(tmp_path) == AFTER
    process.join()
    assert process.exitcode == 0


def test_a_second_run_is_refused_while_the_first_is_saving(tmp_path):
    put(tmp_path, BEFORE)
    with staged(tmp_path, overwrite=True) as stage:
        put(stage, small_run(NEW, "new"))
        with pytest.raises(hr.InputError, match="Another run"):
            save(tmp_path, OLD, "second")
    assert contents(tmp_path) == AFTER


def test_racing_runs_never_mix(tmp_path):
    runs = [(OLD, "old"), (NEW, "new"), (NEW, "third")]
    put(tmp_path, BEFORE)

    def race(start, names, text):
        start.wait()
        with suppress(hr.InputError):
            save(tmp_path, names, text)

    for _ in range(20):
        start = threading.Barrier(len(runs))
        threads = [threading.Thread(target=race, args=(start, *each)) for each in runs]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert contents(tmp_path) in [BEFORE, *(small_run(*each) | MINE for each in runs)]


@posix
@pytest.mark.parametrize("name", [".", "../link"])
def test_the_folder_may_be_the_working_directory_or_a_link(tmp_path, monkeypatch, name):
    put(folder := tmp_path / "out", BEFORE | {".homerange-notes/new/a.txt": b"mine"})
    (tmp_path / "link").symlink_to(folder)
    monkeypatch.chdir(folder)
    save(Path(name))
    assert contents(Path()) == contents(tmp_path / "link") == AFTER
    assert (folder / ".homerange-notes/new/a.txt").exists()


def test_a_users_file_that_differs_from_an_old_one_only_in_case_is_kept(tmp_path):
    put(tmp_path, BEFORE)
    if (tmp_path / "rasters/B.tif").exists():
        pytest.skip("this file system ignores case")
    put(tmp_path, mine := {"rasters/B.tif": b"mine"})
    with pytest.raises(hr.InputError, match="in the way"):
        save(tmp_path, ["rasters/B.tif"])
    assert contents(tmp_path) == BEFORE | mine
