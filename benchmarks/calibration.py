"""How often the confidence limits hold the truth, on simulated tracks.

python -m benchmarks.calibration [RUNS]
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
import shapely

import homerange as hr
from homerange.analysis.means import mean_area
from homerange.movement.limits import Z, chi_square_limits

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
    """Populations are drawn from pools of estimates, since an area scales with its range.

    Tracks last equally long, so a range that is k times as large is crossed k times less often.
    """
    rng, rows, lengths = np.random.default_rng(seed), [], np.array([1, 2, 3, 4, 6, 8, 12, 16, 32])
    pools = []
    for crossings in lengths.tolist():
        fixes = tracks("OUF", crossings, runs, seed + crossings)
        table = hr.estimate(fixes, levels=[95]).summary()[["area_m2", "low_m2", "high_m2"]]
        pools.append(table.to_numpy() / fixes.attrs["true_area_m2"][95])
    for animals, crossings, spread in product((5, 20), (8, 32), (0, 0.5, 0.8)):
        sizes = rng.lognormal(-(spread**2) / 2, spread, (2000, animals))
        pool = np.abs(np.log(lengths * sizes[..., None] / crossings)).argmin(axis=-1)
        area, low, high = np.array(pools)[pool, rng.integers(runs, size=pool.shape)].transpose(
            2, 0, 1
        )
        found = zip(sizes * area, (area / low - 1) / Z, strict=True)
        mean, below, above = np.array([mean_area(*each).with_limits for each in found]).T
        rows.append(
            {
                "animals": animals,
                "crossings at the mean size": crossings,
                "SD of log area": spread,
                "unbounded %": 100 * np.isinf(high).mean(),
                "mean/truth": mean.mean(),
                "covered %": 100 * ((below < 1) & (above > 1)).mean(),
                "high/low": np.median(above / below),
            }
        )
    return pd.DataFrame(rows)


def affinity_coverage(truth, crossings, runs, seed):
    """Pairs of ranges with one Σ, set as far apart as gives that affinity."""
    apart = np.linalg.cholesky(SIGMA)[:, 0] * np.sqrt(-8 * np.log(truth))
    fixes, rows = tracks("OUF", crossings, 2 * runs, seed), []
    for _, pair in fixes.groupby(pd.factorize(fixes["id"])[0] // 2):
        second = pair["id"] == pair["id"].iloc[-1]
        pair.loc[second, "geometry"] = pair[second].translate(*apart)
        rows.append(hr.overlap(hr.estimate(pair)).iloc[0])
    table = pd.DataFrame(rows)
    return {
        "true BA": truth,
        "crossings": crossings,
        "covered %": 100 * ((table["ba_low"] <= truth) & (truth <= table["ba_high"])).mean(),
        "truth above %": 100 * (table["ba_high"] < truth).mean(),
        **table[["ba", "ba_low", "ba_high"]].median(),
    }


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
    print(population_coverage(runs // 2, 100).round(2).to_string(index=False))
    pairs = product((0.2, 0.6, 0.9), (16, 64))
    rows = [affinity_coverage(*case, runs // 4, seed) for seed, case in enumerate(pairs)]
    print(pd.DataFrame(rows).round(2).to_string(index=False))
    print(f"\nA filled pen: median 95% area / truth = {pen(runs // 4):.3f}")
