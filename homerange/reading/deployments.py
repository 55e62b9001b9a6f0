"""A table of deployments: which animal wore which tag, when, and what is known of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import pandas as pd

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.columns.ids import kind_of_id
from homerange.reading.columns.names import find_column, has_word, listed
from homerange.reading.columns.time_search import holds_times
from homerange.reading.columns.vocabulary import DEPLOYMENTS, NOT_ID_WORDS, SWITCHES
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_table
from homerange.reading.parse.text import filled
from homerange.reading.spans import read_spans
from homerange.reading.table import Table


@dataclass(frozen=True)
class Deployments:
    table: Table
    dated_by: tuple[str, ...]
    starts: Times
    ends: Times
    """UTC, and NaT where a span is open."""

    @classmethod
    def read(cls, options: Reading) -> Self | None:
        if options.deployments is None:
            return None
        table = load_table(options.deployments, DEPLOYMENTS, keep=None, encoding=options.encoding)
        names = _date_columns(table)
        with blamed_on(table.file):
            return cls(table, tuple(filter(None, names)), *read_spans(table, names, options))

    def key(self, ids: list[str], kind: str) -> list[str]:
        """The columns in which to look for ids of this `kind`, best first."""
        names = self.table.candidates("id")
        # Under another name, a column must show that it holds them.
        names = names + [
            name
            for name in self._labels()
            if name not in names and 2 * self.table.labels(name).isin(ids).sum() >= len(self.table)
        ]
        held = {name: self.table.labels(name).categories.isin(ids).sum() for name in names}
        return sorted(names, key=lambda name: (-held[name], kind_of_id(name) != kind))

    def animals(self, key: str) -> str:
        """The column that names the animal of each value of `key`, which may be `key` itself."""
        kind, known = kind_of_id(key), self.table.candidates("id")
        if kind == "animal":
            return key
        named = [name for name in known if name != key and filled(self.table.cells[name]).any()]
        for wanted in ("animal", "vague") if kind != "vague" else ("animal",):
            if found := [name for name in named if kind_of_id(name) == wanted]:
                return found[0]
        keys = self.table.labels(key)
        if kind == "vague" or len(keys.categories) == len(keys):
            return key
        # A tag has several rows, so a column that differs in each of them may name its animals.
        able = [
            name
            for name in self._labels()
            if name != key and len(self.table.labels(name).categories) == len(keys)
        ]
        if len(able) > 1:
            raise InputError(
                f"{self.table.file}: A tag has several deployments, and its animals could be named "
                f"in {listed(able)}. Call their column animal."
            )
        return able[0] if able else key

    def _labels(self) -> list[str]:
        """The columns that could name tags or animals."""
        return [
            name
            for name, column in self.table.cells.items()
            if not (has_word(name, NOT_ID_WORDS) or holds_times(column))
            and not set(self.table.labels(name).categories.str.lower()) <= set(SWITCHES)
        ]

    def column(self, wanted: str) -> str | None:
        """The column that a user means. Movebank calls the sex animal-sex."""
        header = self.table.header
        return find_column(wanted, header) or find_column(f"animal {wanted}", header)

    def columns(self, keep: Collection[str] | None, *, taken: Collection[str]) -> pd.DataFrame:
        """Those in `keep` that the table has, under those names; or all but `taken` and dates."""
        if keep is None:
            names = [name for name in self.table.header if name not in (*taken, *self.dated_by)]
            found = {re.sub(r"^animal[\W_]+", "", name): name for name in names}
        else:
            found = {wanted: name for wanted in keep if (name := self.column(wanted))}
        columns = self.table.others(set(found.values()))
        return pd.DataFrame({shown: columns[name] for shown, name in found.items()})


def _date_columns(table: Table) -> list[str | None]:
    """The start's and the end's: by name, or else the only two columns of dates."""
    names = [table.first(role) for role in ("start", "end")]
    dated = [name for name, column in table.cells.items() if holds_times(column)]
    fits = len(dated) == 2 and all(name in (None, dated[at]) for at, name in enumerate(names))
    # Beside a named start and a named but empty end, other dates are something else.
    return [*dated] if fits and not {"start", "end"} <= set(table.roles) else names
