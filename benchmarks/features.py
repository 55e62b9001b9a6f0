"""Every feature on awkward shapes of input: seconds through Python, then through the command."""

import shutil

import geopandas
import numpy as np
import shapely

import homerange as hr
from benchmarks.timing import best, herd, python
from homerange.options.fields import flag

LON, LAT = "location-long", "location-lat"


def inputs():
    thin, far = herd(1, 20_000, seed=1), herd(1, 20_000, seed=2)
    thin[LON], thin[LAT] = 9 + (thin[LON] - 9) * 30, thin[LAT] + (thin[LON] - 9) * 20
    far[[LON, LAT]] += (np.arange(len(far)) // 2500 % 2)[:, None] * np.array([2.0, 1.5])
    return {
        "4 × 500": herd(4, 500, seed=3),
        "1 × 200,000": herd(1, 200_000, seed=4),
        "long and thin": thin,
        "two far clusters": far,
        "1,000 × 8": herd(1000, 8, seed=5, apart=500),
    }


def small_barrier(bench):
    barrier = bench.scratch / "barrier.gpkg"
    geopandas.GeoSeries([shapely.box(9.004, 47.9, 9.005, 48.001)], crs=4326).to_file(barrier)
    return barrier


def animal_options(bench):
    return [
        {},
        {"location_error": 100},
        {"kernel": "epanechnikov"},
        {"barrier": small_barrier(bench)},
        *({"bandwidth": rule} for rule in ("href", "adhoc", "lscv", "bcv", "plugin")),
        {"bandwidth": "href", "kernel": "cauchy"},
        {"bandwidth": "href", "adaptive": True},
        {"bandwidth": "href", "by": "year,daynight"},
        *({"method": method} for method in ("mcp", "locoh", "bridge")),
        {"method": "bridge", "dynamic": True},
    ]


def features(bench):
    barrier, options = small_barrier(bench), animal_options(bench)
    analyses = {
        "overlap": hr.overlap,
        "population": hr.population,
        "use": lambda ranges: hr.use(ranges, barrier),
        "enough": hr.area_curve,
        "compare": hr.compare,
    }
    paths = {name: bench.scratch / f"feature{at}.csv" for at, name in enumerate(inputs())}
    for table, path in zip(inputs().values(), paths.values(), strict=True):
        table.to_csv(path, index=False)
    yield "feature", *paths
    for given in options:
        label = " ".join(flags(given)).replace(str(barrier), "FILE") or "default"
        yield f"`{label}`", *(_both(bench, p, "estimate", given, len) for p in paths.values())
    for command, call in analyses.items():
        cells = (_both(bench, p, command, {"bandwidth": "href"}, call) for p in paths.values())
        yield f"`{command} --bandwidth href`", *cells


def flags(given):
    return [w for k, v in given.items() for w in ([flag(k)] if v is True else [flag(k), str(v)])]


def _both(bench, path, command, given, call):
    folder = bench.scratch / "feature"
    shutil.rmtree(folder, ignore_errors=True)
    ranges = []
    inside = best(lambda: (ranges.append(hr.estimate(path, **given)), call(ranges[0])), 0, 1)
    if not any(each.has_area for each in ranges[0].values()):
        return f"{inside:.2f} ({next(iter(ranges[0].values())).status})"
    zones = ["--zones", bench.scratch / "barrier.gpkg"] * (command == "use")
    whole = python(
        "-m", "homerange", command, path, "-o", folder, "--no-pictures", *flags(given), *zones
    )
    return f"{inside:.2f} / {whole[0]:.1f}"


CASES = [features]
