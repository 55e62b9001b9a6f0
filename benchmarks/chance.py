"""How often a difference map shows anything: for one process, and after a shift of 10 m.

python -m benchmarks.chance [PAIRS] [FOLDER]

With the folder of real data, it also splits each player's real match in several ways.
"""

import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import homerange as hr
from benchmarks import real_play

CASES = {
    "tracking, 45 min, τ 15 s": {"sizes": (2700, 2700), "memory": 15},
    "tracking, 45 min, τ 30 s": {"sizes": (2700, 2700), "memory": 30},
    "tracking, 45 min, τ 30 s, 15 × 10 m": {
        "sizes": (2700, 2700),
        "memory": 30,
        "spread": (15, 10),
    },
    "tracking, 45 min, τ 60 s": {"sizes": (2700, 2700), "memory": 60},
    "tracking, 10 against 90 min, τ 30 s": {"sizes": (600, 5400), "memory": 30},
    "tracking, 5 min, τ 60 s": {"sizes": (300, 300), "memory": 60},
    "events, 40 each": {"sizes": (40, 40)},
    "events, 7 against 2,000": {"sizes": (7, 2000)},
    "events, 100 each, weighted like xG": {"sizes": (100, 100), "weighted": True},
}
SHIFTS = {"no shift": (0, 0), "10 m along": (10, 0), "10 m across": (0, 10)}


def halves(generator, sizes, shift=(0, 0), memory=None, spread=(12, 8), weighted=False):
    """One simulated player. With a `memory` in seconds, tracking at 1 Hz; else events."""
    parts = []
    for period, size in enumerate(sizes):
        steps = generator.normal(size=(2, size))
        if memory:
            kept = np.exp(-1 / memory)
            steps[:, 1:] *= np.sqrt(1 - kept**2)
            steps = lfilter([1], [1, -kept], steps)
        x, y = (steps.T * spread + (48, 29) + period * np.array(shift)).clip(0, (105, 68)).T
        own = {"time": np.arange(size)} if memory else {"event": "shot"}
        own |= {"xG": generator.beta(0.8, 6, size)} if weighted else {}
        parts.append(pd.DataFrame({"period": period + 1, "x": x, "y": y, **own}))
    return pd.concat(parts, ignore_index=True).assign(player="A")


def differs(table, by="period"):
    weights = "xG" if "xG" in table else None
    maps = hr.heatmap(table, by=by, attacking="right", weights=weights, progress=False)
    return bool(maps.difference(*maps).shown.values.any())


def simulated(pairs):
    for seed, (name, case) in enumerate(CASES.items()):
        generator = np.random.default_rng(seed)
        yield {"simulated": name} | {
            words: np.mean([differs(halves(generator, shift=shift, **case)) for _ in range(pairs)])
            for words, shift in SHIFTS.items()
        }


def real(name, table):
    """Players with a fair part of both halves."""
    generator = np.random.default_rng(0)
    sizes = pd.crosstab(table["player"], table["period"])
    players = sizes.index[sizes.min(axis=1) > sizes.sum(axis=1) / 4]
    stretch = table.groupby(["period", table["time"] // 300]).ngroup()
    splits = {
        "odd and even minutes": [table["time"] // 60 % 2],
        "random five minutes": [
            generator.permutation(stretch.max() + 1)[stretch] % 2 for _ in range(5)
        ],
        "first and second half": [table["period"]],
    }
    for words, ways in splits.items():
        shown = [
            (player, differs(own, "part"))
            for way in ways
            for player, own in table.assign(part=way).groupby("player")
            if player in players and own["part"].nunique() == 2
        ]
        who = [player for player, found in shown if found]
        print(f"{name}, {words}: {len(who)} of {len(shown)}", who if len(ways) == 1 else "")


if __name__ == "__main__":
    pairs, *folder = sys.argv[1:] or ["100"]
    if folder:
        tables = {"SkillCorner": real_play.tracking(folder[0]), **real_play.events(folder[0])}
        for name, table in tables.items():
            real(name, table)
    for row in simulated(int(pairs)) if int(pairs) else ():
        print(*(v if isinstance(v, str) else f"{k}: {v:.1%}" for k, v in row.items()), sep=" | ")
