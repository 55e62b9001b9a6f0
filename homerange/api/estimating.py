"""Fixes to home ranges."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from homerange.animals.planning import study_of
from homerange.animals.study import Plan
from homerange.api.ranges import HomeRanges
from homerange.options.fields import refuse_unknown


def estimate(
    fixes: Any,
    *,
    method: str = "kde",
    kernel: str = "gaussian",
    bandwidth: Any = "auto",
    levels: Sequence[float] = (50, 95),
    by: str | Sequence[str] = (),
    weights: Any = "auto",
    boundary: Any = None,
    cell_size: float | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> HomeRanges:
    """Home ranges from a GeoDataFrame of points, a DataFrame, a movingpandas collection or files.

    A frame with no `excluded` column is screened first. The argument is never changed.

    method: "kde", "mcp", "locoh" or "bridge".
    bandwidth: "auto" allows for autocorrelation and gives confidence limits. Otherwise "href",
        "adhoc", "lscv", "bcv", "plugin", metres, a pair, or a 2×2 matrix in m².
    levels: the percentages to save and draw. `isopleths` takes others too.
    by: columns, or "year", "month", "week", "season" or "daynight", to split each animal by.
    weights: "auto", "equal", a column's name, or one number for each row of a frame.
    boundary: polygons to stay inside, as a file, a GeoDataFrame or a shapely geometry.
    executor: where to run the groups. By default, on every core once the job is big enough.

    Every other option of `homerange estimate --help` is a keyword here, or of `save`.
    """
    if isinstance(fixes, pd.DataFrame) and np.shape(weights) == (len(fixes),):
        fixes, weights = fixes.assign(**{"given weights": np.asarray(weights)}), "given weights"
    given = {**locals(), **options}
    refuse_unknown(options, *Plan.SETS)
    return HomeRanges.of(study_of(fixes, Plan.pick(given)))
