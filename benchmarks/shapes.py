"""How well the default measures ranges that are not Gaussian, on simulated tracks.

python -m benchmarks.shapes [RUNS]

A Gaussian OU track (u, v) of unit variance is put through a one-to-one map, in km. The true
density is the normal one over the map's Jacobian.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import ndtr

import homerange as hr

PER_CROSSING = 12
SHAPES = {
    "Gaussian": lambda u, v: (u, v),
    "crescent": lambda u, v: (1.5 * u, 0.5 * v + 0.6 * u**2),
    "river": lambda u, v: (2 * u, 0.25 * v + 1.2 * np.sin(2 * u)),
    "territory": lambda u, v: (4 * ndtr(u), 4 * ndtr(v)),
    "two patches": lambda u, v: (0.6 * u + 2 * np.tanh(4 * u), 0.6 * v),
    "den": lambda u, v: (0.6 * np.hypot(u, v) * u, 0.6 * np.hypot(u, v) * v),
}
OTHER_SHAPES = {
    "ring": lambda u, v: [2 * np.exp(0.15 * v) * f(6 * ndtr(u)) for f in (np.cos, np.sin)],
    "wedge": lambda u, v: (4 * np.sqrt(ndtr(u)), 3 * np.sqrt(ndtr(u)) * (ndtr(v) - 0.5)),
    "skewed": lambda u, v: (np.exp(0.6 * u), v),
}


def true_areas(shape, levels=(50, 95)):
    """In m²: the mean of 1/density over the draws that lie within each level."""
    u, v = np.random.default_rng(0).standard_normal((2, 1_000_000))
    at, step = np.array(shape(u, v)), 1e-6
    (xu, yu), (xv, yv) = (np.array(shape(*to)) - at for to in ((u + step, v), (u, v + step)))
    ground = np.abs(xu * yv - xv * yu) / step**2 * 2 * np.pi * np.exp((u**2 + v**2) / 2)
    running = np.sort(ground).cumsum() / len(u) * 1e6
    return {level: running[len(u) * level // 100] for level in levels}


def shaped_tracks(shape, crossings, runs, seed):
    frame = hr.simulate(
        crossings * PER_CROSSING,
        tau_position=f"{PER_CROSSING}h",
        sigma=1,
        animals=runs,
        centre=(0, 0),
        seed=seed,
    )
    x, y = shape(*frame.get_coordinates().to_numpy().T)
    return frame[["id", "time"]].assign(x=1000 * x, y=1000 * y, excluded=None)


def scores(name, shape, crossings, runs, seed):
    table = hr.estimate(shaped_tracks(shape, crossings, runs, seed), crs="local").summary()
    truth = table["level"].map(true_areas(shape))
    table["holds"], table["ratio"] = (
        truth.between(table["low_m2"], table["high_m2"]),
        table["area_m2"] / truth,
    )
    core, wide = (table[table["level"] == level] for level in (50, 95))
    return {
        "shape": name,
        "crossings": crossings,
        "limits hold %": 100 * wide["holds"].mean(),
        "area/truth": wide["ratio"].median(),
        "high/low": (wide["high_m2"] / wide["low_m2"]).median(),
        "50%: limits hold %": 100 * core["holds"].mean(),
        "50%: area/truth": core["ratio"].median(),
    }


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    for shapes in (SHAPES, OTHER_SHAPES):
        cases = [(*item, crossings) for item in shapes.items() for crossings in (32, 128)]
        table = pd.DataFrame(scores(*case, runs, seed) for seed, case in enumerate(cases))
        print(table.round(2).to_string(index=False))
        print(f"Overall, the limits hold {table['limits hold %'].mean():.1f}%\n")
