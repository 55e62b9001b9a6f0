"""Choose between a study in this process and one whose files the workers read."""

from pathlib import Path
from typing import Any

from homerange.animals.remote import RemoteStudy
from homerange.animals.study import check, local_study
from homerange.options.estimating import Running
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.reading.formats.files import sources
from homerange.run.study import Study


def study_of(source: Any, plan: Plan) -> Study:
    check(plan)
    singles, running = sources(source), plan[Running]
    elsewhere = running.scheduler or running.executor is not None
    files = len(singles) > 1 and all(isinstance(single, Path) for single in singles)
    # Edits and the user's stays are checked against all the rows.
    if elsewhere and files and plan[Reading].edits is None and not plan[Splitting].names_stays:
        return RemoteStudy(singles, plan)
    return local_study(singles, plan)
