"""The analyses of animals, by the name of their command."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

from homerange.analysis.base import Analysis
from homerange.analysis.habitat import Use
from homerange.analysis.population import Population
from homerange.analysis.tabular import Comparison, Enough, Overlap
from homerange.core.errors import InputError
from homerange.options.analysing import ANALYSES, Zoning
from homerange.options.plan import Plan
from homerange.run.study import FinishedStudy

KINDS = (Overlap, Population, Use, Enough, Comparison)
ANALYSERS: dict[str, Callable[[FinishedStudy, Plan], Analysis]] = {
    kind.name: kind.of for kind in KINDS
}


def analysis_plan(name: str, given: Mapping[str, Any]) -> Plan:
    """The options of one analysis, checked."""
    plan = Plan.pick(ANALYSES[name], given)
    if Zoning in ANALYSES[name] and plan[Zoning].zones is None:
        raise InputError("Give the zones with --zones: a file of polygons, or a raster of classes.")
    return plan


def options_of(name: str) -> list[str]:
    return [item.name for kind in ANALYSES[name] for item in fields(kind)]
