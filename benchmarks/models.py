"""The default estimate."""

import tracemalloc
from functools import partial

import numpy as np

import homerange as hr
from benchmarks.timing import best, dearer, faster


def default(frame, **options):
    return hr.estimate(frame, **options).isopleths()


def ctmm(bench):
    ours, theirs = {}, {}
    for name in ("buffalo", "fisher"):
        for id, recorded in bench.reference(f"ctmm_{name}").items():
            ours[id] = best(partial(default, bench.animal(name, id)), 0.5)
            theirs[id] = recorded["select_cpu_s"] + recorded["akde_cpu_s"]
    closest = min(ours, key=lambda id: theirs[id] / ours[id])
    for id in ("Cilla", closest):
        yield faster(
            f"ctmm (recorded), {id}", ours[id], theirs[id], 2000 if id == "Cilla" else 1000
        )
    yield faster("ctmm (recorded), ten animals", sum(ours.values()), sum(theirs.values()), 1000)


def long_tracks(bench):
    for interval in ("1s", "5min"):
        model = {"interval": interval, "tau_position": "6h", "tau_velocity": "10min", "seed": 0}
        small, large = (partial(default, hr.simulate(n, **model)) for n in (10**5, 10**6))
        what = f"1,000,000 fixes against 100,000, {interval} apart"
        yield dearer(what, best(large, fewest=2), best(small), 12)
        yield dearer(
            "The same, memory", _peak(large), _peak(small), 12, lambda b: f"{b / 1e6:.0f} MB"
        )


def location_error(bench):
    """The error is about a quarter of a step, and the same noisy fixes are fitted without it."""
    clean = hr.simulate(200_000, interval="5min", tau_position="6h", tau_velocity="10min", seed=0)
    rng, table = np.random.default_rng(0), clean[["time"]].join(clean.get_coordinates())
    exact = best(partial(default, clean), fewest=2)
    for what, spread, stated in (("constant", 0, 20), ("for each fix", 0.4, "sd")):
        errors = 20 * rng.lognormal(0, spread, len(table))
        noisy = table.assign(sd=errors)
        noisy[["x", "y"]] += errors[:, None] * rng.normal(size=(len(table), 2))
        known, ignored = (
            best(partial(default, noisy, crs=clean.crs, location_error=error), fewest=2)
            for error in (stated, 0)
        )
        yield dearer(f"No stated error: 200,000 fixes with an error, {what}", known, ignored, 2.5)
        yield dearer("The same against fixes that have no noise", known, exact, 2.5)


def _peak(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


CASES = [ctmm, long_tracks, location_error]
