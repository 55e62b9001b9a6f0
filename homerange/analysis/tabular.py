"""The analyses whose findings are tables with a chart: overlap, enough and compare."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Self

import geopandas
import pandas as pd
from pyproj import CRS

from homerange.analysis import sufficiency
from homerange.analysis.base import Analysis, Chart, subjects
from homerange.analysis.means import animal_of
from homerange.analysis.overlap import overlap_table, shared_polygons
from homerange.analysis.sites import Overlay, bounded
from homerange.core.errors import InputError
from homerange.geometry.reprojection import reprojected
from homerange.options.analysing import Comparing
from homerange.options.estimating import Estimating, Running
from homerange.options.plan import Plan
from homerange.results.record import Run
from homerange.run.study import FinishedStudy


class _Charted(Analysis):
    """A table is drawn by the function of its name in `hr.charts`, if there is one."""

    def _charts(self) -> dict[str, Chart]:
        from homerange.plot import charts

        drawn = (
            name for name, table in self.tables.items() if len(table) and name in charts.__all__
        )
        return {name: partial(getattr(charts, name), self.tables[name]) for name in drawn}


class Overlap(_Charted):
    name, title = "overlap", "Overlap"
    stems = ("overlap", "shared")
    about = (
        "For each pair of ranges that meet, hr is the share of the first that the second covers. "
        "The other indices compare their densities."
    )

    @classmethod
    def of(cls, study: FinishedStudy, plan: Plan) -> Self:
        level = plan[Comparing].level or study.run.levels[-1]
        table = overlap_table(study.ranges, level)
        return cls(
            _subjects=subjects(study.ranges),
            tables={"overlap": table},
            layers={"shared": shared_layer(study, level, study.run.crs)},
            highlights=(table[table["hr"] > 0],),
            options=plan.sets,
        )


class Enough(_Charted):
    name, title = "enough", "Are there enough fixes?"
    stems = ("area_curve", "schoener", "animal_curve")
    about = (
        "A curve that is still rising needs a longer track. Schoener's ratio is 2 for independent "
        "fixes, and near 0 for closely spaced ones. added_share is the part of all the ground that "
        "the last animal added: more animals would add about as much each."
    )

    @classmethod
    def of(cls, study: FinishedStudy, plan: Plan) -> Self:
        tables = {"area_curve": area_curve_table(study), "schoener": schoener_table(study)}
        highlights, mapped = [tables["schoener"]], bounded(study.ranges)
        if len({animal_of(each) for each in mapped}) > 1:
            with suppress(InputError):  # animals that are continents apart are no one population
                tables["animal_curve"] = Overlay.of(mapped, study.run.levels[-1]).curve()
                highlights.append(tables["animal_curve"].tail(1))
        return cls(_subjects=subjects(study.ranges), tables=tables, highlights=tuple(highlights))


class Comparison(_Charted):
    name, title = "compare", "Methods compared"
    stems = ("comparison",)
    about = (
        "Each method was fitted to the first half of each track. A good one holds the isopleth's "
        "share of the second half's fixes in a small area."
    )

    @classmethod
    def of(cls, study: FinishedStudy, plan: Plan) -> Self:
        table = comparison_table(study, sufficiency.USUAL)
        highest = table[table["level"] == table["level"].max()]
        return cls(
            _subjects=subjects(study.ranges), tables={"comparison": table}, highlights=(highest,)
        )


def shared_layer(study: FinishedStudy, level: float, crs: CRS) -> geopandas.GeoDataFrame:
    rows = [
        (a.id, b.id, level, shape.area, reprojected(shape, a.crs, crs))
        for a, b, shape in shared_polygons(study.ranges, level)
    ]
    columns = ["id_a", "id_b", "level", "area_m2", "geometry"]
    return geopandas.GeoDataFrame(rows, columns=columns, crs=crs)


def area_curve_table(study: FinishedStudy) -> pd.DataFrame:
    plan = _of_animals(study.run).plan
    return sufficiency.area_by_count(study.ranges, plan[Estimating], plan[Running])


def schoener_table(study: FinishedStudy) -> pd.DataFrame:
    _of_animals(study.run)
    rows = [(each.id, each.n, sufficiency.schoener_ratio(each.track)) for each in study.ranges]
    return pd.DataFrame(rows, columns=["id", "n", "schoener"])


def comparison_table(
    study: FinishedStudy, methods: Mapping[str, Mapping[str, Any]]
) -> pd.DataFrame:
    run = _of_animals(study.run)
    levels = tuple(min(level, 99.9) for level in run.levels)
    return sufficiency.held_out(study.ranges, methods, levels, run.plan[Running])


def _of_animals(run: Run) -> Run:
    if run.command != Run.command:
        raise InputError(
            "This analysis follows an animal's track in time, and heat maps have no such track. "
            "Give it the result of hr.estimate. To compare parts of a match, use hr.heatmap with "
            "`--by player,period`."
        )
    return run
