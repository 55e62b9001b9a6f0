"""The analyses: those of animals by the name of their command, and those of heat maps."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from typing import Any

from homerange.analysis.base import Analysis
from homerange.analysis.difference import Difference, two_maps
from homerange.analysis.habitat import Use, check_zones
from homerange.analysis.overlap import check_ranges
from homerange.analysis.population import Population
from homerange.analysis.scouting import Scouted
from homerange.analysis.similar import Similar
from homerange.analysis.success import Success
from homerange.analysis.tabular import Comparison, Enough, Overlap
from homerange.core.errors import InputError
from homerange.options.analysing import ANALYSES, Ranking, Rating, Scouting, Subtracting, Zoning
from homerange.options.plan import Plan
from homerange.run.study import FinishedStudy, Study

KINDS = (Overlap, Population, Use, Enough, Comparison)
ANALYSERS: dict[str, Callable[[FinishedStudy, Plan], Analysis]] = {
    kind.name: kind.of for kind in KINDS
}
MAP_KINDS = (Difference, Scouted, Similar, Success)


def map_analysers(given: Mapping[str, Any]) -> Iterator[Callable[[FinishedStudy], Analysis]]:
    """Those that the heatmap command's options ask for."""
    if pair := Subtracting.pick(given).difference:
        yield lambda study: Difference.of(*two_maps(pair, study.ranges), study.run)
    if (scouting := Scouting.pick(given)).scout:
        yield lambda study: Scouted.among(study, scouting)
    if player := Ranking.pick(given).similar:
        yield lambda study: Similar.of(study, player)
    if shooter := Rating.pick(given).success:
        yield lambda study: Success.of(study, shooter)


def analysis_plan(name: str, given: Mapping[str, Any]) -> Plan:
    """The options of one analysis, checked."""
    plan = Plan.pick(ANALYSES[name], given)
    if Zoning in ANALYSES[name] and plan[Zoning].zones is None:
        raise InputError("Give the zones with --zones: a file of polygons, or a raster of classes.")
    return plan


def check_beforehand(name: str, study: Study, plan: Plan) -> None:
    """Refuse now what the analysis would refuse after all the estimates."""
    if name == Overlap.name:
        check_ranges(study.count)
    if name == Use.name:
        check_zones(study, plan[Zoning])


def options_of(name: str) -> list[str]:
    return [item.name for kind in ANALYSES[name] for item in fields(kind)]
