"""Columns of cells as numbers or text, however they were typed."""

import unicodedata
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError

MISSING = ("", "NA", "N/A", "n/a", "na", "NaN", "nan", "NaT", "NULL", "null", "#N/A", "-")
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


def cell_text(value: Any) -> str:
    """A cell as a spreadsheet shows it: 7 and not 7.0."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def text(cells: pd.Series) -> pa.Array:
    """Trimmed text, empty where there is no value."""
    if cells.dtype.kind == "U" or isinstance(cells.dtype, pd.StringDtype):
        values = pa.array(cells)
        values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    else:
        codes, names = _factorize(cells)
        values = pa.array(names, pa.string()).take(pa.array(codes, mask=codes < 0))
    return pc.utf8_trim_whitespace(values.fill_null(""))


def as_cells(values: Any) -> pd.Series:
    """Arrow text, or a list of text, as a column that holds no Python objects."""
    array = pa.array(values, pa.string()) if isinstance(values, list) else values
    return pd.Series(pd.arrays.ArrowExtensionArray(array))


def matches(values: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(values, pattern))


def floats(values: pa.Array) -> Floats:
    """Plainly written numbers, and NaN for all else."""
    plain = pc.if_else(pc.match_substring_regex(values, NUMBER), values, None)
    return np.asarray(plain.cast(pa.float64()))


def filled(cells: pd.Series) -> Mask:
    """Which cells hold a value."""
    if cells.dtype.kind in "fiubM":
        return np.asarray(cells.notna())
    return ~np.asarray(pc.is_in(text(cells), pa.array(MISSING)))


def _factorize(cells: pd.Series) -> tuple[Ints, list[str]]:
    """Codes, -1 for no value, and names. Some names may be unused."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes, values = cells.array.codes, cells.array.categories
    elif (small := _small_numbers(cells)) is not None:
        codes, values = small, np.arange(int(small.max()) + 1)
    elif _is_one_text(cells):
        codes, values = np.zeros(len(cells), np.int8), cells.array[:1]
    else:
        try:
            codes, values = pd.factorize(cells)
        except TypeError:  # lists and the like
            codes, values = pd.factorize(cells.map(str))
    return codes, [cell_text(value) for value in values.tolist()]


def _small_numbers(cells: pd.Series) -> Ints | None:
    """Periods and shirt numbers are their own codes."""
    if not (isinstance(cells.dtype, np.dtype) and cells.dtype.kind == "i" and len(cells)):
        return None
    values = cells.to_numpy()
    return values.astype(np.int8) if values.view(f"u{values.itemsize}").max() < 100 else None


def _is_one_text(cells: pd.Series) -> bool:
    """One animal's or player's table is common, and comparing its bytes is quicker than hashing."""
    if getattr(cells.dtype, "storage", None) != "pyarrow" or len(cells) < 10_000:
        return False
    values = pa.array(cells)
    if isinstance(values, pa.ChunkedArray) or values.type != pa.large_string() or values.null_count:
        return False
    _, offsets, data = values.buffers()
    ends = np.frombuffer(offsets, np.int64, len(values) + 1, 8 * values.offset)
    text, width = np.frombuffer(data or b"", np.uint8)[ends[0] : ends[-1]], ends[1] - ends[0]
    if not width or len(text) != width * len(values) or (text[width:] != text[:-width]).any():
        return False
    return bool((np.diff(ends) == width).all())


def labels(cells: pd.Series, *, blank: str | None = None) -> pd.Categorical:
    """Text with sorted categories: `007`, `7` and `NA` differ. Empty cells get `blank`."""
    codes, raw = _factorize(cells)
    names = [unicodedata.normalize("NFC", name).replace("\0", "").strip() or blank for name in raw]
    names.append(blank)
    used = np.zeros(len(names), dtype=bool)
    used[codes[::101]] = True
    used[-1] = len(codes) and codes.min() < 0
    if not used[:-1].all():
        used[np.append(codes[:1], codes[1:][codes[1:] != codes[:-1]])] = True
    present = {name for name, seen in zip(names, used, strict=True) if seen and name is not None}
    position: dict[str | None, int] = {name: code for code, name in enumerate(sorted(present))}
    recoded = np.array([position.get(name, -1) for name in names], np.min_scalar_type(-len(names)))
    shifts = set((np.append(np.arange(len(raw)), -1) - recoded)[used].tolist())
    if len(shifts) == 1 and not used[-1]:
        codes = codes - shifts.pop()
    elif shifts != {0}:
        codes = recoded.take(codes)
    return pd.Categorical.from_codes(codes, dtype=categories(*position), validate=False)


@lru_cache(maxsize=16)
def categories(*names: str) -> pd.CategoricalDtype:
    """Kept, because making one costs as much as screening thousands of fixes."""
    return pd.CategoricalDtype(pd.Index(names, dtype=object))


def uniform(length: int, label: str | None = None) -> pd.Categorical:
    """One label for every row, or null for every row."""
    code, kind = (-1, categories()) if label is None else (0, categories(label))
    return pd.Categorical.from_codes(np.full(length, code, np.int8), dtype=kind, validate=False)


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
