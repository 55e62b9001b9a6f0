"""A run tells of its progress, stops when it is told to, and owns its workers."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import homerange as hr


def stop_at(stage, done=0):
    def listen(progress):
        if progress.stage == stage and progress.done >= done:
            raise hr.Cancelled

    return listen


def test_every_stage_is_reported_to_its_end(deer_file, tmp_path):
    heard = []
    ranges = hr.estimate(deer_file, method="mcp", progress=heard.append)
    ranges.save(tmp_path, progress=heard.append)
    last = {each.stage: (each.done, each.total) for each in heard}
    assert last == {"reading": (1, 1), "estimating": (4, 4), "writing": (4, 4), "drawing": (2, 2)}


@pytest.mark.parametrize("stage", ["reading", "estimating", "writing", "drawing"])
def test_a_cancelled_run_saves_nothing(deer_file, tmp_path, stage):
    with pytest.raises(hr.Cancelled):
        ranges = hr.estimate(deer_file, method="mcp", progress=stop_at(stage))
        ranges.save(tmp_path / "out", progress=stop_at(stage))
    assert not list(tmp_path.iterdir())


def test_cancelling_one_run_stops_its_workers_and_no_others(monkeypatch):
    fixes, started, start = hr.simulate(200, animals=40, seed=0), [], subprocess.Popen

    def note(*words, **options):
        started.append(start(*words, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", note)
    under_way, cancelled = threading.Event(), threading.Event()

    def wait_for_the_other(progress):
        if progress.stage == "estimating" and progress.done:
            under_way.set()
            assert cancelled.wait(60)

    with ThreadPoolExecutor() as threads:
        other = threads.submit(hr.estimate, fixes, jobs=2, progress=wait_for_the_other)
        assert under_way.wait(60)
        with pytest.raises(hr.Cancelled):
            hr.estimate(fixes, jobs=2, progress=stop_at("estimating", 1))
        cancelled.set()
        assert len(other.result()) == 40
    assert [process.poll() is not None for process in started] == [True] * 4


def test_one_job_means_one_process_when_saving_too(deer_file, tmp_path, monkeypatch):
    monkeypatch.setattr("homerange.run.parallel.WORTH_STARTING_WORKERS", 0)
    monkeypatch.setattr("time.perf_counter", iter(range(10**6)).__next__)
    monkeypatch.setattr("homerange.run.parallel.cores", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a worker began"))
    hr.estimate(deer_file, method="mcp", jobs=1).save(tmp_path, pictures=False)
    assert len(hr.open(tmp_path)) == 4
