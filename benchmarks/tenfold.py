"""Every feature at its usual size and at ten times that, through Python and through the command."""

import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import homerange as hr
from benchmarks.commands import season
from benchmarks.features import animal_options, flags, small_barrier
from benchmarks.scale import archive
from benchmarks.sport import match
from benchmarks.timing import best, python, span
from homerange.options.analysing import ANALYSES

DATA = Path(__file__).parents[1] / "data"
MAP_METHODS = ("difference", "scout", "similar", "success")
GOAL = 12


def inputs(bench):
    """By name: a file of the usual size, and one with ten times the rows."""

    def saved(name, *tables):
        paths = [bench.scratch / f"{name}{at}.csv" for at in range(2)]
        for table, path in zip(tables, paths, strict=True):
            table.to_csv(path, index=False)
        return paths

    def more_animals(name):
        table = pd.read_csv(DATA / f"simulated_{name}.csv")
        copies = (table.assign(id=table["id"] + f"-{copy}") for copy in range(10))
        return saved(name, table, pd.concat(copies))

    frames, events = match(22).round(2), season(teams=2)
    events["result"] = np.where(np.random.default_rng(0).random(len(events)) < 0.2, "goal", "miss")
    frame = (frames["time"] * 25).round()
    return {
        "fixes": [archive(bench, 4, count) for count in (2000, 20_000)],
        "animals": [archive(bench, count, 2000) for count in (4, 40)],
        "migrants": more_animals("migrants"),
        "foragers": more_animals("colony"),
        "frames": saved("frames", frames[frame % 50 == 0], frames[frame % 5 == 0]),
        "events": saved("events", events.iloc[::10], events),
    }


def cases(bench):
    """What grows, the command, and its options."""
    zones, edits = small_barrier(bench), bench.scratch / "edits.csv"
    edits.write_text("action,id,start\nkeep,simulated_1,2024-01-10\n")
    for given in (*animal_options(bench), {"window": "30d", "bandwidth": "href"}, {"edits": edits}):
        yield "fixes", "estimate", given
    yield "animals", "estimate", {}
    for grows in ("fixes", "animals"):
        for name in ANALYSES:
            yield grows, name, {"zones": zones} if name == "use" else {}
    for given in ({}, {"by": "stay"}, {"during": "travel", "method": "bridge"}):
        yield "migrants", "estimate", given
    for given in ({}, {"by": "trip", "bandwidth": "href"}):
        yield "foragers", "estimate", given
    for given in (
        {},
        {"speed": "walking"},
        {"by": "player,period"},
        {"scout": "Home 7", "against": "Home 9"},
    ):
        yield "frames", "heatmap", given
    yield "frames", "heatmap", {"difference": "Home 7,Home 9"}
    for given in (
        {},
        {"where": "x>50"},
        {"similar": "Player 7"},
        {"difference": "Player 7,Player 9"},
    ):
        yield "events", "heatmap", given
    yield "events", "heatmap", {"success": "Player 7", "outcome": "result=goal"}


def in_python(command, path, given):
    own = {name: given[name] for name in given.keys() & {*MAP_METHODS, "against", "zones"}}
    estimate = hr.heatmap if command == "heatmap" else hr.estimate
    results = estimate(path, jobs=1, **{name: given[name] for name in given.keys() - own.keys()})
    results.isopleths()
    if command in ANALYSES:
        hr.analyse(results, command, **own)
    for method in own.keys() & MAP_METHODS:
        getattr(results, method)(*own.pop(method).split(","), **own)


def costs(bench, command, path, given):
    """Seconds and bytes through Python, and then through the command with its pictures."""
    tracemalloc.start()
    in_python(command, path, given)
    allocated = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    seconds = best(lambda: in_python(command, path, given), 0.5, 1)
    shutil.rmtree(folder := bench.scratch / "tenfold", ignore_errors=True)
    whole = python("-m", "homerange", command, path, "-o", folder, *flags(given))
    return np.array([seconds, allocated, *whole])


def tenfold(bench):
    files = inputs(bench)
    yield "feature", "grows", "Python", "time", "memory", "command", "time", "memory", ""
    for grows, command, given in cases(bench):
        usual, large = (costs(bench, command, path, given) for path in files[grows])
        ratios = [f"{ratio:.1f}×" for ratio in large / usual]
        label = " ".join([command, *flags(given)]).replace(f"{bench.scratch}/", "")
        missed = "MISSED" * bool((large / usual).max() > GOAL)
        yield f"`{label}`", grows, span(usual[0]), *ratios[:2], span(usual[2]), *ratios[2:], missed


CASES = [tenfold]
