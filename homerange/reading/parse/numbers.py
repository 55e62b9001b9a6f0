"""Columns as numbers, whatever their decimal marks, thousands marks and signs."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.reading.parse.text import filled, matches, text

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_GROUPED = r"^[+-]?[1-9]\d{0,2}(%s\d{3})+(%s\d*)?$"
_EITHER_MARK = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_SHOWS_MARK = r"^[+-]?(\d*{0}\d+([eE][+-]?\d+)?|\d{{1,3}}({1}\d{{3}})+({0}\d+)?)$"
_SIGNS = ((r"[−–]", "-"), (r"^\((.*)\)$", r"-\1"), (r"^([\d.,]+)-$", r"-\1"))
_ANGLE = (
    r"^(?P<before>[NSEW]?) *(?P<sign>[+-]?)(?P<degrees>\d+(?:\.\d+)?)"
    r"(?:[°OD: ]+(?P<minutes>[0-5]?\d(?:\.\d+)?))?(?:['′’M: ]+(?P<seconds>[0-5]?\d(?:\.\d+)?))?"
    r"[°'′’\"” ]*(?P<after>[NSEW]?)$"
)


def floats(values: pa.Array) -> Floats:
    """Plainly written numbers, and NaN for all else."""
    plain = pc.if_else(pc.match_substring_regex(values, NUMBER), values, None)
    return np.asarray(plain.cast(pa.float64()))


def number_pairs(cells: pd.Series, pattern: str) -> tuple[Floats, Floats]:
    """The two numbers that a pattern's two groups find in each cell."""
    first, second = pc.extract_regex(text(cells), pattern).flatten()
    return floats(first.fill_null("")), floats(second.fill_null(""))


def decimal_mark(values: pa.Array) -> str | None:
    """The decimal mark that these cells show, if they show just one."""
    telling = values.filter(~matches(values, _EITHER_MARK))
    point = matches(telling, _SHOWS_MARK.format(r"\.", ",")).any()
    comma = matches(telling, _SHOWS_MARK.format(",", r"\.")).any()
    return None if point == comma else "." if point else ","


def numbers(cells: pd.Series, *, decimal: str | None = None, small: bool = False) -> Floats:
    """Numbers with either decimal mark, any thousands mark and any minus sign; else NaN.

    `1,234` is settled by the rest of the column, then by `decimal`. `small` says that no value
    reaches a thousand.
    """
    if cells.dtype.kind in "fiub":
        if isinstance(cells.dtype, np.dtype):
            return np.asarray(cells.to_numpy(), dtype=float)
        return np.asarray(cells.to_numpy(dtype=float, na_value=np.nan))
    values = text(cells)
    if decimal != "," and (matches(values, NUMBER) | ~filled(cells)).all():
        return floats(values)
    values = _without_ornament(values)
    either = matches(values, _EITHER_MARK)
    mark = decimal_mark(values) or decimal
    if mark is None and not small and (unsure := either & matches(values, ",")).any():
        raise InputError(
            f"In column {cells.name!r}, the comma in {values.filter(unsure)[0]} could mark "
            "decimals or thousands. Save the column with a decimal point and no thousands marks."
        )
    for thousands, other in ((",", "."), (".", ",")):
        grouped = matches(values, _GROUPED % (f"[{thousands}]", f"[{other}]"))
        if small or mark != other:
            grouped = grouped & ~either
        values = pc.if_else(grouped, pc.replace_substring(values, thousands, ""), values)
    return floats(pc.replace_substring(values, ",", "."))


def _without_ornament(values: pa.Array) -> pa.Array:
    values = pc.utf8_normalize(values, "NFKC")
    for pattern, plain in _SIGNS:
        values = pc.replace_substring_regex(values, pattern, plain)
    spaced = matches(values, _GROUPED % ("[ '’]", "[.,]"))
    return pc.if_else(spaced, pc.replace_substring_regex(values, "[ '’]", ""), values)


def coordinates(cells: pd.Series, *, decimal: str | None = None, small: bool = False) -> Floats:
    """As `numbers`, and also angles such as `52°07.5'N` and `W 3 30 15`."""
    values = numbers(cells, decimal=decimal, small=small)
    if cells.dtype.kind in "fiub" or not (unread := np.isnan(values)).any():
        return values
    typed = pc.utf8_upper(_without_ornament(text(cells).filter(unread)))
    parts = pc.extract_regex(pc.replace_substring(typed, ",", "."), _ANGLE)
    before, sign, degrees, minutes, seconds, after = (p.fill_null("") for p in parts.flatten())
    size = floats(degrees) + np.nan_to_num(floats(minutes)) / 60
    size += np.nan_to_num(floats(seconds)) / 3600
    negative = matches(before, "[SW]") | matches(sign, "-") | matches(after, "[SW]")
    values = values.copy()
    values[unread] = np.where(negative, -size, size)
    return values


def natural(cells: pd.Series, *, decimal: str | None = None) -> Any:
    """A column of typed text as numbers if all of it is numbers, and otherwise as text."""
    if cells.dtype.kind in "fiubM":
        return cells.array
    values, present = text(cells), filled(cells)
    # Leading zeros and long runs of digits make a code, which a number would spoil.
    if not matches(values[:100], r"^[A-Za-z]{5}|:").any() and (
        not matches(values, r"^0\d|^\d{16}").any()
    ):
        try:
            parsed = numbers(cells, decimal=decimal)
        except InputError:
            parsed = np.full(len(cells), np.nan)
        if not np.isnan(parsed[present]).any():
            whole = np.all((np.abs(parsed) < 2**53) & (parsed == np.floor(parsed)))
            return parsed.astype(np.int64) if whole else parsed
    return pc.if_else(pc.equal(values, ""), None, values).to_pandas().array
