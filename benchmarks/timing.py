"""Clocks, the R peers, and the rows that the benchmarks print."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import homerange as hr


class Unavailable(Exception):
    pass


def best(function, seconds=1.5, fewest=3):
    """The least wall time of several calls."""
    times = []
    while len(times) < fewest or (sum(times) < seconds and len(times) < 200):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*words):
    """One whole process: its wall time, and the peak memory of it and its children together."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen([sys.executable, *map(str, words)], **quiet) as process:
        while True:
            try:
                status = process.wait(0.1)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, _memory(process))
    if status:
        raise RuntimeError(f"{words} ended with {status}")
    return time.perf_counter() - start, peak


def _memory(process):
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(True)))
    except psutil.Error:
        return 0


def span(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def faster(what, ours, theirs, goal):
    ratio = theirs / ours
    return (
        what,
        span(ours),
        span(theirs),
        f"{_ratio(ratio)} faster",
        _goal("≥", goal, ratio >= goal),
    )


def dearer(what, ours, base, goal, unit=span):
    ratio = ours / base
    return (
        what,
        unit(ours),
        unit(base),
        f"{_ratio(ratio)} the cost",
        _goal("≤", goal, ratio <= goal),
    )


def _ratio(ratio):
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def _goal(sign, goal, met):
    return f"{sign} {goal:,}" + ("" if met else ", MISSED")


def herd(animals, fixes, seed=0, apart=8000):
    """Simulated animals on a square lattice, as a Movebank table."""
    rng, side = np.random.default_rng(seed), int(np.ceil(np.sqrt(animals)))
    frame = hr.simulate(fixes, tau_position="3d", tau_velocity="1h", animals=animals, seed=seed)
    xy = frame.get_coordinates().to_numpy().reshape(animals, fixes, 2) - (500_000, 5_300_000)
    xy = xy * rng.lognormal(0, 0.3, (animals, 1, 2))
    xy += apart * np.column_stack(np.divmod(np.arange(animals), side))[:, None]
    return pd.DataFrame(
        {
            "timestamp": frame["time"].dt.tz_localize(None),
            "location-long": (9 + xy[..., 0].ravel() / 74_500).round(7),
            "location-lat": (48 + xy[..., 1].ravel() / 111_200).round(7),
            "individual-local-identifier": frame["id"],
        }
    )


@dataclass
class Bench:
    scratch: Path
    shared: Path | None
    rscript: str | None

    def file(self, name):
        if self.shared is None:
            raise Unavailable("needs --shared")
        return self.shared / name

    def reference(self, name):
        return json.loads(self.file(f"reference/{name}.json").read_text())

    def animal(self, name, id):
        frame = hr.read(self.file(f"data/animals/{name}.csv"))
        return frame[frame["id"] == id]

    def r(self, case, columns, *numbers):
        """The seconds that a case of peers.R takes on these columns, loading aside."""
        if self.rscript is None:
            raise Unavailable("needs Rscript with adehabitatHR, ks, sf and KernSmooth")
        np.asarray(columns, dtype=float).tofile(self.scratch / "columns.bin")
        words = [case, self.scratch / "columns.bin", len(columns), *numbers]
        command = [self.rscript, Path(__file__).with_name("peers.R"), *words]
        settings = os.environ | {"PROJ_NETWORK": "OFF", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(
            list(map(str, command)), env=settings, capture_output=True, check=True
        )
        return float(done.stdout.split()[-1])
