"""The plain kernel estimate."""

import numpy as np
from KDEpy import FFTKDE

import homerange as hr
from benchmarks.timing import best, faster

EDGE, CELLS = 8.0, 512
CELL = 2 * EDGE / CELLS
AXIS = -EDGE + CELL * (np.arange(CELLS) + 0.5)
NODES = np.stack(np.meshgrid(AXIS, AXIS, indexing="ij"), axis=-1).reshape(-1, 2)


def sample(n):
    return np.random.default_rng(n).normal(size=(2, n)), n ** (-1 / 6)


def ours(xy, h, kernel):
    bounds = (-EDGE, -EDGE, EDGE, EDGE)
    return hr.density(*xy, bandwidth=h, kernel=kernel, bounds=bounds, cell_size=CELL).values


def kdepy(bench):
    for n in (10**3, 10**4, 10**5, 10**6, 5 * 10**6, 10**7):
        for kernel in ("gaussian", "epanechnikov"):
            yield _against_kdepy(n, kernel)


def _against_kdepy(n, kernel):
    xy, h = sample(n)
    points, radius = np.ascontiguousarray(xy.T), h if kernel == "gaussian" else 2.4 * h
    # KDEpy's bandwidth is the standard deviation of the kernel in one dimension.
    name, deviation = ("gaussian", h) if kernel == "gaussian" else ("epa", radius / np.sqrt(5))

    def theirs():
        return FFTKDE(name, deviation).fit(points).evaluate(NODES)

    probes = np.random.default_rng(0).choice(
        np.flatnonzero(np.hypot(*NODES.T) < 2.5), min(2000, 10**9 // n)
    )
    exact = hr.parzen(points, NODES[probes], bandwidth=radius, kernel=kernel)
    errors = [
        np.abs(values[probes] - exact).max() / exact.max()
        for values in (ours(xy, radius, kernel)[::-1].T.ravel(), theirs())
    ]
    what = f"KDEpy, {kernel}, {n:,} points (errors {errors[0]:.0e} and {errors[1]:.0e})"
    return faster(what, best(lambda: ours(xy, radius, kernel)), best(theirs), 10)


def kernsmooth(bench):
    for n in (10**3, 10**5, 10**7):
        xy, h = sample(n)
        theirs = bench.r("bkde2D", xy, h, AXIS[0], AXIS[-1])
        yield faster(f"bkde2D, {n:,} points", best(lambda: ours(xy, h, "gaussian")), theirs, 3)  # noqa: B023


def adehabitat(bench):
    cilla = bench.animal("buffalo", "Cilla")
    result = hr.estimate(cilla, bandwidth="href")["Cilla"]
    cell = max(result.surface.grid.shape) * result.surface.grid.dx / CELLS
    seconds = best(lambda: hr.estimate(cilla, bandwidth="href", cell_size=cell).isopleths())
    theirs = bench.r("href", [result.track.x, result.track.y])
    yield faster("kernelUD and getverticeshr, Cilla, 512 cells", seconds, theirs, 50)


def selectors(bench):
    cilla = bench.animal("buffalo", "Cilla")
    track = hr.estimate(cilla, method="mcp")["Cilla"].track
    for rule, peer, goal in (("lscv", "adehabitatHR's LSCV", 100), ("plugin-ks", "ks::Hpi", 20)):
        seconds = best(lambda: hr.estimate(cilla, bandwidth=rule))  # noqa: B023
        yield faster(f"{peer}, Cilla", seconds, bench.r(rule, [track.x, track.y]), goal)


CASES = [kdepy, kernsmooth, adehabitat, selectors]
