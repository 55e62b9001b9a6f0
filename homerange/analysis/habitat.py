"""The use of zones: each range's make-up, and what its animal selected."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.analysis.base import Analysis, Chart, subjects
from homerange.analysis.means import animal_of
from homerange.analysis.places import MakeUp, make_up
from homerange.analysis.selection import (
    POINTS,
    SELECTION,
    Usage,
    across_animals,
    shares_of,
    spread_over,
)
from homerange.analysis.zones import NO_CLASS, PolygonZones, RasterZones, Zones
from homerange.animals.boundaries import onto_plane
from homerange.core.errors import InputError, LimitError
from homerange.core.units import some
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import transform
from homerange.options.analysing import Zoning
from homerange.options.plan import Plan
from homerange.reading.formats.files import local_path
from homerange.reading.formats.rasters import open_users_raster
from homerange.reading.polygons import read_polygons
from homerange.results.home_range import HomeRange, require_detail
from homerange.run.study import FinishedStudy, Study

RASTERS = (".tif", ".tiff", ".img", ".asc", ".grd", ".adf")
MAX_ROWS = 5_000_000
WORTH_READING_TWICE = 50
"""Groups. Fewer are estimated in about the time that a large file of zones takes to read."""
STUDY_AREA_POINTS = 100_000


class Use(Analysis):
    name, title = "use", "Use of habitats and places"
    stems = ("use", "selection")
    about = (
        "The ratio is the share of the animal's time that its fixes put in a zone (used), over the "
        "zone's share of the ground (available). A zone was preferred if its 95% limits are both "
        "above 1, and avoided if both are below."
    )

    @classmethod
    def of(cls, study: FinishedStudy, plan: Plan) -> Self:
        table, notes = use_table(study, plan[Zoning], study.run.levels)
        widest = table[table["level"] == study.run.levels[-1]]
        animals = widest["id"].map({each.id: animal_of(each) for each in study.ranges})
        pooled = across_animals(widest, animals)
        met = widest[(widest["available"] > 0) | (widest["used"] > 0)][["id", "zone", *SELECTION]]
        several = animals.nunique() > 1 and len(pooled) > 0
        return cls(
            _subjects=subjects(study.ranges),
            tables={"use": table} | ({"selection": pooled} if several else {}),
            highlights=(pooled, met) if several else (met,),
            notes=notes,
            options=plan.sets,
        )

    def _charts(self) -> dict[str, Chart]:
        from homerange.plot.habitat import use

        return {name: partial(use, table) for name, table in self.tables.items() if len(table)}


def use_table(
    study: FinishedStudy, options: Zoning, levels: Sequence[float]
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """A row for each id, zone and level, and what a reader should be told."""
    require_detail(study.ranges)
    mapped, level = [each for each in study.ranges if each.has_area], levels[-1]
    area = None if options.study_area is None else read_polygons(options.study_area, study.run.crs)
    with _zones(options, mapped, level, study.run.crs) as zones:
        _check_rows(len(study.ranges) * zones.count * len(levels))
        notes = list(zones.notes) if isinstance(zones, RasterZones) else []

        @cache
        def in_study_area(plane: str) -> pd.Series:
            shape = polygonal(shapely.union_all(onto_plane(area, CRS(plane))))
            if shape.is_empty:
                far = some([each.id for each in mapped if each.crs.srs == plane])
                raise InputError(
                    f"The study area is nowhere near {far}. Check its coordinate system, or leave "
                    "those animals out."
                )
            return shares_of(zones, spread_over(shape, STUDY_AREA_POINTS), CRS(plane))

        parts = {each.id: make_up(each, levels, zones) for each in mapped}
        ground = {
            each.id: in_study_area(each.crs.srs)
            if area is not None
            else pd.Series({zone: v[-1] / each.area(level) for zone, v in parts[each.id].items()})
            for each in mapped
        }
        usages = {}
        for each in mapped:
            try:
                each.track  # noqa: B018 - an opened result reads its input here
            except InputError as error:
                notes.append(f"There are no ratios. {error}")
                break
            usages[each.id] = Usage.of(each, level, zones, own_ground=area is None)
    found: list[Iterable[Hashable]] = [
        *parts.values(),
        *(own.index for own in ground.values()),
        *(u.batches for u in usages.values()),
    ]
    names = zones.ordered({str(zone) for own in found for zone in own} - {""})
    _check_rows(len(study.ranges) * len(names) * len(levels))
    rows: list[tuple[object, ...]] = []
    for each in study.ranges:
        selection = pd.DataFrame(math.nan, names, SELECTION)
        if each.has_area:
            selection["available"] = ground[each.id].reindex(names).fillna(0)
        if each.id in usages:
            selection = usages[each.id].selection(selection["available"])
        rows += _rows(each, levels, parts.get(each.id, {}), selection)
    columns = ["id", "zone", "level", "mass", "area_m2", "area_share", *SELECTION]
    table = pd.DataFrame(rows, columns=columns)
    off = table["id"][(table["zone"] == NO_CLASS) & (table["used"] > 0.05)].unique().tolist()
    if off and isinstance(zones, RasterZones):
        notes.append(f"The raster has no data under many of the fixes of {some(off)}.")
    return table, tuple(notes)


def check_zones(study: Study, options: Zoning) -> None:
    """Refuse what can be known before the estimates: a raster's classes depend on the ranges."""
    local_path(options.zones)
    if study.count >= WORTH_READING_TWICE:
        with _zones(options, (), study.run.levels[-1], study.run.crs) as zones:
            _check_rows(study.count * zones.count * len(study.run.levels))


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise LimitError(
            f"That makes over {MAX_ROWS:,} rows. Take fewer groups at a time, or give "
            "--zone-column a column with fewer different values."
        )


def _rows(
    each: HomeRange, levels: Sequence[float], parts: MakeUp, selection: pd.DataFrame
) -> Iterator[tuple[object, ...]]:
    nothing = [
        0.0 if each.surface else math.nan,
        *[0.0 if each.has_area else math.nan] * len(levels),
    ]
    for zone, *chosen in selection.itertuples():
        mass, *areas = parts.get(zone, nothing)
        for level, area in zip(levels, areas, strict=True):
            yield each.id, zone, level, mass, area, area / each.area(level), *chosen


@contextmanager
def _zones(options: Zoning, ranges: Sequence[HomeRange], level: float, crs: CRS) -> Iterator[Zones]:
    source = options.zones
    if not (isinstance(source, str | PathLike) and Path(source).suffix.lower() in RASTERS):
        if options.legend is not None or options.breaks:
            raise InputError("--legend and --breaks are for a raster of zones. Leave them out.")
        yield PolygonZones.of(read_polygons(source, crs), options.zone_column)
        return
    points = []
    for each in ranges:
        x, y = spread_over(each.shapes([level])[level], POINTS)
        points.append(transform(x, y, each.crs, crs))
    x, y = np.hstack([np.zeros((2, 0)), *points])
    with open_users_raster(source) as raster:
        yield RasterZones.of(raster, local_path(source), crs, options, x, y)
