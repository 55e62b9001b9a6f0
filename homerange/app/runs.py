"""Results for the page: from a new run or from a folder, and as downloads."""

import os
import sysconfig
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from shutil import copy, copytree

from homerange.analysis.base import Analysis
from homerange.app.advice import advice, undrawn
from homerange.app.choices import MADE_HERE, POSITIONS, Choices, Json
from homerange.app.form import offered
from homerange.app.repeating import python_for
from homerange.app.samples import SAMPLES
from homerange.app.uploads import Uploads, item_of, within
from homerange.app.wording import reworded
from homerange.core.errors import InputError
from homerange.options.analysing import ANALYSES
from homerange.options.estimating import Grouping
from homerange.options.saving import Saving
from homerange.options.written import changed, plain, typed
from homerange.report.voice import for_shell, worded_by
from homerange.results.home_range import HomeRange
from homerange.results.inputs import FIXES, Input, file_checksum
from homerange.results.record import Run
from homerange.store import bundles
from homerange.store.commands import carried_out, planned
from homerange.store.folder import write_results
from homerange.store.opening import open_folder
from homerange.store.record import commands

RESULTS = "results"


def run(folder: Path, request: Json) -> Json:
    choices = Choices.of(folder, request)
    saving = Saving.pick(choices.given)
    study, analysers = planned(choices.command, choices.inputs, choices.given)
    with worded_by(reworded):
        written, analyses = carried_out(study, analysers, folder / RESULTS, saving)
    made = replace(study.run, plan=study.run.plan.including(saving))
    made_here = [*map(choices.given.get, MADE_HERE), *(f"simulated_{name}.csv" for name in SAMPLES)]
    own = [file for file in request["files"] if file["name"] in made_here]
    results = _results(folder, made, written.ranges, analyses)
    results["advice"] += map(undrawn, written.undrawn)
    return results | {"own": own}


def reopen(folder: Path, request: Json) -> Json:
    """A results folder, and the choices that made it."""
    choices, results = Choices.of(folder, request), folder / RESULTS
    found = next((name for name in choices.inputs if bundles.holds_results(Path(name))), None)
    source = bundles.unzipped(Path(found or ""), folder / "unzipped").resolve()
    study, analyses = open_folder(source, [Path.cwd()])
    if (source / "report.html").is_file():
        copytree(source, results, copy_function=os.link)
    else:
        with worded_by(reworded):
            write_results(study, results, replace(study.run.plan[Saving], pictures=True), analyses)
    state = _choices_of(study.run, analyses, source, folder)
    own = [file for file in state["files"] if file["role"] in MADE_HERE and file["id"]]
    return _results(folder, study.run, study.ranges, analyses) | {
        "own": own,
        "state": state,
        "source": found,
    }


def _choices_of(made: Run, analyses: Sequence[Analysis], source: Path, folder: Path) -> Json:
    """As the page keeps them."""
    named = [each.name for each in analyses if each.name in ANALYSES]
    command = named[0] if named and made.command == Run.command else made.command
    plan = made.plan.including(*(options for each in analyses for options in each.options))
    files = [
        _input(each, source, folder)
        for each in made.inputs
        if each.role == FIXES or each.role in {item.name for _, item in offered(command)}
    ]
    values = {
        item.name: value if isinstance(value, bool) else typed(item.name, plain(value))
        for item, value in changed(plan)
        if item.name not in {file["role"] for file in files}
    }
    if plan[Grouping].seasons:  # they split by season whatever --by says
        values["by"] = ",".join(name for name in plan[Grouping].by if name != "season")
    values = {name: value for name, value in values.items() if value != ""}
    return {"command": command, "values": values, "files": files}


def _input(each: Input, source: Path, folder: Path) -> Json:
    """As an upload, if the results folder has the file. If not, the page asks for it."""
    # The results may have been made on Windows, whose rules split at both kinds of slash.
    name = PureWindowsPath(each.path or "a table from Python").name
    role, path = POSITIONS if each.role == FIXES else each.role, source / name
    # The folder's own tables may have an input's name, as trips.csv might.
    if name.endswith(".shp") or not path.is_file() or file_checksum(path) != each.sha256:
        return {"id": None, "name": name, "role": role, "sha256": each.sha256}
    return item_of(Path(copy(path, Uploads(folder.parent).new())), role)


def _results(
    folder: Path, made: Run, ranges: Sequence[HomeRange], analyses: Sequence[Analysis]
) -> Json:
    return {
        "advice": list(advice(ranges)),
        "command": for_shell(commands(made, analyses)),
        "programs": sysconfig.get_path("scripts"),
        "python": python_for(made, analyses),
        "downloads": bundles.available(
            folder / RESULTS, areas=any(each.has_area for each in ranges)
        ),
    }


def bundle(folder: Path, request: Json) -> Path:
    if not (results := request["folder"] / RESULTS).is_dir():
        raise InputError("That run has no results. Run it again.")
    uploads = Uploads(folder.parent)
    beside = [within(uploads.folder(file["id"]), file["name"]) for file in request["files"]]
    return bundles.bundle(results, request["kind"], folder, beside)
