"""Simulated tracks whose true range is known."""

import math
from datetime import timedelta
from numbers import Real
from typing import Any

import geopandas
import numpy as np
import pandas as pd

from homerange.core.errors import InputError
from homerange.geometry.projection import parse_crs
from homerange.kde.kernels import bandwidth_matrix
from homerange.movement.simulation import draw_track
from homerange.options.fields import count, duration, number, parsed, positive

Span = str | float | timedelta


def simulate(
    n: int = 1000,
    *,
    interval: Span = "1h",
    times: Any = None,
    tau_position: Span | None = None,
    tau_velocity: Span | None = None,
    sigma: Any = 1000,
    location_error: float = 0,
    animals: int = 1,
    centre: tuple[float, float] = (500_000, 5_300_000),
    crs: Any = "EPSG:32632",
    start: str = "2024-01-01",
    seed: Any = None,
) -> geopandas.GeoDataFrame:
    """Exact draws from the IID model, the OU (`tau_position`) or the OUF (both time scales).

    There are `n` fixes `interval` apart from `start`, or one at each of `times`: dates, or
    seconds after `start`. Spans are seconds, timedeltas or text such as "36h". `sigma` is the
    range's standard deviation in metres, one for each axis, or its covariance matrix in m².
    `attrs["true_area_m2"]` maps each whole percentage to the true isopleth's area.

    >>> track = simulate(100, tau_position="12h", sigma=500, seed=1)
    >>> len(track), round(track.attrs["true_area_m2"][95])
    (100, 4705685)
    """
    if tau_position is None and tau_velocity is not None:
        raise InputError("tau_velocity needs tau_position too.")
    named = {"tau_position": tau_position, "tau_velocity": tau_velocity}
    taus = tuple(parsed(name, tau, _seconds) for name, tau in named.items() if tau is not None)
    covariance, plane = bandwidth_matrix(sigma), parse_crs(crs)
    if plane.axis_info[0].unit_conversion_factor != 1:
        raise InputError("Simulate in a coordinate system of metres, then use to_crs.")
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


def _moments(times: Any, start: str) -> pd.DatetimeIndex:
    given = pd.Index(times)
    if not len(given) or given.hasnans:
        raise InputError("`times` must hold one or more times, with none missing.")
    if given.dtype.kind in "iuf":
        offsets = np.round(given.to_numpy(float) * 1e6).astype("timedelta64[us]")
        given = pd.Index(np.datetime64(pd.Timestamp(start), "us") + offsets)
    return pd.to_datetime(given, utc=True).sort_values()
