"""Areas, lengths, spans of time and lists of names, written for people."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

AREAS = ((1e6, "km²"), (1e4, "ha"), (1, "m²"))
SPANS = ((86_400, "days"), (3600, "h"), (60, "min"), (1, "s"))


def figure(value: float) -> str:
    """Three significant digits, or all the whole ones.

    >>> [figure(value) for value in (0.012345, 2.0, 12345.6, math.inf, math.nan)]
    ['0.0123', '2.00', '12,346', '∞', '']
    """
    if not math.isfinite(value):
        return "" if math.isnan(value) else "∞"
    digits = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(digits, 0)}f}"


def area_unit(areas: Iterable[float]) -> tuple[float, str]:
    """The size in m² and the name of one unit that suits them all."""
    typical = median([area for area in areas if math.isfinite(area)] or [1e6])
    return next((unit for unit in AREAS if typical >= unit[0]), AREAS[-1])


def area_text(area: float) -> str:
    size, name = area_unit([area])
    return f"{figure(area / size)} {name}"


def length_text(metres: float) -> str:
    if math.isnan(metres):
        return ""
    return f"{figure(metres / 1000)} km" if metres >= 1000 else f"{figure(metres)} m"


def span_unit(seconds: float) -> tuple[float, str]:
    return next((unit for unit in SPANS if seconds >= 1.5 * unit[0]), SPANS[-1])


def span_text(seconds: float) -> str:
    """
    >>> [span_text(seconds) for seconds in (3600, 5400, 648_464)]
    ['60 min', '1.5 h', '7.51 days']
    """
    if not math.isfinite(seconds):
        return figure(seconds)
    size, name = span_unit(seconds)
    text = figure(seconds / size)
    return f"{text.rstrip('0').rstrip('.') if '.' in text else text} {name}"


def shortened(text: str, longest: int = 40) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def some(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    rest = f" and {len(names) - 8:,} more" if names[8:] else ""
    return ", ".join(map(shortened, names[:8])) + rest


def in_words(items: Sequence[str]) -> str:
    """
    >>> in_words(["a", "b", "c"])
    'a, b and c'
    """
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def readable_rows(table: "pd.DataFrame") -> list[dict[str, str]]:
    """A table's rows as text, with its areas in a unit that suits them."""
    areas = [name for name in table.columns if name.endswith("_m2")]
    size, unit = area_unit(table[areas[0]] if areas else ())

    def text(name: str, value: object) -> str:
        if not isinstance(value, float) or name == "level":
            return str(value)
        if name in areas:
            return figure(value / size)
        return f"{value:.3f}" if abs(value) < 1 else figure(value)

    return [
        {
            str(name).replace("_m2", f", {unit}"): text(str(name), value)
            for name, value in row.items()
        }
        for row in table.to_dict("records")
    ]
