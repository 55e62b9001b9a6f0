"""The rows that meet a condition of --where."""

import operator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.options.conditions import ORDERS, Comparison, Condition, Joined
from homerange.reading.columns.names import listed
from homerange.reading.parse.labels import labels
from homerange.reading.parse.numbers import numbers
from homerange.sport.match import Match, key
from homerange.sport.phases import plainly_named
from homerange.sport.stints import Stint

OWN_NAMES = ("player", "team", "period", "match", "event", "detail", "position", "possession")
"""Roles, which can be named whatever the file calls their columns."""
PLACES = ("pitch_x", "pitch_y")
_COMPARE = dict(zip(ORDERS, (operator.lt, operator.le, operator.gt, operator.ge), strict=True))


@dataclass
class Judge:
    """Holds a match whose stints have their direction."""

    match: Match
    stints: list[Stint]
    tracking: bool
    notes: list[str] = field(default_factory=list)

    def meeting(self, condition: Condition) -> Mask:
        if isinstance(condition, str):
            return plainly_named(self.match, condition, tracking=self.tracking)
        if isinstance(condition, Joined):
            parts = np.array([self.meeting(part) for part in condition.parts])
            if condition.word == "not":
                return np.asarray(~parts[0])
            return np.asarray(parts.all(axis=0) if condition.word == "and" else parts.any(axis=0))
        columns = self._columns(condition.column)
        if condition.sign in ORDERS:
            values = _numbers(columns[0], condition.column)
            return np.asarray(_COMPARE[condition.sign](values, float(condition.values[0])))
        return self._holding(condition, [labels(column) for column in columns])

    def _columns(self, name: str) -> list[pd.Series]:
        match, role = self.match, name.lower()
        if role in PLACES:
            return [pd.Series(self._place(PLACES.index(role)))]
        settled = role in ("period", "possession", "position") and role in match.labels
        if name in match.fixes.columns and not settled:
            return [match.fixes.columns[name]]
        if role == "event" and match.kinds:
            return [pd.Series(kind) for kind in match.kinds]
        if (values := (match.labels | {"player": match.fixes.id}).get(role)) is None:
            raise InputError(
                f"--where needs to know each row's {role}. Add a column called {role}."
            )
        return [pd.Series(values)]

    def _place(self, axis: int) -> Floats:
        fixes, pitch = self.match.fixes, self.match.pitch
        values, size = (fixes.x, fixes.y)[axis].copy(), (pitch.length, pitch.width)[axis]
        for stint in (stint for stint in self.stints if stint.turned):
            values[stint.rows] = size - values[stint.rows]
        return values

    def _holding(self, condition: Comparison, columns: list[pd.Categorical]) -> Mask:
        found = np.zeros(len(self.match.fixes), dtype=bool)
        for value in condition.values:
            fitting = [_fitting(column, condition.sign, value) for column in columns]
            if not (rows := np.any(fitting, axis=0)).any():
                there = listed(sorted({name for column in columns for name in column.categories}))
                self.notes.append(
                    f"In --where, no row has {value!r} for {condition.column}, whose values are "
                    f"{there or 'all empty'}."
                )
            found |= rows
        return found


def _fitting(column: pd.Categorical, sign: str, value: str) -> Mask:
    if sign == "~":
        fits = [key(value) in key(name) for name in column.categories]
    else:
        wanted = _meaning(value)
        fits = [_meaning(name) == wanted for name in column.categories]
    return np.asarray(np.array([*fits, not value])[column.codes])


def _meaning(text: str) -> float | str:
    """`1`, `1.0` and `True` are alike; `-1` and `0.1` are not."""
    try:
        return float({"true": "1", "false": "0", "nan": ""}.get(text.lower(), text))
    except ValueError:
        return key(text)


def _numbers(column: pd.Series, name: str) -> Floats:
    values = numbers(column)
    if not np.isfinite(values).any() and column.notna().any():
        raise InputError(
            f"--where compares {name!r} with a number, but it holds values such as "
            f"{str(column.dropna().iloc[0])[:40]!r}. Use = or != for text, and --start and --end "
            "for times."
        )
    return values
