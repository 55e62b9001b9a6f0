"""A study is the one source of results, for the command and for Python alike."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, Self, TypeVar

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints
from homerange.core.errors import InputError, LimitError, as_written
from homerange.core.fixes import Fixes
from homerange.estimators import estimator_for
from homerange.options.estimating import Estimating, Placing, Running
from homerange.results.failure import failure
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.run.grouping import Group
from homerange.run.parallel import run_all

Made = TypeVar("Made")
Excluded = Mapping[str, Any]
"""The columns of excluded.csv. A table of them is only built when it is asked for."""
GROUPS_TRIED = 10


class Job(Protocol):
    """One group's estimate, start to finish: all that a worker process needs."""

    def run(self) -> tuple[HomeRange, Ints]:
        """The result, and the places in the group of the fixes that were outside its boundary."""


class Study(Protocol):
    @property
    def run(self) -> Run: ...

    @property
    def count(self) -> int:
        """How many groups it has, which is known before any is estimated."""

    def results(self, finish: Callable[[HomeRange], Made]) -> Generator[Made, None, None]:
        """What `finish` makes of each group's result, in order, and where it was made."""

    def excluded(self) -> Excluded:
        """The rows that were left out. Complete once `results` is exhausted."""


@dataclass
class LocalStudy:
    """A study whose fixes are all in this process."""

    run: Run
    fixes: Fixes
    groups: list[Group]
    job_for: Callable[[Group], Job]
    running: Running
    _outside: list[Ints] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.groups)

    def results(self, finish: Callable[[HomeRange], Made]) -> Generator[Made, None, None]:
        task, jobs = partial(_finished, finish), map(self.job_for, self.groups)
        with closing(run_all(task, jobs, len(self.groups), self.running, "estimating")) as done:
            for group, (made, outside) in zip(self.groups, done, strict=True):
                if len(outside):
                    self._outside.append(group.rows[outside])
                yield made

    def excluded(self) -> Excluded:
        fixes = self.fixes
        if self._outside:
            fixes = fixes.exclude(np.concatenate(self._outside), "outside_boundary")
        rows = np.flatnonzero(~fixes.usable)
        time = np.full(len(rows), "NaT", "M8[us]") if fixes.time is None else fixes.time[rows]
        return {
            "file": fixes.file[rows],
            "row": fixes.row[rows],
            "id": fixes.id[rows],
            "time": time,
            "x": fixes.x[rows],
            "y": fixes.y[rows],
            "reason": fixes.excluded[rows],
        }


@dataclass(frozen=True)
class FinishedStudy:
    """A study whose results are all at hand, as plain data."""

    run: Run
    ranges: Sequence[HomeRange]
    left_out: Excluded

    @property
    def count(self) -> int:
        return len(self.ranges)

    @classmethod
    def of(cls, study: Study) -> Self:
        ranges: list[HomeRange] = []
        with closing(study.results(unchanged)) as results:
            for result in results:
                ranges.append(result)
                require_room(study, ranges)
        return cls(study.run, ranges, study.excluded())

    def results(self, finish: Callable[[HomeRange], Made]) -> Generator[Made, None, None]:
        running = self.run.plan[Running]
        # The results are here, and a cluster's size says nothing of this machine's.
        here = replace(running, scheduler=None, jobs=1) if running.scheduler else running
        return run_all(finish, self.ranges, len(self.ranges), here, "writing")

    def excluded(self) -> Excluded:
        return self.left_out


def require_room(study: Study, first: Sequence[HomeRange]) -> None:
    """Refuse a size of the user's own that fits none of the first groups, and so is a mistake."""
    if len(first) != min(study.count, GROUPS_TRIED) or any(each.has_area for each in first):
        return
    options, template = study.run.plan[Estimating], study.run.plan[Placing].template
    sized = options.cell_size or template is not None or not isinstance(options.bandwidth, str)
    for each in first:
        if each.status == "too_large" and (sized or not estimator_for(options).has_surface):
            raise LimitError(as_written(each.message)).about(each.id)


def excluded_table(excluded: Excluded) -> pd.DataFrame:
    return pd.DataFrame({name: np.asarray(column) for name, column in excluded.items()})


def unchanged(home_range: HomeRange) -> HomeRange:
    return home_range


def _finished(finish: Callable[[HomeRange], Made], job: Job) -> tuple[Made, Ints]:
    result, outside = job.run()
    try:
        return finish(result), outside
    except InputError:
        raise
    except Exception as error:
        return finish(failure(result, error)), outside
