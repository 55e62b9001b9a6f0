"""Fixes to home ranges."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from datetime import date, tzinfo
from typing import Literal

import numpy as np
import pandas as pd

from homerange.animals.planning import study_of
from homerange.api.ranges import HomeRanges
from homerange.api.types import (
    CRSLike,
    Duration,
    File,
    Levels,
    Names,
    Polygons,
    Relocations,
    Table,
)
from homerange.core.arrays import Floats
from homerange.core.progress import Listener
from homerange.kde.kernels import Lengths
from homerange.options.choices import (
    DuringName,
    KernelName,
    LimitsName,
    MethodName,
    ModelRule,
    Rule,
)
from homerange.options.plan import ANIMALS, Plan
from homerange.run.bar import watched
from homerange.run.study import FinishedStudy

GIVEN_WEIGHTS = "given weights"


def estimate(
    fixes: Relocations | Sequence[Relocations] | Iterator[File],
    *,
    method: MethodName = "kde",
    levels: Levels = (50, 95),
    kernel: KernelName = "gaussian",
    bandwidth: ModelRule | Rule | Lengths = "auto",
    multiplier: float = 1,
    rescale: bool = False,
    adaptive: bool = False,
    weights: str | Sequence[float] | Floats | pd.Series = "auto",
    limits: LimitsName = "auto",
    cell_size: float | None = None,
    neighbours: int | None = None,
    radius: float | None = None,
    summed_distance: float | None = None,
    max_gap: Duration = "auto",
    dynamic: bool = False,
    variance_window: int = 31,
    x: str | None = None,
    y: str | None = None,
    time: str | None = None,
    id: str | None = None,
    crs: CRSLike | None = None,
    timezone: str | tzinfo | None = None,
    time_format: str | None = None,
    layer: str | None = None,
    encoding: str | None = None,
    location_error: float | str | None = None,
    screen: bool = True,
    max_speed: float | str | None = None,
    max_dop: float | None = None,
    start: str | date | None = None,
    end: str | date | None = None,
    deployments: Table | None = None,
    edits: File | None = None,
    by: Names = (),
    seasons: Names | Mapping[str, str] = (),
    window: Duration | None = None,
    step: Duration | None = None,
    carry: Names = (),
    stays: bool | Table = True,
    during: DuringName = "all",
    colony: Literal["auto", "none"] | tuple[float, float] = "auto",
    colony_radius: float | None = None,
    min_trip: Duration | None = None,
    boundary: Polygons | None = None,
    barrier: Polygons | None = None,
    tolerance: float | None = None,
    template: File | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: bool | Listener = True,
) -> HomeRanges:
    """Estimate each animal's home range.

    Parameters
    ----------
    fixes : path, DataFrame, GeoDataFrame, movingpandas trajectories, or a list of those
        It is never changed. A frame with no ``excluded`` column is screened first.
    method : {"kde", "mcp", "locoh", "bridge"}, default "kde"
        Kernel density, minimum convex polygon, local convex hulls or Brownian bridge.
    levels : sequence of float, default (50, 95)
        The isopleths to save and draw, in percent. The result can give others later.
    kernel : {"gaussian", "epanechnikov", "biweight", "cauchy", "picard"}, default "gaussian"
        The kernel's shape.
    bandwidth : str, float, pair or 2×2 array, default "auto"
        "akde" is autocorrelated kernel density estimation as published, and "auto" checks that
        against the animal's own fixes. Both give confidence limits. The classic rules are "href",
        "adhoc", "lscv", "bcv", "plugin" and "plugin-ks". Or give metres, metres east and north,
        or a matrix in m².
    multiplier : float, default 1
        Multiply a classic bandwidth by this.
    rescale : bool, default False
        Scale x and y to unit variance before a classic rule chooses the bandwidth.
    adaptive : bool, default False
        Widen a classic bandwidth where fixes are sparse.
    weights : str or array, default "auto"
        "equal", a column's name, or a number for each row of a frame. "auto" evens out an uneven
        schedule under the bandwidths "auto" and "akde", and is equal under the others.
    limits : {"auto", "profile", "chi2"}, default "auto"
        "auto" widens the movement model's confidence limits for drift and for shape, under the
        default bandwidth. "profile" gives the model's own, and "chi2" gives ctmm's.
    cell_size : float, optional
        The width of the surfaces' cells in metres. By default it suits the bandwidth.
    neighbours, radius, summed_distance : optional
        For local hulls, one of: how many fixes each holds (k); the distance within which it takes
        them (r); or the most that their distances may add up to (a). Distances are metres.
    max_gap : str or timedelta, default "auto"
        The longest time between fixes that a bridge spans, such as "6h", or "none" for no limit.
        "auto" is 3 times the 95th percentile of those times.
    dynamic : bool, default False
        Let the bridge's motion variance change along the track.
    variance_window : int, default 31
        How many fixes a dynamic bridge fits each motion variance to.
    x, y, time, id, crs, timezone, time_format, layer, encoding, location_error : optional
        What the input doesn't make plain. See `read`.
    screen, max_speed, max_dop, start, end, deployments, edits : optional
        Which fixes to leave out. See `read`.
    by : str or sequence of str, optional
        Give each animal a range for each value of these columns, or for each "year", "month",
        "calendar_month", "week", "season", "daynight", "stay" or "trip".
    seasons : mapping or str, optional
        Seasons by their first days, as ``{"wet": "11-01", "dry": "05-01"}``, or as spans, as
        ``{"rut": "09-15..10-31"}``. The month comes before the day.
    window, step : str or timedelta, optional
        Give each animal a range for each window of this length, such as "30d", and the time from
        one window to the next.
    carry : str or sequence of str, optional
        Columns to keep with each result, such as "sex", for `population`.
    stays : bool, path or DataFrame, default True
        Under the default bandwidth, find each animal's separate ranges, or its trips from a central
        place. False gives one fit to the whole track. A table of `id`, `start` and `end`, and
        optionally `stay` and `kind`, gives your own ranges for the animals that it names.
    during : {"all", "travel"}, default "all"
        "travel" uses only the journeys between ranges, or trips. Bridges then map corridors.
    colony : {"auto", "none"} or pair, default "auto"
        The central place that trips are made from, as (x, y) in the input's coordinates. "auto"
        finds each animal's own if it has one.
    colony_radius, min_trip : optional
        How many metres from the central place a trip must go, and how long it must last, such as
        "1h". By default they are found from the track.
    boundary, barrier : path, GeoDataFrame or shapely geometry, optional
        Polygons that the animals stay inside, and polygons that they stay out of. The barrier
        "land" is the world's coasts, true to about 1 km, and needs the ``maps`` extra.
    tolerance : float, optional
        A fix on the wrong side of those is moved to the edge if it is within this many metres,
        and is otherwise left out. By default, 3 location errors and at least 30 m.
    template : path, optional
        A raster whose coordinate system and cells the surfaces should share.
    jobs : int, optional
        How many processes to use. By default, every core once the job is big enough.
    scheduler : str, optional
        Run on a Dask cluster, whose scheduler is at this address.
    executor : concurrent.futures.Executor or Dask client, optional
        Run the groups on this.
    progress : bool or function, default True
        True shows a bar during long runs. A function is called with each `Progress`, and can stop
        the run by raising `Cancelled`.

    Returns
    -------
    HomeRanges
        A result for each animal, or for each part of its track.

    Raises
    ------
    InputError
        If the input or an option can't be used. An animal with no range only gets a status.

    Examples
    --------
    >>> import homerange as hr
    >>> fixes = hr.simulate(600, tau_position="6h", animals=2, seed=1)
    >>> ranges = hr.estimate(fixes, levels=[95])
    >>> ranges.summary()[["id", "level", "n", "status"]].values.tolist()
    [['simulated_1', 95, 600, 'ok'], ['simulated_2', 95, 600, 'ok']]
    """
    if isinstance(fixes, pd.DataFrame) and np.shape(weights) == (len(fixes),):
        fixes, weights = fixes.assign(**{GIVEN_WEIGHTS: np.asarray(weights)}), GIVEN_WEIGHTS
    plan = Plan.pick(ANIMALS, locals())
    with watched(progress):
        return HomeRanges(FinishedStudy.of(study_of(fixes, plan)))
