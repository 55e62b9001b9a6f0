"""Plan a study of players: add up the files' tallies, and smooth each sum once."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError, NoEstimate, NothingLeft
from homerange.estimators import kde
from homerange.geometry.grid import Grid
from homerange.kde.enclosure import Enclosure
from homerange.kde.kernels import KERNELS, Kernel, bandwidth_matrix
from homerange.options.estimating import Running
from homerange.options.plan import Plan
from homerange.options.sport import Smoothing
from homerange.reading.combining import combine
from homerange.reading.formats.files import sources
from homerange.results.failure import failure
from homerange.results.home_range import HomeRange, require_density_levels
from homerange.results.inputs import inputs_of
from homerange.results.sample import Sample
from homerange.run.grouping import Group, check_count, distinct
from homerange.run.parallel import run_all
from homerange.run.pool import if_started
from homerange.run.study import LocalStudy
from homerange.sport.bandwidth import default_bandwidth
from homerange.sport.cards import Card, Lineups, require_minutes
from homerange.sport.coordinates import TOLERANCE
from homerange.sport.cropping import crop
from homerange.sport.datasets import is_dataset
from homerange.sport.direction import ASK
from homerange.sport.measure import Measure
from homerange.sport.names import Names
from homerange.sport.pitch import Pitch
from homerange.sport.providers import Delivery, deliveries
from homerange.sport.record import MatchRun
from homerange.sport.reduction import Labels, Reduction, reduce_source
from homerange.sport.setup import Setup
from homerange.sport.tally import Tally

DENSE = 2000
"""With this many points to a map, a table with no times or events is taken for tracking."""
NOTHING_LEFT = "No position with any weight is left to map. See excluded.csv for the reasons."


@dataclass(frozen=True, kw_only=True)
class MapJob:
    group: Group
    tally: Tally
    enclosure: Enclosure
    kernel: Kernel
    bandwidth: Floats

    def run(self) -> tuple[HomeRange, Ints]:
        """A heat map is often wanted without its isopleths, so those wait to be asked for."""
        counts, region = np.asarray(self.tally.counts), self.enclosure.region
        result = HomeRange(
            id=self.group.id,
            method=kde.ESTIMATOR.method,
            crs=self.enclosure.crs,
            n=self.tally.n,
            labels=self.group.labels,
            extras=_columns(self.group) | self.tally.columns(),
            region=region,
            periods=np.zeros((0, 2)),
            _fixes=self.tally.track(),
            _sample=Sample.joined(self.tally.samples) if counts.any() else None,
        )
        try:
            if not counts.any():
                raise NoEstimate("too_few_fixes", NOTHING_LEFT)
            surface = self.enclosure.density(counts, self.kernel, self.bandwidth)
            result = replace(result, surface=surface, bandwidth=self.bandwidth)
        except Exception as error:
            result = failure(result, error)
        return result, np.zeros(0, dtype=int)


def heatmap_study(source: Any, plan: Plan) -> LocalStudy:
    """A study of files, frames or kloppy datasets."""
    require_density_levels(plan[Smoothing].levels)
    setup = Setup.of(plan)
    singles = _singles(source, setup)
    tallies, parts = _added_up(singles, setup, plan[Running])
    names = Names({o: set().union(*(p.offered[o] for p in parts)) for o in parts[0].offered})
    names.refuse_unclear(setup.typed)
    if any(names.overrules(Names(part.offered), setup.typed) for part in parts):
        tallies, parts = _added_up(singles, replace(setup, names=names), plan[Running])
    fixes = combine([part.fixes for part in parts])
    _check(parts, tallies, setup)
    pitch, kernel = parts[0].pitch, KERNELS[setup.smoothing.kernel]
    grid = setup.grid(pitch)
    bandwidth, note = _bandwidth(tallies, grid, pitch, setup)
    if setup.playing.crop and (box := crop([p.ground for p in parts if p.ground], pitch)):
        pitch = replace(pitch, crop=box)
        note.append(
            f"The game kept to {box[2] - box[0]:.0f} × {box[3] - box[1]:.0f} m of the pitch, so "
            "the pictures show only that. Give --no-crop to see it all."
        )
    files = [path for s in singles for path in (s.data if isinstance(s, Delivery) else [s])]
    groups, lineups = _groups(list(tallies), setup), Lineups([part.appearances for part in parts])
    run = MatchRun(
        levels=setup.smoothing.levels,
        crs=parts[0].crs,
        plan=plan,
        inputs=inputs_of(files, plan, fixes),
        rows_read=sum(part.rows_read for part in parts),
        notes=(*setup.notes, *_notes(parts), *note),
        pitch=pitch,
        measure=_measure(parts, tallies, setup),
        offered=names.offered,
        cards=_cards(groups, tallies, lineups, setup),
        averages=lineups.averages() if pitch.directed and not setup.weight_column else (),
    )
    enclosure = Enclosure(grid, pitch.crs, pitch.region)

    def job_for(group: Group) -> MapJob:
        tally = tallies[tuple(group.labels.items())]
        return MapJob(
            group=group, tally=tally, enclosure=enclosure, kernel=kernel, bandwidth=bandwidth
        )

    # Smoothing a tally is too quick to start workers for.
    return LocalStudy(run, fixes, groups, job_for, if_started())


def _singles(source: Any, setup: Setup) -> list[Any]:
    given = list(source) if isinstance(source, list | tuple) else [source]
    if given and all(map(is_dataset, given)):
        return given
    if setup.playing.provider:
        return deliveries(source, setup.playing.provider, setup.playing.meta)
    return sources(source)


def _added_up(
    singles: list[Any], setup: Setup, running: Running
) -> tuple[dict[Labels, Tally], list[Reduction]]:
    several = len(singles) > 1
    if several:  # matches on pitches of different sizes meet on one
        setup = replace(setup, pitch=replace(setup.pitch, sized=True))
    task = partial(reduce_source, setup=setup, light=several)
    if not several and not isinstance(singles[0], Path | Delivery):
        running = Running(jobs=1)  # a table in memory is here already
    # Workers need not share this process's working folder.
    singles = [one.absolute() if isinstance(one, Path | Delivery) else one for one in singles]
    tallies: dict[Labels, Tally] = {}
    parts: list[Reduction] = []
    for found in run_all(task, singles, len(singles), running, "reading"):
        for part in found:
            if parts and part.pitch.sport != parts[0].pitch.sport:
                raise InputError("The files are from different sports. Map each separately.")
            for labels, tally in part.tallies.items():
                tallies[labels] = tallies[labels] + tally if labels in tallies else tally
            check_count(len(tallies))
            parts.append(replace(part, tallies={}))
    return tallies, parts


def _check(parts: list[Reduction], tallies: dict[Labels, Tally], setup: Setup) -> None:
    if not any(tally.n for tally in tallies.values()):
        reasons = Counter(reason for part in parts for reason in part.fixes.excluded.dropna())
        counted = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        slips = {
            n + " ": 0 for part in parts for n in part.fixes.notes if n.startswith("In --where")
        }
        raise NothingLeft(
            f"No position is left to map ({counted}). {''.join(slips)}Check the choice of "
            "players, events and periods."
        )
    kinds = {part.tracking: part.fixes.file.categories[0] for part in parts if part.periods}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]} holds tracking and {kinds[False]} holds events, which can't be added "
            "together. Map them separately, or give `--time none` to count every row alike."
        )
    unknown = [part for part in parts if not part.pitch.directed and part.periods]
    mixed = unknown and any(part.pitch.directed and part.periods for part in parts)
    apart = len({frozenset(part.periods) for part in unknown if len(part.periods) == 1}) > 1
    if (mixed or apart) and setup.attacking == "auto" and setup.pitch.polygon is None:
        name = unknown[0].fixes.file.categories[0]
        raise InputError(f"{name}: It isn't plain which way the players attack. {ASK}")


def _bandwidth(
    tallies: dict[Labels, Tally], grid: Grid, pitch: Pitch, setup: Setup
) -> tuple[Floats, list[str]]:
    if setup.smoothing.bandwidth != "auto":
        return bandwidth_matrix(setup.smoothing.bandwidth), []
    metres = default_bandwidth(tallies.values(), grid, pitch, KERNELS[setup.smoothing.kernel])
    note = f"Bandwidth: {metres:g} m for every map, to suit the amount of play and its spread."
    return bandwidth_matrix(metres), [note]


def _dense(parts: list[Reduction], tallies: dict[Labels, Tally]) -> bool:
    many = max(tally.n for tally in tallies.values()) >= DENSE
    return any(part.tracking for part in parts) or (many and not parts[0].events)


def _measure(parts: list[Reduction], tallies: dict[Labels, Tally], setup: Setup) -> Measure:
    types = setup.selecting.events or set().union(*(part.types for part in parts))
    timed = any(tally.seconds > 0 for tally in tallies.values())
    measure = Measure.of(types, setup.weight_column, dense=_dense(parts, tallies), timed=timed)
    return replace(measure, efforts=bool(setup.selecting.speed) or "speed" in setup.by)


def _cards(
    groups: list[Group], tallies: dict[Labels, Tally], lineups: Lineups, setup: Setup
) -> dict[str, Card]:
    own = {group.id: tallies[tuple(group.labels.items())] for group in groups}
    cards = {g.id: lineups.card(g.labels, own[g.id].zone_shares()) for g in groups}
    if setup.pitch.style.scale == "per90":
        require_minutes({id: card for id, card in cards.items() if own[id].total})
    return cards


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


def _groups(maps: list[Labels], setup: Setup) -> list[Group]:
    """In order of team, and named by their labels. Namesakes get their team's name too."""
    teams = Counter(player for player, _ in {(dict(m).get("player"), m[-1]) for m in maps})
    groups = []
    for labels in map(dict, maps):
        shown = {name: labels[name] for name in setup.by}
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
