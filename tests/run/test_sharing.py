"""The main process and its workers share the work."""

import os
import pickle
import time

import cloudpickle
import pytest

import homerange as hr
from homerange.core import threads
from homerange.options.estimating import Running
from homerange.options.plan import PLAYERS, Plan
from homerange.run.parallel import run_all
from homerange.run.pool import borrowed, head_start, if_started
from homerange.sport.study import heatmap_study


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("homerange.run.pool.cores", lambda: 2)
    monkeypatch.setattr("homerange.run.parallel.cores", lambda: 2)


def shared(function, items):
    return list(run_all(function, items, len(items), Running(), "estimating"))


def held_until_helped(signal):
    """A task that ends only once both the main process and a worker have begun one."""
    main = os.getpid()

    def task(item):
        (signal / str(os.getpid() == main)).touch()
        deadline = time.monotonic() + 30
        while len(list(signal.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.005)
        if isinstance(item, Exception):
            raise item
        return item, os.getpid()

    return task


def test_stages_share_a_worker_and_keep_their_order(tmp_path_factory):
    with head_start("json"):
        stages = [shared(held_until_helped(tmp_path_factory.mktemp("s")), range(30)) for _ in "ab"]
    for stage in stages:
        assert [item for item, _ in stage] == list(range(30))
        assert os.getpid() in {process for _, process in stage}
    assert len({process for stage in stages for _, process in stage}) == 2


def test_the_first_error_is_raised_and_ends_the_workers(tmp_path):
    with head_start("json"):
        with pytest.raises(hr.InputError, match="first"):
            shared(held_until_helped(tmp_path), [0, hr.InputError("first"), hr.InputError("next")])
        with borrowed() as pool:
            assert pool.size == 0


def test_a_worker_that_is_still_starting_is_not_waited_for(monkeypatch):
    monkeypatch.setattr("homerange.run.pool.START", "import time; time.sleep(1000)")
    with head_start("json"):
        assert shared(abs, [-1, -2, -3]) == [1, 2, 3]


def test_a_worker_takes_no_module_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "cloudpickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    assert list(run_all(abs, [-1, -2], 2, Running(jobs=2), "estimating")) == [1, 2]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
    ],
)
def test_a_containers_quota_limits_the_cores(files, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(threads, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert threads.cores.__wrapped__() == expected


def test_a_heat_map_that_is_sent_to_a_worker_is_the_same(deer_file):
    plan = Plan.pick(PLAYERS, {"players": "Home 1"})
    study = heatmap_study(deer_file.with_name("simulated_match.csv"), plan)
    job = study.job_for(study.groups[0])
    here, there = (each.run()[0] for each in (job, pickle.loads(cloudpickle.dumps(job))))
    assert (here.surface.values == there.surface.values).all()


def test_the_workers_that_were_asked_for_do_the_later_stages_too():
    def process(_):
        return os.getpid()

    with head_start("json", 2), borrowed() as pool:
        estimated = set(run_all(process, range(8), 8, Running(jobs=2), "estimating"))
        drawn = set(run_all(process, range(8), 8, if_started(), "drawing"))
        assert pool.size == 2
    assert os.getpid() not in drawn and len(estimated | drawn) <= 2
