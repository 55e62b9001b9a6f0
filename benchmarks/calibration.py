"""How often the confidence limits hold the truth, on simulated tracks.

python -m benchmarks.calibration [RUNS]
"""

import sys

import numpy as np
import pandas as pd
import shapely

import homerange as hr
from homerange.analysis.means import mean_area, unbiased_area
from homerange.movement.limits import chi_square_limits

SIGMA = np.array([[1.3e6, 4e5], [4e5, 7e5]])
DAY = 86_400
MODELS = {"OU": None, "OUF": DAY / 10}
PER_CROSSING = 24


def tracks(model, crossings, runs, seed, **more):
    return hr.simulate(
        crossings * PER_CROSSING + 1,
        interval=DAY / PER_CROSSING,
        tau_position=DAY,
        tau_velocity=MODELS[model],
        sigma=SIGMA,
        animals=runs,
        seed=seed,
        **more,
    )


def coverage(model, crossings, runs, seed, error=0):
    fixes = tracks(model, crossings, runs, seed, location_error=error)
    ranges = hr.estimate(fixes, location_error=error or None)
    truth = fixes.attrs["true_area_m2"]
    table = ranges.summary()
    table["holds"] = table["level"].map(truth).between(table["low_m2"], table["high_m2"])
    wide = table[table["level"] == 95]
    chi = np.array([chi_square_limits(n) for n in wide["n_eff"]]) * wide[["area_m2"]].to_numpy()
    visits = np.random.default_rng(0).multivariate_normal((500_000, 5_300_000), SIGMA, 4000)
    held = [
        shapely.contains_xy(shape, *visits.T).mean() for shape in ranges.isopleths([95]).geometry
    ]
    return {
        "model": model + (f", {error} m error" if error else ""),
        "crossings": crossings,
        "covered %": 100 * wide["holds"].mean(),
        "truth below %": 100 * (wide["low_m2"] > truth[95]).mean(),
        "truth above %": 100 * (wide["high_m2"] < truth[95]).mean(),
        "unbounded %": 100 * (wide["status"] == "unbounded").mean(),
        "high/low": (wide["high_m2"] / wide["low_m2"]).median(),
        "area/truth": wide["area_m2"].median() / truth[95],
        "mass held %": 100 * np.mean(held),
        "50% area covered %": 100 * table["holds"][table["level"] == 50].mean(),
        "χ² covered %": 100 * ((chi[:, 0] < truth[95]) & (truth[95] < chi[:, 1])).mean(),
    }


def population_coverage(runs, seed):
    """Populations are drawn from one pool of estimates, since an area scales with its range."""
    rng, rows = np.random.default_rng(seed), []
    for crossings in (16, 32):
        fixes = tracks("OUF", crossings, 3 * runs, seed + crossings)
        pool = [each for each in hr.estimate(fixes).values() if each.status == "ok"]
        errors = (
            np.array([unbiased_area(each, 95) for each in pool]) / fixes.attrs["true_area_m2"][95]
        )
        n_eff = np.array([each.n_eff for each in pool])
        for animals in (5, 10, 30):
            for spread in (0, 0.3, 0.6):
                covered = 0
                for _ in range(2000):
                    picked = rng.choice(len(pool), animals, replace=False)
                    sizes = rng.lognormal(-(spread**2) / 2, spread, animals)
                    mean = mean_area(sizes * errors[picked], n_eff[picked])
                    covered += mean.with_limits[1] < 1 < mean.with_limits[2]
                rows.append((crossings, animals, spread, covered / 20))
    table = pd.DataFrame(rows, columns=["crossings", "animals", "SD of log area", "covered %"])
    return table.pivot(index=["crossings", "animals"], columns="SD of log area", values="covered %")


def pen_track(seed, side=1000, crossings=20):
    """Brownian motion between walls, which fills the pen evenly.

    A crossing is the time scale of its slowest mode.
    """
    rng = np.random.default_rng(seed)
    step = side / np.pi * np.sqrt(2 / PER_CROSSING)
    free = rng.uniform(0, side, 2) + rng.normal(0, step, (crossings * PER_CROSSING, 2)).cumsum(0)
    x, y = np.abs((free + side) % (2 * side) - side).T
    time = pd.date_range("2024-01-01", periods=len(x), freq="h")
    return pd.DataFrame({"id": f"pen {seed}", "time": time, "x": x, "y": y})


def pen(runs):
    fixes = pd.concat(map(pen_track, range(runs)))
    ranges = hr.estimate(fixes, crs="local", boundary=shapely.box(0, 0, 1000, 1000))
    return ranges.summary([95])["area_m2"].median() / 0.95e6


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 400
    cases = [(model, crossings, 0) for model in MODELS for crossings in (4, 8, 32)]
    rows = [
        coverage(model, crossings, runs, seed, error)
        for seed, (model, crossings, error) in enumerate([*cases, ("OUF", 32, 300)])
    ]
    print(pd.DataFrame(rows).round(2).to_string(index=False))
    print("\nThe population mean's limits hold the truth, %")
    print(population_coverage(runs, 100).to_string())
    print(f"\nA filled pen: median 95% area / truth = {pen(runs // 4):.3f}")
