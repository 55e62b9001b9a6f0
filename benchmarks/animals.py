"""How often the default wrecks a simulated animal's range, at other sizes, lengths and schedules.

python -m benchmarks.animals [RUNS] [FIRST_SEED]

Each kind of animal is run as it is, and with its size, its length and the time between its fixes
each at a third and at three times. A track is wrecked by a wrong status, by an area that is four
times off, or by 5% of its fixes being wrongly kept or left out.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

from tests.animals import KINDS, Scale, wreck

SCALES = {"as it is": Scale()} | {
    f"{name} {label}": Scale(**{name: factor})
    for name in ("size", "length", "step")
    for label, factor in (("/3", 1 / 3), ("x3", 3))
}


def wrecks(kind, scale, seeds):
    return [wreck(KINDS[kind](np.random.default_rng(seed), SCALES[scale])) for seed in seeds]


if __name__ == "__main__":
    runs, first = (*map(int, sys.argv[1:]), *(20, 1000)[len(sys.argv) - 1 :])
    cases, seeds = list(product(KINDS, SCALES)), range(first, first + runs)
    with ProcessPoolExecutor() as pool:
        found = list(pool.map(wrecks, *zip(*cases, strict=True), [seeds] * len(cases)))
    counts = pd.Series([sum(map(bool, each)) for each in found], pd.MultiIndex.from_tuples(cases))
    print(f"Tracks wrecked, of {runs}")
    print(counts.unstack(sort=False).to_string())
    print(f"\nIn all: {counts.sum():,} of {runs * len(cases):,}")
    for case, causes in zip(cases, found, strict=True):
        if sum(map(bool, causes)) > runs / 10:
            print(*case, sorted(filter(None, causes))[:4], sep=": ")
