"""Write a study's results as they arrive."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import pandas as pd
from pyproj import CRS

from homerange.analysis.base import Analysis
from homerange.core.errors import InputError
from homerange.core.progress import report
from homerange.core.units import some
from homerange.options.saving import MOST_PICTURED, MOST_POINTS, Saving
from homerange.options.sport import Drawing
from homerange.options.written import settings
from homerange.results.home_range import LIMITS, HomeRange, without_fixes
from homerange.results.inputs import Input
from homerange.results.record import Run
from homerange.results.summary import journey_table, model_table, stay_table, trip_table
from homerange.run.study import Study, excluded_table, require_room
from homerange.sport.record import MatchRun
from homerange.store.analyses import write_analysis
from homerange.store.groups import Encoder
from homerange.store.names import Names
from homerange.store.record import write_record
from homerange.store.staging import check_folder, staged
from homerange.store.styles import isopleth_style
from homerange.store.tables import write_table
from homerange.store.vectors import isopleth_frame, polygon_crs, write_polygons

TAGS = ("method", "kernel", "bandwidth", "multiplier", "adaptive", "weights", "levels", "pitch")


@dataclass(frozen=True)
class Written:
    """What the command tells of. The results' surfaces are in the folder, and not here."""

    ranges: list[HomeRange]
    excluded: pd.DataFrame
    undrawn: list[str]
    """A message for each cause of pictures, or the report, being left out."""


def write_results(
    study: Study, folder: Path, saving: Saving, analyses: Sequence[Analysis] = ()
) -> Written:
    formats = saving.picture_formats or study.run.plan[Drawing].picture_formats
    saving = replace(saving, picture_formats=formats)
    run = replace(study.run, plan=study.run.plan.including(saving))
    crs = polygon_crs(saving, run.crs)
    check_saving(run, saving)
    if len({each.name for each in analyses}) < len(analyses):
        raise InputError(
            "Two analyses of one kind would write the same files. Save each in its own folder."
        )
    with staged(folder, overwrite=saving.overwrite) as stage, ThreadPoolExecutor(1) as aside:
        names = Names()
        ranges = _write_groups(study, stage, names, _encoder(run, saving))
        # A core is free from here on, and a large input takes long to hash.
        inputs = aside.map(Input.hashed, run.inputs)
        excluded = excluded_table(study.excluded())
        _write_tables(stage, run, ranges, excluded, crs)
        for analysis in analyses:
            write_analysis(stage, analysis, saving, crs)
        undrawn = {}
        if saving.pictures:
            # Imported here, so that a run without pictures never loads matplotlib.
            from homerange.store.pictures import write_pictures

            undrawn = write_pictures(stage, run, ranges, names.given, excluded, analyses)
        run = replace(run, inputs=tuple(inputs))
        write_record(stage, folder, run, ranges, names.given, len(excluded), analyses)
        report("writing", len(ranges), len(ranges))  # the last chance to cancel
    return Written(ranges, excluded, _messages(undrawn))


def _messages(undrawn: Mapping[str, str]) -> list[str]:
    by_cause = defaultdict(list)
    for name, cause in undrawn.items():
        by_cause[cause].append(name)
    return [
        f"The tables and layers are saved, but {some(names)} could not be drawn. {cause}"
        for cause, names in by_cause.items()
    ]


def check_place(folder: Path, saving: Saving) -> None:
    """Refuse a folder that can't take the results, before any work is done."""
    certain = ["summary.csv", "excluded.csv", f"isopleths.{saving.format}", "isopleths.qml"]
    certain += ["map.png", "report.html"] * saving.pictures
    check_folder(folder, certain, overwrite=saving.overwrite)


def check_saving(run: Run, saving: Saving) -> None:
    """Refuse options that these results can't be saved with, before any work is done."""
    polygon_crs(saving, run.crs)
    if saving.limit_polygons and not run.has_limits:
        raise InputError(
            "These results have no confidence limits: only animals' ranges under the bandwidths "
            "auto and akde do. Leave out --limit-polygons."
        )
    if saving.underlay:
        from homerange.store.pictures import check_underlay

        check_underlay(replace(run, plan=run.plan.including(saving)))


def _encoder(run: Run, saving: Saving) -> Encoder:
    return Encoder(
        levels=run.levels,
        tags={name: str(value) for name, value in settings(run.plan).items() if name in TAGS},
        limit_polygons=saving.limit_polygons,
        positions=saving.show_fixes,
        keep_fixes=saving.pictures,
    )


def _write_groups(study: Study, stage: Path, names: Names, encoder: Encoder) -> list[HomeRange]:
    ranges: list[HomeRange] = []
    with closing(study.results(encoder)) as results:
        for result, files in results:
            if encoder.keep_fixes and not ranges:
                # Pictures will follow. Loading matplotlib now leaves no worker idle meanwhile.
                import_module("homerange.store.pictures")
            stem = names[result.id]
            for name, content in files.items():
                path = stage / name.format(stem)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content)
            marked = isinstance(study.run, MatchRun) and result.n <= MOST_POINTS
            drawn = marked or len(ranges) < MOST_PICTURED
            ranges.append(result if drawn else without_fixes(result))
            require_room(study, ranges)
    return ranges


def _write_tables(
    stage: Path, run: Run, ranges: list[HomeRange], excluded: pd.DataFrame, crs: CRS
) -> None:
    saving, isopleths = run.plan[Saving], isopleth_frame(ranges, run.levels, crs)
    write_table(pd.DataFrame(isopleths.drop(columns="geometry")), stage / "summary.csv")
    write_polygons(isopleths, stage, "isopleths", saving.format)
    style = isopleth_style([each.id for each in ranges if each.has_area], run.levels, saving.format)
    (stage / "isopleths.qml").write_bytes(style)
    write_table(excluded, stage / "excluded.csv")
    if any(each.model for each in ranges):
        write_table(model_table(ranges), stage / "models.csv")
    for name, table_of in (
        ("stays", stay_table),
        ("journeys", journey_table),
        ("trips", trip_table),
    ):
        if len(table := table_of(ranges)):
            write_table(table, stage / f"{name}.csv")
    for limit in LIMITS * saving.limit_polygons:
        frame = isopleth_frame(ranges, run.levels, crs, limit)
        write_polygons(frame, stage, f"isopleths_{limit}", saving.format)
        (stage / f"isopleths_{limit}.qml").write_bytes(style)
