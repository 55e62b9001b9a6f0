"""What a run read, and how to tell later that it has not changed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.fixes import Fixes
from homerange.core.paths import exists, spelled, typed_path
from homerange.options.plan import Plan

FIXES, COMPANION = "fixes", "companion"
SHAPEFILE_PARTS = (".dbf", ".prj")


@dataclass(frozen=True, kw_only=True)
class Input:
    """A file, or with no `path` a table that was in memory.

    Hashing a large input takes long, so it waits until the run is saved.
    """

    role: str = FIXES
    """`FIXES`, `COMPANION` for a shapefile's other parts, or the option that named the file."""
    path: str | None = None
    """As the user gave it."""
    location: Path | None = None
    rows: int | None = None
    sha256: str | None = None
    stamp: tuple[int, int] | None = field(default=None, repr=False)
    """The file's size and time when it was read."""
    positions: tuple[Floats, Floats] | None = field(default=None, repr=False, compare=False)

    @classmethod
    def file(cls, path: str | os.PathLike[str], role: str = FIXES) -> Self:
        location, given = typed_path(path).absolute(), spelled(os.fspath(path))
        return cls(role=role, path=given, location=location, stamp=_stamp(location))

    def hashed(self) -> Self:
        return replace(self, sha256=self._checksum())

    def _checksum(self) -> str | None:
        """Of what the run read. None for a folder, and for a file that has changed since."""
        if self.positions is not None:
            return hashlib.sha256(np.ascontiguousarray(self.positions).data).hexdigest()
        if self.location and self.stamp and self.stamp == _stamp(self.location):
            return file_checksum(self.location)
        return self.sha256


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def inputs_of(sources: Sequence[Any], plan: Plan, fixes: Fixes | None = None) -> tuple[Input, ...]:
    """The files of fixes, or their table if any came from memory; then the options' files."""
    if fixes is None or all(isinstance(source, Path) for source in sources):
        found = [Input.file(source) for source in sources]
    else:
        found = [Input(rows=len(fixes), positions=(fixes.x, fixes.y))]
    found += _named_by_options(plan)
    shapefiles = [Path(each.path) for each in found if each.path and each.path.endswith(".shp")]
    parts = [path.with_suffix(suffix) for path in shapefiles for suffix in SHAPEFILE_PARTS]
    return *found, *(Input.file(part, COMPANION) for part in parts if exists(part))


def _named_by_options(plan: Plan) -> Iterator[Input]:
    for item, value in plan.settings():
        if item.metadata["metavar"] in ("FILE", "PITCH"):
            for one in value if isinstance(value, tuple) else [value]:
                if isinstance(one, str | os.PathLike) and exists(one):
                    yield Input.file(one, item.name)


def _stamp(path: Path) -> tuple[int, int] | None:
    if not os.path.isfile(path):  # noqa: PTH113 - Path's own can raise
        return None
    about = path.stat()
    return about.st_size, about.st_mtime_ns
