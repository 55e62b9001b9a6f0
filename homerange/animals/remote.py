"""A study of many files that the workers read, so that the fixes never reach the client.

It takes three rounds: which animals each file holds; where each batch of animals lies, so that
neighbours get one plane and share their colonies; and the estimates. The last two run the local
study on each batch.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from pyproj import CRS

from homerange.animals.boundaries import Boundaries
from homerange.animals.reading import Reader, screened
from homerange.animals.study import Animals, choose_planes, columns_of, run_of
from homerange.core.errors import InputError
from homerange.geometry.projection import Site, transform
from homerange.options.estimating import Placing, Running
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.reading.combining import combine
from homerange.reading.formats.files import local_path
from homerange.results.home_range import HomeRange
from homerange.results.inputs import inputs_of
from homerange.results.record import Run
from homerange.run.grouping import check_count
from homerange.run.parallel import run_all
from homerange.run.study import Excluded, Made, excluded_table
from homerange.tracks.trips import Centre, Circle, colonies_among

MOST_ROWS = 5_000_000
MOST_ANIMALS = 200
FEWEST_BATCHES = 16


@dataclass(frozen=True)
class Contents:
    counts: Mapping[str, int]
    """Rows by id."""
    names: Sequence[str]
    crs: CRS | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Look:
    """What the client must know of a batch before any of it is estimated."""

    sites: dict[str, Site]
    notes: tuple[str, ...]
    groups: int
    centres: list[Centre]
    is_cut: bool
    """Whether its tracks are cut into stays, trips or journeys."""


@dataclass(frozen=True)
class Batch:
    """Some animals, and the files that hold any of their rows."""

    ids: Sequence[str]
    paths: Sequence[Path]
    crs: CRS
    plan: Plan
    colonies: Sequence[Circle] = ()
    """Those of the whole study, once they are known."""

    def load(self) -> Animals:
        parts, reader = [], _reader(self.plan)
        for path in self.paths:
            whole = reader.assigned(reader.rows(path))
            part = whole.take(np.flatnonzero(whole.id.isin(list(self.ids))))
            if part.usable.any():
                x, y = transform(part.x, part.y, part.crs, self.crs)
                part = replace(part, x=x, y=y).exclude(np.isinf(x), "impossible_position")
            parts.append(replace(part, crs=self.crs))
        return Animals.of(
            screened(combine(parts), self.plan[Reading]), self.plan, colonies=self.colonies
        )


class RemoteStudy:
    def __init__(self, paths: Sequence[Path], plan: Plan) -> None:
        self._running = running = plan[Running]
        # Workers need not share this process's working folder.
        shipped = plan.including(Running(jobs=1), _anchored(plan[Reading]))
        places = [path.absolute() for path in paths]
        files = list(run_all(partial(_contents, shipped), places, len(places), running, "reading"))
        crs = next((file.crs for file in files if file.crs is not None), None)
        if crs is None:
            raise InputError(
                "None of the files has a usable row. Run homerange inspect on one to see why."
            )
        rows = sum(sum(file.counts.values()) for file in files)
        self._names = list(dict.fromkeys(name for file in files for name in file.names))
        self._boundaries = Boundaries.read(plan[Placing], crs)
        batches = [
            Batch(ids, [places[index] for index in sorted(needed)], crs, shipped)
            for ids, needed in _batches(files, min(MOST_ROWS, rows / FEWEST_BATCHES))
        ]
        looks = list(run_all(_look, batches, len(batches), running, "reading"))
        if colonies := colonies_among([centre for look in looks for centre in look.centres]):
            batches = [replace(batch, colonies=colonies) for batch in batches]
            if any(look.is_cut for look in looks):  # then the groups depend on the colonies
                looks = list(run_all(_look, batches, len(batches), running, "reading"))
        sites = [look.sites for look in looks]
        said = [*(file.notes for file in files), *(look.notes for look in looks)]
        notes = tuple(dict.fromkeys(chain.from_iterable(said)))
        self.run = run_of(plan, inputs_of(paths, plan), crs, rows, notes)
        every = {id: site for some in sites for id, site in some.items()}
        planes = choose_planes(every, crs)
        self._boundaries = self._boundaries.around(every, planes)
        self.count = sum(look.groups for look in looks)
        check_count(self.count)
        self._tasks = [
            (batch, {id: planes[id] for id in some})
            for batch, some in zip(batches, sites, strict=True)
        ]
        self._excluded: list[pd.DataFrame] = []

    def results(self, finish: Callable[[HomeRange], Made]) -> Generator[Made, None, None]:
        task, count = partial(_estimate, self.run, self._boundaries, finish), len(self._tasks)
        with closing(run_all(task, self._tasks, count, self._running, "estimating")) as done:
            for made, excluded in done:
                self._excluded.append(excluded)
                yield from made

    def excluded(self) -> Excluded:
        table = pd.concat([part for part in self._excluded if len(part)] or self._excluded[:1])
        order = np.lexsort((table["row"], pd.Categorical(table["file"], self._names).codes))
        return {name: table[name].to_numpy()[order] for name in table.columns}


def _anchored(options: Reading) -> Reading:
    """The deployments are the one option whose file the workers open themselves."""
    if not isinstance(options.deployments, str | PathLike):
        return options
    return replace(options, deployments=local_path(options.deployments).absolute())


def _reader(plan: Plan) -> Reader:
    return Reader.of(plan[Reading], columns_of(plan))


def _contents(plan: Plan, path: Path) -> Contents:
    reader = _reader(plan)
    fixes = reader.assigned(reader.rows(path))
    counts = {str(id): count for id, count in pd.Series(fixes.id).value_counts().items() if count}
    crs = fixes.crs if fixes.usable.any() else None
    return Contents(counts, list(fixes.file.unique()), crs, fixes.notes)


def _batches(files: Sequence[Contents], rows: float) -> Iterator[tuple[list[str], set[int]]]:
    """Runs of ids, in order, of about that many rows, with the places of their files."""
    counts: Counter[str] = Counter()
    holders = defaultdict(set)
    for index, file in enumerate(files):
        counts.update(file.counts)
        for id in file.counts:
            holders[id].add(index)
    check_count(len(counts))
    ids: list[str] = []
    for id in (order := sorted(counts)):
        ids.append(id)
        if sum(map(counts.__getitem__, ids)) >= rows or len(ids) == MOST_ANIMALS or id == order[-1]:
            yield ids, set().union(*map(holders.__getitem__, ids))
            ids = []


def _look(batch: Batch) -> Look:
    animals = batch.load()
    centres = [each.centre for each in animals.pieces.decisions.values() if each.centre]
    is_cut = animals.pieces.piece is not None
    return Look(animals.sites(), animals.fixes.notes, len(animals.groups), centres, is_cut)


def _estimate(
    run: Run,
    boundaries: Boundaries,
    finish: Callable[[HomeRange], Made],
    task: tuple[Batch, Mapping[str, CRS]],
) -> tuple[list[Made], pd.DataFrame]:
    batch, planes = task
    study = batch.load().study(run, boundaries, planes)
    return list(study.results(finish)), excluded_table(study.excluded())
