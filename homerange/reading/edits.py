"""The user's edits: the time to keep of a track, animals to leave out, and single fixes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.columns.names import Vocabulary, listed
from homerange.reading.columns.time_search import holds_times
from homerange.reading.columns.vocabulary import ANIMALS, ENDS, STARTS
from homerange.reading.formats.files import blamed_on, local_path
from homerange.reading.loading import load_table
from homerange.reading.parse.text import filled
from homerange.reading.spans import read_spans
from homerange.reading.table import Table

COLUMNS = ("action", "id", "start", "end", "file", "row", "x", "y")
_VOCABULARY = Vocabulary(
    {name: [name] for name in COLUMNS} | {"id": ["id", *ANIMALS], "start": STARTS, "end": ENDS},
    needs=["action"],
    numeric=(),
    temporal=(),
)


def read_edits(options: Reading) -> pd.DataFrame:
    """A row for each edit, by its line in the file. Empty text, NaT and NaN mean not given."""
    table = load_table(local_path(options.edits), _VOCABULARY, keep=None, encoding=options.encoding)
    with blamed_on(table.file):
        start, end = read_spans(table, [table.first("start"), table.first("end")], options)
        edits = pd.DataFrame(
            {name: table.text_of(name) for name in ("action", "id", "file")}
            | {name: _numbers(table, name) for name in ("row", "x", "y")}
            | {"start": start, "end": end},
        )
        edits = edits.assign(action=edits["action"].str.lower()).set_axis(pd.Index(table.rows))
        # R writes NA in an empty cell. An animal may be called that, but no file is.
        edits["file"] = edits["file"].replace("NA", "")
        _check(edits)
        _check_unread(edits, table)
    return edits[list(COLUMNS)]


def is_edits(path: Path) -> bool:
    """Whether a file begins as the tables of edits that we write do."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.findall(rb"[a-z]+", file.readline(200)) == [name.encode() for name in COLUMNS]


def _numbers(table: Table, role: str) -> pd.Series:
    name = table.first(role)
    numbers = pd.Series(np.full(len(table), np.nan) if name is None else table.numbers(name))
    # Taken for empty, a mistyped row would leave out the whole animal.
    if (bad := numbers.isna() & ~table.text_of(role).isin(["", "NA"])).any():
        raise InputError(f"On line {table.rows[bad.argmax()]}, {role} is no number. Correct it.")
    return numbers


def _check(edits: pd.DataFrame) -> None:
    action, of_fix = edits["action"], edits["row"].notna()
    if len(unknown := action[~action.isin(("keep", "exclude", "restore"))]):
        raise InputError(
            f"On line {unknown.index[0]}, {listed(unknown[:1])} is not an action. Write keep, "
            "exclude or restore."
        )
    placeless = edits[["row", "x", "y"]].isna().all(axis=1)
    of_track = (edits["id"] != "") & (edits["file"] == "") & placeless
    dated = edits["start"].notna() | edits["end"].notna()
    of_fix &= ~dated
    sound = (action == "exclude") & (of_track | of_fix)
    sound |= ((action == "keep") & of_track & dated) | ((action == "restore") & of_fix)
    if not sound.all():
        raise InputError(
            f"Line {edits.index[~sound][0]} is not an edit. Give keep with an id and a start or "
            "end, exclude with an id, or exclude or restore with a fix's file and row."
        )


def _check_unread(edits: pd.DataFrame, table: Table) -> None:
    """Dates or numbers under a name that isn't known must not leave out the whole animal."""
    whole = edits[["row", "start", "end"]].isna().all(axis=1).to_numpy()
    known = {name for names in table.roles.values() for name in names}
    for name, cells in table.cells.items():
        given = filled(cells)
        if name in known or name == "column_1" or not (given & whole).any():  # R numbers its rows
            continue
        if holds_times(cells) or np.isfinite(table.numbers(name)[given]).all():
            raise InputError(
                f"Line {edits.index[given & whole][0]} would leave out a whole animal, since the "
                f"column {listed([name])} is not read. Call it start, end or row, or remove it."
            )
