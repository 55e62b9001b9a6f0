"""Animals' files and frames to screened fixes."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from homerange.animals.deployments import deployed
from homerange.animals.edits import Edits
from homerange.animals.screening import screen, within_window
from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.progress import counted
from homerange.options.reading import Reading
from homerange.reading.assembly import NO_ROWS
from homerange.reading.columns.names import listed
from homerange.reading.combining import apart_by_study, combine, refuse_jumbled_files
from homerange.reading.copies import copied_rows
from homerange.reading.deployments import Deployments
from homerange.reading.edits import read_edits
from homerange.reading.formats.files import sources
from homerange.reading.relocations import read_source
from homerange.run.grouping import PIECES


@dataclass(frozen=True)
class Reader:
    """The steps that can be taken for each file alone."""

    options: Reading
    keep: Collection[str] | None
    deployments: Deployments | None

    @classmethod
    def of(cls, options: Reading, keep: Collection[str] | None) -> Self:
        return cls(options, keep, Deployments.read(options))

    def rows(self, source: Any) -> Fixes:
        brought = list(filter(self.deployments.column, self.keep or ())) if self.deployments else []
        pieces = [name for name in self.keep or () if name.lower() in PIECES]
        return read_source(source, self.options, keep=self.keep, optional=[*brought, *pieces])

    def assigned(self, fixes: Fixes) -> Fixes:
        """The fixes under the names that --deployments gives their animals."""
        if self.deployments is None:
            return fixes
        if fixes.time is not None:  # these reasons come first
            fixes = within_window(fixes, fixes.time, self.options)
        return deployed(fixes, self.deployments, self.keep)


def read_fixes(source: Any, options: Reading, *, keep: Collection[str] | None = None) -> Fixes:
    """Every data row of a file, folder, frame or list of those, screened.

    `keep` names the other columns to carry along; None carries them all.
    """
    singles = sources(source)
    reader = Reader.of(options, keep)
    parts = map(reader.rows, singles)
    fixes = combine(list(counted(parts, "reading", len(singles))))
    if not len(fixes):
        name = fixes.file.categories[0]
        if name == "data frame":
            raise InputError("The data frame has no rows. Give one with a row for each fix.")
        raise InputError(f"{name}: {NO_ROWS}")
    if options.screen and all("excluded" in getattr(single, "columns", ()) for single in singles):
        options = replace(options, screen=False)
    if options.edits is None:
        return screened(reader.assigned(fixes), options)
    edits = Edits.of(read_edits(options), fixes)
    fixes = apart_by_study(reader.assigned(edits.unmarked(fixes)))
    return edits.overruling(screened(edits.trimmed(fixes), options))


def screened(fixes: Fixes, options: Reading) -> Fixes:
    """The steps that need all of an animal's rows, from whichever files."""
    fixes = apart_by_study(fixes)
    if options.screen and fixes.time is not None:
        fixes = _without_copies(fixes, fixes.time)
        if options.id is None:
            refuse_jumbled_files(fixes)
    return screen(fixes, options)


def _without_copies(fixes: Fixes, times: Times) -> Fixes:
    rows = copied_rows(fixes.x, fixes.y, times, fixes.id.codes, np.flatnonzero(fixes.usable))
    if not len(rows):
        return fixes
    note = (
        f"The fixes of {listed(fixes.id[rows].unique())} occur twice, with shifted times. The "
        "copy that comes later in the input is left out."
    )
    return replace(fixes.exclude(rows, "shifted_copy"), notes=(*fixes.notes, note))
