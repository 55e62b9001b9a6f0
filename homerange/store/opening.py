"""A results folder as the results that were written to it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.analysis.base import Analysis
from homerange.animals.boundaries import Boundaries
from homerange.animals.study import run_of
from homerange.core.errors import InputError
from homerange.core.paths import on_disk
from homerange.geometry.place import Place
from homerange.geometry.polygons import polygonal
from homerange.geometry.projection import parse_crs
from homerange.options.estimating import Placing
from homerange.options.plan import ANIMALS, PLAYERS, Plan
from homerange.options.saving import Saving
from homerange.options.sport import Drawing, Smoothing
from homerange.options.written import IN_MEMORY
from homerange.reading.formats.files import forbidden
from homerange.results.inputs import Input
from homerange.results.record import Run
from homerange.run.study import FinishedStudy
from homerange.sport.cards import Average, Card
from homerange.sport.measure import Measure
from homerange.sport.pitch import Pitch, parse_pitch, polygon_pitch
from homerange.sport.record import MatchRun
from homerange.sport.sports import SPORTS
from homerange.store.analyses import read_analyses
from homerange.store.groups import RASTER, stored_positions
from homerange.store.migration import Record, migrated
from homerange.store.rasters import read_density
from homerange.store.rereading import StoredFixes, located, with_files
from homerange.store.restoring import itinerary_of, restored, taken_outlines
from homerange.store.staging import RECORD, recover
from homerange.store.tables import read_table
from homerange.store.vectors import polygon_crs, read_frame

BOUNDARY_LOST = (
    "The boundary or barrier is not in this folder, and its file was not found. Isopleths at new "
    "levels follow the raster's cells, so they may cross its edge by up to half a cell."
)
Opened = tuple[FinishedStudy, Sequence[Analysis]]
REGION_OPTIONS = ("boundary", "barrier")


def open_folder(folder: Path, places: Sequence[Path]) -> Opened:
    """`places` are files or folders in which to look for the inputs first."""
    try:
        return _open_folder(folder, places)
    except PermissionError as error:
        raise forbidden(error) from None


def _open_folder(folder: Path, places: Sequence[Path]) -> Opened:
    if folder.is_dir():
        recover(folder)
    if not (folder / RECORD).is_file():
        raise InputError(
            f"{folder} is not a results folder: it has no {RECORD}. Give the folder that "
            "homerange wrote."
        )
    try:
        record = json.loads((folder / RECORD).read_bytes())
        record["files"] = list(map(on_disk, record["files"]))
        for group in record["groups"].values():
            group["file_stem"] = on_disk(group["file_stem"])
        _require_files(record, folder)
        return _opened(migrated(record, folder), folder, places)
    except InputError as error:
        raise error.about(str(folder)) from None
    except PermissionError:
        raise
    except (
        OSError,
        EOFError,
        BadZipFile,
        ValueError,
        LookupError,
        TypeError,
        shapely.errors.ShapelyError,
    ) as error:
        raise InputError(
            f"{folder} can't be opened: one of its files is damaged or has been edited "
            f"({error!r}). Restore the folder, or run the command in its {RECORD} again."
        ) from error


def _require_files(record: Record, folder: Path) -> None:
    """Without its raster a density would pass for a hull, and without a window for less."""
    for stem in (group["file_stem"] for group in record["groups"].values()):
        if Path(stem).name != stem:
            raise ValueError(f"{stem} would lead out of the folder")
    for name in record["files"]:
        needed = name.startswith(("rasters/", "windows/")) and name.endswith(".tif")
        if needed and not (folder / name).is_file():
            raise InputError(f"{name} is missing. Put it back, or run the estimate again.")


def _opened(record: Record, folder: Path, places: Sequence[Path]) -> Opened:
    groups, crs = record["groups"], cache(parse_crs)
    inputs = tuple(
        located(
            Input(
                role=each["role"], path=each["path"], rows=each.get("rows"), sha256=each["sha256"]
            ),
            each.get("from_here"),
            folder,
            places,
        )
        for each in record["inputs"]
    )
    # Where the work ran then says nothing of where it should run now.
    settings = record["settings"] | {"jobs": None, "scheduler": None}
    planes = {id: crs(group["crs"]) for id, group in groups.items()}
    regions = _stored_regions(groups, folder)
    if record["kind"] == MatchRun.command:
        run: Run = (match := _match_run(record, settings, inputs, regions, folder))
        regions = dict.fromkeys(groups, match.pitch.region)
    else:
        plan = Plan.pick((*ANIMALS, Saving), settings)
        run = run_of(plan, inputs, crs(record["crs"]), record["rows"]["read"], ())
        run = replace(run, notes=tuple(record["notes"]))
        regions = regions or _regions_from_files(run, planes)
        if not regions and any(settings[name] for name in REGION_OPTIONS):
            run = replace(run, notes=(*run.notes, BOUNDARY_LOST))
    excluded = _excluded(folder)
    positions = {id: stored_positions(folder, group["file_stem"]) for id, group in groups.items()}
    fixes = StoredFixes(
        run,
        excluded,
        counts={id: group["n"] for id, group in groups.items()},
        places={id: Place(planes[id], regions.get(id)) for id in groups},
        itineraries=[
            (each["labels"].get("animal"), itinerary_of(each["itinerary"]))
            for each in groups.values()
        ],
        stored={id: found for id, found in positions.items() if found is not None},
        unused=StoredFixes.unused + REGION_OPTIONS * bool(regions),
    )
    saving = run.plan[Saving]
    written_in = polygon_crs(saving, run.crs)
    shapes = iter(read_frame(folder / f"isopleths.{saving.format}", written_in).geometry)
    ranges = []
    for id, group in groups.items():
        outlines = taken_outlines(group, run.levels, shapes, written_in, planes[id])
        ranges.append(restored(id, group, fixes, outlines, folder))
    study = FinishedStudy(run, ranges, {str(name): column for name, column in excluded.items()})
    return study, list(read_analyses(folder, record["files"], settings, written_in))


def _match_run(
    record: Record,
    settings: Mapping[str, Any],
    inputs: tuple[Input, ...],
    regions: Mapping[str, shapely.MultiPolygon | None],
    folder: Path,
) -> MatchRun:
    plan, about = Plan.pick((*PLAYERS, Saving), settings), record["pitch"]
    plane = parse_crs(next(iter(record["groups"].values()))["crs"])
    if about["sport"] is None:
        region = next(iter(regions.values()), None) or _ground_covered(record, folder)
        pitch = polygon_pitch(region, plane)
    else:
        size = {"length": about["length"], "width": about["width"]}
        pitch = Pitch(sport=SPORTS[about["sport"]], **size, sized=True, crs=plane)
    if "crop" in about:
        pitch = replace(pitch, crop=tuple(about["crop"]))
    return MatchRun(
        levels=plan[Smoothing].levels,
        crs=parse_crs(record["crs"]),
        plan=plan,
        inputs=inputs,
        rows_read=record["rows"]["read"],
        notes=tuple(record["notes"]),
        pitch=replace(pitch, directed=about["directed"], style=plan[Drawing]),
        measure=Measure(**record["measure"]),
        cards={id: Card(**card) for id, card in record["cards"].items()},
        averages=tuple(Average(**each) for each in record["averages"]),
    )


def _ground_covered(record: Record, folder: Path) -> shapely.MultiPolygon:
    """For a polygon that was not stored: its own file if that is still there, or else its box."""
    stem = next(g["file_stem"] for g in record["groups"].values() if g["status"] == "ok")
    box = polygonal(shapely.box(*read_density(folder / RASTER.format(stem), None).grid.bounds))
    with suppress(InputError):
        polygon = parse_pitch(record["settings"]["pitch"]).polygon
        if polygon is not None and np.allclose(polygon.bounds, box.bounds):
            return polygon
    return box


def _stored_regions(groups: Record, folder: Path) -> dict[str, shapely.MultiPolygon | None]:
    @cache
    def read(name: str) -> shapely.MultiPolygon:
        return polygonal(shapely.from_wkb((folder / "reopen" / Path(name).name).read_bytes()))

    return {id: read(group["region"]) for id, group in groups.items() if group["region"]}


def _regions_from_files(
    run: Run, planes: Mapping[str, CRS]
) -> dict[str, shapely.MultiPolygon | None]:
    """For a folder that doesn't hold its regions. Empty if their files are gone or changed."""
    inputs = [each for each in run.inputs if each.role in REGION_OPTIONS]
    with suppress(InputError):
        placing = replace(with_files(run.plan, inputs)[Placing], template=None)
        if inputs and IN_MEMORY not in (placing.boundary, placing.barrier):
            boundaries = Boundaries.read(placing, run.crs)
            return {id: boundaries.place(plane).region for id, plane in planes.items()}
    return {}


def _excluded(folder: Path) -> pd.DataFrame:
    table = read_table(folder / "excluded.csv", ("file", "id", "reason"))
    time = pd.to_datetime(table["time"], format="ISO8601").astype("datetime64[us]")
    return table.assign(time=time).astype({"row": np.int32, "x": float, "y": float})
