"""The bands of --speed."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from homerange.options.fields import items

UNITS = {"m/s": 1.0, "km/h": 1 / 3.6, "mph": 0.44704}
FASTEST = 13.0
"""Metres a second, which nobody reaches on foot or on skates."""
NAMED = {
    "walking": (0, 2),
    "jogging": (2, 4),
    "running": (4, 5.5),
    "high-speed": (5.5, math.inf),
    "sprint": (7, math.inf),
}
_OTHER_NAMES = {"walk": "walking", "jog": "jogging", "run": "running", "hsr": "high-speed"}
_OTHER_NAMES |= {"sprints": "sprint", "sprinting": "sprint"}
_BAND = re.compile(
    r"(?:>=?)?(?P<low>\d+(?:\.\d+)?)?(?:(?P<to>\.\.|[-<+])(?P<high>\d+(?:\.\d+)?)?)?"
    rf"(?P<unit>{'|'.join(UNITS)})?"
)


@dataclass(frozen=True)
class Band:
    name: str
    low: float
    high: float
    """In metres a second. The band holds `low` and not `high`."""


def speed_texts(value: Any) -> tuple[str, ...]:
    """Each band as text. In Python, a pair within the list is a band's two ends."""
    typed = tuple(
        "..".join(map(str, item)) if isinstance(item, tuple | list) else str(item)
        for item in items(value)
    )
    bands(typed)
    return typed


def bands(typed: tuple[str, ...]) -> list[Band]:
    """From slow to fast. A band with no upper end stops where the next begins.

    >>> [(band.low, band.high) for band in bands(("sprint", "5.5", "..7.2km/h"))]
    [(0.0, 2.0), (5.5, 7), (7, inf)]
    """
    found = sorted(map(_band, typed), key=lambda band: band.low)
    for at, (band, faster) in enumerate(pairwise(found.copy())):
        if band.low == faster.low or faster.low < band.high < math.inf:
            raise ValueError("give bands that don't overlap")
        found[at] = Band(band.name, band.low, min(band.high, faster.low))
    return found


def _band(text: str) -> Band:
    word = text.lower().replace("_", "-").replace("high speed", "high-speed").replace(" ", "")
    if (name := _OTHER_NAMES.get(word, word)) in NAMED:
        return Band(name, *NAMED[name])
    typed = _BAND.fullmatch(word.replace("kmh", "km/h").replace("kph", "km/h"))
    if not typed or not (typed["low"] or typed["high"]):
        raise ValueError(
            f"give {', '.join(NAMED)}; the least speed in metres a second, as 5.5; or a band, as "
            "4..5.5 or 20..25km/h"
        )
    unit = UNITS[typed["unit"] or "m/s"]
    low, high = float(typed["low"] or 0) * unit, float(typed["high"] or math.inf) * unit
    if low >= high:
        raise ValueError("put the lower speed first, as in 4..5.5")
    if low > FASTEST:
        raise ValueError(f"speeds are in metres a second unless you add a unit, as in {low:g}km/h")
    return Band(word.replace("/", ""), low, high)
