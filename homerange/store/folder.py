"""Write a study's results as they arrive."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from homerange.core.errors import InputError
from homerange.options.estimating import Estimating
from homerange.options.saving import Saving
from homerange.results import LIMITS, HomeRange, Run, summary
from homerange.run.study import Study
from homerange.store.models import model_table
from homerange.store.names import Names
from homerange.store.packing import MOST_PICTURED, Packed, Packer
from homerange.store.record import settings, write_record
from homerange.store.staging import RECORD, files_in, staged
from homerange.store.tables import write_table
from homerange.store.vectors import isopleth_frame, polygon_crs, write_polygons

Extra = Callable[[Path, Run, list[HomeRange]], None]
"""Writes further files into the folder, from the whole results."""

TAGS = ("method", "kernel", "bandwidth", "multiplier", "adaptive", "weights", "levels", "pitch")


@dataclass(frozen=True)
class Written:
    ranges: list[Packed]
    excluded: pd.DataFrame


def write_results(
    study: Study, folder: Path | str, saving: Saving, extra: Extra | None = None
) -> Written:
    run = replace(study.run, options=(*study.run.options, saving))
    crs = polygon_crs(saving, run.crs)
    if saving.limit_polygons and not (run.pitch is None and run.option_set(Estimating).automatic):
        raise InputError("Only the auto bandwidth gives limits. Drop --limit-polygons.")
    with staged(Path(folder), overwrite=saving.overwrite) as stage:
        names = Names()
        ranges = _write_rasters(study, stage, names, _packer(run, saving, whole=extra is not None))
        isopleths, excluded = isopleth_frame(ranges, run.levels, crs), study.excluded()
        write_table(pd.DataFrame(isopleths.drop(columns="geometry")), stage / "summary.csv")
        write_polygons(isopleths, stage, "isopleths", saving.format)
        write_table(excluded, stage / "excluded.csv")
        if any(each.model for each in ranges):
            write_table(model_table(ranges), stage / "models.csv")
        for limit in LIMITS * saving.limit_polygons:
            frame = isopleth_frame(ranges, run.levels, crs, limit)
            write_polygons(frame, stage, f"isopleths_{limit}", saving.format)
        if extra is not None:
            extra(stage, run, list(ranges))
        if saving.pictures:
            _write_pictures(run, ranges, excluded, names, stage, saving)
        write_record(stage / RECORD, run, ranges, names.given, len(excluded), files_in(stage))
    return Written(ranges, excluded)


def _packer(run: Run, saving: Saving, *, whole: bool) -> Packer:
    tags = {name: str(value) for name, value in settings(run).items() if name in TAGS}
    return Packer(
        levels=run.levels,
        tags=tags,
        limits=saving.limit_polygons,
        pictures=saving.pictures,
        variograms=saving.pictures and run.pitch is None,
        whole=whole,
    )


def _write_rasters(study: Study, stage: Path, names: Names, packer: Packer) -> list[Packed]:
    ranges: list[Packed] = []
    for result in study.results(packer):
        assert isinstance(result, Packed)
        stem = names[result.id]
        if result.raster is not None:
            (stage / "rasters").mkdir(exist_ok=True)
            (stage / "rasters" / f"{stem}.tif").write_bytes(result.raster)
        if len(ranges) >= MOST_PICTURED and not packer.whole:
            result = replace(result, surface=None, track=result.track.thinned(1))
        ranges.append(replace(result, raster=None))
    return ranges


def _write_pictures(
    run: Run,
    ranges: list[Packed],
    excluded: pd.DataFrame,
    names: Names,
    stage: Path,
    saving: Saving,
) -> None:
    # Imported here, so that a run without pictures never loads matplotlib.
    from homerange.report import write_report

    pictured: list[HomeRange] = list(ranges[:MOST_PICTURED])
    if run.pitch is None:
        from homerange.plot import charts
        from homerange.plot.maps import write_maps
        from homerange.plot.text import save_chart

        if ranges and "group" in ranges[0].extras:
            save_chart(partial(charts.areas, summary(ranges, run.levels)), stage / "areas.png")
        write_maps(pictured, run.levels, stage, show_fixes=saving.show_fixes)
    else:
        from homerange.plot.heat import write_pictures

        write_pictures(run, pictured, names.given, stage, saving.show_fixes)
    write_report(stage / "report.html", run, ranges, excluded, saving)
