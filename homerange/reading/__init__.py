"""Files and frames to fixes.

`read_fixes` does the whole job for animals. `load_table` gives the layer under it to callers that
have their own `Vocabulary` of columns, and applies no rule about animals or coordinate systems.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from homerange.errors import InputError
from homerange.fixes import Fixes
from homerange.options.reading import Reading
from homerange.reading.combining import combine
from homerange.reading.files import sources
from homerange.reading.loading import load_table, load_tables
from homerange.reading.names import Vocabulary
from homerange.reading.polygons import read_polygons
from homerange.reading.screening import screen
from homerange.reading.table import Table
from homerange.reading.times import read_times
from homerange.reading.tracking import NO_ID, read_source
from homerange.reading.vocabulary import LATITUDES, LONGITUDES, TIME_ROLES

__all__ = [
    "LATITUDES",
    "LONGITUDES",
    "NO_ID",
    "TIME_ROLES",
    "Table",
    "Vocabulary",
    "combine",
    "load_table",
    "load_tables",
    "read_fixes",
    "read_polygons",
    "read_source",
    "read_times",
    "screen",
    "sources",
]


def read_fixes(source: Any, options: Reading, *, keep: Collection[str] | None = None) -> Fixes:
    """Every data row of a file, folder, frame or list of those, screened.

    `keep` names the other columns to carry along; None carries them all.
    """
    singles = sources(source)
    fixes = combine([read_source(single, options, keep=keep) for single in singles])
    if not len(fixes):
        name = fixes.file.categories[0]
        if name == "data frame":
            raise InputError("The data frame has no rows.")
        raise InputError(f"{name}: It has a header and no rows. Export it again with its fixes.")
    if options.screen and all("excluded" in getattr(single, "columns", ()) for single in singles):
        options = replace(options, screen=False)
    return screen(fixes, options)
