"""The work that the page can ask for. Each gets its task's folder and the page's request."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from shutil import copy, copytree
from typing import Any

import pandas as pd

from homerange.analysis.base import Analysis
from homerange.app import previews
from homerange.app.advice import advice
from homerange.app.choices import POSITIONS, Choices
from homerange.app.form import offered
from homerange.app.repeating import python_for
from homerange.app.samples import SAMPLES
from homerange.app.uploads import Uploads, item_of, within
from homerange.app.wording import Question
from homerange.core.errors import InputError
from homerange.options.analysing import ANALYSES
from homerange.options.estimating import Grouping
from homerange.options.reading import Reading
from homerange.options.saving import Saving
from homerange.options.sport import PROVIDERS
from homerange.options.written import changed, plain, typed
from homerange.reading.columns.vocabulary import TRACKING
from homerange.reading.edits import is_edits, read_edits
from homerange.reading.formats.files import sources
from homerange.reading.glance import Glance
from homerange.results.home_range import HomeRange
from homerange.results.inputs import FIXES
from homerange.results.record import Run
from homerange.sport.guessing import looks_like_sport
from homerange.sport.tables import is_feed
from homerange.sport.vocabulary import ON_PITCH
from homerange.store import bundles, edits
from homerange.store.commands import carried_out, planned
from homerange.store.folder import write_results
from homerange.store.opening import open_folder
from homerange.store.record import commands
from homerange.store.staging import RECORD
from homerange.store.tables import write_table

Json = dict[str, Any]
RESULTS, EDITS = "results", "edits.csv"
ROWS_SHOWN = 5


def sample(folder: Path, request: Json) -> Json:
    path = Uploads(folder.parent).new() / f"simulated_{request['name']}.csv"
    write_table(SAMPLES[request["name"]](), path)
    return item_of(path, POSITIONS)


def glance(folder: Path, request: Json) -> Json:
    """What the files are, and the first rows of the largest that has positions."""
    choices = Choices.of(folder, request)
    if Path(RECORD).exists() or any(bundles.holds_results(Path(p)) for p in choices.inputs):
        return {"results": True}
    own = [name for name in choices.inputs if is_edits(Path(name))]
    paths = sources([name for name in choices.inputs if name not in own] or own)
    looks = _glances(choices, sorted(paths, key=lambda path: -path.stat().st_size))
    path, found = first = next(looks)
    if not _has_positions(first):
        path, found = next(filter(_has_positions, looks), first)
    return {
        "players": looks_like_sport(path, found),
        "placed": _has_positions((path, found)),
        "provider": next((p for p in PROVIDERS if is_feed(path) and p in path.name.lower()), None),
        "companions": choices.companions,
        "edits": own,
        "file": path.name,
        "layers": found.layers if found else [],
        "columns": list(found.table.header) if found else [],
        "rows": found.rows(ROWS_SHOWN) if found else [],
    }


def _glances(choices: Choices, paths: list[Path]) -> Iterator[tuple[Path, Glance | None]]:
    options = Reading.pick({name: choices.given.get(name) for name in ("layer", "encoding")})
    vocabulary = ON_PITCH if choices.command == "heatmap" else TRACKING
    for path in paths:
        yield path, Glance.at(path, vocabulary, layer=options.layer, encoding=options.encoding)


def _has_positions(look: tuple[Path, Glance | None]) -> bool:
    return look[1] is not None and look[1].has_positions


def preview(folder: Path, request: Json) -> Json:
    choices = Choices.of(folder, request)
    try:
        return (previews.players if choices.command == "heatmap" else previews.animals)(
            folder, choices
        )
    except InputError as error:
        _ask_about_stray(choices, error)
        raise


def _ask_about_stray(choices: Choices, error: InputError) -> None:
    """Among files of positions, one that has none was most likely added for something else."""
    files = [Path(name) for name in choices.inputs if Path(name).is_file()]
    blamed = [path for path in files if error.text.startswith(path.name)]
    if (
        blamed
        and not any(map(_has_positions, _glances(choices, blamed)))
        and any(map(_has_positions, _glances(choices, files)))
    ):
        raise Question(
            f"What is {blamed[0].name} for?",
            "It holds no positions. Choose what it is in the list beside its name, or remove it.",
        )


def edit(folder: Path, request: Json) -> Json:
    """The table of edits with one more change, as a new upload."""
    options, change = Reading.pick(Choices.of(folder, request).given), request["change"]
    table = edits.no_edits() if options.edits is None else read_edits(options)
    if "points" in change:
        places = pd.read_feather(within(folder.parent, change["preview"]) / previews.PLACES)
        table = edits.with_fixes(table, change["action"], places.iloc[change["points"]])
    elif "window" in change:
        table = edits.with_window(table, change["id"], *change["window"])
    else:
        table = edits.with_animals(table, change["ids"], wanted=change["wanted"])
    edits.write_edits(table, path := Uploads(folder.parent).new() / EDITS)
    return {"file": item_of(path, "edits") if len(table) else None}


def run(folder: Path, request: Json) -> Json:
    choices = Choices.of(folder, request)
    saving = Saving.pick(choices.given)
    study, analysers = planned(choices.command, choices.inputs, choices.given)
    written, analyses = carried_out(study, analysers, folder / RESULTS, saving)
    made = replace(study.run, plan=study.run.plan.including(saving))
    made_here = [choices.given.get("edits"), *(f"simulated_{name}.csv" for name in SAMPLES)]
    own = [file for file in request["files"] if file["name"] in made_here]
    return _results(folder, made, written.ranges, analyses) | {"own": own}


def reopen(folder: Path, request: Json) -> Json:
    """A results folder, and the choices that made it."""
    choices, results = Choices.of(folder, request), folder / RESULTS
    found = next((name for name in choices.inputs if bundles.holds_results(Path(name))), None)
    source = bundles.unzipped(Path(found or ""), folder / "unzipped").resolve()
    study, analyses = open_folder(source, [Path.cwd()])
    if (source / "report.html").is_file():
        copytree(source, results, copy_function=os.link)
    else:
        write_results(study, results, replace(study.run.plan[Saving], pictures=True), analyses)
    named = [each.name for each in analyses if each.name in ANALYSES]
    command = named[0] if named and study.run.command == Run.command else study.run.command
    plan = study.run.plan.including(*(options for each in analyses for options in each.options))
    files = [
        _input(Path(each.path or "a table from Python").name, each.role, source, folder)
        for each in study.run.inputs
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
    state = {"command": command, "values": values, "files": files}
    own = [file for file in files if file["role"] == "edits" and file["id"]]
    return _results(folder, study.run, study.ranges, analyses) | {
        "own": own,
        "state": state,
        "source": found,
    }


def _input(name: str, role: str, source: Path, folder: Path) -> Json:
    """As an upload, if the results folder has the file. If not, the page asks for it."""
    role = POSITIONS if role == FIXES else role
    if name.endswith(".shp") or not (source / name).is_file():
        return {"id": None, "name": name, "role": role}
    return item_of(Path(copy(source / name, Uploads(folder.parent).new())), role)


def _results(
    folder: Path, made: Run, ranges: Sequence[HomeRange], analyses: Sequence[Analysis]
) -> Json:
    return {
        "advice": list(advice(ranges)),
        "command": commands(made, analyses),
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


WORK = {work.__name__: work for work in (sample, glance, preview, edit, run, reopen, bundle)}
