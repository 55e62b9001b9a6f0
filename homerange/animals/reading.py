"""Animals' files and frames to screened fixes."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.progress import counted
from homerange.options.reading import Reading
from homerange.reading.assembly import NO_ROWS
from homerange.reading.combining import combine
from homerange.reading.formats.files import sources
from homerange.reading.relocations import read_source
from homerange.screen.rules import screen


def read_fixes(source: Any, options: Reading, *, keep: Collection[str] | None = None) -> Fixes:
    """Every data row of a file, folder, frame or list of those, screened.

    `keep` names the other columns to carry along; None carries them all.
    """
    singles = sources(source)
    parts = (read_source(single, options, keep=keep) for single in singles)
    fixes = combine(list(counted(parts, "reading", len(singles))))
    if not len(fixes):
        name = fixes.file.categories[0]
        if name == "data frame":
            raise InputError("The data frame has no rows. Give one with a row for each fix.")
        raise InputError(f"{name}: {NO_ROWS}")
    if options.screen and all("excluded" in getattr(single, "columns", ()) for single in singles):
        options = replace(options, screen=False)
    return screen(fixes, options)
