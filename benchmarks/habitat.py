"""Whether the limits on selection ratios hold 1, for simulated animals with no preference.

python -m benchmarks.habitat [RUNS]

Each landscape has three classes that cover 60%, 30% and 10% of it, in patches of a given width.
Lengths are in standard deviations of the range.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
from scipy import ndimage

import homerange as hr

SIGMA, CELL, CELLS = 1000, 50, 600


def landscape(path, rng, patch):
    field = ndimage.gaussian_filter(rng.random((CELLS, CELLS)), patch * SIGMA / CELL, mode="wrap")
    classes = np.digitize(field, np.quantile(field, [0.6, 0.9])).astype("uint8")
    corner = CELLS * CELL / 2
    transform = rasterio.Affine(CELL, 0, -corner, 0, -CELL, corner)
    size = {"width": CELLS, "height": CELLS, "count": 1, "dtype": "uint8"}
    with rasterio.open(path, "w", driver="GTiff", transform=transform, **size) as raster:
        raster.write(classes, 1)
    return path


def animal(seed, crossings):
    track = hr.simulate(24 * crossings, tau_position="1d", sigma=SIGMA, seed=seed)
    x, y = (axis - axis.mean() for axis in (track.geometry.x, track.geometry.y))
    frame = pd.DataFrame({"id": "a", "time": track["time"], "x": x, "y": y})
    return hr.estimate(frame, crs="local", screen=False, levels=[95])


def held(runs, crossings, patch, folder):
    rng, tables = np.random.default_rng(crossings), []
    for seed in range(runs):
        tables.append(hr.use(animal(seed, crossings), landscape(folder / "map.tif", rng, patch)))
    table = pd.concat(tables).query("available > 0.01")
    return {
        "limits hold 1, %": 100 * np.mean((table["ratio_low"] < 1) & (table["ratio_high"] > 1)),
        "high/low": np.median(table["ratio_high"] / table["ratio_low"]),
    }


if __name__ == "__main__":
    count = int((*sys.argv[1:], 100)[0])
    with tempfile.TemporaryDirectory() as scratch:
        cases = product((16, 128), (0.05, 0.3, 1))
        rows = {case: held(count, *case, Path(scratch)) for case in cases}
    print(pd.DataFrame(rows).T.rename_axis(["crossings", "patch"]).round(2).to_string())
