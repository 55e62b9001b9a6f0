"""The largest differences from closed forms and the peers.

python -m benchmarks.agreement FOLDER
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

import homerange as hr
from benchmarks.timing import Bench
from homerange.kde.kernels import KERNELS


def closed_forms():
    rng = np.random.default_rng(0)
    for name, kernel in KERNELS.items():
        for h in rng.uniform(50, 400, 10):
            spot = pd.DataFrame(
                rng.normal(0, 0.001, (5, 2)) + rng.uniform(0, 99, 2), columns=["x", "y"]
            )
            (result,) = hr.estimate(spot, crs="local", bandwidth=h, kernel=name).values()
            for level in (50, 95):
                exact = np.pi * (h * kernel.radius(1 - level / 100)) ** 2
                yield "closed forms, five kernels", result.area(level) / exact


def classic(bench, name, fixes):
    for id, theirs in bench.reference(f"kde_{name}").items():
        own = fixes[fixes["id"] == id]
        compact = {"kernel": "epanechnikov", "bandwidth": theirs["href_epanechnikov_m"]}
        yield "href", hr.estimate(own, bandwidth="href")[id].h / theirs["href_m"]
        plugin = hr.estimate(own, bandwidth="plugin-ks")[id].h
        yield "plug-in h", plugin / np.linalg.det(theirs["ks_plugin_m2"]) ** 0.25
        for field, options in {
            "href_gaussian_m2": {"bandwidth": "href"},
            "href_epanechnikov_m2": compact,
            "mcp_m2": {"method": "mcp"},
        }.items():
            result = hr.estimate(own, **options)[id]
            yield from ((field, result.area(int(p)) / area) for p, area in theirs[field].items())


def ctmm(bench, name, fixes):
    for id, theirs in bench.reference(f"ctmm_{name}").items():
        own, error = fixes[fixes["id"] == id], 300 if id == "noisy" else None
        equal, default = (
            hr.estimate(own, bandwidth="akde", weights=w, location_error=error)[id]
            for w in ("equal", "auto")
        )
        kind = "known error" if error else "DOF ≥ 10" if theirs["dof_area"] >= 10 else "DOF < 10"
        yield f"n_eff, {kind}", equal.n_eff / theirs["dof_area"]
        for level in (50, 95):
            yield f"ctmm, equal weights, {kind}", equal.area(level) / theirs[f"akde{level}_m2"][1]
        if "weighted_akde95_m2" in theirs:
            yield f"ctmm, optimal weights, {id}", default.area() / theirs["weighted_akde95_m2"][1]


if __name__ == "__main__":
    bench = Bench(Path(), Path(sys.argv[1]), None)
    systems = {"boar": "local", "buffalo": None, "fisher": None, "simulated": 32632}
    files = {n: hr.read(bench.file(f"data/animals/{n}.csv"), crs=crs) for n, crs in systems.items()}
    found = list(closed_forms())
    found += [row for n in ("boar", "buffalo", "fisher") for row in classic(bench, n, files[n])]
    found += [row for n in ("buffalo", "fisher", "simulated") for row in ctmm(bench, n, files[n])]
    worst = defaultdict(float)
    for what, ratio in found:
        worst[what] = max(worst[what], abs(ratio - 1))
    print(*(f"{what}: {100 * error:.2g}%" for what, error in worst.items()), sep="\n")
