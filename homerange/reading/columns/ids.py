"""Which column of a table says whose each row is, for animals and players alike."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.reading.columns.names import spellings
from homerange.reading.columns.vocabulary import ANIMALS, MARKINGS, PLACEHOLDERS, TAGS, VAGUE_IDS
from homerange.reading.parse.labels import labels, replaced, uniform
from homerange.reading.table import Table

NO_ID = ""
_KINDS = {
    spellings(name)[0]: kind
    for kind, names in (("tag", TAGS), ("animal", ANIMALS), ("vague", VAGUE_IDS))
    for name in names
}
_MARKINGS = {spellings(name)[0] for name in MARKINGS}


def kind_of_id(name: str | None) -> str:
    """What a column's name says that it holds: `animal`, `tag`, `vague` for either, or nothing."""
    return _KINDS.get(spellings(name or "")[1], "")


@dataclass(frozen=True)
class FoundIds:
    """A table's ids, and where they came from."""

    values: pd.Categorical
    """`NO_ID` where a row has none."""
    column: str | None
    """None if all rows are named after their file."""
    remark: str = ""
    """How the column was chosen, in words for the user, if not by its name."""

    @property
    def kind(self) -> str:
        return kind_of_id(self.column)


def read_ids(table: Table, role: str, *, trusted: bool, unnamed: str) -> FoundIds:
    """The first column for the role that names individuals, or else the file's name.

    A `trusted` column is taken as it is. `unnamed` is the id of a frame that has no such column.
    """
    names = table.candidates(role)
    for at, name in enumerate(names):
        ids = labels(table.cells[name], blank=NO_ID)
        if trusted:
            return FoundIds(ids, name)
        if _names_individuals(ids, name, table):
            return _filled_in(FoundIds(ids, name), table, names[at + 1 :])
    return FoundIds(uniform(len(table), table.stem or unnamed), None)


def _filled_in(found: FoundIds, table: Table, others: list[str]) -> FoundIds:
    """Name by their tags the animals that are all called unknown, or that have no ring."""
    ringed = spellings(str(found.column))[1] in _MARKINGS
    # Elsewhere an empty cell is a tag on no animal, and NA may be an animal's initials.
    nameless = [
        name
        for name in found.values.categories
        if _is_placeholder(name) and (ringed or name not in (NO_ID, "NA"))
    ]
    for name in others if nameless else ():
        tags = labels(table.cells[name], blank=NO_ID)
        if kind_of_id(name) == "tag" and _names_individuals(tags, name, table):
            values = replaced(found.values, np.asarray(found.values.isin(nameless)), tags)
            return FoundIds(values, found.column, f"or {name} where it names none")
    return found


def _is_placeholder(label: str) -> bool:
    return re.sub(r"[-\s/.?#_<>()–—]", "", label.casefold()) in PLACEHOLDERS


def _names_individuals(ids: pd.Categorical, name: str, table: Table) -> bool:
    """Whether a column does so, or is a placeholder, or labels single rows."""
    vague = spellings(name)[0] in VAGUE_IDS
    # ArcGIS gives a new shapefile a column Id of zeros.
    zeros = vague and bool(table.stem) and table.points is not None
    empty = all(_is_placeholder(label) or (zeros and label == "0") for label in ids.categories)
    # A folder such as animal=NA holds one animal of many.
    if empty and f"{name}=NA/" not in table.file:
        return False
    blanks = np.count_nonzero(ids.codes == 0) if ids.categories[0] == NO_ID else 0
    once_each = len(ids.categories) - bool(blanks) > 0.9 * (len(ids) - blanks)
    if spellings(name)[1] in _MARKINGS:
        return bool(2 * blanks <= len(ids)) and not (once_each and len(ids) > 4)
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
