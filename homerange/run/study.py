"""A study whose fixes are all in this process."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import numpy as np
import pandas as pd

from homerange.animals.job import Job
from homerange.core.arrays import Ints
from homerange.core.fixes import Fixes
from homerange.options.estimating import Running
from homerange.results import HomeRange, Run
from homerange.run.grouping import Group
from homerange.run.parallel import run_all
from homerange.run.progress import with_progress

Finish = Callable[[HomeRange], HomeRange]
"""Work to do on each result where it was made, such as encoding its raster."""


class Study(Protocol):
    """The one source of results, for the command and for Python alike."""

    run: Run

    def results(self, finish: Finish | None = None) -> Iterator[HomeRange]:
        """Each group's result, in order, as it is made."""

    def excluded(self) -> pd.DataFrame:
        """The rows that were left out. Complete once `results` is exhausted."""


@dataclass
class LocalStudy:
    run: Run
    fixes: Fixes
    groups: list[Group]
    job_for: Callable[[Group], Job]
    running: Running
    _outside: list[Ints] = field(default_factory=list)

    def results(self, finish: Finish | None = None) -> Iterator[HomeRange]:
        count = len(self.groups)
        task = partial(Job.run, finish=finish)
        results = run_all(task, map(self.job_for, self.groups), count, self.running)
        if self.running.progress:
            results = with_progress(results, count)
        for group, result in zip(self.groups, results, strict=True):
            if len(result.outside):
                self._outside.append(group.rows[result.outside])
            yield result

    def excluded(self) -> pd.DataFrame:
        fixes = self.fixes
        if self._outside:
            fixes = fixes.exclude(np.concatenate(self._outside), "outside_boundary")
        rows = np.flatnonzero(~fixes.usable)
        time: Any = np.full(len(rows), "NaT", "M8[us]") if fixes.time is None else fixes.time[rows]
        return pd.DataFrame(
            {
                "file": np.asarray(fixes.file[rows]),
                "row": fixes.row[rows],
                "id": np.asarray(fixes.id[rows]),
                "time": time,
                "x": fixes.x[rows],
                "y": fixes.y[rows],
                "reason": np.asarray(fixes.excluded[rows]),
            }
        )
