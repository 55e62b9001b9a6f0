"""The user's edits: the time to keep of a track, animals to leave out, and single fixes."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.columns.names import Vocabulary
from homerange.reading.formats.files import blamed_on, local_path
from homerange.reading.loading import load_table
from homerange.reading.spans import read_spans
from homerange.reading.table import Table

COLUMNS = ("action", "id", "start", "end", "file", "row", "x", "y")
_VOCABULARY = Vocabulary(
    {name: [name] for name in COLUMNS}, needs=["action"], numeric=(), temporal=()
)


def read_edits(options: Reading) -> pd.DataFrame:
    """A row for each edit, by its line in the file. Empty text, NaT and NaN mean not given."""
    path = local_path(options.edits)
    # The app writes Unicode, whatever --encoding says of the input.
    table = load_table(path, _VOCABULARY, encoding=None if _is_utf8(path) else options.encoding)
    with blamed_on(table.file):
        start, end = read_spans(table, [table.first("start"), table.first("end")], options)
        edits = pd.DataFrame(
            {name: _text(table, name) for name in ("action", "id", "file")}
            | {name: _numbers(table, name) for name in ("row", "x", "y")}
            | {"start": start, "end": end},
        )
        edits = edits.assign(action=edits["action"].str.lower()).set_axis(pd.Index(table.rows))
        _check(edits)
    return edits[list(COLUMNS)]


def is_edits(path: Path) -> bool:
    """Whether a file begins as the tables of edits that we write do."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.findall(rb"[a-z]+", file.readline(200)) == [name.encode() for name in COLUMNS]


def _is_utf8(path: Path) -> bool:
    try:
        path.read_text(encoding="utf-8")
    except (UnicodeDecodeError, OSError):
        return False
    return True


def _text(table: Table, role: str) -> pd.Series:
    name = table.first(role)
    cells = [""] * len(table) if name is None else table.labels(name)
    return pd.Series(cells, dtype=object).fillna("").astype(str)


def _numbers(table: Table, role: str) -> pd.Series:
    name = table.first(role)
    numbers = pd.Series(np.full(len(table), np.nan) if name is None else table.numbers(name))
    # Taken for empty, a mistyped row would leave out the whole animal.
    if (bad := numbers.isna() & (_text(table, role) != "")).any():
        raise InputError(f"On line {table.rows[bad.argmax()]}, {role} is no number. Correct it.")
    return numbers


def _check(edits: pd.DataFrame) -> None:
    action, of_fix = edits["action"], edits["row"].notna()
    of_track = (edits["id"] != "") & (edits["file"] == "") & edits["x"].isna() & ~of_fix
    dated = edits["start"].notna() | edits["end"].notna()
    sound = (action == "exclude") & (of_track | of_fix)
    sound |= ((action == "keep") & of_track & dated) | ((action == "restore") & of_fix)
    if not sound.all():
        raise InputError(
            f"Line {edits.index[~sound][0]} is not an edit. Give keep with an id and a start or "
            "end, exclude with an id, or exclude or restore with a fix's file and row."
        )
