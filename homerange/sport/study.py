"""Plan a study of players: add up the files' tallies, and smooth each sum once."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from homerange.animals.job import Job
from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.track import Place, Track
from homerange.geometry.grid import Grid
from homerange.kde.kernels import KERNELS, bandwidth_matrix
from homerange.kde.smoothing import narrowed
from homerange.options.estimating import Estimating, Running
from homerange.reading.combining import combine
from homerange.reading.formats.files import sources
from homerange.results import HomeRange, Run
from homerange.run.grouping import Group, check_count, distinct
from homerange.run.parallel import run_all
from homerange.run.study import LocalStudy
from homerange.sport.coordinates import TOLERANCE
from homerange.sport.datasets import is_dataset
from homerange.sport.direction import ASK
from homerange.sport.plan import Plan
from homerange.sport.providers import Delivery, deliveries
from homerange.sport.reduction import Labels, Reduction, reduce_source
from homerange.sport.selection import refuse_absent
from homerange.sport.tally import Tally

DENSE = 2000
"""With this many points to a map, a table with no times or events is smoothed as tracking."""


@dataclass(frozen=True, kw_only=True)
class BinnedJob(Job):
    """A job whose track is the binned counts, and whose result speaks of the points."""

    n: int
    points: Track
    bandwidth: Floats

    def attempt(self) -> HomeRange:
        result = super().attempt()
        bandwidth = self.bandwidth if result.has_area else None
        return replace(result, n=self.n, track=self.points, bandwidth=bandwidth, moved=0)


def heatmap_study(source: Any, given: Mapping[str, Any]) -> LocalStudy:
    """A study of files, frames or kloppy datasets, with options as keywords."""
    plan, running = Plan.pick(given), Running.pick(given)
    singles = _singles(source, plan)
    tallies, parts = _added_up(singles, plan, running)
    fixes = combine([part.fixes for part in parts])
    _check(parts, tallies, plan)
    pitch, grid = parts[0].pitch, plan.grid(parts[0].pitch)
    bandwidth, note = _bandwidth(parts, tallies, plan)
    run = Run(
        command="heatmap",
        levels=plan.smoothing.levels,
        crs=parts[0].crs,
        options=(plan.playing, plan.selecting, plan.smoothing, pitch.style, running),
        sources=_inputs(singles, fixes),
        rows_read=sum(part.rows_read for part in parts),
        notes=(*plan.notes, *_notes(parts), *note),
        pitch=pitch,
    )
    place = Place(pitch.crs, pitch.region, grid, walled=True)
    options = _estimating(bandwidth, grid, plan)

    def job_for(group: Group) -> Job:
        tally = tallies[tuple(group.labels.items())]
        return BinnedJob(
            id=group.id,
            track=tally.cells(grid),
            crs=pitch.crs,
            place=place,
            options=options,
            labels=group.labels,
            extras=_columns(group) | tally.columns(),
            tolerance=2 * (grid.dx + grid.dy),
            n=tally.n,
            points=tally.track(),
            bandwidth=bandwidth,
        )

    # Smoothing a tally takes less time than sending it to a worker.
    here = Running(jobs=1, progress=running.progress)
    return LocalStudy(run, fixes, _groups(list(tallies), plan), job_for, here)


def _singles(source: Any, plan: Plan) -> list[Any]:
    given = list(source) if isinstance(source, list | tuple) else [source]
    if given and all(map(is_dataset, given)):
        return given
    if plan.playing.provider:
        return deliveries(source, plan.playing.provider, plan.playing.meta)
    return sources(source)


def _added_up(
    singles: list[Any], plan: Plan, running: Running
) -> tuple[dict[Labels, Tally], list[Reduction]]:
    several = len(singles) > 1
    if several:  # matches on pitches of different sizes meet on one
        plan = replace(plan, pitch=replace(plan.pitch, sized=True))
    task = partial(reduce_source, plan=plan, light=several)
    here = not several and not isinstance(singles[0], Path | Delivery)
    # Workers need not share this process's working folder.
    singles = [one.absolute() if isinstance(one, Path | Delivery) else one for one in singles]
    tallies: dict[Labels, Tally] = {}
    parts = []
    for found in map(task, singles) if here else run_all(task, singles, len(singles), running):
        for part in found:
            for labels, tally in part.tallies.items():
                tallies[labels] = tallies[labels] + tally if labels in tallies else tally
            check_count(len(tallies))
            parts.append(replace(part, tallies={}))
    return tallies, parts


def _check(parts: list[Reduction], tallies: dict[Labels, Tally], plan: Plan) -> None:
    names = {o: set().union(*(part.offered[o] for part in parts)) for o in parts[0].offered}
    refuse_absent(names, plan.selecting)
    if not any(tally.n for tally in tallies.values()):
        reasons = Counter(reason for part in parts for reason in part.fixes.excluded.dropna())
        counted = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        raise InputError(f"No position is left to map ({counted}). Check the columns and options.")
    kinds = {part.tracking: part.fixes.file.categories[0] for part in parts if part.periods}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]} holds tracking and {kinds[False]} does not, and seconds don't add to "
            "events. Run them apart, or give --time none to count every row alike."
        )
    unknown = [part for part in parts if not part.pitch.directed and part.periods]
    mixed = unknown and any(part.pitch.directed and part.periods for part in parts)
    apart = len({frozenset(part.periods) for part in unknown if len(part.periods) == 1}) > 1
    if (mixed or apart) and plan.attacking == "auto" and plan.pitch.polygon is None:
        name = unknown[0].fixes.file.categories[0]
        raise InputError(f"{name}: It isn't plain which way the players attack. {ASK}")


def _bandwidth(
    parts: list[Reduction], tallies: dict[Labels, Tally], plan: Plan
) -> tuple[Floats, list[str]]:
    if plan.smoothing.bandwidth != "auto":
        return bandwidth_matrix(plan.smoothing.bandwidth), []
    many = max(tally.n for tally in tallies.values()) >= DENSE
    dense = any(part.tracking for part in parts) or (many and not parts[0].events)
    metres = parts[0].pitch.bandwidth(tracking=dense)
    note = f"Bandwidth: {metres:g} m, the default for {'tracking' if dense else 'events'}."
    return bandwidth_matrix(metres), [note]


def _estimating(bandwidth: Floats, grid: Grid, plan: Plan) -> Estimating:
    """Binning has already smoothed the points a little, so the kernel is that much narrower."""
    kernel = plan.smoothing.kernel
    rest = narrowed(bandwidth, np.diag([grid.dx**2, grid.dy**2]) / 6, KERNELS[kernel])
    return Estimating(bandwidth=rest.tolist(), kernel=kernel, levels=plan.smoothing.levels)


def _inputs(singles: list[Any], fixes: Fixes) -> tuple[Any, ...]:
    if not all(isinstance(single, Path | Delivery) for single in singles):
        return (fixes,)
    return tuple(p for s in singles for p in ([s] if isinstance(s, Path) else [*s.data, *s.meta]))


def _notes(parts: list[Reduction]) -> Iterator[str]:
    yield from dict.fromkeys(note for part in parts for note in part.fixes.notes)
    moved, far = sum(part.moved for part in parts), 0
    for excluded in (part.fixes.excluded for part in parts):
        far += int((excluded == "off_pitch").sum()) if "off_pitch" in excluded.categories else 0
    if moved or far:
        yield (
            f"Off the pitch: {moved:,} within {TOLERANCE:g} m were moved onto it, and {far:,} "
            "further out were left out."
        )


def _groups(maps: list[Labels], plan: Plan) -> list[Group]:
    """In order of team, and named by their labels. Namesakes get their team's name too."""
    teams = Counter(player for player, _ in {(dict(m).get("player"), m[-1]) for m in maps})
    groups = []
    for labels in map(dict, maps):
        shown = {name: labels[name] for name in plan.by}
        if "team" not in shown and labels.get("team") and teams[labels.get("player")] > 1:
            shown["player"] += f" ({labels['team']})"
        groups.append(Group("_".join(shown.values()), labels, np.zeros(0, dtype=int)))
    return distinct(sorted(groups, key=lambda g: (g.labels.get("team", ""), _natural(g.id))))


def _natural(name: str) -> str:
    """A sort key that puts 9 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())


def _columns(group: Group) -> dict[str, str]:
    """The labels that have columns of their own in the summary."""
    return {
        name: group.labels[name] for name in ("player", "team", "period") if name in group.labels
    }
