"""Choose between a study in this process and one whose files the workers read."""

from pathlib import Path
from typing import Any

from homerange.reading import sources
from homerange.study.animals import Plan, local_study
from homerange.study.local import Study
from homerange.study.remote import RemoteStudy


def study_of(source: Any, plan: Plan) -> Study:
    singles = sources(source)
    elsewhere = plan.running.scheduler or plan.running.executor is not None
    if elsewhere and len(singles) > 1 and all(isinstance(single, Path) for single in singles):
        return RemoteStudy(singles, plan)
    return local_study(singles, plan)
