"""Bytes and cells as text."""

import codecs
import json
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from homerange.core.arrays import Ints, Mask
from homerange.core.errors import InputError

MISSING = ("", "NA", "N/A", "n/a", "na", "NaN", "nan", "NaT", "NULL", "null", "#N/A", "-")
BLOCK = 1 << 16


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding: the one given, or else Unicode, or else Windows-1252.

    Tracking files hold too little prose for a statistical guess, which turns Peña into Peńa.
    """
    # One `encoding` serves all of a run's files, but not over a file's own word.
    encoding = None if data.startswith(codecs.BOM_UTF8) else encoding
    # JSON's rule tells UTF-8 from the UTF-16 that some loggers write with no byte order mark.
    usual = [json.detect_encoding(data), "cp1252"]
    if not data or (encoding is None and usual[0] == "utf-8"):
        with suppress(UnicodeDecodeError):
            return data.decode(), "utf-8"
    from bs4.dammit import UnicodeDammit

    read = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=usual)
    if read.contains_replacement_characters or (encoding and read.original_encoding != encoding):
        raise InputError(
            f"It is not text in {encoding or 'a usual encoding'}. Export it as CSV in UTF-8, or "
            "name its encoding, as in `--encoding cp1250`."
        )
    return str(read.unicode_markup), str(read.original_encoding)


def surveyed(path: Path, encoding: str | None, length: int) -> tuple[str, str, int]:
    """A file's first `length` characters, its encoding as `decode` finds it, and its lines."""
    if encoding is None:
        with suppress(UnicodeError), path.open("rb") as file:
            if json.detect_encoding(file.peek()).startswith("utf-8"):
                lines = _utf8_lines(file)
                with path.open(encoding="utf-8", newline="") as stream:
                    return stream.read(length), "utf-8", lines
    whole, encoding = decode(path.read_bytes(), encoding)
    return whole[:length], encoding, whole.count("\n") + (not whole.endswith("\n"))


def _utf8_lines(file: IO[bytes]) -> int:
    """Count and check a block at a time: a large file takes longer to hold than to parse."""
    decoder, lines, ended = codecs.getincrementaldecoder("utf-8")(), 0, False
    while block := file.read(BLOCK):
        decoder.decode(block)
        lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        ended = block.endswith(b"\n")
    decoder.decode(b"", final=True)
    return lines + (not ended)


def cell_text(value: Any) -> str:
    """A cell as a spreadsheet shows it: 7 and not 7.0."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return decode(value)[0] if isinstance(value, bytes) else str(value)


def text(cells: pd.Series) -> pa.Array:
    """Trimmed text, empty where there is no value."""
    if cells.dtype.kind == "U" or isinstance(cells.dtype, pd.StringDtype):
        values = pa.array(cells)
        values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    else:
        codes, names = distinct_texts(cells)
        values = pa.array(names, pa.string()).take(pa.array(codes, mask=codes < 0))
    return pc.utf8_trim_whitespace(values.fill_null(""))


def as_cells(values: Any) -> pd.Series:
    """Arrow text, or a list of text, as a column that holds no Python objects."""
    array = pa.array(values, pa.string()) if isinstance(values, list) else values
    return pd.Series(pd.arrays.ArrowExtensionArray(array))


def matches(values: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(values, pattern))


def filled(cells: pd.Series) -> Mask:
    """Which cells hold a value."""
    if cells.dtype.kind in "fiubM":
        return np.asarray(cells.notna())
    return ~np.asarray(pc.is_in(text(cells), pa.array(MISSING)))


def distinct_texts(cells: pd.Series) -> tuple[Ints, list[str]]:
    """Each cell's code, -1 for no value, and the text of each code. Some codes may be unused."""
    if isinstance(cells.array, pd.Categorical):
        codes, values = cells.array.codes, cells.array.categories
    else:
        try:
            codes, values = pd.factorize(cells)
        except TypeError:  # lists and the like
            codes, values = pd.factorize(cells.map(str))
    return codes, [cell_text(value) for value in values.tolist()]
