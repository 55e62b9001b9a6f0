"""The fixes of an opened result, read again from its input if that has not changed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from homerange.animals.itineraries import Decision
from homerange.animals.job import RangeJob
from homerange.animals.reading import read_fixes
from homerange.animals.study import Animals, columns_of
from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.paths import on_disk, typed_path
from homerange.geometry.place import Place
from homerange.options.estimating import Grouping
from homerange.options.fields import Options
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.options.sport import Playing
from homerange.options.written import IN_MEMORY
from homerange.results.inputs import FIXES, Input, file_checksum
from homerange.results.itinerary import Itinerary, Stay
from homerange.results.record import Run
from homerange.run.study import FinishedStudy
from homerange.sport.record import MatchRun
from homerange.sport.study import heatmap_study
from homerange.tracks.track import Track


def located(each: Input, hint: str | None, folder: Path, places: Sequence[Path]) -> Input:
    """The input with the first of its likely locations that has a file, if any has."""
    if each.path is None:
        return each
    path, folder = typed_path(each.path), folder.resolve()
    tails = [Path(*path.parts[start:]) for start in range(bool(path.anchor), len(path.parts))]
    candidates = [place / tail for place in places for tail in tails]
    candidates += [place for place in places if place.name == path.name or each.role == FIXES]
    candidates += [folder / on_disk(hint)] if hint else []
    candidates += [path.absolute(), *(base / path for base in (folder, *folder.parents))]
    found = [candidate for candidate in dict.fromkeys(candidates) if candidate.is_file()]
    # Checksums take long, so they wait until the fixes are wanted, unless they must choose.
    if len({candidate.resolve() for candidate in found}) > 1:
        found.sort(key=lambda candidate: file_checksum(candidate) != each.sha256)
    return replace(each, location=found[0].resolve() if found else None)


def verified(each: Input) -> Path:
    """Where the input is, once it is known to be what the run read."""
    if each.path is None:
        raise InputError(
            "This needs the fixes, which came from a table in memory and are not in the results "
            "folder. Run hr.estimate or hr.heatmap on that table again."
        )
    if each.location is None or not each.location.is_file():
        raise InputError(
            f"This needs the input file {each.path}, which can't be found. Say where it is now, "
            "as in hr.open(folder, inputs='old/data')."
        )
    if file_checksum(each.location) != each.sha256:
        raise InputError(
            f"This needs the input file {each.path}, which has changed since the results were "
            "made: its checksum differs. Restore it, or estimate again from the new file."
        )
    return each.location


def with_files(plan: Plan, inputs: Iterable[Input]) -> Plan:
    """The plan with its options' files verified, wherever they are now."""
    paths: dict[str, list[Path]] = {}
    for each in inputs:
        paths.setdefault(each.role, []).append(verified(each))

    def moved(options: Options) -> Options:
        own = {name: paths[name] for name in vars(options) if name in paths}
        return replace(options, **{name: p if p[1:] else p[0] for name, p in own.items()})

    return Plan(tuple(map(moved, plan.sets)))


