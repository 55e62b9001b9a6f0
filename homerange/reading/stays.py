"""The user's own stays: when each animal was in each of its ranges, or at a stopover."""

from typing import Any

import numpy as np
import pandas as pd

from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.columns.names import Vocabulary, listed
from homerange.reading.columns.vocabulary import ANIMALS, ENDS, STARTS
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_table
from homerange.reading.spans import read_spans

COLUMNS = ("id", "stay", "kind", "start", "end")
KINDS = ("range", "stopover")
_VOCABULARY = Vocabulary(
    {"id": ["id", *ANIMALS], "stay": ["stay"], "kind": ["kind"], "start": STARTS, "end": ENDS},
    needs=["start"],
    numeric=(),
    temporal=(),
)


def read_stays(source: Any, options: Reading) -> pd.DataFrame:
    """A row for each visit, by animal and time. Times are UTC, and NaT leaves an end open."""
    table = load_table(source, _VOCABULARY, keep=None, encoding=options.encoding)
    with blamed_on(table.file):
        if lacking := [role for role in ("id", "start", "end") if not table.candidates(role)]:
            raise InputError(
                f"There is no column {listed(lacking)} among {listed(table.header)}. Give a table "
                "of stays the columns id, start and end."
            )
        start, end = read_spans(table, [table.first("start"), table.first("end")], options)
        stays = pd.DataFrame({name: table.text_of(name) for name in ("id", "stay", "kind")})
        stays = stays.assign(start=start, end=end).set_axis(pd.Index(table.rows))
        stays["kind"] = stays["kind"].str.lower().replace(["", "na"], "range")
        if len(unnamed := stays.index[stays["id"] == ""]):
            raise InputError(f"Row {unnamed[0]} has no id. Name the animal whose stay it is.")
        if len(odd := stays["kind"][~stays["kind"].isin(KINDS)]):
            raise InputError(
                f"Row {odd.index[0]} has the kind {odd.iloc[0]!r}. Write range or stopover, or "
                "leave it empty."
            )
        stays = stays.sort_values(["id", "start"], na_position="first", kind="stable")
        animals = [_checked(own) for _, own in stays.groupby("id")]
    return pd.concat(animals or [stays])[list(COLUMNS)]


def _checked(stays: pd.DataFrame) -> pd.DataFrame:
    """One animal's visits, each with the number of its place, and none inside another."""
    starts, ends = stays["start"].to_numpy()[1:], stays["end"].to_numpy()[:-1]
    # A date alone may be the last day of one visit and the first of the next, which then has it.
    if (clash := ~(ends - starts < np.timedelta64(1, "D"))).any():
        one, other = stays.index[clash.argmax() :][:2]
        raise InputError(
            f"Rows {one} and {other} put {stays['id'].iloc[0]!r} in two stays at once. Correct "
            "their dates."
        )
    names = stays["stay"].where(~stays["stay"].isin(["", "NA"]), "row " + stays.index.astype(str))
    numbers = pd.to_numeric(names, errors="coerce")
    if not (numbers.between(1, 1e6) & (numbers % 1 == 0)).all():
        numbers = pd.Series(pd.factorize(names)[0] + 1, stays.index)
    ends = np.append(
        np.minimum(ends, starts - np.timedelta64(1, "us")), stays["end"].to_numpy()[-1:]
    )
    return stays.assign(stay=numbers.astype(int), end=ends)
