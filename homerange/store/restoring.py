"""One group's entry in run.json as the result that it describes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pyproj import CRS

from homerange.geometry.isopleths import isopleth_area
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import transform_shapes
from homerange.movement.model import Model, TimeScale
from homerange.results.home_range import HomeRange, Outline
from homerange.results.itinerary import Itinerary, Journey, Stay, Trip
from homerange.store.groups import stored_sample, with_surface
from homerange.store.migration import Record
from homerange.store.rereading import StoredFixes

# A group's other keys in run.json are the values that its method fitted.
GROUP_KEYS = {
    *("status", "message", "method", "n", "moved", "labels", "extras", "crs", "limits"),
    *("areas_m2", "room_m2", "periods_s", "file_stem", "region", "bandwidth_m2", "model"),
    *("itinerary", "whole_m2"),
}
SAME_AREA = 0.005


def taken_outlines(
    group: Record, levels: Sequence[float], shapes: Iterator[Any], source: CRS, plane: CRS
) -> dict[Any, Outline]:
    """Take the group's polygons from those of the folder, and put them back on its plane."""
    outlines = {}
    for level, area in zip(levels, map(_number, group["areas_m2"]), strict=True):
        if not math.isnan(area):
            written = next(shapes, shapely.MultiPolygon()) if area else shapely.MultiPolygon()
            shape = polygonal(transform_shapes(written, source, plane))
            if abs(shape.area - area) > SAME_AREA * area:
                raise ValueError("the isopleths are not those that the run wrote")
            outlines[level, None] = Outline(shape, area)
    return outlines


def restored(
    id: str, group: Record, fixes: StoredFixes, outlines: dict[Any, Outline], folder: Path
) -> HomeRange:
    bandwidth, spans, place = group["bandwidth_m2"], group["periods_s"], fixes.places[id]
    assert place.crs is not None
    result = HomeRange(
        id=id,
        **{name: group[name] for name in ("status", "message", "method", "n", "moved", "labels")},
        crs=place.crs,
        region=place.region,
        room=_number(group["room_m2"], math.inf),
        periods=None if spans is None else np.reshape(spans, (-1, 2)),
        extras={name: math.nan if v is None else v for name, v in group["extras"].items()},
        bandwidth=None if bandwidth is None else np.array(bandwidth),
        model=group["model"] and _model(group["model"]),
        limits=group["limits"] and _limits(group["limits"]),
        fitted={k: _number(v, math.inf) for k, v in group.items() if k not in GROUP_KEYS},
        itinerary=itinerary_of(group["itinerary"]),
        whole=dict(zip(fixes.run.levels, map(_number, group["whole_m2"]), strict=False)),
        _fixes=fixes,
        _outlines=outlines,
        _sample=stored_sample(folder, group["file_stem"]),
    )
    return _checked(with_surface(result, folder, group["file_stem"]), fixes.run.levels[-1])


def _checked(result: HomeRange, level: float) -> HomeRange:
    """A raster whose cells are wider than the bandwidth doesn't give its own isopleths back."""
    if result.surface is None:
        return result
    if abs(isopleth_area(result.surface, level) / result.area(level) - 1) < 2 * SAME_AREA:
        return result
    return replace(result, _too_coarse=True)


def _model(stored: Record) -> Model:
    scales: Record = {
        name: stored[name]
        and TimeScale(**{k: _number(v, math.inf) for k, v in stored[name].items()})
        for name in ("tau_position", "tau_velocity")
    }
    arrays: Record = {name: np.array(stored[name]) for name in ("mean", "sigma")}
    aicc = {name: _number(value, math.inf) for name, value in stored["aicc"].items()}
    numbers: Record = {"limits": _limits(stored["limits"]), "aicc": aicc}
    return Model(**stored | scales | arrays | numbers)


def itinerary_of(stored: Record) -> Itinerary:
    stays = (
        Stay(**each | _numbers(each, "area_m2", "low_m2") | {"high_m2": _high(each)})
        for each in stored["stays"]
    )
    journeys = (
        Journey(**each | _numbers(each, "distance_m", "length_m")) for each in stored["journeys"]
    )
    return Itinerary(
        **{name: stored[name] for name in ("shifted", "radius", "at_centre")},
        stays=tuple(stays),
        journeys=tuple(journeys),
        trips=tuple(Trip(**each) for each in stored["trips"]),
        centre=stored["centre"] and tuple(stored["centre"]),
    )


def _numbers(stored: Record, *names: str) -> Record:
    return {name: _number(stored[name]) for name in names}


def _high(stay: Record) -> float:
    """A stay with a lower limit and no upper one is unbounded."""
    return _number(stay["high_m2"], math.nan if stay["low_m2"] is None else math.inf)


def _limits(stored: list[float | None]) -> tuple[float, float]:
    return _number(stored[0]), _number(stored[1], math.inf)


def _number(value: float | None, otherwise: float = math.nan) -> float:
    """JSON has null for both infinity and no number."""
    return otherwise if value is None else value
