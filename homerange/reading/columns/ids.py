"""Which column of a table says whose each row is, for animals and players alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.reading.columns.names import spellings
from homerange.reading.columns.vocabulary import VAGUE_IDS
from homerange.reading.parse.labels import labels, uniform
from homerange.reading.table import Table

NO_ID = ""


@dataclass(frozen=True)
class FoundIds:
    """A table's ids, and where they came from."""

    values: pd.Categorical
    """`NO_ID` where a row has none."""
    column: str | None
    """None if all rows are named after their file."""


def read_ids(table: Table, role: str, *, trusted: bool, unnamed: str) -> FoundIds:
    """The first column for the role that names individuals, or else the file's name.

    A `trusted` column is taken as it is. `unnamed` is the id of a frame that has no such column.
    """
    names = table.candidates(role)
    for name in names:
        ids = labels(table.cells[name], blank=NO_ID)
        if trusted or _names_individuals(ids, name, table, last=name == names[-1]):
            return FoundIds(ids, name)
    return FoundIds(uniform(len(table), table.stem or unnamed), None)


def _names_individuals(ids: pd.Categorical, name: str, table: Table, *, last: bool) -> bool:
    """Whether a column does so, or is a placeholder, or labels single rows."""
    vague = spellings(name)[0] in VAGUE_IDS
    # R writes NA for nothing, and ArcGIS gives a new shapefile a column Id of zeros.
    placeholders = {NO_ID} if last else {NO_ID, "NA"}
    placeholders |= {"0"} if vague and table.stem and table.points is not None else set()
    if len(ids.categories) <= 3 and set(ids.categories) <= placeholders:
        return False
    blanks = np.count_nonzero(ids.codes == 0) if ids.categories[0] == NO_ID else 0
    once_each = len(ids.categories) - bool(blanks) > 0.9 * (len(ids) - blanks)
    if once_each and 2 * blanks > len(ids) and ids.codes[0] and table.points is None:
        raise InputError(
            f"Column {name!r} gives each id once and is empty in the rows below. Fill it down "
            "so that every row has its id, or name another column with --id."
        )
    return not (vague and once_each and len(ids) > 4)


def pooled_column(table: Table, ids: FoundIds, times: Times) -> str | None:
    """A column of animals whose fixes take turns within one id, as they do under a herd's name."""
    for name in table.candidates("animal"):
        first = table.cells[name].iloc[:200]
        if name == ids.column or first.nunique() > 0.9 * len(first):
            continue
        animals = table.labels(name)
        if len(animals.categories) > len(ids.values.categories):
            in_order = animals.codes[np.lexsort((times, ids.values.codes))]
            if np.count_nonzero(np.diff(in_order)) > 4 * len(animals.categories):
                return name
    return None
