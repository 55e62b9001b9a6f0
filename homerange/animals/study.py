"""Plan a study of animals: read the fixes, group them, and give each group its plane."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from pyproj import CRS

from homerange.animals.boundaries import LAND_NOTE, Boundaries, is_land
from homerange.animals.itineraries import Decision
from homerange.animals.job import RangeJob
from homerange.animals.pieces import Pieces
from homerange.animals.reading import read_fixes
from homerange.animals.screening import track_of
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.estimators import checked, estimator_for
from homerange.geometry.place import Place
from homerange.geometry.projection import Site, locate, on_map, working_planes
from homerange.options.estimating import Estimating, Grouping, Placing, Running
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.results.inputs import Input, inputs_of
from homerange.results.record import Run
from homerange.run.grouping import Group, columns_needed, split
from homerange.run.study import LocalStudy
from homerange.run.weights import weighted
from homerange.tracks.track import Track
from homerange.tracks.trips import Circle


def check(plan: Plan) -> None:
    """Refuse options that don't go together, before anything is read."""
    estimator, options = checked(plan[Estimating]), plan[Estimating]
    if plan[Placing].template is not None and (options.cell_size or not estimator.has_surface):
        raise InputError(
            "--template sets the cells of a raster, so it can't be used with --cell-size, or with "
            "a method that draws hulls. Leave one of them out."
        )
    if plan[Splitting].during == "travel" and estimator.has_limits:
        raise InputError(
            "A journey has no home range. Add `--method bridge` to map the corridors that "
            "`--during travel` picks out."
        )


def columns_of(plan: Plan) -> list[str]:
    """The input's columns that the study needs, besides position, time and id."""
    grouping, weights = plan[Grouping], plan[Estimating].weight_column
    return [*columns_needed(grouping), *grouping.carried, *([weights] if weights else [])]


def run_of(plan: Plan, inputs: tuple[Input, ...], crs: CRS, rows: int, notes: Sequence[str]) -> Run:
    estimator = estimator_for(plan[Estimating])
    return Run(
        levels=plan[Estimating].levels,
        crs=crs,
        plan=plan,
        inputs=inputs,
        rows_read=rows,
        notes=(*notes, *estimator.notes, *[LAND_NOTE] * is_land(plan[Placing].barrier)),
        has_limits=estimator.has_limits,
    )


def local_study(sources: list[Any], plan: Plan) -> LocalStudy:
    fixes = read_fixes(sources, plan[Reading], keep=columns_of(plan))
    if plan[Reading].edits is not None and not fixes.tracks():
        raise InputError("--edits leaves out every animal. Keep at least one.")
    run = run_of(plan, inputs_of(sources, plan, fixes), fixes.crs, len(fixes), fixes.notes)
    animals = Animals.of(fixes, plan)
    return animals.study(run, *animals.ground())


def within_boundaries(fixes: Fixes, placing: Placing) -> Fixes:
    """With the fixes excluded that an estimate would find on the wrong side of its boundaries."""
    if placing.boundary is None and placing.barrier is None:
        return fixes
    animals = Animals.of(fixes, Plan((placing,)), decisions={})
    boundaries, planes = animals.ground()
    for group in (group for group in animals.groups if len(group.rows)):
        job = animals.job(group, boundaries.place(planes.get(group.id, fixes.crs)))
        fixes = fixes.exclude(group.rows[job.placed()[2]], "outside_boundary")
    return fixes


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
    pieces: Pieces

    @classmethod
    def of(
        cls,
        fixes: Fixes,
        plan: Plan,
        *,
        colonies: Sequence[Circle] | None = None,
        decisions: Mapping[str, Decision] | None = None,
    ) -> Self:
        if (estimator := estimator_for(plan[Estimating])).follows_path:
            fixes.require_tracks(estimator.typed)
        fixes, weights = weighted(fixes, plan[Estimating].weight_column)
        tracks = partial(_track, fixes, weights, plan)
        pieces = Pieces.of(fixes, plan, tracks, colonies=colonies, decisions=decisions)
        fixes, groups = split(pieces.fixes, plan[Grouping], plan[Reading].timezone, pieces.keys)
        return cls(fixes, groups, weights, plan, pieces)

    def sites(self) -> dict[str, Site]:
        """Where each group with any fixes lies. Empty for local coordinates."""
        fixes = self.fixes
        groups = [group for group in self.groups if len(group.rows)] if on_map(fixes.crs) else []
        found = locate(fixes.x, fixes.y, [group.rows for group in groups], fixes.crs)
        return {group.id: site for group, site in zip(groups, found, strict=True)}

    def ground(self) -> tuple[Boundaries, dict[str, CRS]]:
        """The boundaries, and each group's plane."""
        boundaries = Boundaries.read(self.plan[Placing], self.fixes.crs)
        planes = choose_planes(sites := self.sites(), self.fixes.crs)
        return boundaries.around(sites, planes), planes

    def study(self, run: Run, boundaries: Boundaries, planes: Mapping[str, CRS]) -> LocalStudy:
        def job_for(group: Group) -> RangeJob:
            plane = planes.get(group.id, self.fixes.crs)
            return self.job(group, boundaries.place(plane) if len(group.rows) else Place(plane))

        always_fits = estimator_for(self.plan[Estimating]).always_fits
        for group in self.groups:
            if len(group.rows) > always_fits:
                job_for(group).check_size()
        return LocalStudy(run, self.fixes, self.groups, job_for, self.plan[Running])

    def job(self, group: Group, place: Place) -> RangeJob:
        grouping, labels, extras = self.plan[Grouping], dict(group.labels), {}
        if grouping.by or grouping.window:
            extras = {"animal": labels["animal"], "group": "_".join(list(labels.values())[1:])}
        for name in grouping.carried:
            values = self.fixes.columns[name].iloc[group.rows].dropna()
            labels[name] = str(values.iloc[0]) if len(values) else ""
        track = _track(self.fixes, self.weights, self.plan, group.rows)
        return RangeJob(
            id=group.id,
            track=track,
            crs=self.fixes.crs,
            place=place,
            options=self.plan[Estimating],
            labels=labels,
            extras=extras,
            tolerance=self.plan[Placing].tolerance,
            min_trip=self.plan[Splitting].shortest_trip,
            seeks_stays=self.pieces.seeks_stays,
            piece=self.pieces.piece,
            decision=self.pieces.decision(labels["animal"], track, is_whole=not extras),
            compares=True,
        )


def _track(fixes: Fixes, weights: Floats | None, plan: Plan, rows: Ints) -> Track:
    return replace(
        track_of(fixes, rows),
        weights=None if weights is None else weights[rows],
        independent=(plan[Reading].time or "").strip().lower() == "none",
    )
