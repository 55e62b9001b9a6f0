"""A large Movebank file."""

import geopandas
import pandas as pd

import homerange as hr
from benchmarks.timing import best, dearer, herd
from homerange.animals.reading import read_fixes
from homerange.options.reading import Reading


def million_rows(bench):
    path = bench.scratch / "million.csv"
    herd(100, 10_000).to_csv(path, index=False, date_format="%Y-%m-%d %H:%M:%S.000")

    def points(table):
        return geopandas.points_from_xy(table["location-long"], table["location-lat"], crs=4326)

    def by_hand():
        table = pd.read_csv(path)
        table["timestamp"] = pd.to_datetime(table["timestamp"])
        return geopandas.GeoDataFrame(table, geometry=points(table))

    base = best(by_hand, fewest=5)
    for what, function in {
        "pandas and points_from_xy, 1,000,000 rows: `hr.read`": lambda: hr.read(path),
        "The same: the command's path": lambda: read_fixes(path, Reading(), keep=()),
    }.items():
        yield dearer(what, best(function, fewest=5), base, 0.5)


CASES = [million_rows]
