import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack

import distributed
import pandas as pd
import pytest

import homerange as hr


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Twelve animals in three files by date, so that each spans them all, with some bad rows."""
    folder = tmp_path_factory.mktemp("archive")
    frame = hr.simulate(900, tau_position="20h", animals=12, seed=0).to_crs(4326)
    table = frame[["id", "time"]].assign(lon=frame.geometry.x, lat=frame.geometry.y)
    table.loc[::997, "lat"] = None
    table.loc[[299, 5000], "lon"] += 3
    for part, rows in table.groupby(table.index % 900 // 300):
        rows.to_parquet(folder / f"part{part}.parquet", index=False)
    return folder


@pytest.fixture(scope="module")
def local(archive):
    return hr.estimate(archive, jobs=1)


def assert_same(ranges, local):
    pd.testing.assert_frame_equal(ranges.summary(), local.summary(), check_exact=True)
    pd.testing.assert_frame_equal(ranges.excluded(), local.excluded(), check_dtype=False)
    assert set(local.excluded()["reason"]) == {"no_position", "spike"}


def test_cores_and_executors_give_the_local_results(archive, local):
    assert_same(hr.estimate(archive, jobs=2), local)
    with ThreadPoolExecutor(2) as threads:
        assert_same(hr.estimate(archive, executor=threads), local)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert_same(hr.estimate(archive, executor=processes), local)


def test_a_script_needs_no_main_guard(deer_file, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import homerange as hr\nprint(len(hr.estimate({str(deer_file)!r}, jobs=2)))"
    )
    assert subprocess.check_output([sys.executable, script], text=True, timeout=100) == "4\n"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes on this machine."""
    file = [
        "--scheduler-file",
        tmp_path / "scheduler.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    file += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *file]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = stack.enter_context(distributed.Client(scheduler_file=str(file[1]), timeout=60))
        client.wait_for_workers(2, timeout=60)
        yield client, workers


def test_a_cluster_gives_the_local_results_even_if_a_worker_dies(
    archive, local, cluster, run, tmp_path
):
    client, workers = cluster
    address = client.scheduler.address
    run("estimate", archive, "-o", tmp_path / "far", "--scheduler", address, "--no-pictures")
    local.save(tmp_path / "here", pictures=False)
    for name in ("summary.csv", "excluded.csv", "isopleths.shp", "rasters/simulated_07.tif"):
        assert (tmp_path / "far" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()
    # One worker's process now ends, with no goodbye, as it starts on an animal.
    fatal = "import os, homerange.animals.job as j; j.RangeJob.run = lambda _, end=os._exit: end(9)"
    client.run(exec, fatal, {}, workers=list(client.nthreads())[:1])
    assert_same(hr.estimate(archive, scheduler=address), local)
    assert {worker.poll() for worker in workers} == {None, 9}
