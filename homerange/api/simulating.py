"""Simulated tracks whose true range is known."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from numbers import Real

import geopandas
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pyproj import CRS

from homerange.core.errors import InputError
from homerange.geometry.projection import parse_crs
from homerange.kde.kernels import Lengths, bandwidth_matrix
from homerange.movement.simulation import draw_track
from homerange.options.fields import count, duration, number, parsed, positive

Span = str | float | timedelta
Moments = Sequence[float | str | datetime] | NDArray[np.generic] | pd.Index | pd.Series


def simulate(
    n: int = 1000,
    *,
    interval: Span = "1h",
    times: Moments | None = None,
    tau_position: Span | None = None,
    tau_velocity: Span | None = None,
    sigma: Lengths = 1000,
    location_error: float = 0,
    animals: int = 1,
    centre: tuple[float, float] = (500_000, 5_300_000),
    crs: str | int | CRS = "EPSG:32632",
    start: str | datetime = "2024-01-01",
    seed: int | Sequence[int] | np.random.SeedSequence | np.random.Generator | None = None,
) -> geopandas.GeoDataFrame:
    """Simulate the tracks of animals whose true home range is known.

    With no time scale the fixes are independent (the IID model). `tau_position` makes them
    autocorrelated (Ornstein-Uhlenbeck, OU), and `tau_velocity` also makes the path smooth (OUF).
    The draws are exact at any spacing. A duration is a number of seconds, a timedelta, or text
    such as "36h".

    Parameters
    ----------
    n : int, default 1000
        The number of fixes for each animal.
    interval : duration, default "1h"
        The time between fixes.
    times : array_like, optional
        The time of each fix, in place of `n` and `interval`: dates, or seconds after `start`.
    tau_position : duration, optional
        Roughly how long the animal takes to cross its range.
    tau_velocity : duration, optional
        Roughly how long it keeps its speed and direction. It needs `tau_position`.
    sigma : float or array_like, default 1000
        The size of the range: the standard deviation of the positions in metres, one for each
        axis, or their 2 × 2 covariance matrix in m².
    location_error : float, default 0
        The standard deviation of the error added to each coordinate, in metres.
    animals : int, default 1
        The number of animals. They share one true range and move independently.
    centre : (x, y), default (500000, 5300000)
        The centre of the range, in `crs`.
    crs : str, int or pyproj.CRS, default "EPSG:32632"
        A coordinate system in metres, or "local" for local coordinates.
    start : str or datetime, default "2024-01-01"
        The time of the first fix, in UTC unless it names a time zone.
    seed : int or numpy.random.Generator, optional
        The same seed gives the same tracks. By default they differ each time.

    Returns
    -------
    geopandas.GeoDataFrame
        A row for each fix, with `id`, `time` and `geometry`. Its ``attrs["true_area_m2"]`` gives
        the area of the true isopleth for each whole percentage from 1 to 99.

    Examples
    --------
    >>> track = simulate(100, tau_position="12h", sigma=500, seed=1)
    >>> len(track), round(track.attrs["true_area_m2"][95])
    (100, 4705685)
    """
    if tau_position is None and tau_velocity is not None:
        raise InputError(
            'tau_velocity can only be used with tau_position. Add one, as in tau_position="2d".'
        )
    named = {"tau_position": tau_position, "tau_velocity": tau_velocity}
    taus = tuple(parsed(name, tau, _seconds) for name, tau in named.items() if tau is not None)
    covariance, plane = bandwidth_matrix(sigma, name="sigma"), parse_crs(crs)
    if plane.axis_info[0].unit_conversion_factor != 1:
        raise InputError(
            f"Tracks are simulated in metres, and {plane.name} uses another unit. Leave crs out, "
            "and convert the result afterwards with its to_crs method."
        )
    if times is None:
        times = np.arange(parsed("n", n, count)) * parsed("interval", interval, _seconds)
    moments = _moments(times, start)
    seconds, member = np.unique((moments - moments[0]).total_seconds(), return_inverse=True)
    rng, animals = np.random.default_rng(seed), parsed("animals", animals, count)
    tracks = [draw_track(seconds, taus, covariance, rng)[member] for _ in range(animals)]
    points = np.concatenate(tracks) + centre
    points += parsed("location_error", location_error, number) * rng.standard_normal(points.shape)
    ids = [f"simulated_{index + 1:0{len(str(animals))}}" for index in range(animals)]
    frame = geopandas.GeoDataFrame(
        {
            "id": np.repeat(ids, len(moments)),
            "time": moments[np.tile(range(len(moments)), animals)],
        },
        geometry=geopandas.points_from_xy(*points.T),
        crs=plane,
    )
    size = 2 * math.pi * math.sqrt(np.linalg.det(covariance))
    frame.attrs["true_area_m2"] = {p: -size * math.log1p(-p / 100) for p in range(1, 100)}
    return frame


def _seconds(span: Span) -> float:
    return positive(span) if isinstance(span, Real) else duration(span).total_seconds()


def _moments(times: Moments, start: str | datetime) -> pd.DatetimeIndex:
    given = pd.Index(times)
    if not len(given) or given.hasnans:
        raise InputError("times is empty or has missing values. Give a time for every fix.")
    if given.dtype.kind in "iuf":
        offsets = np.round(given.to_numpy(float) * 1e6).astype("timedelta64[us]")
        first = pd.to_datetime(start, utc=True).tz_localize(None)
        given = pd.Index(np.datetime64(first, "us") + offsets)
    return pd.DatetimeIndex(pd.to_datetime(given, utc=True)).sort_values()
