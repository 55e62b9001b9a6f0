"""Tables with no header, as GPS loggers write them: the values say what each column is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from homerange.core.errors import MissingColumn
from homerange.reading.columns.names import Vocabulary, distinct

_CLOCK = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AP]M)?(Z|[+-]\d\d:?\d\d)?"
_DATE = r"\d{1,4}(?P<mark>[-/.])(\d\d?|[A-Za-z]{3})(?P=mark)\d{2,4}|\d{4}[-/.]\d\d?[-/.]\d"
_NUMBER = r"[-+]?\d+([.,]\d+)?"
_COORDINATE = r"[-+]?(\d+[.,]\d+|\d{5,8})"
_FORMS = {
    "timestamp": rf"({_DATE})[ T,]+{_CLOCK}( [A-Z]+)?|1\d{{9}}(\d{{3}}|\.\d+)?",
    "date": _DATE,
    "time": _CLOCK,
    "n/s": "[NS]",
    "e/w": "[EW]",
}
# Fewer decimals would place a fix no better than 100 m, and suit a speed or a voltage.
_ANGLE = r"[-+]?\d{1,3}[.,]\d{4,}"


@dataclass(frozen=True)
class Unnamed:
    """The header that a table's values suggest."""

    header: list[str]
    start: int
    """How many rows, such as a title, come before the data."""
    note: str


def is_data(row: Sequence[str]) -> bool:
    """Whether a row has two numbers that could be coordinates, as no row of names has."""
    return sum(bool(re.fullmatch(_COORDINATE, cell.strip())) for cell in row) >= 2


def name_columns(rows: Sequence[list[str]], vocabulary: Vocabulary) -> Unnamed | None:
    """Names such as `latitude (column_3)`, if the rows are data from the first of their width."""
    data = [row for row in rows if is_data(row)]
    if not data:
        return None
    width, start = max(map(len, data)), rows.index(data[0])
    if any(_could_be_names(row, len(data[0])) for row in rows[:start]):
        return None
    cells = [[row[at].strip() for row in data if at < len(row)] for at in range(width)]
    numbered = distinct([""] * width)
    names = {at: name for name, form in _FORMS.items() for at in _matching(cells, form)[:1]}
    notes = ["The file has no header, so its columns were told by their values."]
    if not {"x", "y"} <= vocabulary.given.keys():
        latitude, longitude, is_sure = _position(cells, names, numbered)
        names |= {latitude: "latitude", longitude: "longitude"}
        if not is_sure:
            notes.append(
                "Latitude was taken to come before longitude, as loggers write them. If it "
                f"doesn't, give --x {numbered[latitude]} --y {numbered[longitude]}."
            )
    header = [f"{names[at]} ({own})" if at in names else own for at, own in enumerate(numbered)]
    return Unnamed(header, start, " ".join(notes))


def _could_be_names(row: list[str], width: int) -> bool:
    return len(row) >= width - 1 and sum(cell.strip()[:1].isalpha() for cell in row) > width / 2


def _matching(cells: list[list[str]], form: str) -> list[int]:
    """The columns in which most values are written so."""
    shares = (np.mean([bool(re.fullmatch(form, cell)) for cell in column]) for column in cells)
    return [at for at, share in enumerate(shares) if share > 0.5]


def _position(
    cells: list[list[str]], names: dict[int, str], numbered: list[str]
) -> tuple[int, int, bool]:
    """The columns of latitude and longitude, and whether more than custom says which is which."""
    places = {name: at for at, name in names.items()}
    if "n/s" in places and "e/w" in places:
        return places["n/s"] - 1, places["e/w"] - 1, True
    sizes = {
        at: np.median(
            [abs(float(c.replace(",", "."))) for c in cells[at] if re.fullmatch(_ANGLE, c)]
        )
        for at in _matching(cells, _ANGLE)
    }
    angles = [at for at, size in sizes.items() if size <= 360]
    if len(angles) == 2:
        first, second = angles
        if (sizes[first] > 90) != (sizes[second] > 90):
            return (second, first, True) if sizes[first] > 90 else (first, second, True)
        # Loggers put latitude first. Other programs write x first as often as not.
        if sizes[first] <= 90 and _is_loggers(cells, places, angles):
            return first, second, False
    numbers = angles if len(angles) >= 2 else _matching(cells, _COORDINATE)
    numbers = numbers if len(numbers) >= 2 else [0, 1]
    shown = ", ".join(f"{numbered[at]} ({cells[at][0]})" for at in numbers[:8])
    example = f"`--x {numbered[numbers[1]]}` and `--y {numbered[numbers[0]]}`"
    raise MissingColumn(
        f"It has no header, and its values don't show which of {shown} is the longitude (or x) "
        f"and which the latitude (or y). Name them, as in {example}."
    )


def _is_loggers(cells: list[list[str]], places: dict[str, int], angles: list[int]) -> bool:
    """Whether a row has a time, then the position, then readings such as height and speed."""
    timed = places.get("timestamp", places.get("time", len(cells))) < angles[0]
    readings = [at for at in _matching(cells, _NUMBER) if at > angles[1]]
    return timed and angles[1] == angles[0] + 1 and len(readings) >= 2
