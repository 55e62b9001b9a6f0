"""Plan a study of animals: read the fixes, group them, and give each group its plane."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from pyproj import CRS

from homerange.animals.boundaries import Ground
from homerange.animals.job import Job
from homerange.animals.reading import read_fixes
from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.track import Place, Track
from homerange.geometry.projection import Site, locate, on_map, working_planes
from homerange.options.estimating import HULLS, Estimating, Grouping, Placing, Running
from homerange.options.reading import Reading
from homerange.reading.formats.files import sources
from homerange.results import Run
from homerange.run.grouping import Group, columns_needed, split
from homerange.run.study import LocalStudy

OCCURRENCE = "A bridge gives an occurrence distribution: where the animal went, not its range."


@dataclass(frozen=True)
class Plan:
    """Every option of a study of animals."""

    reading: Reading
    estimating: Estimating
    placing: Placing
    grouping: Grouping
    running: Running

    SETS = (Reading, Estimating, Placing, Grouping, Running)

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> Self:
        sets: list[Any] = [options.pick(given) for options in cls.SETS]
        plan = cls(*sets)
        if plan.placing.template is not None and (
            plan.estimating.cell_size or plan.estimating.method in HULLS
        ):
            raise InputError("--template sets a surface's cells: drop --cell-size, or the hulls.")
        return plan

    @property
    def columns(self) -> list[str]:
        weights, carried = self.estimating.weight_column, self.grouping.carried
        return [
            *columns_needed(self.grouping),
            *carried,
            *([weights] if weights else []),
        ]

    def record(self, inputs: tuple[Any, ...], crs: CRS, rows: int, notes: tuple[str, ...]) -> Run:
        running = replace(self.running, executor=None)
        return Run(
            command="estimate",
            levels=self.estimating.levels,
            crs=crs,
            options=(self.estimating, self.reading, self.grouping, self.placing, running),
            sources=inputs,
            rows_read=rows,
            notes=notes + (OCCURRENCE,) * (self.estimating.method == "bridge"),
        )


def local_study(source: Any, plan: Plan) -> LocalStudy:
    fixes = read_fixes(source, plan.reading, keep=plan.columns)
    run = plan.record(inputs_of(source, fixes), fixes.crs, len(fixes), fixes.notes)
    animals = Animals.of(fixes, plan)
    ground = Ground.read(plan.placing, fixes.crs)
    return animals.study(run, ground, choose_planes(animals.sites(), fixes.crs))


def inputs_of(source: Any, fixes: Fixes) -> tuple[Any, ...]:
    """The files, or the table itself if any of it came from a frame."""
    singles = sources(source)
    return tuple(singles) if all(isinstance(s, str | PathLike) for s in singles) else (fixes,)


def choose_planes(sites: Mapping[str, Site], crs: CRS) -> dict[str, CRS]:
    order = sorted(sites)
    return dict(zip(order, working_planes([sites[name] for name in order], crs), strict=True))


@dataclass(frozen=True)
class Animals:
    """Screened fixes in their groups."""

    fixes: Fixes
    groups: list[Group]
    weights: Floats | None
    plan: Plan

    @classmethod
    def of(cls, fixes: Fixes, plan: Plan) -> Self:
        if plan.estimating.method == "bridge":
            fixes.require_tracks("A bridge")
        elif plan.estimating.automatic:
            fixes.require_tracks("The default bandwidth")
        fixes, weights = weighted(fixes, plan.estimating.weight_column)
        return cls(*split(fixes, plan.grouping, plan.reading.timezone), weights, plan)

    def sites(self) -> dict[str, Site]:
        """Where each group with any fixes lies. Empty for metres on no map."""
        fixes = self.fixes
        groups = [group for group in self.groups if len(group.rows)] if on_map(fixes.crs) else []
        found = locate(fixes.x, fixes.y, [group.rows for group in groups], fixes.crs)
        return {group.id: site for group, site in zip(groups, found, strict=True)}

    def study(self, run: Run, ground: Ground, planes: Mapping[str, CRS]) -> LocalStudy:
        fixes, plan = self.fixes, self.plan

        def job_for(group: Group) -> Job:
            labels = dict(group.labels)
            if plan.grouping.by or plan.grouping.window:
                extras = {"animal": labels["animal"], "group": "_".join(list(labels.values())[1:])}
            else:
                extras = {}
            for name in plan.grouping.carried:
                values = fixes.columns[name].iloc[group.rows].dropna()
                labels[name] = str(values.iloc[0]) if len(values) else ""
            plane = planes.get(group.id, fixes.crs)
            return Job(
                id=group.id,
                track=track_of(fixes, group, self.weights),
                crs=fixes.crs,
                place=ground.place(plane) if len(group.rows) else Place(plane),
                options=plan.estimating,
                labels=labels,
                extras=extras,
                tolerance=plan.placing.tolerance,
            )

        return LocalStudy(run, fixes, self.groups, job_for, plan.running)


def track_of(fixes: Fixes, group: Group, weights: Floats | None) -> Track:
    rows = group.rows
    return Track(
        fixes.x[rows],
        fixes.y[rows],
        None if fixes.time is None else fixes.time[rows].view(np.int64) / 1e6,
        None if fixes.error is None else fixes.error[rows],
        None if weights is None else weights[rows],
    )


def weighted(fixes: Fixes, column: str | None) -> tuple[Fixes, Floats | None]:
    """A column's numbers, and the table with the rows that have none excluded."""
    if column is None:
        return fixes, None
    weights = pd.to_numeric(fixes.columns[column], errors="coerce").to_numpy(float, na_value=np.nan)
    if (weights < 0).any() or not np.isfinite(weights).any():
        raise InputError(f"The weights in {column!r} must be numbers, and none may be negative.")
    return fixes.exclude(~np.isfinite(weights), "missing_weight"), weights
