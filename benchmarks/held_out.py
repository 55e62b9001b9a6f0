"""Which bandwidth best foretells the play that was held out of a heat map.

python -m benchmarks.held_out FOLDER

Each real match is cut into five-minute stretches. Maps are made from some of them, picked at
random, and scored by the mean log density at the points of the rest. The loss is what a
bandwidth gives up against the best one, in natural logarithms per point.
"""

import sys

import numpy as np
import pandas as pd

import homerange as hr
from benchmarks import real_play

WIDTHS = np.array([1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20])
MULTIPLES = (0.7, 0.85, 1, 1.2, 1.4, 1.7)
"""Of the default, to show whether its constants should be others."""
SPLITS = 8
STRAY = 0.01
"""The share of each map that is spread evenly, so that one far point can't decide the score."""


def score(made, held, bandwidth):
    maps = hr.heatmap(made, bandwidth=bandwidth, attacking="right", progress=False)
    densities = [maps[id].surface.at(own["x"], own["y"]) for id, own in held.groupby("player")]
    logs = np.log((1 - STRAY) * np.concatenate(densities) + STRAY / (105 * 68))
    return logs.mean(), next(iter(maps.values())).h


def compared(table, stretches, former):
    stretch = table.groupby(["period", table["time"] // 300]).ngroup()
    generator, scores = np.random.default_rng(0), []
    for _ in range(SPLITS):
        chosen = stretch.isin(generator.choice(stretch.max() + 1, stretches, replace=False))
        made = table[chosen]
        held = table[~chosen & table["player"].isin(made["player"])]
        scores.append([score(made, held, width) for width in (*WIDTHS, former, "auto")])
    *fixed, before, default = np.mean(scores, axis=0)
    best = max(fixed, key=lambda each: each[0])
    others = np.interp(default[1] * np.array(MULTIPLES), WIDTHS, np.array(fixed)[:, 0])
    return {
        "minutes": 5 * stretches,
        "best, m": best[1],
        "default, m": default[1],
        "its loss": best[0] - default[0],
        "fixed, m": former,
        "that loss": best[0] - before[0],
    } | dict(zip(MULTIPLES, best[0] - others, strict=True))


def rows(folder):
    tracking = real_play.tracking(folder)
    for stretches in (1, 3, 9, 15):
        yield {"maps": "SkillCorner, players"} | compared(tracking, stretches, 2)
    for by, amounts in (("player", (3, 9, 15)), ("team", (3, 15))):
        for name, table in real_play.events(folder, by=by).items():
            for stretches in amounts:
                yield {"maps": f"{name}, {by}s"} | compared(table, stretches, 5)
    for name, table in real_play.events(folder, by="team", events="shot").items():
        yield {"maps": f"{name}, teams' shots"} | compared(table, 9, 5)


if __name__ == "__main__":
    table = pd.DataFrame(rows(sys.argv[1]))
    print(table.drop(columns=list(MULTIPLES)).round(3).to_string(index=False))
    kind = np.where(table["maps"].str.startswith("SkillCorner"), "tracking", "events")
    print("\nThe median loss at multiples of the default:")
    print(table.groupby(kind)[list(MULTIPLES)].median().round(3))
