"""run.json: all that is needed to repeat a run, and the list of its files."""

import hashlib
import json
import math
import platform
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, fields
from datetime import timedelta
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from pyproj import CRS

from homerange.core.fixes import Fixes
from homerange.options.fields import Options, flag
from homerange.results import HomeRange, Run
from homerange.version import __version__

FORMAT = 1
LIBRARIES = ("numpy", "scipy", "pandas", "shapely", "pyproj", "pyogrio", "rasterio", "scikit-image")


def write_record(
    path: Path,
    run: Run,
    ranges: Iterable[HomeRange],
    stems: Mapping[str, str],
    excluded: int,
    files: list[str],
) -> None:
    given = [
        getattr(o, item.name) for o, item in _options(run) if item.metadata["metavar"] == "FILE"
    ]
    record = {
        "format": FORMAT,
        "versions": {
            "homerange": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in LIBRARIES},
        },
        "command": command_line(run),
        "inputs": [_checksum(s) for s in (*run.sources, *filter(_is_path, given))],
        "settings": settings(run),
        "crs": run.crs,
        "notes": run.notes,
        "rows": {"read": run.rows_read, "used": run.rows_read - excluded, "excluded": excluded},
        "groups": {each.id: _group(each, stems.get(each.id)) for each in ranges},
        "files": files,
    }
    path.write_text(json.dumps(_plain(record), indent=1, allow_nan=False) + "\n")


def settings(run: Run) -> dict[str, Any]:
    return {item.name: _plain(getattr(options, item.name)) for options, item in _options(run)}


def command_line(run: Run) -> str:
    """The command that repeats the run, quoted for a POSIX shell. A frame stands as FILE."""
    paths = [str(source) if _is_path(source) else "FILE" for source in run.sources]
    words = ["homerange", run.command, *(f"./{p}" if p.startswith("-") else p for p in paths)]
    for options, item in _options(run):
        value = getattr(options, item.name)
        if value is item.default or item.name in ("overwrite", "jobs", "scheduler"):
            continue
        if isinstance(value, bool):
            words.append(flag(item.name if value else f"no_{item.name}"))
        elif (text := _typed(item.name, _plain(value))) != _typed(item.name, _plain(item.default)):
            words += [f"{flag(item.name)}={text}"] if text[:1] == "-" else [flag(item.name), text]
    return shlex.join([*words, "-o", "results"])


def _options(run: Run) -> Iterator[tuple[Options, Any]]:
    return ((o, item) for o in run.options for item in fields(o) if item.metadata["help"])


def _typed(name: str, value: Any) -> str:
    if isinstance(value, dict):
        value, name = [[key, _typed("", part)] for key, part in value.items()], "seasons"
    if not isinstance(value, list):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    return ",".join("=".join(part) if name == "seasons" else _typed(name, part) for part in value)


def _group(home_range: HomeRange, stem: str | None) -> dict[str, Any]:
    names = ("status", "message", "n", "moved", "labels", "crs", "limits")
    return {
        **{name: getattr(home_range, name) for name in names},
        "file_stem": stem,
        "bandwidth_m2": home_range.bandwidth,
        "model": home_range.model and asdict(home_range.model),
        **home_range.fitted,
    }


def _is_path(source: Any) -> bool:
    return isinstance(source, str | PathLike)


def _checksum(source: Any) -> dict[str, Any]:
    if isinstance(source, Fixes):
        digest = hashlib.sha256(np.ascontiguousarray([source.x, source.y]).data)
        return {"path": None, "rows": len(source), "sha256": digest.hexdigest()}
    if not (_is_path(source) and Path(source).is_file()):  # a folder, or a file only workers see
        return {"path": source, "sha256": None}
    with Path(source).open("rb") as file:
        return {"path": source, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def _plain(value: Any) -> Any:
    """As strict JSON, which has no infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.15g}s"
    if isinstance(value, CRS):
        return value.srs
    if hasattr(value, "geom_type") or hasattr(value, "columns"):
        return "FILE"
    return str(value).removeprefix("UTC") or "UTC" if hasattr(value, "utcoffset") else str(value)
