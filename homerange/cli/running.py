"""Run a study into its folder, and say how it went."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from homerange.analysis.base import Analysis
from homerange.cli.messages import log, printable
from homerange.cli.printing import print_analysis, print_summary, tell_of_groups, tell_of_rows
from homerange.options.saving import Saving
from homerange.run.bar import watched
from homerange.run.study import FinishedStudy, Study
from homerange.store.folder import write_results
from homerange.store.staging import earlier_files


def run_study(
    start: Callable[[], Study],
    output: str,
    given: Mapping[str, Any],
    *analysers: Callable[[FinishedStudy], Analysis],
) -> None:
    """Exits with 1 if no group has an area, or any has failed."""
    saving, analyses = Saving.pick(given), []
    earlier_files(Path(output), overwrite=saving.overwrite)
    with watched(given["progress"]):
        study = start()
    for note in study.run.notes:
        log.info(printable(note))
    with watched(given["progress"]):
        if analysers:
            study = FinishedStudy.of(study)
            if any(each.has_area for each in study.ranges):
                analyses = [analyse(study) for analyse in analysers]
        written = write_results(study, Path(output), saving, analyses)
    tell_of_rows(study.run.rows_read, written.excluded["reason"])
    print_summary(written.ranges, study.run.levels)
    tell_of_groups(written.ranges)
    for analysis in analyses:
        print_analysis(analysis)
    log.info(f"Results are in {printable(output)}.")
    failed = any(each.status == "failed" for each in written.ranges)
    if failed or not any(each.has_area for each in written.ranges):
        click.get_current_context().exit(1)
