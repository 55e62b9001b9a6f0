"""Simulated inputs that many tests share."""

import geopandas
import numpy as np
import pandas as pd

KERNELS = ("gaussian", "epanechnikov", "biweight", "cauchy", "picard")
UTM = "EPSG:32632"
ORIGIN = np.array([500_000, 5_300_000])


def points(xy, *, crs=UTM, seconds=None, **columns):
    """A frame of fixes at metres from the origin, marked as screened."""
    xy = np.asarray(xy, dtype=float) + ORIGIN
    if seconds is not None:
        columns["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, unit="s")
    table = pd.DataFrame({"id": "a", "excluded": None, **columns}, index=range(len(xy)))
    return geopandas.GeoDataFrame(table, geometry=geopandas.points_from_xy(*xy.T), crs=crs)


def cloud(n=200, seed=0, sigma=1000):
    return np.random.default_rng(seed).normal(0, sigma, (n, 2))


def lopsided(n=300, seed=0):
    """Most fixes in the south-west, and a quarter 6 km east and 3 km north of them."""
    xy = cloud(n, seed, 500)
    xy[: n // 4] += (6000, 3000)
    return xy


def centres(surface):
    x, y = np.meshgrid(surface.grid.x, surface.grid.y)
    return np.column_stack([x.ravel(), y.ravel()])
