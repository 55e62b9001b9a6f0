"""How well stays are found, on simulated tracks.

python -m benchmarks.stays [RUNS] [SEED]

Lengths are in standard deviations of a range, and times in crossings of it. Each track-making
function gives positions in metres and times in seconds.
"""

import sys
import time as clock
from itertools import product

import numpy as np
import pandas as pd

import homerange as hr
from benchmarks.shapes import OTHER_SHAPES, PER_CROSSING, SHAPES
from homerange.movement.simulation import draw_track
from homerange.tracks import stays as search
from homerange.tracks.track import Track

HOUR = 3600.0
CROSSING = PER_CROSSING * HOUR
SIGMA = 1000.0
MODELS = {"OU": (CROSSING,), "OUF": (CROSSING, CROSSING / 6)}


def as_track(points, time, error=None):
    x, y, *z = np.ascontiguousarray(points.T)
    return Track(x, y, time, error, z=z[0] if z else None)


def find_stays(points, time, error):
    """The visits, or none if the track is left whole."""
    found = search.find_stays(as_track(points, time, error))
    return list(found.visits) if found.is_split else []


def hourly(points):
    return points, np.arange(len(points)) * HOUR


def resident(rng, crossings, model="OU", shape="Gaussian"):
    time = np.arange(round(crossings * PER_CROSSING)) * HOUR
    unit = draw_track(time, MODELS[model], np.eye(2), rng)
    return SIGMA * np.column_stack((SHAPES | OTHER_SHAPES)[shape](*unit.T)), time


def heading(rng):
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def forayer(rng, crossings, forays=3):
    """A resident that goes 8 to 30 standard deviations out and back, in 2 to 6 crossings."""
    points, time = resident(rng, crossings)
    for part in np.array_split(points, forays):
        length = round(rng.uniform(2, 6) * PER_CROSSING)
        start = rng.integers(len(part) - length)
        out = SIGMA * rng.uniform(8, 30) * np.sin(np.linspace(0, np.pi, length))
        part[start : start + length] += np.outer(out, heading(rng))
    return points, time


def wanderer(rng, crossings, drift=0.0):
    """A random walk with a resident's steps, which drifts by so much in a crossing."""
    steps = rng.normal(0, np.sqrt(2 / PER_CROSSING), (round(crossings * PER_CROSSING), 2))
    return hourly(SIGMA * np.cumsum(steps + drift / PER_CROSSING * heading(rng), axis=0))


def disperser(rng, crossings, away):
    """A resident that leaves for good after so many crossings."""
    home = resident(rng, crossings)[0]
    return hourly(np.concatenate([home, home[-1] + wanderer(rng, away, drift=3)[0]]))


def shifter(rng, distance, stays=(20, 20), sizes=(1, 1), walk=0, model="OU", further=()):
    """An animal that goes round its ranges in turn, taking `walk` crossings over each move.

    The ranges are on a line: at 0, at `distance`, and at any multiples of it in `further`.
    Also gives the truth: each visit's place, first row and last row.
    """
    centres = SIGMA * np.outer([0, distance, *np.multiply(further, distance)], heading(rng))
    pieces, truth = [], []
    for index, crossings in enumerate(stays):
        place = index % len(centres)
        stay = centres[place] + sizes[place % len(sizes)] * resident(rng, crossings, model)[0]
        if pieces and walk:
            way = np.linspace(pieces[-1][-1], stay[0], round(walk * PER_CROSSING) + 2)
            astray = wanderer(rng, len(way) / PER_CROSSING)[0] / 2
            pieces.append((way + astray - np.linspace(astray[0], astray[-1], len(way)))[1:-1])
        first = sum(map(len, pieces))
        truth.append((place + 1, first, first + len(stay) - 1))
        pieces.append(stay)
    return *hourly(np.concatenate(pieces)), truth


def as_argos(rng, points, time):
    """A third of the fixes, in bouts, with heavy-tailed errors of about half a range."""
    kept = (rng.random(len(time)) < 0.5) & (time % (24 * HOUR) < 16 * HOUR)
    error = SIGMA * rng.choice([0.15, 0.35, 0.7, 1.5], kept.sum())
    return points[kept] + error[:, None] * rng.standard_t(3, (kept.sum(), 2)), time[kept], error


def as_failing(rng, points, time):
    """Hourly fixes for the first third of the track, and then one in five at random."""
    kept = (time < time[-1] / 3) | (rng.random(len(time)) < 0.2)
    return points[kept], time[kept], None


