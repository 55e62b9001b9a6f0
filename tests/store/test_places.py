"""Inputs that can't be opened, and results that have nowhere to go."""

import errno
import os
from pathlib import Path

import click
import pytest

import homerange as hr
from homerange.animals.job import RangeJob
from tests.samples import cloud, points

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A folder with one animal, and another animal elsewhere."""
    monkeypatch.chdir(tmp_path)
    for name in ("study", "elsewhere"):
        Path(name).mkdir()
        points(cloud(9), id=[name] * 9).to_parquet(f"{name}/fixes.parquet")
    return Path("study")


def test_a_linked_folder_is_read_once(study):
    for name, target in {"more": "../elsewhere", "again": "../elsewhere", "up": ".."}.items():
        (study / name).symlink_to(target)
    assert hr.read(study)["id"].value_counts().to_dict() == {"study": 9, "elsewhere": 9}


def test_no_part_of_a_folder_is_skipped_in_silence(study, monkeypatch):
    (study / "gone.parquet").symlink_to("unplugged/drive")
    with pytest.raises(hr.InputError, match=r"no file 'study/gone\.parquet'"):
        hr.read(study)
    (study / "private").mkdir()
    real = Path.iterdir

    def listing(folder):
        if folder.name == "private":
            raise PermissionError(errno.EACCES, "Permission denied", str(folder))
        return real(folder)

    monkeypatch.setattr(Path, "iterdir", listing)
    with pytest.raises(hr.InputError, match="study/private can't be read: Permission denied"):
        hr.read(study)


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "fixes.csv")
    with pytest.raises(hr.InputError, match="is a pipe"):
        hr.read(tmp_path / "fixes.csv")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("-o", ""), "has no name"),
        (("-o", "a" * 300), "Can't write to"),
        (("-o", "study/fixes.parquet/in"), "Can't write to"),
        (("-o", "elsewhere"), "summary.csv is in the way"),
        (("--underlay", "lost.tif"), "no file 'lost.tif'"),
        (("--to-crs", "EPSG:4978"), "no map of the Earth"),
        (("--method", "mcp", "--limit-polygons"), "no confidence limits"),
    ],
)
def test_what_cannot_be_saved_is_refused_before_an_analysis(
    run, study, monkeypatch, options, words
):
    Path("elsewhere/summary.csv").touch()
    monkeypatch.setattr(RangeJob, "run", lambda _: pytest.fail("a group was estimated"))
    assert words in run("overlap", study, *options, status=2).stderr
    assert sorted(map(str, Path().iterdir())) == ["elsewhere", "study"]


def test_warnings_outlast_the_reader_of_the_table(run, study, monkeypatch):
    def gone(*_, **__):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr(click, "echo", gone)
    monkeypatch.setattr("homerange.cli.printing._discard_output", lambda: None)
    options = "--method", "bridge", "--no-pictures"
    assert "study: no_times" in run("estimate", study, *options, status=1).stderr
