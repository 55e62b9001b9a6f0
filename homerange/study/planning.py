"""Choose between a study in this process and one whose files the workers read."""

from typing import Any

from homerange.study.animals import Plan, local_study
from homerange.study.local import Study


def study_of(source: Any, plan: Plan) -> Study:
    return local_study(source, plan)
