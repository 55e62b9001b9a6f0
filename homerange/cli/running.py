"""Run a study into its folder, and say how it went."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from homerange.cli.messages import log, printable
from homerange.cli.printing import print_analysis, print_summary, tell_of_groups, tell_of_rows
from homerange.core.errors import InputError, with_flags
from homerange.core.paths import typed_path
from homerange.options.saving import Saving
from homerange.run.bar import watched
from homerange.store.commands import carried_out, planned
from homerange.store.folder import check_place


def run_study(command: str, files: Sequence[str], output: str, given: Mapping[str, Any]) -> None:
    """Exits with 1 if no group has an area, or any has failed, or a picture has."""
    saving = Saving.pick(given)
    if not output:  # as a script's unset variable leaves it
        raise InputError("The results folder has no name. Give one, as in -o results.")
    check_place(typed_path(output), saving)
    with watched(given["progress"]):
        study, analysers = planned(command, files, given)
    for note in study.run.notes:
        log.info(printable(note))
    with watched(given["progress"]):
        written, analyses = carried_out(study, analysers, typed_path(output), saving)
    tell_of_rows(study.run.rows_read, written.excluded["reason"])
    print_summary(written.ranges, study.run.levels)
    tell_of_groups(written.ranges)
    for analysis in analyses:
        print_analysis(analysis)
    for message in written.undrawn:
        log.warning(printable(with_flags(message)))
    log.info(f"Results are in {printable(output)}.")
    failed = written.undrawn or any(each.status == "failed" for each in written.ranges)
    if failed or not any(each.has_area for each in written.ranges):
        click.get_current_context().exit(1)
