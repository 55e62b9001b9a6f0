"""Whether the two halves of real tracks agree within their limits.

python -m benchmarks.halves FOLDER

They disagree when the log of their 95% areas' ratio exceeds the hypotenuse of the two facing log
half-widths of their limits. With honest limits that happens to 1 animal in 20.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

import homerange as hr

FILES = {
    "buffalo.csv": None,
    "fisher.csv": None,
    "movebank_caribou.xlsx": None,
    "maned_wolves.csv.gz": "local",
}
FEWEST_FIXES = 150


def halves(path, crs, options):
    fixes = hr.read(path, crs=crs)
    fixes = fixes[fixes["excluded"].isna()].sort_values("time", kind="stable")
    for id, own in fixes.groupby("id"):
        if len(own) >= FEWEST_FIXES:
            own = own.assign(half=np.arange(len(own)) >= len(own) // 2)
            pair = hr.estimate(own, by="half", levels=[95], **options).values()
            yield {"id": id, **compared(*sorted(pair, key=lambda each: each.area()))}


def compared(small, large):
    allowed = np.hypot(np.log(small.limits[1]), np.log(large.limits[0]))
    held = [
        shapely.intersects_xy(one.shapes([95])[95], *other.positions.T).mean()
        for one, other in ((small, large), (large, small))
    ]
    return {
        "ratio": large.area() / small.area(),
        "allowed": np.exp(allowed),
        "held": np.mean(held),
        "high/low": np.mean([each.limits[1] / each.limits[0] for each in (small, large)]),
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1], "data", "animals")
    for options in ({}, {"stays": False}, {"bandwidth": "akde"}):
        rows = (row for name, crs in FILES.items() for row in halves(folder / name, crs, options))
        table = pd.DataFrame(rows)
        print(options or "The default", table.round(2).to_string(index=False), sep="\n")
        print(f"{(table['ratio'] > table['allowed']).sum()} of {len(table)} disagree.")
        print(f"A half holds {table['held'].mean():.1%} of the other's fixes on average.\n")
