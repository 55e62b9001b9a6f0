"""What a command does, from its files and options to a results folder."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from homerange.analysis.base import Analysis
from homerange.analysis.catalogue import ANALYSERS, analysis_plan, check_beforehand, map_analysers
from homerange.animals.planning import study_of
from homerange.options.analysing import Pooling
from homerange.options.plan import ANIMALS, PLAYERS, Plan
from homerange.options.saving import Saving
from homerange.run.study import FinishedStudy, Study
from homerange.sport.study import heatmap_study
from homerange.store.folder import Written, check_saving, write_results

Analyser = Callable[[FinishedStudy], Analysis]


def planned(
    command: str, files: Sequence[str], given: Mapping[str, Any]
) -> tuple[Study, list[Analyser]]:
    """The study, with its input read, and the analyses that are to follow it."""
    if command == "estimate":
        return study_of(list(files), Plan.pick(ANIMALS, given)), []
    if command == "heatmap":
        analysers = list(map_analysers(given))
        return heatmap_study(list(files), Plan.pick(PLAYERS, given)), analysers
    own = analysis_plan(command, given)
    study = study_of(list(files), Plan.pick(ANIMALS, {**given, "carry": own[Pooling].columns}))
    check_beforehand(command, study, own)
    return study, [lambda finished: ANALYSERS[command](finished, own)]


def carried_out(
    study: Study, analysers: Sequence[Analyser], folder: Path, saving: Saving
) -> tuple[Written, list[Analysis]]:
    analyses = []
    if analysers:
        check_saving(study.run, saving)
        study = FinishedStudy.of(study)
        if any(each.has_area for each in study.ranges):
            analyses = [analyse(study) for analyse in analysers]
    return write_results(study, folder, saving, analyses), analyses