def shift_scores(rng, runs, distance, tag=None, **design):
    right, dated = 0, 0
    for _ in range(runs):
        points, time, truth = shifter(rng, distance, **design)
        seen = tag(rng, points, time) if tag else (points, time, None)
        visits = find_stays(*seen)
        if [(each.place, each.kind) for each in visits] == [(each[0], "range") for each in truth]:
            found = seen[1][[(each.first, each.last) for each in visits],]
            right += 1
            dated += np.abs(found - time[np.array(truth)[:, 1:]]).max() <= 2 * CROSSING
    return f"{100 * right / runs:.0f} ({100 * dated / max(right, 1):.0f})"


def shifts(rng, runs):
    designs = {
        "one way": {},
        "return": {"stays": (20, 20, 20)},
        "walked": {"walk": 2},
        "walked, return": {"walk": 2, "stays": (20, 20, 20)},
        "walked, OUF": {"walk": 2, "model": "OUF"},
        "20 and 200": {"stays": (200, 20)},
        "100, 20, 40, walked": {"stays": (100, 20, 40), "walk": 1},
        "one a third as wide": {"sizes": (1, 1 / 3), "stays": (20, 60)},
        "five years": {"stays": (60, 30) * 5, "walk": 2},
        "Argos": {"stays": (40, 40), "walk": 2, "tag": as_argos},
        "uneven": {"stays": (40, 40), "tag": as_failing},
        "three in a row": {"stays": (20, 20, 20), "further": (2,)},
        "a third far off": {"stays": (30, 30, 30), "further": (50,), "walk": 2},
    }
    return pd.DataFrame(
        {
            distance: {
                name: shift_scores(rng, runs, distance, **design)
                for name, design in designs.items()
            }
            for distance in (6, 10, 30, 100)
        }
    )


def splits(rng, runs):
    def share(make, *design):
        return 100 * np.mean([bool(find_stays(*make(rng, *design), None)) for _ in range(runs)])

    lengths = (4, 8, 16, 32, 64, 128)
    table = {model: {n: share(resident, n, model) for n in lengths} for model in MODELS}
    for shape, n in product([*SHAPES, *OTHER_SHAPES][1:], (32, 128)):
        table.setdefault(shape, {})[n] = share(resident, n, "OU", shape)
    table["three forays"] = {n: share(forayer, n) for n in (32, 64, 128)}
    table["random walk"] = {n: share(wanderer, n) for n in lengths}
    table["drifting walk"] = {n: share(wanderer, n, 1) for n in lengths}
    table["disperser (should split)"] = {n: share(disperser, n, n / 2) for n in (32, 64, 128)}
    return pd.DataFrame(table).T


def areas(rng, runs):
    """The default's 95% area against the truth, which for equal stays apart is their sum."""
    table = {}
    designs = {"one way": {}, "return": {"stays": (20, 40, 20)}, "walked": {"walk": 2}}
    for (name, design), distance in product(designs.items(), (6, 10, 100)):
        found = []
        for _ in range(runs):
            points, time, _ = shifter(rng, distance, **design)
            frame = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "id": "a"})
            frame["time"] = pd.to_datetime(time, unit="s")
            (result,) = hr.estimate(frame, crs="local", screen=False, levels=[95]).values()
            found.append((result.area() / (4 * np.pi * np.log(20) * SIGMA**2), *result.limits))
        ratio, low, high = np.array(found).T
        table[name, distance] = {
            "area/truth": np.median(ratio),
            "limits hold %": 100 * np.mean((ratio * low < 1) & (ratio * high > 1)),
            "high/low": np.median(high / low),
        }
    return pd.DataFrame(table).T


def milliseconds(points, time):
    spent = []
    for _ in range(3):
        start = clock.process_time()
        find_stays(points, time, None)
        spent.append(clock.process_time() - start)
    return 1000 * min(spent)


def speeds(rng):
    table = {}
    for fixes in (30, 3_500, 100_000, 1_000_000):
        n = fixes / PER_CROSSING
        table[fixes] = {
            "resident": milliseconds(*resident(rng, n)),
            "shifter": milliseconds(*shifter(rng, 30, (n / 3,) * 3)[:2]),
            "random walk": milliseconds(*wanderer(rng, n)),
            "disperser": milliseconds(*disperser(rng, n / 2, n / 2)),
        }
    return pd.DataFrame(table)


if __name__ == "__main__":
    runs, seed = (*map(int, sys.argv[1:]), *(200, 0)[len(sys.argv) - 1 :])
    rng = np.random.default_rng(seed)
    print("Shifts by distance: % with exactly the right visits (% of those dated within two)")
    print(shifts(rng, runs).to_string())
    print("\n% split, by crossings")
    print(splits(rng, runs).to_string(float_format="%.1f", na_rep=""))
    print("\nAreas, by distance")
    print(areas(rng, runs // 2).to_string(float_format="%.2f"))
    print("\nMilliseconds, by fixes")
    print(speeds(rng).to_string(float_format="%.1f"))
