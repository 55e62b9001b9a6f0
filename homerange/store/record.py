"""run.json: all that is needed to repeat a run or open it again, and the list of its files."""

import json
import os
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from homerange.analysis.base import Analysis
from homerange.core.errors import as_written
from homerange.core.paths import spelled
from homerange.options.analysing import ANALYSES
from homerange.options.written import command_line, plain, settings
from homerange.results.home_range import HomeRange
from homerange.results.inputs import FIXES, Input
from homerange.results.record import Run
from homerange.store.staging import RECORD, files_in
from homerange.version import __version__

FORMAT = 3
LIBRARIES = ("numpy", "scipy", "pandas", "shapely", "pyproj", "pyogrio", "rasterio", "contourpy")


def write_record(
    stage: Path,
    folder: Path,
    run: Run,
    ranges: Sequence[HomeRange],
    stems: Mapping[str, str],
    excluded: int,
    analyses: Sequence[Analysis],
) -> None:
    """Write it in `stage`, whose files will then go to `folder`."""
    regions = _write_regions(stage, ranges)
    options = (each for analysis in analyses for each in analysis.options)
    record = {
        "format": FORMAT,
        "versions": {
            "homerange": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in LIBRARIES},
        },
        "kind": run.command,
        "command": commands(run, analyses),
        "inputs": [_input(each, folder) for each in run.inputs],
        "settings": settings(run.plan.including(*options)),
        "crs": run.crs,
        "notes": run.notes,
        "rows": {"read": run.rows_read, "used": run.rows_read - excluded, "excluded": excluded},
        **run.particulars(),
        "groups": {
            each.id: _group(each, run, stems[each.id], regions.get(each.id)) for each in ranges
        },
        "files": sorted(map(spelled, files_in(stage))),
    }
    text = json.dumps(plain(record), indent=1, allow_nan=False)
    (stage / RECORD).write_text(text + "\n", encoding="utf-8")


def commands(run: Run, analyses: Sequence[Analysis]) -> str:
    """The command that repeats the run, or one on each line where it had several analyses."""
    paths = [each.path for each in run.inputs if each.role == FIXES]
    # Only animals' analyses have commands of their own. A heat map's difference is an option.
    own = {name: name for name in ANALYSES if run.command == Run.command}
    steps = [
        (own.get(a.name, run.command), a.options) for a in analyses if own or a.name not in ANALYSES
    ]
    return "\n".join(
        command_line(
            name, paths, run.plan.including(*options), f"results-{at}" if at else "results"
        )
        for at, (name, options) in enumerate(steps or [(run.command, ())])
    )


def _group(each: HomeRange, run: Run, stem: str, region: str | None) -> dict[str, Any]:
    names = ("status", "method", "n", "moved", "labels", "extras", "crs", "limits")
    return {
        **{name: getattr(each, name) for name in names},
        "message": as_written(each.message),
        "areas_m2": [each.area(level) for level in run.levels],
        "whole_m2": [each.whole.get(level) for level in run.levels] if each.whole else [],
        "room_m2": each.room,
        "periods_s": each.periods,
        "file_stem": spelled(stem),
        "region": region,
        "bandwidth_m2": each.bandwidth,
        "model": each.model and asdict(each.model),
        "itinerary": asdict(each.itinerary),
        **each.fitted,
    }


def _write_regions(stage: Path, ranges: Sequence[HomeRange]) -> dict[str, str]:
    """The groups on one plane share a region, which is written once. Gives each id's file."""
    by_plane: dict[str, str] = {}
    files = {}
    for each in ranges:
        if each.region is not None:
            if each.crs.srs not in by_plane:
                by_plane[each.crs.srs] = name = f"reopen/region-{len(by_plane) + 1}.wkb"
                (stage / "reopen").mkdir(exist_ok=True)
                (stage / name).write_bytes(each.region.wkb)
            files[each.id] = by_plane[each.crs.srs]
    return files


def _input(each: Input, folder: Path) -> dict[str, Any]:
    entry: dict[str, Any] = {"path": each.path, "role": each.role, "sha256": each.sha256}
    if each.rows is not None:
        entry["rows"] = each.rows
    if each.location is not None:
        with suppress(ValueError):  # there is no way from one Windows drive to another
            way = Path(os.path.relpath(each.location, folder.resolve()))
            entry["from_here"] = spelled(way.as_posix())
    return entry