@dataclass
class StoredFixes:
    """What all the results of one opened folder ask for their fixes."""

    run: Run
    excluded: pd.DataFrame
    counts: Mapping[str, int]
    places: Mapping[str, Place]
    itineraries: Sequence[tuple[str, Itinerary]]
    """Each group's, with its animal."""
    stored: Mapping[str, Floats]
    """The positions that the folder holds itself."""
    unused: tuple[str, ...] = ("zones", "legend", "study_area", "template", "stays")
    """The options whose files are not needed."""
    _tracks: dict[str, Track] | None = field(default=None, repr=False)

    def track(self, id: str) -> Track:
        if self._tracks is None:
            self._tracks = self._read()
        return self._tracks.get(id, Track(np.zeros(0), np.zeros(0)))

    def positions(self, id: str) -> Floats:
        if id in self.stored:
            return self.stored[id]
        track = self.track(id)
        return np.column_stack([track.x, track.y])

    def _read(self) -> dict[str, Track]:
        inputs = [each for each in self.run.inputs if each.role not in self.unused]
        plan = with_files(self.run.plan, [each for each in inputs if each.role != FIXES])
        paths = [verified(each) for each in inputs if each.role == FIXES]
        if isinstance(self.run, MatchRun):
            if IN_MEMORY in (
                plan[Playing].pitch,
                plan[Playing].corners,
                plan[Playing].substitutions,
            ):
                raise InputError(
                    "This needs the pitch, its corners or the substitutions, which came from "
                    "memory and are not in the results folder. Run hr.heatmap again."
                )
            maps = FinishedStudy.of(heatmap_study(paths, plan)).ranges
            tracks, counts = {m.id: m.track for m in maps}, {m.id: m.n for m in maps}
        else:
            tracks = self._animals(paths, plan)
            counts = {id: len(track) for id, track in tracks.items()}
        for id, count in self.counts.items():
            if counts.get(id, 0) != count:
                raise InputError(
                    f"The input now gives {id!r} {counts.get(id, 0):,} fixes, and the results were "
                    f"made from {count:,}. Estimate again to get what needs the fixes."
                )
        return tracks

    def _animals(self, paths: list[Path], plan: Plan) -> dict[str, Track]:
        """The rows that were screened out then are left out now, whatever today's rules say."""
        reading = replace(plan[Reading], screen=False)
        lost = isinstance(reading.deployments, str) and reading.deployments == IN_MEMORY
        if lost:
            reading = replace(reading, deployments=None)
        # The results hold the carried columns, which may have come from the deployments.
        plan = plan.including(replace(plan[Grouping], carry=()))
        fixes = self._as_screened(read_fixes(paths, reading, keep=columns_of(plan)))
        animals = Animals.of(fixes, plan, decisions=self._decisions())
        groups = [group for group in animals.groups if group.id in self.places]
        if lost and {id for id, count in self.counts.items() if count} - {g.id for g in groups}:
            raise InputError(
                "This needs the fixes, which were given to their animals by a table of deployments "
                "in memory. Save that table as a file, and estimate again with its path."
            )
        jobs = {group.id: animals.job(group, self.places[group.id]) for group in groups}
        outside = self._listed(animals.fixes, self.excluded["reason"] == "outside_boundary")
        return {g.id: _as_placed(jobs[g.id], ~np.isin(g.rows, outside)) for g in groups}

    def _decisions(self) -> dict[str, Decision]:
        """Tracks are cut into the stays and trips that were found then, whatever is found today."""
        parts = defaultdict(list)
        for animal, itinerary in self.itineraries:
            parts[animal].append(itinerary)
        travelled = set(self.excluded["id"][self.excluded["reason"] == "no_group"])
        decisions = {}
        for animal, own in parts.items():
            stays = {(stay.start, stay.end): stay for each in own for stay in each.stays}
            trips = {trip.start: trip for each in own for trip in each.trips}
            whole = Itinerary(
                shifted=animal in travelled or any(stay.stay > 1 for stay in stays.values()),
                stays=_joined([stays[span] for span in sorted(stays)]),
                journeys=tuple(way for each in own for way in each.journeys),
                trips=tuple(trips[start] for start in sorted(trips)),
            )
            decisions[animal] = Decision(whole)
        return decisions

    def _as_screened(self, fixes: Fixes) -> Fixes:
        """The steps after screening need all the rows that they had then."""
        later = self.excluded["reason"].isin(["outside_boundary", "no_group", "not_travelling"])
        return fixes.exclude(self._listed(fixes, ~later), "earlier")

    def _listed(self, fixes: Fixes, wanted: pd.Series) -> Ints:
        """The places among the fixes of those rows of excluded.csv."""
        table = self.excluded[wanted]
        doubted = np.flatnonzero(fixes.usable & np.isin(fixes.row, table["row"]))
        keys = set(zip(table["row"], table["id"], table["file"], strict=True))
        own = zip(fixes.row[doubted], fixes.id[doubted], fixes.file[doubted], strict=True)
        return np.asarray(doubted[np.array([key in keys for key in own], dtype=bool)])


def _joined(stays: Sequence[Stay]) -> tuple[Stay, ...]:
    """Groups such as day and night, or overlapping windows, each hold a part of one visit."""
    joined: list[Stay] = []
    for stay in stays:
        if joined and stay.start <= joined[-1].end:
            joined[-1] = replace(joined[-1], end=max(stay.end, joined[-1].end))
        else:
            joined.append(stay)
    return tuple(joined)


def _as_placed(job: RangeJob, kept: Mask) -> Track:
    """The fixes that were kept then are moved inside now, whatever today's tolerance is."""
    return replace(job, track=job.track.take(kept), tolerance=math.inf).placed()[0]
