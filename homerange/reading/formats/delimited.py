"""Delimited text. Arrow parses a regular file; one with ragged rows goes row by row."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from homerange.core.errors import InputError
from homerange.core.threads import threaded
from homerange.reading.formats import headers
from homerange.reading.formats.headers import Layout, Line
from homerange.reading.formats.signatures import binary_refusal
from homerange.reading.formats.unnamed import is_data
from homerange.reading.parse.numbers import NUMBER
from homerange.reading.parse.text import MISSING, as_cells, surveyed
from homerange.reading.table import Request, Table

SEPARATORS = ",;\t| "
_OPENING = 1 << 17
_ISO = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?%s)"
_TIME_TYPES = {
    _ISO % "" + "?": pa.timestamp("us"),
    _ISO % r"(Z|[+-]\d\d(:?\d\d)?)": pa.timestamp("us", "UTC"),
}

_Attempt = tuple[str, list[Line], Layout]
"""A separator, and the first rows and the layout that it gives."""


@dataclass(frozen=True)
class _Text:
    path: Path
    encoding: str
    lines: int

    opening: str

    def open(self) -> io.TextIOWrapper:
        stream = self.path.open(encoding=self.encoding, newline="")
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream


def read_delimited(path: Path, request: Request) -> Iterator[Table]:
    """The one table in a text file."""
    text = _survey(path, request.encoding)
    opening = text.opening
    # The separator is the one under which a header appears: titles above it mislead a sniffer.
    attempts = [_try_separator(opening, separator, request) for separator in SEPARATORS]
    separator, head, layout = max(attempts, key=_merit)
    if not layout.score[0]:
        separator, head, layout = _without_header(attempts, request) or (separator, head, layout)
    if not layout.score[0]:
        if "\0" in opening:
            raise binary_refusal()
        yield headers.gather([], layout.header, request)
        return
    decimal = headers.table_mark(head[layout.start :]) or {";": ","}.get(separator)
    table = None
    # Arrow would keep quotes that follow a space.
    if separator != " " and f'{separator} "' not in opening and request.rows is None:
        types = _column_types(head, layout, request, decimal)
        skip = head[layout.start - 1][0] if layout.start else 0
        table = _read_regular(text, separator, skip, layout.header, types)
    if table is None:
        with text.open() as stream:
            body = islice(_split(stream, separator, len(layout.header)), layout.start, None)
            table = headers.gather(islice(body, request.rows), layout.header, request)
    whole = partial(_some_lines, text, separator)
    table = replace(table, decimal=decimal, notes=(*_notes(text, request), *layout.notes))
    yield headers.data_rows(table, request.vocabulary, whole)


def _merit(attempt: _Attempt) -> tuple[bool, bool, tuple[bool, int, int]]:
    """Spaces split names too, so they count only where nothing else gives what is needed."""
    separator, _, layout = attempt
    return layout.score[0], separator != " ", layout.score


def _without_header(attempts: list[_Attempt], request: Request) -> _Attempt | None:
    """Split where most rows show numbers. A comma may be a decimal mark, so it yields in a tie."""
    separator, head, _ = max(
        attempts,
        key=lambda each: (sum(is_data(row) for _, row in each[1]), each[0] not in ", "),
    )
    layout = headers.layout_by_values(head, request.vocabulary)
    return None if layout is None else (separator, head, layout)


def _some_lines(text: _Text, separator: str, numbers: set[int]) -> Iterator[Line]:
    with text.open() as stream:
        for number, line in enumerate(stream, 1):
            if number in numbers:
                yield number, next(_split([line], separator))[1]


def _survey(path: Path, encoding: str | None) -> _Text:
    opening, encoding, lines = surveyed(path, encoding, _OPENING)
    return _Text(path, encoding, lines, opening.removeprefix("\ufeff"))


def _notes(text: _Text, request: Request) -> tuple[str, ...]:
    if request.encoding or text.encoding.startswith("utf"):
        return ()
    name = "Western European (cp1252)" if text.encoding == "cp1252" else text.encoding
    return (
        f"The text is not Unicode, and was read as {name}. If names are misspelt, give "
        "--encoding, such as cp1250 for Central European or cp1251 for Cyrillic.",
    )


def _try_separator(opening: str, separator: str, request: Request) -> _Attempt:
    head = list(islice(_split(io.StringIO(opening, newline=""), separator), headers.HEADER_WITHIN))
    return separator, head, headers.find_layout(head, request.vocabulary)


def _split(lines: Iterable[str], separator: str, width: int | None = None) -> Iterator[Line]:
    """Rows with the line on which each ends. Given a `width`, a runaway quote is refused."""
    if separator == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    previous = 0
    for row in reader:
        if width and reader.line_num > previous + 1:
            swallowed = (line for cell in row for line in cell.splitlines()[1:])
            if any(_is_row(line, separator, width) for line in swallowed):
                raise InputError(
                    f"Line {previous + 1} opens a quote and never closes it. Add the closing "
                    "quotation mark, or remove the opening one."
                )
        previous = reader.line_num
        yield previous, row


def _is_row(line: str, separator: str, width: int) -> bool:
    """Whether a line inside quotes has a row's width and numbers, which a note's prose has not."""
    cells = line.split(separator)
    numbers = [cell for cell in cells if re.search(r"\d", cell) and not re.search("[a-z]{3}", cell)]
    return len(cells) >= max(width, 3) and len(numbers) >= 2


def _column_types(
    head: list[Line], layout: Layout, request: Request, decimal: str | None
) -> dict[str, pa.DataType]:
    """The type that the first rows suggest for each wanted column."""
    vocabulary = request.vocabulary
    types = dict.fromkeys(request.columns(layout.header), pa.string())
    for role, names in vocabulary.match(layout.header).items():
        for name in names:
            at = layout.header.index(name)
            sample = {row[at] for _, row in head[layout.start : -1] if at < len(row)}
            if role in vocabulary.numeric:
                forms = {} if decimal == "," else {NUMBER: pa.float64()}
            elif role in vocabulary.temporal:
                forms = _TIME_TYPES
            else:
                forms = {".*": pa.dictionary(pa.int32(), pa.string())}
            for pattern, kind in forms.items():
                fits = all(re.fullmatch(pattern, cell) for cell in sample - set(MISSING))
                if fits and types[name] == pa.string():
                    types[name] = kind
    return types


def _read_regular(
    text: _Text, separator: str, skip: int, header: list[str], types: dict[str, pa.DataType]
) -> Table | None:
    """The table, if each line is one row of the header's width."""
    native = text.encoding.lower() in ("ascii", "utf-8", "utf-8-sig")
    for attempt in (types, dict.fromkeys(types, pa.string())):
        with suppress(pa.ArrowInvalid, UnicodeError), pa.OSFile(bytes(text.path)) as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    skip_rows=skip,
                    column_names=header,
                    encoding="utf8" if native else text.encoding,
                ),
                pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    include_columns=list(types), column_types=attempt, null_values=MISSING
                ),
            )
            if skip + table.num_rows != text.lines:
                return None
            columns = dict(zip(types, table.columns, strict=True))
            del table  # so that each column's memory goes as soon as it is converted
            series = threaded(lambda name: _series(columns.pop(name)), types, text.lines)  # noqa: B023
            return Table(
                header=header,
                cells=dict(zip(types, series, strict=True)),
                rows=np.arange(skip + 1, text.lines + 1, dtype=np.int32),
                typed=False,
            )
    return None


def _series(column: pa.ChunkedArray) -> pd.Series:
    return as_cells(column) if column.type == pa.string() else column.to_pandas()
