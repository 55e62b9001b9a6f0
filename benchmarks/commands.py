"""Whole commands with their pictures and report, against importing the libraries."""

import compileall
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

import homerange as hr
from benchmarks.timing import dearer, python
from data.make_match import LENGTH, PLACES, WIDTH

MATCH = Path(__file__).parents[1] / "data" / "simulated_match.csv"


def season(teams=20, squad=17, seed=0):
    """A simulated league's events. A player has from a dozen to a few thousand."""
    random, size, parts = np.random.default_rng(seed), np.array([LENGTH, WIDTH]), []
    for team, shirt in np.ndindex(teams, squad):
        *place, roaming = PLACES[shirt % len(PLACES) + 1]
        count = random.integers(*((800, 3000) if shirt < len(PLACES) else (12, 800)))
        points = random.normal(place, roaming * np.array([19, 12]), (count, 2))
        x, y = (size - np.abs(size - np.abs(points))).clip(0, size).round(1).T
        labels = {"team": f"Team {team + 1}", "player": f"Player {team * squad + shirt + 1}"}
        action = random.choice(["Pass", "Carry", "Duel"], count)
        parts.append(pd.DataFrame(labels | {"type": action, "x": x, "y": y}))
    return pd.concat(parts).sample(frac=1, random_state=seed)


def against_imports(bench, what, command, path, goal, runs=5):
    # As pip does when it installs. The libraries are compiled too.
    compileall.compile_dir(Path(hr.__file__).parent, quiet=1)
    base = min(python("-c", "import geopandas, rasterio, matplotlib.pyplot")[0] for _ in range(5))
    folder, times = bench.scratch / "results", []
    for _ in range(runs):
        shutil.rmtree(folder, ignore_errors=True)
        times.append(python("-m", "homerange", command, path, "-o", folder)[0])
    return dearer(f"Importing the libraries: {what}", min(times), base, goal)


def start_up(bench):
    path = bench.file("data/animals/buffalo.csv")
    yield against_imports(bench, "buffalo.csv with pictures and report", "estimate", path, 3)


def colony(bench):
    path = bench.file("data/animals/masked_boobies.csv.gz")
    yield against_imports(bench, "16 boobies with pictures and report", "estimate", path, 4)


def one_match(bench):
    yield against_imports(bench, "simulated_match.csv with every picture", "heatmap", MATCH, 4)


def league(bench):
    season().to_csv(path := bench.scratch / "season.csv", index=False)
    what = "simulated events of 340 players with every picture"
    yield against_imports(bench, what, "heatmap", path, 15, runs=2)


CASES = [start_up, colony, one_match, league]
