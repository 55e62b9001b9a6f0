"""Are there enough fixes, and which method predicts where the animal goes next?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from homerange.animals.itineraries import Decision
from homerange.animals.job import RangeJob
from homerange.core.errors import InputError
from homerange.estimators import ESTIMATORS, akde, checked, estimator_for
from homerange.geometry.place import Place
from homerange.options.estimating import Estimating, Running
from homerange.results.home_range import SPLIT, HomeRange
from homerange.results.summary import summary_rows
from homerange.run.parallel import run_all
from homerange.tracks.thresholds import FEWEST_FIXES
from homerange.tracks.track import Track

STEPS = 10
METHODS = {name: each.chosen_by for each in ESTIMATORS for name in each.chosen_by.values()}
"""What `held_out` can compare by name: each estimator, at its defaults."""
USUAL = {name: given for name, given in METHODS.items() if given is not akde.ESTIMATOR.chosen_by}
"""Those that it compares unless told otherwise. The default already stands for AKDE."""


def area_by_count(
    ranges: Sequence[HomeRange], options: Estimating, running: Running
) -> pd.DataFrame:
    """The summary for the first tenth of each track, the first two tenths, and so on."""
    jobs = [
        _job(each, each.track.take(slice(count)), options)
        for each in ranges
        for count in np.unique(np.arange(1, STEPS + 1) * each.n // STEPS).tolist()
        if count >= min(FEWEST_FIXES, each.n)
    ]
    return pd.DataFrame(
        [row for rows in run_all(_rows, jobs, len(jobs), running, "analysing") for row in rows]
    )


def schoener_ratio(track: Track) -> float:
    """Mean squared step over mean squared distance from the centre: 2 for independent fixes."""
    if len(track) < 3 or not (spread := track.x.var(ddof=1) + track.y.var(ddof=1)):
        return math.nan
    return float(np.mean(np.diff(track.x) ** 2 + np.diff(track.y) ** 2) / spread)


def held_out(
    ranges: Sequence[HomeRange],
    methods: Mapping[str, Mapping[str, Any]],
    levels: Sequence[float],
    running: Running,
) -> pd.DataFrame:
    """Fit each method on the first half of each track, and see how much of the second it holds."""
    settings = {name: _checked(name, given, levels) for name, given in methods.items()}
    trials = [
        (
            name,
            _job(each, each.track.take(slice(half)), options),
            each.track.take(slice(half, None)),
        )
        for each in ranges
        for half in [each.n // 2]
        for name, options in settings.items()
    ]
    results = run_all(_trial, trials, len(trials), running, "analysing")
    return pd.DataFrame([row for rows in results for row in rows])


def _checked(name: str, given: Mapping[str, Any], levels: Sequence[float]) -> Estimating:
    known = [item.name for item in fields(Estimating) if item.name != "levels"]
    for unknown in set(given) - set(known):
        raise InputError(f"The method {name!r} can't set {unknown!r}. Use {', '.join(known)}.")
    options = Estimating(levels=tuple(levels), **given)
    checked(options)
    return options


def _job(home_range: HomeRange, track: Track, options: Estimating) -> RangeJob:
    if "weights" not in estimator_for(options).options:
        track = replace(track, weights=None)
    place = Place(home_range.crs, home_range.region, room=home_range.room)
    # Each part of a track that was split is cut at the same dates.
    split = home_range.status in SPLIT and estimator_for(options).splits
    return RangeJob(
        id=home_range.id,
        track=track,
        crs=home_range.crs,
        place=place,
        options=options,
        decision=Decision(home_range.itinerary) if split else Decision(),
    )


def _rows(job: RangeJob) -> list[dict[str, Any]]:
    return summary_rows(job.run()[0], job.options.levels)


def _trial(trial: tuple[str, RangeJob, Track]) -> list[dict[str, Any]]:
    name, job, later = trial
    result, _ = job.run()
    shapes = result.shapes(job.options.levels)
    shapely.prepare(list(shapes.values()))
    return [
        {
            "id": job.id,
            "method": name,
            "level": level,
            "area_m2": result.area(level),
            "held": shapely.intersects_xy(shapes[level], later.x, later.y).mean()
            if shapes
            else math.nan,
            "status": result.status,
        }
        for level in job.options.levels
    ]
