"""Results as tables."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

import pandas as pd

from homerange.movement.model import Model
from homerange.results.home_range import HomeRange
from homerange.results.itinerary import Journey, Stay, Trip

Dated = Stay | Journey | Trip
COLUMNS = ("id", "level", "area_m2", "low_m2", "high_m2", "n", "n_eff", "method", "h_m", "status")
"""Those that every summary has. A result's `extras` follow them."""


def summary(ranges: Iterable[HomeRange], levels: Sequence[float]) -> pd.DataFrame:
    """One row per id and level."""
    return pd.DataFrame([row for each in ranges for row in summary_rows(each, levels)])


def summary_rows(each: HomeRange, levels: Sequence[float]) -> list[dict[str, Any]]:
    each.shapes(levels)  # together, so that they nest
    low, high = each.limits or (math.nan, math.nan)
    rows = []
    for level in levels:
        area = each.area(level)
        upper = min(area * high, each.room)
        values = each.id, level, area, area * low, upper, each.n, each.n_eff, each.method, each.h
        rows.append(dict(zip(COLUMNS, (*values, each.status), strict=True)) | dict(each.extras))
        if each.whole:
            rows[-1]["whole_m2"] = each.whole.get(level, math.nan)
    return rows


def model_table(ranges: Iterable[HomeRange]) -> pd.DataFrame:
    """One row per id and model tried. The chosen one, first, has its time scales in seconds."""
    return pd.DataFrame(
        [{"id": each.id, **row} for each in ranges if each.model for row in _model_rows(each.model)]
    )


def _model_rows(model: Model) -> list[dict[str, Any]]:
    best = model.aicc[model.name]
    rows = [
        {"model": name, "aicc": aicc, "delta_aicc": aicc - best}
        for name, aicc in model.aicc.items()
    ]
    for name in ("tau_position", "tau_velocity"):
        if tau := getattr(model, name):
            rows[0] |= {f"{name}_s": tau.estimate, f"{name}_low": tau.low, f"{name}_high": tau.high}
    return rows


def stay_table(ranges: Iterable[HomeRange]) -> pd.DataFrame:
    """One row per visit, in time order."""
    return _dated(Stay, [(each.id, stay) for each in ranges for stay in each.itinerary.stays])


def journey_table(ranges: Iterable[HomeRange]) -> pd.DataFrame:
    """One row per journey. Where a track begins or ends on the way, that stay is empty."""
    table = _dated(Journey, [(each.id, way) for each in ranges for way in each.itinerary.journeys])
    return table.astype({"from_stay": "Int64", "to_stay": "Int64"})


def trip_table(ranges: Iterable[HomeRange]) -> pd.DataFrame:
    return _dated(Trip, [(each.id, trip) for each in ranges for trip in each.itinerary.trips])


def _dated(kind: type[Dated], rows: Sequence[tuple[str, Dated]]) -> pd.DataFrame:
    names = ["id", *(item.name for item in fields(kind))]
    table = pd.DataFrame([(id, *vars(each).values()) for id, each in rows], columns=names)
    for name in ("start", "end"):
        moments = (table[name].to_numpy(float) * 1e6).round().astype("datetime64[us]")
        table[name] = pd.DatetimeIndex(moments, tz="UTC")
    return table
