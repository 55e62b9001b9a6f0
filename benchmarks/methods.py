"""Bridges, local hulls and overlap."""

from functools import partial

import homerange as hr
from benchmarks.timing import best, dearer, faster, herd


def bridge(bench):
    cell = bench.reference("other")["bridge"]["Gabs"]["cell_m"]
    options = {"method": "bridge", "max_gap": "none", "location_error": 20, "cell_size": cell}
    ours = partial(hr.estimate, bench.animal("buffalo", "Gabs"), **options)
    result = ours()["Gabs"]
    track, grid = result.track, result.surface.grid
    cells = cell, grid.west, grid.columns, grid.bounds[1], grid.rows
    theirs = bench.r(
        "bridge", [track.x, track.y, track.time], result.fitted["sigma_m_per_sqrt_s"], *cells
    )
    yield faster("kernelbb, Gabs, the same grid", best(ours), theirs, 300)


def locoh(bench):
    ours = partial(hr.estimate, method="locoh", neighbours=30)
    leroy = bench.animal("fisher", "Leroy")
    track = ours(leroy)["Leroy"].track
    theirs = bench.r("locoh", [track.x, track.y], 30)
    yield faster("LoCoH.k, Leroy, k = 30", best(partial(ours, leroy)), theirs, 50)


def locoh_growth(bench):
    frames = [hr.simulate(n, tau_position="1d", seed=0) for n in (10**5, 10**4)]
    times = [best(partial(hr.estimate, frame, method="locoh", neighbours=30)) for frame in frames]
    yield dearer("LoCoH, 100,000 fixes against 10,000", *times, 15)


def overlap(bench):
    for apart, crowd in ((3000, "neighbours meet"), (100, "all meet")):
        table = herd(500, 1000, apart=apart)
        for rule in ("auto", "href"):
            estimate = partial(hr.estimate, table, bandwidth=rule, jobs=1)
            ours = best(partial(hr.overlap, estimate()), fewest=1)
            yield dearer(
                f"Estimating 500 animals ({rule}): all pairs, {crowd}",
                ours,
                best(estimate, fewest=1),
                1,
            )


CASES = [bridge, locoh, locoh_growth, overlap]
